"""The exact top sessions, for as little reading as possible.

Candidate counts bound each session's score from above. Sessions are confirmed against their text in that order, a
round at a time, until no unconfirmed one could still reach the page.
"""

from collections.abc import Iterator

import numpy as np

from hindsift.sessions.find.extra_matches import ExtraMatches
from hindsift.sessions.find.lookup import Lookup
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.session_table import SessionTable
from hindsift.sessions.index.arrays import Flags, Numbers, first_maxima, run_edges

_RECENCY_BITS = 32
_TIME_BITS = 48
_LAST_TIME = (1 << _TIME_BITS) - 1


class Ranking:
    def __init__(
        self,
        request: SearchRequest,
        directory: SessionTable,
        lookups: list[Lookup],
        extras: ExtraMatches,
        round_size: int,
    ) -> None:
        """A round reads about `round_size` messages."""
        self._request, self._sessions, self._lookups, self._extras = request, directory, lookups, extras
        self._round_size = round_size
        self._terms = request.query.terms
        self._wanted = request.offset + request.limit + 1  # one more shows whether there is another page
        self._recency = directory.recency(request.workspace)
        self._outside = extras.counts(directory.size)
        self._linked = extras.linked(directory.size)
        self._visible = directory.visible(request)
        self._in_title = {
            term: directory.titled(term, request.scope, self._visible)
            for term in (*self._terms, *request.query.excluded)
        }
        # Sessions that need no message to hold the term. A title has no speaker.
        self._granted = {
            term: extras.holding(term, directory.size) | (self._in_title[term] & (not request.names_speaker))
            for term in self._terms
        }
        self._confirmed: list[tuple[Lookup, Numbers, Numbers, Numbers]] = []  # positions, terms in each, sessions
        self.matches = self._outside.copy()
        self.leaders: Numbers = np.empty(0, np.int64)

    def rounds(self) -> Iterator[None]:
        """Improves `leaders`, pausing after each round while they may still change."""
        waiting, bounds, work = self._contenders()
        size = self._wanted + self._wanted // 4
        while len(waiting):
            size = min(size, int(work[:size].cumsum().searchsorted(self._round_size)) + 1)
            leaders = np.concatenate([self.leaders, self._confirm(waiting[:size])])
            scores = self._scores(self.matches, leaders)
            order = scores.argsort()[::-1][: self._wanted]
            self.leaders = leaders[order]
            rest = slice(size, np.count_nonzero(bounds > scores[order[-1]]) if len(order) == self._wanted else None)
            waiting, bounds, work = waiting[rest], bounds[rest], work[rest]
            size = size * 3 + 1
            if len(waiting):
                yield

    def best_messages(self, sessions: Numbers) -> dict[int, tuple[int, int]]:
        """By session: the id of its best message, and how many of the terms that holds.

        The best has most terms, then has them side by side as typed, then came first.
        """
        chosen = self._flags(sessions)
        best: dict[int, tuple[int, int]] = {}  # merit, and the id negated
        for lookup, positions, counts, owners in self._confirmed:
            kept = chosen.take(owners)
            positions, owners, merits = positions.compress(kept), owners.compress(kept), counts.compress(kept) * 2
            if not len(positions):
                continue
            if len(self._terms) > 1:
                as_typed = lookup.holding(" ".join(self._terms), positions.compress(merits == 2 * len(self._terms)))
                merits[positions.searchsorted(as_typed)] += 1
            # Ids are not in reading order where messages passed from a fork to its parent.
            merits = merits << _TIME_BITS | _LAST_TIME - lookup.batch.rows["time_ms"][positions].clip(0, _LAST_TIME)
            tops = first_maxima(merits, run_edges(owners))
            found = zip(owners[tops].tolist(), merits[tops].tolist(), lookup.ids(positions[tops]).tolist(), strict=True)
            for session, merit, message in found:
                best[session] = max(best.get(session, (0, 0)), (merit, -message))
        return {session: (-negated, merit >> _TIME_BITS + 1) for session, (merit, negated) in best.items()}

    def _contenders(self) -> tuple[Numbers, Numbers, Numbers]:
        """The sessions that may match, highest bound first; their bounds; and how many messages each may need read."""
        eligible = self._visible
        if any(filters.picks_messages for filters in self._request.filters):
            eligible &= self._outside + self._total([lookup.picked_counts for lookup in self._lookups]) > 0
        work = np.zeros(self._sessions.size, np.int64)
        for term in self._terms:
            counts = self._total([lookup.candidate_counts(term) for lookup in self._lookups])
            eligible &= (counts > 0) | self._granted[term]
            if not all(lookup.is_certain(term) for lookup in self._lookups):
                work += counts
        for term in self._request.query.excluded:
            eligible &= ~(self._in_title[term] | self._extras.holding(term, self._sessions.size))
            counts = self._total([lookup.candidate_counts(term, filtered=False) for lookup in self._lookups])
            if all(lookup.is_certain(term, filtered=False) for lookup in self._lookups):
                eligible &= counts == 0
            work += counts
        sessions = eligible.nonzero()[0]
        most = self._outside
        if self._terms and len(sessions):
            most = most + self._total([lookup.candidate_counts(*self._terms) for lookup in self._lookups])
        bounds = self._scores(np.maximum(most, self._linked), sessions)
        order = bounds.argsort()[::-1]
        sessions = sessions.take(order)
        return sessions, bounds.take(order), work.take(sessions)

    def _confirm(self, sessions: Numbers) -> Numbers:
        """Count these sessions' matching messages, and return those sessions that match the whole query."""
        passing = self._flags(sessions)
        for term in self._request.query.excluded:
            for lookup in self._lookups:
                passing[lookup.sessions(lookup.confirmed(term, passing, filtered=False))] = False
        found: list[list[Numbers]] = [[] for _ in self._lookups]
        for term in sorted(self._terms, key=len, reverse=True):  # a long term usually rules out most
            holds = self._granted[term].copy()
            for lookup, lists in zip(self._lookups, found, strict=True):
                if len(positions := lookup.confirmed(term, passing)):
                    holds[lookup.sessions(positions)] = True
                    lists.append(positions)
            passing &= holds
        for lookup, lists in zip(self._lookups, found, strict=True):
            if lists:
                repeated = np.sort(np.concatenate(lists))
                edges = run_edges(repeated)
                positions = repeated.take(edges[:-1])
                owners = lookup.sessions(positions)
                self.matches += np.bincount(owners, minlength=self._sessions.size)
                self._confirmed.append((lookup, positions, edges[1:] - edges[:-1], owners))
        np.maximum(self.matches, self._linked, out=self.matches)
        return sessions.compress(passing.take(sessions))

    def _scores(self, matches: Numbers, sessions: Numbers) -> Numbers:
        recency = self._recency.take(sessions)
        return recency if self._request.sort == "date" else matches.take(sessions) << _RECENCY_BITS | recency

    def _total(self, counts: list[Numbers]) -> Numbers:
        total = np.zeros(self._sessions.size, np.int64)
        for lookup, of_batch in zip(self._lookups, counts, strict=True):
            np.add.at(total, lookup.batch.sessions, of_batch)
        return total

    def _flags(self, sessions: Numbers) -> Flags:
        flags = np.zeros(self._sessions.size, bool)
        flags[sessions] = True
        return flags
