"""The one door to research for the window, the command line and agents."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Self

from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.research import session_context, trail_entries
from hindsift.research.checking import Citing, OnVerdict, check_claims
from hindsift.research.options import BRIEF_PAGES, JUDGE_ENABLED, MOST_CLAIMS, PRIVATE, REWRITE
from hindsift.research.page_cache import CachedPage, PageCache, now_ms, web_address
from hindsift.research.ratings import Ratings
from hindsift.research.records import Change, Checked, Findings, ReadPage
from hindsift.research.search import Searcher
from hindsift.research.trail import Trail
from hindsift.research.turns import Turn
from hindsift.sessions.library import Library
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import SessionRef
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift.web.errors import FetchError
from hindsift.web.records import Asker, WebFilters
from hindsift.web.service import Web

if TYPE_CHECKING:
    from hindsift.research.briefs import Brief
    from hindsift.research.judge.client import Judge
    from hindsift.research.rewriting import Rewrite


class CitedClaim(NamedTuple):
    text: str
    urls: tuple[str, ...]


class Research:
    """For an agent, give its `reader`: it then sees only its sessions and public results, and leaves no trail.

    `seconds`, where a method takes it, bounds the waiting: what has arrived by then is kept.
    """

    def __init__(self, settings: Settings, library: Library, reader: Reader | None = None) -> None:
        self.web = Web(settings, private=lambda: settings.get(PRIVATE))
        self.ratings = Ratings(settings.home)
        self.trail = Trail(library, recording=reader is None)
        self._settings, self._reader = settings, reader or library
        self._page_cache = PageCache(self.web)
        self._public_only = reader is not None
        self._judge: Judge | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.web.aclose()
        if self._judge:
            await self._judge.aclose()

    def as_seen_by(self, reader: Reader) -> Self:
        """The same connections and pages, with another view of the sessions."""
        view = copy(self)
        view._reader = reader
        return view

    def context(self, session: SessionRef, until: int | None = None, selection: str = "") -> list[Turn]:
        return session_context.context_of(self._reader, session, until, selection)

    def suggest(self, query: str, history: Sequence[Turn]) -> "Rewrite":
        """The words that `search` would add."""
        from hindsift.research.rewriting import rewrite

        return rewrite(query, history if self._settings.get(REWRITE) else [])

    async def search(
        self,
        queries: str | Sequence[str],
        *,
        history: Sequence[Turn] = (),
        added: Sequence[str] | None = None,
        deep: bool = False,
        providers: Sequence[str] = (),
        filters: WebFilters | None = None,
        fresh: bool = False,
        count: int | None = None,
        origin: str = "",
        seconds: float | None = None,
        on_update: Callable[[Findings], object] | None = None,
        asker: Asker | None = None,
        excerpts: int | None = None,
    ) -> Findings:
        """`added` is what the user saw and kept, and goes on the first query. `origin` is the session of `history`."""
        asked_ms = now_ms()
        searcher = Searcher(self.web, self._reader, self.ratings, self._page_cache, self._public_only)
        asker = asker or await searcher.asker(origin)
        findings = await searcher.search(
            [queries] if isinstance(queries, str) else queries,
            history,
            added,
            deep=deep,
            providers=providers,
            filters=filters,
            fresh=fresh,
            count=count,
            origin=origin,
            seconds=seconds,
            on_update=on_update,
            asker=asker,
            excerpts=excerpts,
        )
        if not findings.failed:
            await off_loop(self.trail.record, findings.query_sent, trail_entries.of_search(findings, asked_ms, origin))
        if self.trail.session:  # so that forgetting the trail erases the requests, failed ones too
            await self.web.name_session(asker, self.trail.session.ref)
        return findings

    async def read(self, url: str, html: str | None = None, fresh: bool = False) -> ReadPage:
        """`html` is the page as a browser shows it. A page that cannot be fetched comes from a trail that has it."""
        try:
            page = await (self._page_cache.get(url, fresh) if html is None else self._page_cache.put(url, html))
        except FetchError as error:
            saved = await off_loop(self.trail.snapshot, web_address(url)) if error.kind == "unreachable" else None
            if not saved:
                raise
            return await off_loop(self._reading, CachedPage(*saved), offline=True)
        return await off_loop(self._reading, page, offline=False)

    async def brief(self, urls: Sequence[str], query: str = "", seconds: float | None = None) -> "Brief":
        urls = list(dict.fromkeys(urls))
        pages = await self._page_cache.attempt_all(urls, seconds)

        def compose() -> "Brief":
            from hindsift.research.briefs import UnreadPage, compose_brief

            read = list({page.article.url: page for page in pages if isinstance(page, CachedPage)}.values())
            failed = [
                UnreadPage(url, page.message)
                for url, page in zip(urls, pages, strict=True)
                if not isinstance(page, CachedPage)
            ]
            articles = [page.article for page in read]
            brief = compose_brief(query, articles, failed, rate=self.ratings.rate, settings=self._settings)
            self.trail.record(brief.title, [trail_entries.of_brief(brief)])
            for page in read:
                self.trail.record_page(*page)
            return brief

        return await off_loop(compose)

    def top_urls(self, findings: Findings, top: int | None = None) -> list[str]:
        return [result.url for result in findings.results[: top or self._settings.get(BRIEF_PAGES)]]

    async def check(
        self,
        claims: Sequence[Citing],
        on_verdict: OnVerdict | None = None,
        seconds: float | None = None,
        origin: str = "",
        answer: str = "",
    ) -> list[Checked]:
        """`origin` is the session that made the claims, and `answer` the citation of its message."""
        if not claims or not all(claim.text.strip() for claim in claims):
            raise InputError(tr("Give a claim to check."))
        if len(claims) > (most := self._settings.get(MOST_CLAIMS)):
            raise LimitError(
                tr(
                    "{count} claims are too many: the limit is {most} (research.most_claims).",
                    count=len(claims),
                    most=most,
                )
            )
        return await self._check(claims, on_verdict, seconds, origin, answer)

    async def judge(self) -> "Judge":
        """The user's language model, whether or not it is switched on."""
        module = await off_loop(import_module, "hindsift.research.judge.client")
        self._judge = self._judge or module.Judge(self._settings, self.web.credentials)
        return self._judge

    async def check_again(
        self, session: SessionRef, skip: Collection[str] = (), on_verdict: OnVerdict | None = None
    ) -> list[Change]:
        """Fetch a trail's checked pages anew, but for the URLs in `skip`, and add the verdicts to that trail."""
        saved = [
            check for check in await off_loop(self.trail.checks_of, session) if check.url and check.url not in skip
        ]
        if not saved:
            return []
        again = await self._check([CitedClaim(old.claim, (old.url,)) for old in saved], on_verdict, into=session)
        return list(map(Change, saved, again))

    async def _check(
        self,
        claims: Sequence[Citing],
        on_verdict: OnVerdict | None,
        seconds: float | None = None,
        origin: str = "",
        answer: str = "",
        into: SessionRef | None = None,
    ) -> list[Checked]:
        judge = await self.judge() if self._settings.get(JUDGE_ENABLED) else None
        checks, read = await check_claims(
            claims, self._page_cache, self._settings, judge, on_verdict, into is not None, seconds
        )

        def record() -> None:
            self.trail.record(claims[0].text, [trail_entries.of_checks(checks, origin, answer)], into)
            for page in read:
                self.trail.record_page(*page)

        await off_loop(record)
        return checks

    def _reading(self, page: CachedPage, offline: bool) -> ReadPage:
        article, url = page.article, page.article.url
        saved = offline or self.trail.record_page(*page)
        return ReadPage(
            url,
            article,
            self.ratings.rate(url),
            page.read_ms,
            saved,
            session_context.uses_of(self._reader, url),
            offline,
        )
