"""Checking claims against the pages that they cite, each page fetched once."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.research import claims as judging
from hindsift.research.articles import Article
from hindsift.research.page_cache import CachedPage, PageCache
from hindsift.research.records import Checked
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift.text.urls import page_key

if TYPE_CHECKING:
    from hindsift.research.judge.client import Judge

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
    judge: "Judge | None",
    on_verdict: OnVerdict | None,
    fresh: bool,
    seconds: float | None,
) -> tuple[list[Checked], list[CachedPage]]:
    """A verdict for each claim, told as it arrives, and the pages that were read."""
    started = time.monotonic()
    urls = {page_key(url): url for claim in claims for url in claim.urls}
    pages = {key: asyncio.ensure_future(page_cache.attempt(url, fresh, seconds)) for key, url in urls.items()}
    one_at_a_time = asyncio.Lock()  # the first verdicts come sooner than if all shared the processor

    async def check(index: int, claim: Citing) -> Checked:
        cited = [(url, await pages[page_key(url)]) for url in claim.urls]
        async with one_at_a_time:
            checked, open_to_doubt = await off_loop(_decide, claim.text, cited, settings)
        if judge and open_to_doubt:
            left = None if seconds is None else started + seconds - time.monotonic()
            checked = await _second_opinion(judge, checked, open_to_doubt, left)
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


def _decide(
    claim: str, cited: list[tuple[str, CachedPage | HindsiftError]], settings: Settings
) -> tuple[Checked, Article | None]:
    """The local verdict, and its page if a judge could add to it. None can find a name that the page lacks."""
    read = [replace(page.article, url=url) for url, page in cited if isinstance(page, CachedPage)]
    if not cited:
        return Checked(claim, "", "not_found", detail=tr("This claim cites no page.")), None
    if not read:
        url, error = cited[0]
        return Checked(claim, url, "unreachable", detail=getattr(error, "message", "")), None
    verdicts = [judging.verify(claim, article, settings=settings) for article in read]
    best = judging.best_verdict(verdicts)
    verdict, article = verdicts[best], read[best]
    detail = f"{verdict.detail} {verdict.notice}" if verdict.notice else verdict.detail
    checked = Checked(claim, article.url, verdict.status, verdict.passage, detail, verdict.score, verdict.section)
    checked = replace(checked, sentence=verdict.sentence, columns=verdict.columns)
    return checked, None if verdict.absent_name else article


async def _second_opinion(judge: "Judge", local: Checked, article: Article, seconds: float | None) -> Checked:
    from hindsift.research.judge.protocol import MOST_PASSAGES, JudgeError
    from hindsift.research.passages import find_passages

    passages = await off_loop(find_passages, local.claim, [article], MOST_PASSAGES)
    try:
        status, passage, quote = await judge.rule(local.claim, passages, seconds)
    except JudgeError as error:
        remark = tr("This is the local verdict, because the judge gave none. {reason}", reason=error.message)
        return replace(local, detail=f"{local.detail} {remark}")
    if status == "partial" and local.status == "not_found":
        status = "not_found"
    detail = tr("Judged by {model}, whose quotation is on the page.", model=judge.model)
    score = float(status == "supported")
    judged = Checked(local.claim, local.url, status, passage.text, detail, score, passage.section, quote, judge.model)
    return replace(judged, columns=passage.columns)
