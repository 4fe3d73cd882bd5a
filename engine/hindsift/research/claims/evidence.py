"""Choose the sentences of a page that bear on a claim."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hindsift.research.claims.alignment import Alignment
from hindsift.research.claims.conflicts import Conflict, ConflictKind, find_conflicts
from hindsift.research.claims.pages import PreparedPage
from hindsift.research.claims.statements import Statement, Token

_CANDIDATES = 14
_CONTENDERS = 5
_MOST_SENTENCES = 4
_SURROUNDINGS = 300
_MOST_LINES = 12
_LABELLED = 2
_NEAR_TIE = 0.12


@dataclass(eq=False)
class CandidateSentence:
    number: int
    alignment: Alignment

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return find_conflicts(self.alignment)


class Evidence:
    """`main` is the sentence that decides; `chosen` adds those that supply what it lacks."""

    def __init__(self, claim: Statement, page: PreparedPage) -> None:
        self.claim, self.page = claim, page
        holding = {token: page.holding(token) for token in claim.content}
        total = len(page.spans)
        # A word found all over the page names its topic: it says little about which sentence is meant.
        self.rarity = {
            token: token.weight * math.log((total + 8) / (max(len(found), 1) + 1)) for token, found in holding.items()
        }
        scores = np.zeros(total)
        for token, found in holding.items():
            scores[found] += self.rarity[token]
        numbers = {int(number) for number in np.argsort(-scores, kind="stable")[:_CANDIDATES]}
        numbers |= {int(found[scores[found].argmax()]) for found in list(holding.values())[:40] if len(found)}
        self._candidates: dict[int, CandidateSentence] = {}
        self.candidates = [self.at(number) for number in sorted(numbers)]
        self.main = self._choose_main()
        self.chosen = self._choose_others()

    def at(self, number: int) -> CandidateSentence:
        if number not in self._candidates:
            self._candidates[number] = CandidateSentence(number, Alignment(self.claim, self.page.statement(number)))
        return self._candidates[number]

    def around(self, candidate: CandidateSentence, reach: int) -> list[CandidateSentence]:
        first, last = max(0, candidate.number - reach), min(len(self.page.spans) - 1, candidate.number + reach)
        return [self.at(number) for number in range(first, last + 1)]

    @cached_property
    def passage(self) -> list[CandidateSentence]:
        """The main sentence and its surroundings, measured in characters, as lines may be of any length."""
        start, end = self.page.spans[self.main.number]
        if self.page.row_label(self.main.number):
            return [self.main]
        numbers = range(max(0, self.main.number - _MOST_LINES), self.main.number + _MOST_LINES + 1)
        return [
            self.at(number)
            for number, (first, last) in zip(numbers, self.page.spans[numbers.start : numbers.stop], strict=False)
            if last > start - _SURROUNDINGS and first < end + _SURROUNDINGS
        ]

    def credit(self, candidates: list[CandidateSentence]) -> dict[Token, float]:
        supplied = [self._supplied(candidate) for candidate in candidates]
        return {token: max(credit.get(token, 0) for credit in supplied) for token in self.claim.content}

    def _supplied(self, candidate: CandidateSentence) -> dict[Token, float]:
        """A further sentence gives no word that it denies, and no bare number if it shares nothing else."""
        alignment = candidate.alignment
        if candidate is self.main:
            return alignment.credit
        credit = {
            token: value
            for token, value in alignment.credit.items()
            if token.denial or not all(other.denial for other in alignment.matches.get(token, [token]))
        }
        if len(alignment.sentence.content) <= _LABELLED or not all(token.quantity for token in credit):
            return credit
        return {token: value for token, value in credit.items() if token.quantity and token.quantity.dimension}

    def coverage(self, candidates: list[CandidateSentence], without: tuple[Token, ...] = ()) -> float:
        """The share of the claim's words that these sentences hold."""
        credit = {token: value for token, value in self.credit(candidates).items() if token not in without}
        return sum(token.weight * value for token, value in credit.items()) / (sum(t.weight for t in credit) or 1)

    def names_row(self, candidate: CandidateSentence) -> bool:
        """Whether the candidate is a table's row, and the claim has the whole of its first cell."""
        label = self.page.row_label(candidate.number)
        cell = [token for token in candidate.alignment.sentence.content if not token.clause and token.text in label]
        return bool(cell) and candidate.alignment.used.issuperset(cell)

    def _relevance(self, candidate: CandidateSentence) -> float:
        # Figures count for less: the sentence about the same thing decides, not one with the same number.
        weights = {
            token: (token.weight + rare / 3) * (0.6 if token.quantity else 1) for token, rare in self.rarity.items()
        }
        held = sum(weights[token] * credit for token, credit in candidate.alignment.credit.items())
        share = held / (sum(weights.values()) or 1) * (0.6 if candidate.alignment.sentence.is_question else 1)
        # Rows share their headings, so only the first cell tells which is meant.
        return share * (0.75 if self.page.row_label(candidate.number) and not self.names_row(candidate) else 1)

    def _choose_main(self) -> CandidateSentence:
        ranked = sorted(self.candidates, key=lambda c: (-self._relevance(c), len(c.alignment.sentence.tokens)))
        best = self._relevance(ranked[0])
        close = [candidate for candidate in ranked[:_CONTENDERS] if self._relevance(candidate) >= best - _NEAR_TIE]
        if not close[0].conflicts:
            return close[0]
        disputed = [token for conflict in close[0].conflicts for token in conflict.tokens]
        for candidate in close:
            # To overrule a disagreement, a sentence must speak of the same things.
            lacking = set(close[0].alignment.matches) - set(candidate.alignment.matches)
            settles = not lacking or (disputed and all(token in candidate.alignment.matches for token in disputed))
            if not candidate.conflicts and settles:
                return candidate
        return next((c for c in close if c.conflicts and c.conflicts[0].kind is not ConflictKind.WORD), close[0])

    def _choose_others(self) -> list[CandidateSentence]:
        chosen = [self.main]
        pool = [*self.candidates, *self.around(self.main, 1)]
        while len(chosen) < _MOST_SENTENCES:
            held = self.credit(chosen)
            gains = {candidate: self._gain(candidate, held) for candidate in pool}
            best = max(gains, key=gains.__getitem__)
            if not gains[best]:
                break
            chosen.append(best)
        return chosen

    def _gain(self, candidate: CandidateSentence, held: dict[Token, float]) -> float:
        new = sum(
            self.rarity[token] * max(0, value - held[token]) for token, value in self._supplied(candidate).items()
        )
        nearness = 1 / (1 + abs(candidate.number - self.main.number))
        return new * (0.5 + self._relevance(candidate) + nearness / 2)
