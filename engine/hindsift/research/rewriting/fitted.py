"""Chooses words for general English talk with two fitted models: one rates each word, one the query's need of any."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hindsift.research.rewriting.features import Description, describe
from hindsift.research.rewriting.forest import Forest
from hindsift.research.turns import Turn
from hindsift_resources import resource

WEIGHTS = resource("rewriting", "forests.npz")
LEAST_NEED = 0.8
LEAST_CHANCE = 0.25
MOST_WORDS = 6


@dataclass(frozen=True, slots=True)
class Chooser:
    words: Forest
    need: Forest

    def choose(self, description: Description) -> list[str]:
        if not description.words:
            return []
        chances = self.words.probabilities(description.candidates)
        if self.need.probabilities(need_row(description, chances)[None])[0] < LEAST_NEED:
            return []
        best = np.argsort(-chances, kind="stable")[:MOST_WORDS]
        least = min(LEAST_CHANCE, 0.8 * chances.max())
        return [description.words[at] for at in sorted(best) if chances[at] >= least]


def need_row(description: Description, chances: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.append(description.query, [chances.max(), chances.sum()]).astype(np.float32)


@cache
def chooser() -> Chooser:
    with np.load(WEIGHTS) as arrays:
        forests = [Forest(*(arrays[f"{name}_{part}"] for part in Forest.__slots__)) for name in ("words", "need")]
    return Chooser(*forests)


def fitted_words(query: str, turns: Sequence[Turn], may_add: Callable[[str], bool]) -> list[str]:
    return [word for word in chooser().choose(describe(query, turns)) if may_add(word)]
