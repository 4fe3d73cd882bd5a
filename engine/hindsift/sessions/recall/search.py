"""From the typed query to one ranked list: first by words, and then, given the models, by meaning too."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

from hindsift import models
from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.find.corpora import TALK, WORK
from hindsift.sessions.find.extra_matches import Records
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.finder import Finder
from hindsift.sessions.find.hits import Hits, Sort, Within
from hindsift.sessions.find.query import parse_query
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snapshot import Snapshot
from hindsift.sessions.index.arrays import Scores
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.recall.explaining import Explainer
from hindsift.sessions.recall.meaning import RERANKED, reranked
from hindsift.sessions.recall.ordering import Ordering
from hindsift.sessions.recall.signals import RecallRequest, Signals
from hindsift.sessions.recall.wording import Wording, wording_of
from hindsift.sessions.records import Cancel
from hindsift.sessions.scope import EVERYTHING, Scope
from hindsift.system.state_folder import StrPath

_KINDS = {
    "everything": TALK | WORK,
    "talk": TALK,
    "commands": frozenset({PassageKind.COMMAND, PassageKind.FAILURE}),
    "files": frozenset({PassageKind.FILE}),
}
_MOST_TERMS = 10_000  # as many as the longest query can have
_SHORTEST_ID = 8  # unless it is a whole one
_SHORTEST_MEANT = 4  # bytes; a letter or two mean nothing yet


class _Rerankable(NamedTuple):
    """The first hits of the whole list, with what the reranker needs of the leading guesses among them."""

    hits: Hits
    first: int
    scores: list[float]
    texts: list[list[str]]
    is_doubtful: bool


def recall(
    finder: Finder,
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
    within: Within = "everything",
    meaning: bool = True,
    today: date | None = None,
    scope: Scope = EVERYTHING,
    cancel: Cancel | None = None,
    on_partial: Callable[[Hits], None] | None = None,
) -> Hits:
    """As Finder.find, but a session need not hold every word.

    `tools` reads all tool output for the exact terms, not only the likeliest. `meaning=False` leaves the models out.
    `today` is the day from which "last week" counts. `on_partial` is given the list by words while the models run.
    """
    if within not in _KINDS:
        raise InputError(
            tr("A search is within “everything”, “talk”, “commands” or “files”, not “{within}”.", within=within)
        )
    parsed, folder = parse_query(query, _MOST_TERMS), str(workspace) if workspace else None
    search = SearchRequest(parsed, filters, limit, offset, all, sort, folder, scope, cancel, on_partial)
    extras = finder.begin(records, search)
    if isinstance(extras, Hits):
        return extras
    if tools:
        finder.search_tools(search, extras)
    if not parsed.terms or (sort == "matches" and _KINDS[within] & TALK):
        search.few_trails = not query.strip() and not (filters and filters.agents)
        return finder.rank(search, extras, tools)
    wording = wording_of(parsed, today or date.today())
    search.sort = "relevance" if sort == "matches" else sort  # work has no count of matches
    request = RecallRequest(search, wording, _KINDS[within], extras, _session_named(records, wording))
    hits = finder.snapshots.read(partial(_by_words, finder, request))
    if not (meaning and hits.meaning_could_help and models.installed(finder.settings, search_only=True)):
        return hits
    if on_partial:
        on_partial(replace(hits, final=False))
    with suppress(models.ModelError):  # the models were removed meanwhile
        return hits if (merged := _with_meaning(finder, request)) is None else merged
    return hits


def _session_named(records: Records, wording: Wording) -> int | None:
    if not wording.is_lone:
        return None
    try:
        session = records.session(wording.text)
    except (NotFoundError, InputError):
        return None
    return session.number if len(wording.text) >= min(_SHORTEST_ID, len(session.session_id)) else None


def _by_words(finder: Finder, request: RecallRequest, snapshot: Snapshot) -> Hits:
    signals, search = Signals(finder, request, None, snapshot), request.search
    ordering = Ordering(signals)
    has_meaning = len(request.wording.subject.strip().encode()) >= _SHORTEST_MEANT and bool(request.kinds & TALK)
    hits = Explainer(signals, ordering).page(search.offset, search.offset + search.limit)
    return replace(hits, meaning_could_help=has_meaning and not ordering.is_settled)


def _with_meaning(finder: Finder, request: RecallRequest) -> Hits | None:
    """The models run between snapshots, so that the next keystroke's search never waits for them."""
    search, subject = request.search, request.wording.subject
    if not (embedder := models.embedder(finder.settings)):
        return None
    search.check()
    vector = embedder.embed([subject])[0]
    start = search.offset if search.offset >= RERANKED else 0
    longer = replace(request, search=replace(search, limit=max(search.limit, RERANKED - search.offset)))
    hits, first, scores, texts, is_doubtful = finder.snapshots.read(partial(_rerankable, finder, longer, vector, start))
    listed, last = list(hits), first + len(texts)
    if texts and (reranker := models.reranker(finder.settings)):
        search.check()
        listed[first:last], is_related = reranked(reranker, subject, listed[first:last], scores, texts)
        if is_doubtful and not is_related:
            listed, hits = [replace(hit, weak=True) for hit in listed], replace(hits, corrected="")
    end = search.offset + search.limit - start
    more = hits.more or len(listed) > end
    return replace(hits, hits=listed[search.offset - start : end], more=more, meaning_could_help=True)


def _rerankable(finder: Finder, request: RecallRequest, vector: Scores, start: int, snapshot: Snapshot) -> _Rerankable:
    signals, search = Signals(finder, request, vector, snapshot), request.search
    ordering = Ordering(signals)
    hits = Explainer(signals, ordering).page(start, search.offset + search.limit)
    leading = [hit.session for hit in hits[:RERANKED]] if not start and search.sort == "relevance" else []
    guesses = [session for session in leading if ordering.is_guess(session)]
    scores = [signals.scores.item(session) for session in guesses]
    titles = {hit.session: hit.title for hit in hits}
    texts = [signals.texts_of(session) or [titles[session]] for session in guesses]
    return _Rerankable(hits, len(leading) - len(guesses), scores, texts, ordering.is_doubtful)
