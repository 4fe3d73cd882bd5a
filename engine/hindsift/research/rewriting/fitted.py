"""Chooses words for general English talk with two fitted models: one rates each word, one the query's need of any."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from hindsift.research.rewriting.features import Description, describe
from hindsift.research.rewriting.network import Array, NeuralNetwork
from hindsift.research.turns import Turn
from hindsift_resources import resource

WEIGHTS = resource("rewriting", "networks.npz")
# Chosen by cross-validation, so that about one complete query in ten is altered.
LEAST_NEED = 0.8
LEAST_CHANCE = 0.24
MOST_WORDS = 6


@dataclass(frozen=True, slots=True)
class Chooser:
    words: NeuralNetwork
    need: NeuralNetwork

    def choose(self, description: Description) -> list[str]:
        chances = self.words.probabilities(description.candidates)
        if self.need.probabilities(need_row(description, chances)[None])[0] < LEAST_NEED:
            return []
        best = np.argsort(-chances, kind="stable")[:MOST_WORDS]
        least = np.clip(LEAST_CHANCE, 0.33 * chances.max(), 0.8 * chances.max())
        return [description.words[at] for at in sorted(best) if chances[at] >= least]


def need_row(description: Description, chances: Array) -> Array:
    return np.append(description.query, [chances.max(), chances.sum()]).astype(np.float32)


@cache
def chooser() -> Chooser:
    with np.load(WEIGHTS) as arrays:
        networks = [
            NeuralNetwork(*(arrays[f"{name}_{part}"] for part in NeuralNetwork._fields)) for name in ("words", "need")
        ]
    return Chooser(*networks)


def fitted_words(query: str, turns: Sequence[Turn], may_add: Callable[[str], bool]) -> list[str]:
    description = describe(query, turns)
    return [word for word in chooser().choose(description) if may_add(word)] if description else []
