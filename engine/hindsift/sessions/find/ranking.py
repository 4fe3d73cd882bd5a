"""The first sessions that hold all of a query's terms, for as little reading as possible.

The index gives each term's candidates, which may hold it. From them every session gets a bound that its score cannot
exceed. Sessions are then confirmed against their text, highest bound first and a round at a time, until no
unconfirmed one could still reach the page.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hindsift.sessions.find.extra_matches import ExtraMatches
from hindsift.sessions.find.lookup import Lookup
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.session_table import SessionTable
from hindsift.sessions.index.arrays import Flags, Numbers, first_maxima, flags_of, run_edges

# Sorted by matches, a session's score is one number:   | matching messages | its place in the order, 32 bits |
_ORDER_BITS = 32
# So is a message's merit:       | terms held | current, 1 bit | as typed, 1 bit | how early it came, 48 bits |
_TIME_BITS = 48
_LAST_TIME = (1 << _TIME_BITS) - 1
_AS_TYPED = 1 << _TIME_BITS
_CURRENT = _AS_TYPED << 1
_TERMS_SHIFT = _TIME_BITS + 2

_FIRST_ROUND_SURPLUS = 1.25  # a few sessions are expected to fail
_ROUND_GROWTH = 3


class BestMessage(NamedTuple):
    id: int
    terms: int  # how many of the query's it holds


class _Queue(NamedTuple):
    """Unconfirmed sessions, highest bound first."""

    sessions: Numbers
    bounds: Numbers
    reading: Numbers  # how many messages may have to be read for each

    def between(self, start: int, end: int | None) -> "_Queue":
        return _Queue(self.sessions[start:end], self.bounds[start:end], self.reading[start:end])


class _Confirmed(NamedTuple):
    """Messages of one batch that are known to hold a term."""

    lookup: Lookup
    positions: Numbers
    terms: Numbers  # how many each holds
    sessions: Numbers


class Ranking:
    def __init__(
        self,
        request: SearchRequest,
        table: SessionTable,
        lookups: list[Lookup],
        extras: ExtraMatches,
        order: Numbers,
        among: Flags,
    ) -> None:
        """Ranks the sessions `among`. `order` gives each a different place, the higher the better.

        When the request sorts by matches, the order only breaks ties.
        """
        self._request, self._table, self._lookups, self._extras = request, table, lookups, extras
        self._order, self._among = order, among
        self._terms = request.query.terms
        self._wanted = request.offset + request.limit + 1  # one more shows whether there is another page
        self._step_matches = extras.counts(table.size)
        self._linked = extras.linked(table.size)
        self._held_elsewhere: dict[str, Flags] = {}  # by term: sessions that need no message to hold it
        self._confirmed: list[_Confirmed] = []
        self.matches = self._step_matches.copy()  # by session; complete for the leaders
        self.leaders: Numbers = np.empty(0, np.int64)  # the best sessions confirmed so far, best first

    def rounds(self, round_size: int) -> Iterator[None]:
        """Improves `leaders`, reading about `round_size` messages at a time and pausing while they may still change."""
        queue = self._queue()
        most = int(self._wanted * _FIRST_ROUND_SURPLUS)
        while len(queue.sessions):
            size = min(most, int(queue.reading[:most].cumsum().searchsorted(round_size)) + 1)
            self._admit(self._confirm(queue.sessions[:size]))
            queue = queue.between(size, self._still_in_reach(queue))
            most = size * _ROUND_GROWTH + 1
            if len(queue.sessions):
                yield

    def best_messages(self, sessions: Numbers) -> dict[int, BestMessage]:
        """By session. The best has most terms, then is still in the conversation, has them as typed, came first."""
        best = self._best_messages(sessions, [])
        # Few messages were ever set aside, so they are looked up only where it matters.
        if aside := self._table.messages_aside({session: message.id for session, message in best.items()}):
            return self._best_messages(sessions, aside)
        return best

    def _best_messages(self, sessions: Numbers, aside: list[int]) -> dict[int, BestMessage]:
        chosen = flags_of(sessions, self._table.size)
        best: dict[int, tuple[int, int]] = {}  # merit, and the id negated
        for lookup, positions, terms, owners in self._confirmed:
            kept = chosen.take(owners)
            if not kept.any():
                continue
            positions, owners = positions.compress(kept), owners.compress(kept)
            merits = self._merits(lookup, positions, terms.compress(kept))
            if aside:
                merits |= _CURRENT * ~np.isin(lookup.ids(positions), aside)
            tops = first_maxima(merits, run_edges(owners))
            found = zip(owners[tops].tolist(), merits[tops].tolist(), lookup.ids(positions[tops]).tolist(), strict=True)
            for session, merit, message in found:
                best[session] = max(best.get(session, (0, 0)), (merit, -message))
        return {session: BestMessage(-negated, merit >> _TERMS_SHIFT) for session, (merit, negated) in best.items()}

    def _merits(self, lookup: Lookup, positions: Numbers, terms: Numbers) -> Numbers:
        # Time, since ids are not in reading order where messages passed from a fork to its parent.
        time_left = _LAST_TIME - lookup.batch.rows["time_ms"][positions].clip(0, _LAST_TIME)
        merits: Numbers = terms << _TERMS_SHIFT | time_left
        if len(self._terms) > 1:
            as_typed = lookup.holding(" ".join(self._terms), positions.compress(terms == len(self._terms)))
            merits[positions.searchsorted(as_typed)] |= _AS_TYPED
        return merits

    def _queue(self) -> _Queue:
        """The sessions that the index cannot rule out."""
        possible, reading = self._among.copy(), np.zeros(self._table.size, np.int64)
        if any(filters.picks_messages for filters in self._request.filters):
            picked = self._total([lookup.picked_counts for lookup in self._lookups]) + self._step_matches
            possible &= (picked > 0) | self._extras.granted(self._table.size)
        for term in self._longest_first():
            if possible.any():
                self._require(term, possible, reading)
        for term in self._request.query.excluded:
            self._exclude(term, possible, reading)
        sessions = possible.nonzero()[0]
        bounds = self._scores(self._most_matches() if len(sessions) else self.matches, sessions)
        order = bounds.argsort()[::-1]
        return _Queue(sessions.take(order), bounds.take(order), reading.take(sessions.take(order)))

    def _require(self, term: str, possible: Flags, reading: Numbers) -> None:
        """Strikes from `possible` the sessions that cannot hold the term, and adds its cost to `reading`."""
        held = self._extras.holding(term, self._table.size)
        if not self._request.names_speaker:  # a title has no speaker
            held |= self._table.titled(term, self._request.scope, possible)
        self._held_elsewhere[term] = held
        candidates = self._total([lookup.candidate_counts(term) for lookup in self._lookups])
        possible &= (candidates > 0) | held
        if not all(lookup.is_certain(term) for lookup in self._lookups):
            reading += candidates

    def _exclude(self, term: str, possible: Flags, reading: Numbers) -> None:
        """Strikes from `possible` the sessions that surely hold the term, and adds its cost to `reading`."""
        in_title = self._table.titled(term, self._request.scope, possible)
        possible &= ~(in_title | self._extras.holding(term, self._table.size))
        candidates = self._total([lookup.candidate_counts(term, filtered=False) for lookup in self._lookups])
        if all(lookup.is_certain(term, filtered=False) for lookup in self._lookups):
            possible &= candidates == 0
        reading += candidates

    def _most_matches(self) -> Numbers:
        if self._request.sort != "matches" or not self._terms:
            return self._step_matches
        candidates = self._total([lookup.candidate_counts(*self._terms) for lookup in self._lookups])
        most: Numbers = np.maximum(self._step_matches + candidates, self._linked)
        return most

    def _confirm(self, sessions: Numbers) -> Numbers:
        """Counts these sessions' matching messages, and returns those sessions that match the whole query."""
        passing = flags_of(sessions, self._table.size)
        for term in self._request.query.excluded:
            for lookup in self._lookups:
                passing[lookup.sessions(lookup.confirmed(term, passing, filtered=False))] = False
        found: list[list[Numbers]] = [[] for _ in self._lookups]
        for term in self._longest_first():
            holds = self._held_elsewhere[term].copy()
            for lookup, lists in zip(self._lookups, found, strict=True):
                if len(positions := lookup.confirmed(term, passing)):
                    holds[lookup.sessions(positions)] = True
                    lists.append(positions)
            passing &= holds
        for lookup, lists in zip(self._lookups, found, strict=True):
            if lists:
                self._count(lookup, lists)
        np.maximum(self.matches, self._linked, out=self.matches)
        return sessions.compress(passing.take(sessions))

    def _count(self, lookup: Lookup, positions_by_term: list[Numbers]) -> None:
        """A message counts once, however many terms it holds."""
        repeated = np.sort(np.concatenate(positions_by_term))
        edges = run_edges(repeated)
        positions = repeated.take(edges[:-1])
        confirmed = _Confirmed(lookup, positions, np.diff(edges), lookup.sessions(positions))
        self.matches += np.bincount(confirmed.sessions, minlength=self._table.size)
        self._confirmed.append(confirmed)

    def _admit(self, confirmed: Numbers) -> None:
        sessions = np.concatenate([self.leaders, confirmed])
        self.leaders = sessions[self._scores(self.matches, sessions).argsort()[::-1][: self._wanted]]

    def _still_in_reach(self, queue: _Queue) -> int | None:
        """How many of the queue could beat the last leader. None while there is room for any."""
        if len(self.leaders) < self._wanted:
            return None
        return int(np.count_nonzero(queue.bounds > self._scores(self.matches, self.leaders[-1:])))

    def _longest_first(self) -> list[str]:
        """A long term usually rules out most."""
        return sorted(self._terms, key=len, reverse=True)

    def _scores(self, matches: Numbers, sessions: Numbers) -> Numbers:
        places = self._order.take(sessions)
        return matches.take(sessions) << _ORDER_BITS | places if self._request.sort == "matches" else places

    def _total(self, counts: list[Numbers]) -> Numbers:
        """By session, from each batch's counts."""
        total = np.zeros(self._table.size, np.int64)
        for lookup, of_batch in zip(self._lookups, counts, strict=True):
            np.add.at(total, lookup.batch.sessions, of_batch)
        return total
