"""Checking claims against the pages that they cite, each page fetched once."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.research import claims as judging
from hindsift.research.page_cache import CachedPage, PageCache
from hindsift.research.records import Checked
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop

OnVerdict = Callable[[int, Checked], object]


class Citing(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def urls(self) -> Sequence[str]: ...


async def check_claims(
    claims: Sequence[Citing],
    page_cache: PageCache,
    settings: Settings,
    on_verdict: OnVerdict | None,
    fresh: bool,
    seconds: float | None,
) -> tuple[list[Checked], list[CachedPage]]:
    """A verdict for each claim, told as it arrives, and the pages that were read."""
    urls = dict.fromkeys(url.partition("#")[0] for claim in claims for url in claim.urls)
    pages = {url: asyncio.ensure_future(page_cache.attempt(url, fresh, seconds)) for url in urls}
    one_at_a_time = asyncio.Lock()  # the first verdicts come sooner than if all shared the processor

    async def check(index: int, claim: Citing) -> Checked:
        cited = [(url, await pages[url.partition("#")[0]]) for url in claim.urls]
        async with one_at_a_time:
            checked = await off_loop(_decide, claim.text, cited, settings)
        if on_verdict:
            on_verdict(index, checked)
        return checked

    checks = [asyncio.ensure_future(check(index, claim)) for index, claim in enumerate(claims)]
    try:
        verdicts = await asyncio.gather(*checks)
    finally:
        for task in (*checks, *pages.values()):
            task.cancel()
    return verdicts, [copy for page in pages.values() if isinstance(copy := page.result(), CachedPage)]


def _decide(claim: str, cited: list[tuple[str, CachedPage | HindsiftError]], settings: Settings) -> Checked:
    read = [(url, page.article) for url, page in cited if isinstance(page, CachedPage)]
    if not cited:
        return Checked(claim, "", "not_found", detail=tr("This claim cites no page."))
    if not read:
        url, error = cited[0]
        return Checked(claim, url, "unreachable", detail=getattr(error, "message", ""))
    verdicts = [judging.verify(claim, article.text, settings=settings) for _, article in read]
    best = judging.best_verdict(verdicts)
    verdict = verdicts[best]
    detail = f"{verdict.detail} {verdict.notice}" if verdict.notice else verdict.detail
    return Checked(claim, read[best][0], verdict.status, verdict.passage, detail, verdict.score)
