"""Session search, from the typed query to the hits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.citations import parse_citation, unwrapped
from hindsift.sessions.find.extra_matches import ExtraMatch, ExtraMatches, Records
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.hits import Hits, Sort
from hindsift.sessions.find.page import read_page
from hindsift.sessions.find.query import Query, parse_query
from hindsift.sessions.find.ranking import Ranking
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snapshot import Snapshot, Snapshots
from hindsift.sessions.find.snippets import snippet
from hindsift.sessions.find.step_search import StepSearch
from hindsift.sessions.options import MOST_TERMS, SNIPPET_LENGTH
from hindsift.sessions.records import Cancel
from hindsift.sessions.scope import EVERYTHING, Scope
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.schema import Role
from hindsift.settings.store import Settings
from hindsift.system.state_folder import StrPath

_NUMBERED_EVENT = re.compile(r"(\S+):\d+")
_TOOL_ROLES = (Role.TOOL_CALL, Role.TOOL_RESULT)
# Messages read between two chances to cancel or to show partial results: about 10 ms of work.
_ROUND_SIZE, _SCANNING_ROUND_SIZE = 10_000, 1_000


class Finder:
    """Thread-safe."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._settings = settings
        self._snapshots = Snapshots(database, settings)
        self.steps = StepSearch(database, settings)

    def close(self) -> None:
        self._snapshots.close()
        self.steps.close()

    def find(
        self,
        records: Records,
        query: str,
        limit: int = 50,
        all: bool = False,
        *,
        offset: int = 0,
        filters: Filters | None = None,
        sort: Sort = "relevance",
        workspace: StrPath | None = None,
        tools: bool = False,
        scope: Scope = EVERYTHING,
        cancel: Cancel | None = None,
        on_partial: Callable[[Hits], None] | None = None,
    ) -> Hits:
        """`on_partial` is called on this thread when the search is slow, and must not search itself."""
        _check_arguments(limit, offset, sort, filters)
        parsed = self._parse(query)
        folder = str(workspace) if workspace else None
        request = SearchRequest(parsed, filters, limit, offset, all, sort, folder, scope, cancel, on_partial)
        request.check()
        extras = ExtraMatches(request, self._settings.get(SNIPPET_LENGTH))
        if (cited := self._find_cited(records, request, extras)) is not None:
            return cited
        extras.add_links(records)
        if tools and (parsed.terms or parsed.excluded) and not request.names_speaker:
            self._search_tools(request, extras)
        return self._rank(request, extras)

    def matching_positions(
        self, session: int, query: Query | str, filters: Filters | None = None, scope: Scope = EVERYTHING
    ) -> list[int]:
        """Which messages of a session's transcript hold any term, inherited ones included."""
        request = SearchRequest(self._parse(query) if isinstance(query, str) else query, filters, scope=scope)
        return self._snapshots.read(partial(_matching_positions, session, request))

    def candidate_messages(self, alternatives: Sequence[Sequence[str]]) -> list[int]:
        """The ids of all messages that may hold all the folded terms of any one alternative."""
        return self._snapshots.read(partial(_candidate_messages, alternatives))

    def _parse(self, query: str) -> Query:
        return parse_query(query, self._settings.get(MOST_TERMS))

    def _rank(self, request: SearchRequest, extras: ExtraMatches) -> Hits:
        def rank(snapshot: Snapshot) -> Hits:
            scanning, damaged = snapshot.index.scanning, snapshot.index.damaged
            round_size = _SCANNING_ROUND_SIZE if scanning else _ROUND_SIZE
            ranking = Ranking(request, snapshot.sessions, snapshot.lookups(request), extras, round_size)

            def page(final: bool = False) -> Hits:
                end = request.offset + request.limit
                sessions = ranking.leaders[request.offset : end]
                matches = dict(zip(sessions.tolist(), ranking.matches[sessions].tolist(), strict=True))
                best = ranking.best_messages(sessions)
                hits = read_page(snapshot.db, request, matches, best, extras)
                return Hits(hits, request.query, len(ranking.leaders) > end, final, scanning, damaged)

            for _ in ranking.rounds():
                self._snapshots.check_open()
                request.offer(page)
            return page(final=True)

        return self._snapshots.read(rank)

    def _find_cited(self, records: Records, request: SearchRequest, extras: ExtraMatches) -> Hits | None:
        """None unless the whole query is a citation."""
        pasted = unwrapped(request.query.text)
        numbered = _NUMBERED_EVENT.fullmatch(pasted)
        if not parse_citation(pasted) and not numbered:
            return None
        try:
            # The start of an id is enough for `resolve`, but "db:5432" in the search box is text.
            if numbered and not numbered[1].endswith(records.session(numbered[1]).session_id):
                return None
            cited = records.resolve(pasted)
        except (NotFoundError, InputError) as error:
            return None if numbered else Hits([], request.query, gone=error.message)
        number, message = cited.session.number, cited.message
        opening = snippet(message.text, (), extras.snippet_length)
        extras.cited[number] = ExtraMatch(message.kind, opening, message.citation, aside=message.aside)
        request = replace(request, query=Query(request.query.text))
        hits = self._snapshots.read(lambda snapshot: read_page(snapshot.db, request, {number: 1}, {}, extras))
        return Hits(hits[request.offset : request.offset + request.limit], request.query)

    def _search_tools(self, request: SearchRequest, extras: ExtraMatches) -> None:
        """Newest blocks first. Other searches go on meanwhile."""
        quiet, terms = replace(request, on_partial=None), (*request.query.terms, *request.query.excluded)
        blocks_of = {term: self.steps.blocks_by_session([[term]]) for term in terms}
        visible, contenders = self._snapshots.read(partial(_sessions_to_read, request, extras, blocks_of))
        blocks = {block for found in blocks_of.values() for session in contenders for block in found.get(session, ())}

        def between_blocks() -> None:
            request.check()
            self._snapshots.check_open()
            request.offer(lambda: replace(self._rank(quiet, extras), final=False))

        for match in self.steps.matches(sorted(blocks, reverse=True), terms, request.scope, between_blocks):
            if match.role in _TOOL_ROLES and match.session in visible:
                extras.add_step(match)


def _check_arguments(limit: int, offset: int, sort: str, filters: Filters | None) -> None:
    if limit < 0 or offset < 0:
        raise InputError(tr("The number of results and the number to skip cannot be negative."))
    if sort not in ("relevance", "date"):
        raise InputError(tr("Results are sorted by “relevance” or “date”, not “{sort}”.", sort=sort))
    if filters and filters.speaker not in (None, "user", "assistant"):
        raise InputError(tr("The speaker is “user” or “assistant”, not “{speaker}”.", speaker=filters.speaker))


def _sessions_to_read(
    request: SearchRequest, extras: ExtraMatches, blocks_of: dict[str, dict[int, list[int]]], snapshot: Snapshot
) -> tuple[set[int], set[int]]:
    """The visible sessions, and those among them that may hold every term in their title, talk or steps."""
    table, lookups = snapshot.sessions, snapshot.lookups(request)
    visible = table.visible(request)
    contenders = set(visible.nonzero()[0].tolist())
    for term in request.query.terms:
        holding = table.titled(term, request.scope, visible) | extras.holding(term, table.size)
        for lookup in lookups:
            holding[lookup.batch.sessions[lookup.candidate_counts(term) > 0]] = True
        contenders &= {*holding.nonzero()[0].tolist(), *blocks_of[term]}
    return set(visible.nonzero()[0].tolist()), contenders


def _candidate_messages(alternatives: Sequence[Sequence[str]], snapshot: Snapshot) -> list[int]:
    found: list[int] = []
    for batch in snapshot.index.batches:
        for terms in alternatives:
            positions = reduce(
                np.intersect1d, (batch.candidates(term).positions for term in terms), np.arange(batch.size)
            )
            found += batch.rows["id"][positions].tolist()
    return found


def _matching_positions(session: int, request: SearchRequest, snapshot: Snapshot) -> list[int]:
    query = "SELECT message FROM sessions JOIN entries USING (copy) WHERE number = ? ORDER BY position"
    ids = np.array([message for (message,) in snapshot.db.execute(query, (session,))], np.int64)
    matching = np.zeros(len(ids), bool)
    for lookup in snapshot.lookups(request):
        owners = np.zeros(snapshot.sessions.size, bool)
        owners[lookup.batch.rows["session"][np.isin(lookup.batch.rows["id"], ids)]] = True
        for term in request.query.terms:
            matching |= np.isin(ids, lookup.ids(lookup.confirmed(term, owners)))
    return matching.nonzero()[0].tolist()
