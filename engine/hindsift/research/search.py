"""The one web search that every interface calls: rewrite, ask, rerank, rate, and tie the results to past sessions."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from hindsift import research
from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.research import session_context
from hindsift.research.options import EXCERPT_LENGTH, EXCERPTS, RERANK, REWRITE
from hindsift.research.page_cache import CachedPage, PageCache
from hindsift.research.ratings import Ratings, arrange
from hindsift.research.records import Findings, RatedResult
from hindsift.research.turns import Turn
from hindsift.sessions.reader import Reader
from hindsift.system.threads import off_loop
from hindsift.text.masking import without_keys
from hindsift.web.options import DEEP_QUERIES
from hindsift.web.records import Asker, Fused, WebFilters
from hindsift.web.service import Web

_EXCERPT_SECONDS = 10


class Searcher:
    def __init__(self, web: Web, reader: Reader, ratings: Ratings, page_cache: PageCache, public_only: bool) -> None:
        self._web, self._reader, self._ratings, self._page_cache = web, reader, ratings, page_cache
        self._settings, self._public_only = reader.settings, public_only

    async def search(
        self,
        queries: Sequence[str],
        history: Sequence[Turn],
        added: Sequence[str] | None,
        *,
        deep: bool,
        providers: Sequence[str],
        filters: WebFilters | None,
        fresh: bool,
        count: int | None,
        origin: str,
        seconds: float | None,
        on_update: Callable[[Findings], object] | None,
        asker: Asker | None = None,
        excerpts: int | None = None,
    ) -> Findings:
        """`excerpts` is how many top pages of a Deep search are read for one; the setting decides when it is None."""
        asker = asker or await self.asker(origin)
        started = time.monotonic()
        typed = [words for query in queries if (words := without_keys(query).strip())]
        if not typed and any(query.strip() for query in queries):
            raise InputError(tr("That looks like a key or password, so it was not sent to any provider."))
        sent = (
            await off_loop(self._queries, typed, history, added, deep) if typed and (history or added) else tuple(typed)
        )
        latest, caller = Fused([], []), asyncio.current_task()

        def show(fused: Fused) -> None:
            nonlocal latest
            latest = fused
            # A cancel takes a few turns of the loop to reach the providers, and the caller has moved on by then.
            if on_update and not (caller and caller.cancelling()):
                on_update(Findings(sent, self._arranged(self._rated(fused)), fused.outcomes, [], fused.waiting, False))

        warming = asyncio.ensure_future(off_loop(self._warm_up))
        try:
            async with asyncio.timeout(seconds):
                latest = await self._web.search(
                    sent,
                    deep=deep,
                    providers=providers,
                    filters=filters,
                    fresh=fresh,
                    public_only=self._public_only,
                    count=count,
                    asker=asker,
                    on_update=show,
                )
        except TimeoutError:
            pass  # what arrived is kept, and `waiting` names the rest
        except BaseException:
            warming.cancel()
            raise
        await warming
        findings = await off_loop(self._finish, latest, sent, typed[0], history, origin)
        if deep and (top := findings.results[: self._settings.get(EXCERPTS) if excerpts is None else excerpts]):
            if on_update:
                on_update(replace(findings, done=False))
            left = _EXCERPT_SECONDS if seconds is None else max(1, started + seconds - time.monotonic())
            findings = replace(
                findings,
                results=await self._with_excerpts(typed[0], top, min(left, _EXCERPT_SECONDS))
                + findings.results[len(top) :],
            )
        if on_update:
            on_update(findings)
        return findings

    async def asker(self, origin: str) -> Asker:
        """For a search from the session `origin`, or from none. Only an agent can have a session and not say."""
        sessions: tuple[str, ...] = ()
        if origin:
            with suppress(NotFoundError, InputError):
                sessions = ((await off_loop(self._reader.session, origin)).ref,)
        return Asker(sessions, known=bool(sessions) or not (origin or self._public_only))

    def _warm_up(self) -> None:
        """The site rules and the ranker load while the providers work."""
        self._ratings.rate("https://example.org")
        if self._settings.get(RERANK):
            research.rerank("warm up", [], ["warm"], settings=self._settings)

    def _queries(
        self, typed: list[str], history: Sequence[Turn], added: Sequence[str] | None, deep: bool
    ) -> tuple[str, ...]:
        from hindsift.research.rewriting import rewrite, with_words

        if added is None:
            added = rewrite(typed[0], history).added if self._settings.get(REWRITE) else []
        rewritten = with_words(typed[0], added)
        room = deep and len(typed) < self._settings.get(DEEP_QUERIES)
        return tuple(dict.fromkeys([rewritten, *(typed if room else typed[1:])]))

    def _finish(
        self, fused: Fused, sent: tuple[str, ...], query: str, history: Sequence[Turn], origin: str
    ) -> Findings:
        results = self._rated(fused)
        if len(results) > 1 and self._settings.get(RERANK):
            texts = [f"{result.title}\n{result.snippet}" for result in results]
            scores = research.rerank(query, history, texts, settings=self._settings)
            results = [results[at] for at in sorted(range(len(results)), key=lambda at: -scores[at])]
        results = [
            replace(result, cited_in=session_context.uses_of(self._reader, result.url))
            for result in self._arranged(results)
        ]
        return Findings(
            sent,
            results,
            fused.outcomes,
            session_context.discussed_before(self._reader, sent[0], origin),
            fused.waiting,
        )

    def _rated(self, fused: Fused) -> list[RatedResult]:
        rate = self._ratings.rate
        return [
            RatedResult(hit.url, hit.title, hit.snippet, hit.published, hit.providers, rate(hit.url))
            for hit in fused.results
        ]

    @staticmethod
    def _arranged(results: list[RatedResult]) -> list[RatedResult]:
        return arrange(results, lambda result: result.rating)

    async def _with_excerpts(self, query: str, results: list[RatedResult], seconds: float) -> list[RatedResult]:
        copies = await self._page_cache.attempt_all((result.url for result in results), seconds)
        length = self._settings.get(EXCERPT_LENGTH)

        def with_excerpts() -> list[RatedResult]:
            from hindsift.research.passages import excerpt

            return [
                replace(result, excerpt=excerpt(query, copy.article, length))
                if isinstance(copy, CachedPage)
                else result
                for result, copy in zip(results, copies, strict=True)
            ]

        return await off_loop(with_excerpts)
