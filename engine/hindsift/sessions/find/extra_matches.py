"""Matches that no stored message shows: pages that a session used, and tool calls that are only in its file."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from hindsift.sessions.citations import parse_citation
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import matchable
from hindsift.sessions.find.snippets import snippet
from hindsift.sessions.index.arrays import Flags, Numbers
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.records import Cited, Link, Message, Session, SessionRef
from hindsift.text.folding import fold
from hindsift.text.urls import find_urls, typed_url


class Records(Protocol):
    """The reader who searches. All that it returns is within its scope and masked."""

    def session(self, ref: SessionRef) -> Session: ...
    def resolve(self, citation: str) -> Cited: ...
    def sessions_using(self, url: str) -> list[Link]: ...
    def events(self, ref: SessionRef, kinds: Collection[str] | None = None) -> Iterator[Message]: ...


class ExtraMatch(NamedTuple):
    """What a hit shows."""

    role: str
    snippet: str
    citation: str
    terms: int = 0  # how many of the query's it holds


class ExtraMatches:
    def __init__(self, request: SearchRequest, snippet_length: int) -> None:
        self._request = request
        self.snippet_length = snippet_length
        self._linked: dict[str, set[int]] = defaultdict(set)  # by term: sessions
        # By an event's key and time: the oldest session with a copy (its creation and number), and the terms held.
        self._events: dict[tuple[int, int], tuple[int, int, tuple[str, ...]]] = {}
        self._excluded: dict[str, set[int]] = defaultdict(set)
        self.links: dict[int, Link] = {}  # by session
        self.exhibits: dict[int, ExtraMatch] = {}  # by session: its best tool event

    def add_links(self, records: Records) -> None:
        query = self._request.query
        for term, typed in zip(query.terms, query.typed, strict=True):
            if "/" not in term or self._request.names_speaker:
                continue
            if url := next(iter(find_urls(typed)), None) or typed_url(typed):
                for link in records.sessions_using(url):
                    self._linked[term].add(link.session.number)
                    self.links.setdefault(link.session.number, link)

    def add_tool_events(self, session: Session, events: Iterable[Message]) -> None:
        request, query = self._request, self._request.query
        for event in events:
            request.check()
            if event.stored or is_own_tool(event.tool):
                continue
            text = matchable(event.text) if request.scope.mask else fold(event.text)
            for term in query.excluded:
                if term in text:
                    self._excluded[term].add(session.number)
            held = tuple(term for term in query.terms if term in text)
            cited = parse_citation(event.citation)
            if not held or not cited or not all(filters.allows_time(event.time_ms) for filters in request.filters):
                continue
            own = (session.created_ms, session.number, held)
            identity = (cited[1], event.time_ms)
            self._events[identity] = min(own, self._events.get(identity, own))
            best = self.exhibits.get(session.number)
            if not best or best.terms < len(held):
                shown = snippet(event.text, held, self.snippet_length)
                self.exhibits[session.number] = ExtraMatch(str(event.kind), shown, event.citation, len(held))

    def counts(self, size: int) -> Numbers:
        """Of each session's matching tool events."""
        owners = np.array([number for _, number, _ in self._events.values()], np.int64)
        return np.bincount(owners, minlength=size)[:size]

    def linked(self, size: int) -> Flags:
        return _flags(set(self.links), size)

    def holding(self, term: str, size: int) -> Flags:
        owners = {number for _, number, held in self._events.values() if term in held}
        return _flags(owners | self._linked[term] | self._excluded[term], size)


def _flags(sessions: set[int], size: int) -> Flags:
    flags = np.zeros(size, bool)
    flags[[number for number in sessions if number < size]] = True
    return flags
