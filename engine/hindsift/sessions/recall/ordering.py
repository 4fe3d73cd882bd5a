"""Which sessions are listed, and in what order."""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from hindsift.sessions.find.query import Query
from hindsift.sessions.find.ranking import Ranking
from hindsift.sessions.index.arrays import Flags, Numbers, flags_of, places_by
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.recall.literals import WorkLiteral
from hindsift.sessions.recall.signals import Signals
from hindsift.sessions.recall.weak_hits import has_close_passage, listed_and_sure


class Tier(IntEnum):
    """Sessions are sorted by tier before score."""

    UNLISTED = 0
    WEAK = 1
    SURE = 2
    LITERAL = 3  # it holds a lone term, or a distinctive text as it was typed
    OUTRIGHT = 4  # that text is one of its commands, errors or changed files
    NAMED = 5  # the query is its id


class Ordering:
    """`sessions` are the first of the list. `tiers` is by session number."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._places = places_by(signals.scores, signals.table.recency(signals.search.workspace))
        self.tiers = self._first_tiers()
        if signals.named is not None and signals.named < signals.table.size and signals.visible[signals.named]:
            self.tiers[signals.named] = Tier.NAMED
        self.exact = self._exact_ranking()
        self.sessions = self._listed()

    @property
    def is_settled(self) -> bool:
        """Whether the text was found as it was typed, so that meaning has nothing to add."""
        signals = self._signals
        literal = np.count_nonzero(self.tiers[self.sessions] >= Tier.LITERAL)
        is_plain_word = signals.wording.is_lone and not signals.wording.is_distinctive
        return bool(literal > signals.search.offset + signals.search.limit if is_plain_word else literal)

    @property
    def is_doubtful(self) -> bool:
        """Whether nothing is exact and no passage has much of the query, so that the subject may never have come up."""
        return not (has_close_passage(self._signals) or self.are_exact().any())

    def is_guess(self, session: int) -> bool:
        return bool(self.tiers[session] <= Tier.SURE)

    def are_exact(self) -> Flags:
        named: Flags = self.tiers == Tier.NAMED
        return flags_of(self.exact.leaders, self._signals.table.size) | named

    def _first_tiers(self) -> Numbers:
        """As far as they are known before all the terms are confirmed."""
        signals = self._signals
        listed, sure = listed_and_sure(signals)
        tiers = np.where(sure, Tier.SURE, np.where(listed, Tier.WEAK, Tier.UNLISTED))
        is_special = signals.wording.is_distinctive or signals.wording.is_lone
        tiers[[*signals.in_talk, *signals.in_work, *signals.in_steps]] = Tier.LITERAL if is_special else Tier.SURE
        tiers[[session for session, found in signals.in_work.items() if self._wins_outright(found)]] = Tier.OUTRIGHT
        return tiers * signals.visible

    def _wins_outright(self, found: WorkLiteral) -> bool:
        wording = self._signals.wording
        if found.passage.kind is PassageKind.FILE:
            return wording.is_code or self._signals.whole_text(found.passage).endswith("/" + wording.text)
        return " " in wording.literal and (wording.is_distinctive or found.opens_line)

    def _exact_ranking(self) -> Ranking:
        """Finds the first sessions that hold every term, and raises their tiers."""
        signals = self._signals
        least = Tier.LITERAL if signals.wording.is_lone else Tier.SURE
        among = (
            signals.visible
            if signals.has_talk
            else signals.visible & flags_of([*signals.in_work, *signals.in_steps], signals.table.size)
        )
        ranking = self._ranking(signals.search.query, np.maximum(self.tiers, least), among)
        self.tiers[ranking.leaders] = np.maximum(self.tiers[ranking.leaders], least)
        return ranking

    def _listed(self) -> Numbers:
        """The first sessions in their final order: one more than the page needs, if there are that many."""
        signals = self._signals
        query = signals.search.query
        strict = Query(query.text, query.quoted, query.excluded, query.filters)
        among = signals.visible if query.quoted and signals.has_talk else self.tiers > Tier.UNLISTED
        if strict.terms or strict.excluded:
            sessions = self._ranking(strict, self.tiers, among).leaders
            self.tiers[sessions] = np.maximum(self.tiers[sessions], Tier.WEAK)
            return sessions
        listed = among.nonzero()[0]
        wanted = signals.search.offset + signals.search.limit + 1
        return listed[self._order(self.tiers)[listed].argsort()[::-1][:wanted]]

    def _ranking(self, query: Query, tiers: Numbers, among: Flags) -> Ranking:
        signals = self._signals
        search = replace(signals.search, query=query)
        ranking = Ranking(search, signals.table, signals.lookups, signals.extras, self._order(tiers), among)
        signals.finder.run(ranking, signals.snapshot)
        return ranking

    def _order(self, tiers: Numbers) -> Numbers:
        signals = self._signals
        recency = signals.table.recency(signals.search.workspace)
        by_date = signals.search.sort == "date"  # then only weak hits stay apart
        tiers, places = (tiers.clip(max=Tier.SURE), recency) if by_date else (tiers, self._places)
        order: Numbers = tiers * len(places) + places
        return order
