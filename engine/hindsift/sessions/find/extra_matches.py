"""Matches that no stored message shows: pages that a session used, and its tool calls and results."""

from collections import defaultdict
from typing import NamedTuple, Protocol

import numpy as np

from hindsift.sessions.citations import cite
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import matchable
from hindsift.sessions.find.snippets import snippet
from hindsift.sessions.find.step_search import StepMatch
from hindsift.sessions.index.arrays import Flags, Numbers
from hindsift.sessions.records import Cited, Link, Session, SessionRef
from hindsift.sessions.store.blocks import StepContent, pack_fields
from hindsift.sessions.store.schema import Role
from hindsift.text.folding import fold
from hindsift.text.urls import find_urls, typed_url


class Records(Protocol):
    """The reader who searches. All that it returns is within its scope and masked."""

    def session(self, ref: SessionRef) -> Session: ...
    def resolve(self, citation: str) -> Cited: ...
    def sessions_using(self, url: str) -> list[Link]: ...


class ExtraMatch(NamedTuple):
    """What a hit shows."""

    role: str
    snippet: str
    citation: str
    terms: int = 0  # how many of the query's it holds
    aside: str = ""


class ExtraMatches:
    def __init__(self, request: SearchRequest, snippet_length: int) -> None:
        self._request = request
        self.snippet_length = snippet_length
        self._linked: dict[str, set[int]] = defaultdict(set)  # by term: sessions
        # By an event's key and time: the oldest session with a copy (its creation and number), and the terms held.
        self._events: dict[tuple[int, int], tuple[int, int, tuple[str, ...]]] = {}
        self._excluded: dict[str, set[int]] = defaultdict(set)
        self.links: dict[int, Link] = {}  # by session
        self.cited: dict[int, ExtraMatch] = {}  # by session: its cited event
        self._best_steps: dict[int, tuple[tuple[int, ...], tuple[str, ...], StepMatch]] = {}

    def add_links(self, records: Records) -> None:
        query = self._request.query
        for term, typed in zip(query.terms, query.typed, strict=True):
            if "/" not in term or self._request.names_speaker:
                continue
            if url := next(iter(find_urls(typed)), None) or typed_url(typed):
                for link in records.sessions_using(url):
                    self._linked[term].add(link.session.number)
                    self.links.setdefault(link.session.number, link)

    def add_step(self, step: StepMatch) -> None:
        request, query = self._request, self._request.query
        shown = request.scope.masked(step.content.text)
        text = matchable(shown) if request.scope.mask else fold(shown)
        for term in query.excluded:
            if term in text:
                self._excluded[term].add(step.session)
        held = tuple(term for term in query.terms if term in text)
        if not held or not all(filters.allows_time(step.time_ms) for filters in request.filters):
            return
        own, identity = (step.session_created_ms, step.session, held), (step.key, step.time_ms)
        self._events[identity] = min(own, self._events.get(identity, own))
        rank = len(held), -step.time_ms, -step.role
        if step.session not in self._best_steps or rank > self._best_steps[step.session][0]:
            self._best_steps[step.session] = rank, held, step._replace(content=_without_fields(step, shown))

    def match_to_show(self, session: int) -> ExtraMatch | None:
        """The session's cited event, or else its step with most terms and, among those, the earliest."""
        if session in self.cited or session not in self._best_steps:
            return self.cited.get(session)
        _, held, step = self._best_steps[session]
        shown = snippet(step.content.text, held, self.snippet_length)
        return ExtraMatch(Role(step.role).label, shown, cite(step.tag, step.key), len(held), step.aside)

    def counts(self, size: int) -> Numbers:
        """Of each session's matching tool events."""
        owners = np.array([number for _, number, _ in self._events.values()], np.int64)
        return np.bincount(owners, minlength=size)[:size]

    def linked(self, size: int) -> Flags:
        return _flags(set(self.links), size)

    def holding(self, term: str, size: int) -> Flags:
        owners = {number for _, number, held in self._events.values() if term in held}
        return _flags(owners | self._linked[term] | self._excluded[term], size)


def _without_fields(step: StepMatch, text: str) -> StepContent:
    """Its packed fields would keep their whole block in memory."""
    return StepContent(text, step.content.tool, "", pack_fields(None), pack_fields(None))


def _flags(sessions: set[int], size: int) -> Flags:
    flags = np.zeros(size, bool)
    flags[[number for number in sessions if number < size]] = True
    return flags
