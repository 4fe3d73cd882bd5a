"""Scores results as a weighted sum of signals."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hindsift import models
from hindsift.research.ranking.lexical import Signals, lexical_signals
from hindsift.research.ranking.semantic import SEMANTIC_SIGNALS, affordable, semantic_signals
from hindsift.research.rewriting import rewrite
from hindsift.research.turns import Turn
from hindsift.settings.store import Settings
from hindsift_resources import resource

WEIGHTS = resource("ranking", "weights.json")


def rerank(
    query: str, history: Sequence[Turn], texts: Sequence[str], *, settings: Settings | None = None
) -> list[float]:
    """One score for each text; higher is better. Give the texts in provider order, which counts too.

    The local model, when installed, only reorders the best texts among the places that words gave them.
    """
    if not texts:
        return []
    signals = lexical_signals(query, history, texts)
    scores = _weighted(signals, "lexical")
    if len(texts) > 1 and (embedder := models.embedder(settings)):
        places = np.argsort(-scores, kind="stable")
        places = places[: affordable([texts[at] for at in places])]
        signals = {name: values[places] for name, values in signals.items()}
        signals |= semantic_signals(embedder, rewrite(query, history).query, history, [texts[at] for at in places])
        reordered = places[np.argsort(-_weighted(signals, "semantic"), kind="stable")]
        scores[reordered] = scores[places]
    return [float(score) for score in scores]


def _weighted(signals: Signals, ranker: str) -> NDArray[np.float64]:
    return np.asarray(sum(weight * signals[name] for name, weight in weights()[ranker].items()))


@cache
def weights() -> dict[str, dict[str, float]]:
    """Each ranker's weights by the name of their signal. Raises ValueError if they were fitted on other signals."""
    fitted: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    lexical = set(lexical_signals("", [], [""]))
    for ranker, names in (("lexical", lexical), ("semantic", lexical.union(SEMANTIC_SIGNALS))):
        if strays := names.symmetric_difference(fitted[ranker]):
            raise ValueError(f"{WEIGHTS.name} and the {ranker} ranker differ in {sorted(strays)}: run fit_ranking.py")
    return fitted
