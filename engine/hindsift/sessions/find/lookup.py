"""A query's terms, looked up in one batch of messages."""

from functools import cached_property

import numpy as np

from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import SecretFilter
from hindsift.sessions.index.arrays import Flags, Numbers, ranges, union
from hindsift.sessions.index.batch import Batch
from hindsift.sessions.store.schema import Role


class Lookup:
    """Counts are given for each of `batch.sessions`."""

    def __init__(self, batch: Batch, request: SearchRequest, secrets: SecretFilter | None, hidden: list[int]) -> None:
        """`hidden` are the ids of messages that lie outside the request's scope."""
        self.batch = batch
        self._request = request
        self._secrets = secrets
        self._readable = batch.alive  # None: all are
        if hidden:
            outside = np.isin(batch.rows["id"], hidden)
            self._readable = ~outside if batch.alive is None else batch.alive & ~outside
        self._picked = _picked_messages(batch, self._readable, request)
        self._found: dict[tuple[str, bool], tuple[Numbers, Numbers, bool]] = {}

    @cached_property
    def picked_counts(self) -> Numbers:
        """Of the messages that pass the filters."""
        if self._picked is None:
            return np.diff(self.batch.edges)
        return np.add.reduceat(self._picked, self.batch.edges[:-1], dtype=np.int64)

    def rankable(self) -> Flags:
        """The messages that pass the filters and whose indexed words may be used.

        The index leaves out the secrets that Hindsift knows. Under another mask, messages that it changes are left out.
        """
        picked = np.ones(self.batch.size, bool) if self._picked is None else self._picked
        if self._secrets and self._request.has_own_mask:
            return picked & self._secrets.are_clean(self.batch.rows["id"], self._request.check)
        return picked

    def candidate_counts(self, *terms: str, filtered: bool = True) -> Numbers:
        """At most this many messages hold any of the terms."""
        found = [self._candidates(term, filtered) for term in terms]
        edges = found[0][1]
        if len(found) > 1:
            edges = union([positions for positions, _, _ in found], self.batch.size).searchsorted(self.batch.edges)
        return edges[1:] - edges[:-1]

    def is_certain(self, term: str, filtered: bool = True) -> bool:
        return self._candidates(term, filtered)[2] and not self._secrets

    def confirmed(self, term: str, sessions: Flags, filtered: bool = True) -> Numbers:
        """The positions of the messages of these sessions that hold the term."""
        positions, edges, certain = self._candidates(term, filtered)
        if not len(positions):
            return positions
        runs = sessions.take(self.batch.sessions).nonzero()[0]
        return self.holding(term, positions.take(ranges(edges.take(runs), edges.take(runs + 1))), certain)

    def holding(self, term: str, positions: Numbers, certain: bool = False) -> Numbers:
        self._request.check()
        if not certain:
            positions = self.batch.holding(term, positions)
        if self._secrets:
            positions = positions[self._secrets.still_holding(term, self.ids(positions), self._request.check)]
        return positions

    def ids(self, positions: Numbers) -> Numbers:
        return self.batch.rows["id"][positions]

    def sessions(self, positions: Numbers) -> Numbers:
        return self.batch.rows["session"][positions].astype(np.int64)

    def _candidates(self, term: str, filtered: bool) -> tuple[Numbers, Numbers, bool]:
        """Their positions, where each session's begin among those, and whether all are known to match."""
        if (term, filtered) not in self._found:
            candidates = self.batch.candidates(term)
            positions, allowed = candidates.positions, self._picked if filtered else self._readable
            if allowed is not None:
                positions = positions.compress(allowed.take(positions))
            self._found[term, filtered] = (positions, positions.searchsorted(self.batch.edges), candidates.certain)
        return self._found[term, filtered]


def _picked_messages(batch: Batch, readable: Flags | None, request: SearchRequest) -> Flags | None:
    tests = [] if readable is None else [readable]
    for filters in request.filters:
        if filters.after_ms is not None:
            tests.append(batch.rows["time_ms"] >= filters.after_ms)
        if filters.before_ms is not None:
            tests.append(batch.rows["time_ms"] < filters.before_ms)
        if filters.speaker:
            tests.append(batch.rows["role"] == Role[filters.speaker.upper()].value)
    return np.logical_and.reduce(tests) if tests else None
