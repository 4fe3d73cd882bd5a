"""How well each session answers the words of a query.

A session's score is its BM25 as one document, plus the BM25 of its best passage. The first favours a session that
keeps returning to the words, and the second one that has them close together. Both discount length.
"""

from collections.abc import Callable
from math import log
from typing import NamedTuple

import numpy as np

from hindsift.sessions.find.corpus import Corpus, IndexedPassage, PassageSet
from hindsift.sessions.find.query_words import QueryWord
from hindsift.sessions.index.arrays import Flags, Numbers, Scores, distinct
from hindsift.sessions.index.word_index import Postings

# BM25's k1 and b: how soon repeating a word stops counting, and how much length is discounted.
_SESSION_SATURATION, _SESSION_DISCOUNT = 1.5, 0.75
_PASSAGE_SATURATION, _PASSAGE_DISCOUNT = 1.2, 0.5
_TITLE_WEIGHT = 1.5
# A Chinese word that no session holds may only be in another language, or cut wrongly. It is hardly missed.
_UNKNOWN_CHINESE_SHARE = 0.15

_MOST_WORDS = 48
_MOST_POSTINGS = 200_000  # beyond this many, the commonest words are left out; they would say little anyway
_FEWEST_WORDS = 3
_SHORTEST_PREFIX = 2
_LONGEST_COMPLETION = 12  # bytes added
_MOST_COMPLETIONS = 4
_COMPLETION_RATIO = 3


class _Occurrences(NamedTuple):
    """Of one word in one set."""

    passages: Numbers
    counts: Scores


def add_completions(word: QueryWord, corpus: Corpus, worth: float) -> None:
    """Let the commonest terms that begin with the word stand for it, if they are much commoner than the word."""
    if len(word.term) >= _SHORTEST_PREFIX and not word.is_chinese:
        for term in corpus.completions(word.term, _LONGEST_COMPLETION, _MOST_COMPLETIONS):
            if corpus.frequency(term) > corpus.frequency(word.term) * _COMPLETION_RATIO:
                word.other_forms.setdefault(term, worth)


class Relevance:
    """All arrays are by session number. Shares are of the major words, each counted by its rarity."""

    def __init__(self, corpus: Corpus, words: list[QueryWord], titled: Callable[[str], Flags] | None) -> None:
        """`titled` tells which sessions have a term in their title, tags or note."""
        self._corpus, self._titled = corpus, titled
        size = len(corpus.visible)
        self._session_count = int(np.count_nonzero(corpus.visible))
        usual_length = max(corpus.session_lengths.sum() / max(self._session_count, 1), 1)
        self._damping = _damping(corpus.session_lengths / usual_length, _SESSION_SATURATION, _SESSION_DISCOUNT)
        self._passage_scores = [np.zeros(each.words.size, np.float32) for each in corpus.sets]
        self._passage_shares = [np.zeros(each.words.size, np.float32) for each in corpus.sets]
        self._title_shares = np.zeros(size)
        self._asked = 0.0
        self._best_sets, self._best_passages = np.full(size, -1), np.zeros(size, np.intp)
        self._matching: list[Numbers] = []  # for each set, the passages that hold any word
        self._holders: list[tuple[float, str, Flags]] = []  # for each major word: its rarity, as typed, who has it

        self.scores: Scores = np.zeros(size)
        self.coverage: Scores = np.zeros(size)  # the share that is anywhere in the session
        self.nearness: Scores = np.zeros(size)  # the largest share that is in one passage
        self.words = _affordable(words, corpus)
        for word in self.words:
            self._add_word(word)
        self._add_best_passages()
        if self._asked:
            self.coverage /= self._asked
            self.nearness /= self._asked

    def best_passage(self, session: int) -> IndexedPassage | None:
        number = self._best_sets[session]
        return self._corpus.sets[number].passage(self._best_passages[session]) if number >= 0 else None

    def missing(self, session: int) -> tuple[str, ...]:
        """The words as typed that the session lacks, rarest first."""
        held = {typed for _, typed, holders in self._holders if holders[session]}
        by_rarity = sorted(self._holders, key=lambda each: -each[0])
        return tuple(dict.fromkeys(typed for _, typed, _ in by_rarity if typed not in held))

    def matches(self, sessions: Flags) -> Numbers:
        """For these sessions, how many messages and steps hold a major word."""
        total = np.zeros(len(sessions), np.int64)
        for passages, numbers, shares in zip(self._corpus.sets, self._matching, self._passage_shares, strict=True):
            numbers = numbers.compress(sessions.take(passages.sessions.take(numbers)))
            numbers = numbers.compress(shares.take(numbers) > 0)
            owners, slots = passages.owners.take(numbers), passages.words.column("slot").take(numbers)
            is_first = np.diff(owners, prepend=-1) | np.diff(slots, prepend=0) != 0
            total += np.bincount(passages.sessions.take(numbers.compress(is_first)), minlength=len(total))
        return total

    def _add_word(self, word: QueryWord) -> None:
        corpus = self._corpus
        found = _occurrences(word, corpus)
        counts = np.zeros(len(self.scores))
        for passages, (numbers, in_each) in zip(corpus.sets, found, strict=True):
            weighted = in_each * passages.weights.take(numbers)
            counts += np.bincount(passages.sessions.take(numbers), weighted, len(counts))
        in_title = np.zeros(len(counts), bool)
        for term in word.forms if self._titled and word.is_major else ():
            in_title |= self._titled(term) if self._titled else False
        counts += in_title * _TITLE_WEIGHT

        rarity = _rarity(np.minimum(counts, 1).sum(), self._session_count)
        self.scores += word.weight * rarity * _saturated(counts, self._damping, _SESSION_SATURATION)
        # In a passage, a word that is in most sessions but few passages still tells something.
        passage_count = sum(len(each.passages) for each in found)
        rarity = word.weight * (rarity + _rarity(passage_count, corpus.passage_count)) / 2
        for passages, occurrences, scores in zip(corpus.sets, found, self._passage_scores, strict=True):
            _score_passages(passages, occurrences, rarity, corpus.usual_passage_length, scores)
        if not word.is_major:
            return
        is_unknown_chinese = word.is_chinese and not counts.any()
        if is_unknown_chinese:
            rarity *= _UNKNOWN_CHINESE_SHARE
        self._asked += rarity
        share = rarity * word.trust
        for occurrences, shares in zip(found, self._passage_shares, strict=True):
            np.add.at(shares, occurrences.passages, np.float32(share))
        self._title_shares += share * in_title
        self.coverage += share * (counts > 0)
        if word.other_forms or not is_unknown_chinese:  # else it may be no word, and is not called missing
            self._holders.append((rarity, word.typed, counts > 0))

    def _add_best_passages(self) -> None:
        best = np.zeros(len(self.scores), np.float32)
        nearness = self._title_shares.astype(np.float32)
        for index, passages in enumerate(self._corpus.sets):
            numbers = (self._passage_scores[index] > 0).nonzero()[0]
            self._matching.append(numbers)
            sessions = passages.sessions.take(numbers)
            # The kind counts for less here than in the sum: one good command may well be what is sought.
            scores = self._passage_scores[index].take(numbers) * np.sqrt(passages.weights.take(numbers))
            np.maximum.at(best, sessions, scores)
            np.maximum.at(nearness, sessions, self._passage_shares[index].take(numbers))
            winners = (scores == best.take(sessions)).nonzero()[0][::-1]  # of equals, the first is written last
            self._best_sets[sessions[winners]], self._best_passages[sessions[winners]] = index, numbers[winners]
        self.scores += np.maximum(best, self._title_shares * _TITLE_WEIGHT**0.5)
        self.nearness += nearness


def _affordable(words: list[QueryWord], corpus: Corpus) -> list[QueryWord]:
    """The words to score, in the order given: all of them, unless they are very many or very common."""
    costs = [sum(map(corpus.cost, word.forms)) for word in words]
    kept: list[int] = []
    postings = known = 0
    for at in sorted(range(len(words)), key=costs.__getitem__):
        postings, known = postings + costs[at], known + bool(costs[at])
        if known > _MOST_WORDS or (known > _FEWEST_WORDS and postings > _MOST_POSTINGS):
            break
        if costs[at] or len(kept) < _MOST_WORDS:
            kept.append(at)
    return [words[at] for at in sorted(kept)]


def _occurrences(word: QueryWord, corpus: Corpus) -> list[_Occurrences]:
    """For each set. A passage comes once, whichever forms of the word it holds."""
    worths = list(word.forms.values())
    return [_merged(postings, worths) for postings in zip(*map(corpus.postings, word.forms), strict=True)]


def _merged(postings: tuple[Postings, ...], worths: list[float]) -> _Occurrences:
    found = [
        _Occurrences(each.passages, each.counts.astype(np.float32) * worth)
        for each, worth in zip(postings, worths, strict=True)
    ]
    present = [each for each in found if len(each.passages)]
    if len(present) < 2:
        return (present or found)[0]
    passages = distinct(np.sort(np.concatenate([each.passages for each in present]), kind="stable"))
    counts = np.zeros(passages[-1] + 1, np.float32)
    for each in present:
        np.add.at(counts, each.passages, each.counts)
    return _Occurrences(passages, counts.take(passages))


def _score_passages(
    passages: PassageSet, occurrences: _Occurrences, rarity: float, usual_length: float, scores: Scores
) -> None:
    if len(occurrences.passages):
        lengths = passages.lengths.take(occurrences.passages) / usual_length
        damping = _damping(lengths, _PASSAGE_SATURATION, _PASSAGE_DISCOUNT)
        np.add.at(scores, occurrences.passages, rarity * _saturated(occurrences.counts, damping, _PASSAGE_SATURATION))


def _rarity(holders: float, among: float) -> float:
    """BM25's inverse document frequency. A word that nothing holds counts as the rarest that something could."""
    holders = max(holders, 1)
    return log(1 + (max(among - holders, 0) + 0.5) / (holders + 0.5))


def _damping(relative_lengths: Scores, saturation: float, discount: float) -> Scores:
    return relative_lengths * (saturation * discount) + saturation * (1 - discount)


def _saturated(counts: Scores, damping: Scores, saturation: float) -> Scores:
    return counts * (saturation + 1) / (counts + damping)
