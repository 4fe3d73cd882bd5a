"""Scores results as a weighted sum of signals."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hindsift import models
from hindsift.research.ranking.lexical import Signals, lexical_signals
from hindsift.research.ranking.semantic import affordable, is_readable, semantic_signals
from hindsift.research.rewriting import rewrite
from hindsift.research.turns import Turn
from hindsift.settings.store import Settings
from hindsift_resources import resource

WEIGHTS = resource("ranking", "weights.json")


def rerank(
    query: str, history: Sequence[Turn], texts: Sequence[str], *, settings: Settings | None = None
) -> list[float]:
    """One score for each text; higher is better. Give the texts in provider order, which counts too.

    The local model, when installed, only reorders the best English texts among the places that words gave them.
    """
    if not texts:
        return []
    signals = lexical_signals(query, history, texts)
    scores = _weighted(signals, "lexical")
    if is_readable(query) and (embedder := models.embedder(settings)):
        rewritten = rewrite(query, history).query
        places = [at for at in np.argsort(-scores, kind="stable") if is_readable(texts[at])]
        places = places[: affordable([texts[at] for at in places])]
        if len(places) > 1 and is_readable(rewritten):
            signals = {name: values[places] for name, values in signals.items()}
            signals |= semantic_signals(embedder, rewritten, history, [texts[at] for at in places])
            reordered = np.array(places)[np.argsort(-_weighted(signals, "semantic"), kind="stable")]
            scores[reordered] = scores[places]
    return [float(score) for score in scores]


def _weighted(signals: Signals, ranker: str) -> NDArray[np.float64]:
    return np.asarray(sum(weight * signals[name] for name, weight in weights()[ranker].items()))


@cache
def weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))
