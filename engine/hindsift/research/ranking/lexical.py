"""Signals of relevance from the words that results share with the query and the conversation."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.research.turns import Turn
from hindsift.text.words import stem, terms, words

Signals = dict[str, NDArray[np.float64]]

_TEXT_CHARACTERS = 1200
_MESSAGE_CHARACTERS = 600
_MESSAGES = 12
_TITLE_STEMS = 15
_TOPIC_STEMS = 10
_MOST_WORTH = 6.0


def lexical_signals(query: str, history: Sequence[Turn], texts: Sequence[str]) -> Signals:
    """A value for each text under each name; all of them rise with relevance."""
    stems = [_stems(text[:_TEXT_CHARACTERS]) for text in texts]
    bodies, titles = _Collection(stems), _Collection([each[:_TITLE_STEMS] for each in stems])
    asked = _weigh(query)
    topic, answer = _context(history)
    on_query, on_topic = bodies.match(asked, saturation=3), bodies.match(topic)
    covered = bodies.coverage(asked)
    asked_pairs = set(pairwise(_stems(query[:_MESSAGE_CHARACTERS])))
    pairs = np.array([len(asked_pairs.intersection(pairwise(each))) for each in stems], float)
    # The less a query says, the less the provider had to go on.
    vagueness = 10 / (10 + sum(asked.values()))
    # When the results that answer the query say nothing of the conversation, the user has changed the subject.
    related = min(1, 1.2 - covered.max() + 2 * (covered * on_topic).max()) ** 2
    return {
        "order": (1.2 - vagueness) * 2 / (np.arange(len(texts)) + 2),
        "query": np.log(on_query + 0.1),
        "query_covered": covered**2,
        "query_in_title": titles.match(asked),
        "query_pairs": pairs / (pairs.max() + 1),
        "topic": related * np.log(on_topic + 0.1),
        "topic_in_title": related * titles.match(topic),
        "answer": related * bodies.match(answer),
    }


class _Collection:
    def __init__(self, stems: Sequence[Sequence[str]]) -> None:
        self._counts = [Counter(each) for each in stems]
        lengths = np.array([len(each) + 1 for each in stems])
        self._lengths = 0.5 + 0.5 * lengths / lengths.mean()

    def match(self, weights: Mapping[str, float], saturation: float = 1.2) -> NDArray[np.float64]:
        """BM25 as a share of the best. A few results say little about how rare a word is, so that counts weakly."""
        counts = self._count(weights)
        rarity = np.log(1 + (len(counts) + 1) / (np.count_nonzero(counts, axis=0) + 0.5))
        worth = np.sqrt(rarity) * np.fromiter(weights.values(), float)
        scores: NDArray[np.float64] = counts / (counts + saturation * self._lengths[:, None]) @ worth
        # The constant keeps one chance word in one result from counting as a perfect match.
        return scores / (float(scores.max()) + 2)

    def coverage(self, weights: Mapping[str, float]) -> NDArray[np.float64]:
        worth = np.fromiter(weights.values(), float)
        held: NDArray[np.float64] = np.sign(self._count(weights)) @ worth
        return held / max(1.0, float(worth.sum()))

    def _count(self, stems: Iterable[str]) -> NDArray[np.float64]:
        return np.array([[each.get(term, 0) for term in stems] for each in self._counts], float)


def _context(history: Sequence[Turn]) -> tuple[dict[str, float], dict[str, float]]:
    """The conversation's main stems, and those of its last answer."""
    topic: Counter[str] = Counter()
    answer: dict[str, float] = {}
    fading = 1.0
    for turn in reversed([*history[:1], *history[1:][-_MESSAGES:]]):
        weights = _weigh(turn.text)
        share = fading if turn.role == "user" else fading / 2
        topic.update({term: weight * share for term, weight in weights.items()})
        if turn.role == "user":
            fading = max(0.7 * fading, 0.3)
        elif not answer:
            answer = weights
    return dict(topic.most_common(_TOPIC_STEMS)), answer


def _weigh(text: str) -> dict[str, float]:
    text = text[:_MESSAGE_CHARACTERS]
    kept = set(_stems(text))
    weights = {stem(word): _worth(word) for word in words(text) if stem(word) in kept}
    # Go and Spring are common words, yet telling where they are names.
    names = (word for technology in table().named_in_query(text) for word in words(technology.name))
    return weights | {stem(word): _MOST_WORTH for word in names if stem(word) in weights}


def _stems(text: str) -> list[str]:
    filler = _filler_stems()
    return [term for term in terms(text) if term not in filler]


@cache
def _filler_stems() -> frozenset[str]:
    return frozenset(map(stem, vocabulary().filler)).difference(table().names)


@lru_cache(maxsize=20_000)
def _worth(word: str) -> float:
    known = vocabulary()
    weak = stem(word) in known.generic or stem(word) in known.verbs
    return min(known.rarity(word), _MOST_WORTH if word.isascii() else 4) * (0.5 if weak else 1)
