"""Session search, from the typed query to the hits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.citations import parse_citation, unwrapped
from hindsift.sessions.find.corpora import TALK, WORK
from hindsift.sessions.find.extra_matches import ExtraMatch, ExtraMatches, Records
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.hits import Hits, Sort
from hindsift.sessions.find.lookup import Lookup
from hindsift.sessions.find.page import HitChoice, read_page
from hindsift.sessions.find.query import Query, parse_query
from hindsift.sessions.find.query_words import query_words
from hindsift.sessions.find.ranking import Ranking
from hindsift.sessions.find.relevance import Relevance, add_completions
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snapshot import Snapshot, Snapshots
from hindsift.sessions.find.snippets import snippet
from hindsift.sessions.find.step_search import StepSearch
from hindsift.sessions.index.arrays import Flags, Numbers, flags_of, places_by
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.options import MOST_TERMS, SNIPPET_LENGTH
from hindsift.sessions.records import Cancel
from hindsift.sessions.scope import EVERYTHING, Scope
from hindsift.sessions.store.database import Database
from hindsift.settings.store import Settings
from hindsift.system.state_folder import StrPath

_NUMBERED_EVENT = re.compile(r"(\S+):\d+")
# Messages read between two chances to cancel or to show partial results: about 10 ms of work.
_ROUND_SIZE, _SCANNING_ROUND_SIZE = 10_000, 1_000
_COMPLETION_WORTH = 0.5  # of a longer word that begins with a term


class Finder:
    """Thread-safe."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.settings = settings
        self.snapshots = Snapshots(database, settings)
        self.steps = StepSearch(database, settings)

    def close(self) -> None:
        self.snapshots.close()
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
        folder = str(workspace) if workspace else None
        request = SearchRequest(
            self._parse(query), filters, limit, offset, all, sort, folder, scope, cancel, on_partial
        )
        extras = self.begin(records, request)
        if isinstance(extras, Hits):
            return extras
        if tools:
            self.search_tools(request, extras)
        return self.rank(request, extras, tools)

    def begin(self, records: Records, request: SearchRequest) -> ExtraMatches | Hits:
        """The pages that the query names, or the whole answer if it is a citation. Bad arguments raise InputError."""
        _check_arguments(request)
        request.check()
        request.snippet_length = self.settings.get(SNIPPET_LENGTH)
        if (cited := self._find_cited(records, request)) is not None:
            return cited
        extras = ExtraMatches(request)
        extras.add_links(records)
        return extras

    def matching_positions(
        self, session: int, query: Query | str, filters: Filters | None = None, scope: Scope = EVERYTHING
    ) -> list[int]:
        """Which messages of a session's transcript hold any term, inherited ones included."""
        request = SearchRequest(self._parse(query) if isinstance(query, str) else query, filters, scope=scope)
        return self.snapshots.read(partial(_matching_positions, session, request))

    def candidate_messages(self, alternatives: Sequence[Sequence[str]]) -> list[int]:
        """The ids of all messages that may hold all the folded terms of any one alternative."""
        return self.snapshots.read(partial(_candidate_messages, alternatives))

    def _parse(self, query: str) -> Query:
        return parse_query(query, self.settings.get(MOST_TERMS))

    def rank(self, request: SearchRequest, extras: ExtraMatches, tools: bool = False) -> Hits:
        """The sessions that hold every term."""

        def rank(snapshot: Snapshot) -> Hits:
            table, lookups = snapshot.sessions, snapshot.lookups(request)
            visible = table.visible(request)
            order = _order(request, snapshot, lookups, visible, TALK | WORK if tools else TALK)
            ranking = Ranking(request, table, lookups, extras, order, visible)

            def page(final: bool = False) -> Hits:
                end = request.offset + request.limit
                hits = read_page(snapshot, request, _choices(ranking, extras, ranking.leaders[request.offset : end]))
                more, index = len(ranking.leaders) > end, snapshot.index
                return Hits(hits, request.query, more, final, index.scanning, index.damaged)

            self.run(ranking, snapshot, partial(request.offer, page))
            return page(final=True)

        return self.snapshots.read(rank)

    def run(self, ranking: Ranking, snapshot: Snapshot, between_rounds: Callable[[], None] = lambda: None) -> None:
        for _ in ranking.rounds(_SCANNING_ROUND_SIZE if snapshot.index.scanning else _ROUND_SIZE):
            self.snapshots.check_open()
            between_rounds()

    def _find_cited(self, records: Records, request: SearchRequest) -> Hits | None:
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
        opening = snippet(message.text, (), request.snippet_length)
        choice = HitChoice(1, ExtraMatch(message.kind, opening, message.citation, message.aside))
        request = replace(request, query=Query(request.query.text))
        hits = self.snapshots.read(lambda snapshot: read_page(snapshot, request, {number: choice}))
        return Hits(hits[request.offset : request.offset + request.limit], request.query)

    def search_tools(self, request: SearchRequest, extras: ExtraMatches) -> None:
        """Newest blocks first. Other searches go on meanwhile."""
        if request.names_speaker or not (request.query.terms or request.query.excluded):
            return
        quiet, terms = replace(request, on_partial=None), (*request.query.terms, *request.query.excluded)
        blocks_of = {term: self.steps.blocks_by_session([[term]]) for term in terms}
        visible, contenders = self.snapshots.read(partial(_sessions_to_read, request, extras, blocks_of))
        blocks = {block for found in blocks_of.values() for session in contenders for block in found.get(session, ())}

        def between_blocks() -> None:
            request.check()
            self.snapshots.check_open()
            request.offer(lambda: replace(self.rank(quiet, extras, tools=True), final=False))

        for match in self.steps.matches(sorted(blocks, reverse=True), terms, request.scope, between_blocks):
            if match.session in visible:
                extras.add_step(match)


def _check_arguments(request: SearchRequest) -> None:
    if request.limit < 0 or request.offset < 0:
        raise InputError(tr("The number of results and the number to skip cannot be negative."))
    if request.sort not in ("relevance", "matches", "date"):
        raise InputError(tr("Results are sorted by “relevance”, “matches” or “date”, not “{sort}”.", sort=request.sort))
    if request.chips and (speaker := request.chips.speaker) not in (None, "user", "assistant"):
        raise InputError(tr("The speaker is “user” or “assistant”, not “{speaker}”.", speaker=speaker))


def _order(
    request: SearchRequest, snapshot: Snapshot, lookups: list[Lookup], visible: Flags, kinds: frozenset[PassageKind]
) -> Numbers:
    """Each session's place: by relevance if that is asked for, and then by recency."""
    recency = snapshot.sessions.recency(request.workspace)
    if request.sort != "relevance" or not (words := query_words(" ".join(request.query.typed))):
        return recency
    corpus = snapshot.corpus(request, lookups, visible, kinds)
    for word in words:
        if word.is_major and not corpus.frequency(word.term):
            add_completions(word, corpus, _COMPLETION_WORTH)
    scores = Relevance(corpus, words, snapshot.sessions.title_test(request, visible)).scores
    return places_by(scores * snapshot.sessions.priors(), recency)


def _choices(ranking: Ranking, extras: ExtraMatches, sessions: Numbers) -> dict[int, HitChoice]:
    """Each session shows its best message, unless a step holds more of the terms."""
    messages, choices = ranking.best_messages(sessions), {}
    for session, matches in zip(sessions.tolist(), ranking.matches[sessions].tolist(), strict=True):
        best = messages.get(session)
        step = extras.best_step(session, more_terms_than=best.terms if best else 0)
        choices[session] = HitChoice(matches, step, best.id if best else None, link=extras.links.get(session))
    return choices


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
            may_hold = np.ones(batch.size, bool)
            for term in terms:
                may_hold &= flags_of(batch.candidates(term).positions, batch.size)
            found += batch.rows["id"][may_hold].tolist()
    return found


def _matching_positions(session: int, request: SearchRequest, snapshot: Snapshot) -> list[int]:
    query = "SELECT message FROM sessions JOIN entries USING (copy) WHERE number = ? ORDER BY position"
    ids = np.array([message for (message,) in snapshot.db.execute(query, (session,))], np.int64)
    matching, lookups = np.zeros(len(ids), bool), snapshot.lookups(request)
    for lookup in lookups:
        owners = np.zeros(snapshot.sessions.size, bool)
        owners[lookup.batch.rows["session"][np.isin(lookup.batch.rows["id"], ids)]] = True
        for term in request.query.terms:
            matching |= np.isin(ids, lookup.ids(lookup.confirmed(term, owners)))
    if request.query.stems:
        corpus = snapshot.corpus(request, lookups, np.ones(snapshot.sessions.size, bool), TALK)
        for term in request.query.stems:
            for passages, postings in zip(corpus.sets, corpus.postings(term), strict=True):
                matching |= np.isin(ids, passages.owners.take(postings.passages))
    return matching.nonzero()[0].tolist()
