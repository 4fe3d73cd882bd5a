"""The passages that one search may see, with the session and the weight of each."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from hindsift.sessions.index.arrays import Flags, Numbers, Scores
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.index.word_index import Postings, WordIndex

# What a word counts for in each kind of passage. People remember their own words best.
KIND_WEIGHTS = {
    PassageKind.PROMPT: 1.0,
    PassageKind.ANSWER: 0.5,
    PassageKind.COMMAND: 0.15,
    PassageKind.FAILURE: 0.15,
    PassageKind.FILE: 0.3,
}
_WEIGHT_OF_KIND = np.array([KIND_WEIGHTS[kind] for kind in PassageKind], np.float32)


class IndexedPassage(NamedTuple):
    kind: PassageKind
    owner: int  # its message's id, or its step's block
    slot: int
    start: int
    end: int

    @property
    def is_talk(self) -> bool:
        return self.kind <= PassageKind.ANSWER


class PassageSet:
    """One index of words, with what is true of its passages for every search."""

    def __init__(self, words: WordIndex, sessions: Numbers, owners: Numbers) -> None:
        self.words, self.sessions, self.owners = words, sessions.astype(np.intp), owners
        self.weights: Scores = _WEIGHT_OF_KIND.take(words.column("kind"))
        self.lengths: Scores = words.column("length").astype(np.float32)
        self.session_lengths = np.bincount(self.sessions, self.weights * self.lengths)
        self.session_terms = np.bincount(self.sessions, self.lengths)
        self.session_passages = np.bincount(self.sessions)

    def passage(self, number: int) -> IndexedPassage:
        kind, slot, start, size = (self.words.column(name).item(number) for name in ("kind", "slot", "start", "size"))
        return IndexedPassage(PassageKind(kind), self.owners.item(number), slot, start, start + size)


class VisibleSet(NamedTuple):
    passages: PassageSet
    allowed: Flags | None  # None: all are


class Corpus:
    """Whatever the search may not see is in no posting and no count, so it cannot change a rank or a suggestion."""

    def __init__(self, sets: list[VisibleSet], visible: Flags) -> None:
        self.sets, self.visible = [passages for passages, _ in sets], visible
        self._allowed = [allowed for _, allowed in sets]
        self._postings: dict[str, list[Postings]] = {}
        self.session_lengths = self._by_session(each.session_lengths for each in self.sets)
        self.passage_count = self._by_session(each.session_passages for each in self.sets).sum()
        terms = self._by_session(each.session_terms for each in self.sets).sum()
        self.usual_passage_length = max(float(terms / max(self.passage_count, 1)), 1)

    def postings(self, term: str) -> list[Postings]:
        """One for each set."""
        if term not in self._postings:
            self._postings[term] = [
                _allowed_only(each.words.postings(term), allowed)
                for each, allowed in zip(self.sets, self._allowed, strict=True)
            ]
        return self._postings[term]

    def frequency(self, term: str) -> int:
        return sum(len(postings.passages) for postings in self.postings(term))

    def cost(self, term: str) -> int:
        """How many postings reading the term takes."""
        return sum(each.words.frequency(term) for each in self.sets)

    def commonest(self, terms: Collection[str], most: int) -> list[str]:
        """Of those among the terms that a visible passage holds."""
        return self._commonest([each.words.frequencies(terms) for each in self.sets], most)

    def completions(self, prefix: str, most_added: int, most: int) -> list[str]:
        """The commonest visible terms that go on for a few bytes after the prefix."""
        return self._commonest([each.words.completions(prefix, most_added, most) for each in self.sets], most)

    def _commonest(self, frequencies: list[dict[str, int]], most: int) -> list[str]:
        totals: dict[str, int] = {}
        for found in frequencies:
            for term, count in found.items():
                totals[term] = totals.get(term, 0) + count
        likely = sorted(totals, key=lambda term: (-totals[term], term))[:most]
        return sorted(filter(self.frequency, likely), key=self.frequency, reverse=True)

    def _by_session(self, arrays: Iterable[Scores | Numbers]) -> Scores:
        total = np.zeros(len(self.visible))
        for array in arrays:
            total[: len(array)] += array[: len(total)]
        return total * self.visible


def _allowed_only(postings: Postings, allowed: Flags | None) -> Postings:
    if allowed is None or not len(postings.passages):
        return postings
    kept = allowed.take(postings.passages)
    return Postings(postings.passages.compress(kept), postings.counts.compress(kept))
