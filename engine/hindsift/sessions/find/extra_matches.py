"""Matches that no stored message shows: pages that a session used, and its tool calls and results."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from hindsift.sessions.citations import cite
from hindsift.sessions.find.hits import FoundIn
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snippets import snippet
from hindsift.sessions.find.step_search import StepMatch
from hindsift.sessions.index.arrays import Flags, Numbers, flags_of
from hindsift.sessions.records import Cited, Link, Session, SessionRef
from hindsift.sessions.store.schema import Role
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
    aside: str = ""
    found_in: FoundIn = ""
    failed: bool = False


class ExtraMatches:
    def __init__(self, request: SearchRequest) -> None:
        self._request = request
        self._linked: dict[str, set[int]] = defaultdict(set)  # by term: sessions
        # By an event's key and time: the oldest session with a copy (its creation and number), and the terms held.
        self._events: dict[tuple[int, int], tuple[int, int, tuple[str, ...]]] = {}
        self._holders: dict[str, set[int]] = defaultdict(set)  # by term: sessions whose work holds it
        self.links: dict[int, Link] = {}  # by session
        self._best_steps: dict[int, tuple[tuple[int, ...], StepMatch]] = {}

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
        for term in query.excluded:
            if term in step.terms:
                self._holders[term].add(step.session)
        held = tuple(term for term in query.terms if term in step.terms)
        if not held or not all(filters.allows_time(step.time_ms) for filters in request.filters):
            return
        own, identity = (step.session_created_ms, step.session, held), (step.key, step.time_ms)
        self._events[identity] = min(own, self._events.get(identity, own))
        rank = len(held), -step.time_ms, -step.role
        if step.session not in self._best_steps or rank > self._best_steps[step.session][0]:
            self._best_steps[step.session] = rank, step._replace(terms=held)

    def grant(self, term: str, sessions: Iterable[int]) -> None:
        """Note that these sessions' work is known to hold the term."""
        self._holders[term].update(sessions)

    def best_step(self, session: int, more_terms_than: int = 0) -> ExtraMatch | None:
        """The session's step with most terms and, among those, the earliest."""
        _, step = self._best_steps.get(session, (None, None))
        return step_shown(step, self._request.snippet_length) if step and len(step.terms) > more_terms_than else None

    def counts(self, size: int) -> Numbers:
        """Of each session's matching tool events."""
        owners = np.array([number for _, number, _ in self._events.values()], np.int64)
        return np.bincount(owners, minlength=size)[:size]

    def linked(self, size: int) -> Flags:
        return flags_of(self.links, size)

    def granted(self, size: int) -> Flags:
        """The sessions whose work is known to hold a term that is wanted."""
        return flags_of({each for term in self._request.query.terms for each in self._holders[term]}, size)

    def holding(self, term: str, size: int) -> Flags:
        owners = {number for _, number, held in self._events.values() if term in held}
        return flags_of(owners | self._linked[term] | self._holders[term], size)


def step_shown(step: StepMatch, snippet_length: int) -> ExtraMatch:
    quoted, citation = snippet(step.text, step.terms, snippet_length), cite(step.tag, step.key)
    return ExtraMatch(Role(step.role).label, quoted, citation, step.aside, "step", bool(step.failed))
