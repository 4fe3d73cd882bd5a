"""Refits the weights that reranking ships: `python packaging/training/fit_ranking.py`. Needs the models."""

import json
import sys
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))  # for the tests' way to the data and the models

from hindsift import models
from hindsift.research import Turn, rewrite
from hindsift.research.ranking.lexical import lexical_signals
from hindsift.research.ranking.ranker import WEIGHTS
from hindsift.research.ranking.semantic import semantic_signals
from tests.support.models import MODELS_FOLDER, link_models
from tests.support.shared import rows

SETS = ("mtrag", "ikat")
FOLDS = 5


@dataclass
class Case:
    kind: str
    fold: int
    query: str
    history: list[Turn]
    texts: list[str]
    relevant: np.ndarray


def cases():
    return [
        Case(
            kind,
            # Conversations on one topic share a fold.
            zlib.crc32(str(row["id"].split("-")[: 2 if kind == "ikat" else 1]).encode()) % FOLDS,
            row["query"],
            [Turn(**turn) for turn in row["history"]],
            [candidate["text"] for candidate in row["candidates"]],
            np.array([candidate["rel"] for candidate in row["candidates"]]),
        )
        for kind in SETS
        for row in rows(f"quality/rerank/{kind}.jsonl.zst")
    ]


class Remembering:
    """An embedder that works on each text once, since the sets reuse their passages."""

    def __init__(self, embedder):
        self._embedder, self._known = embedder, {}

    def embed(self, texts, max_tokens):
        for text in texts:
            if (text, max_tokens) not in self._known:
                self._known[text, max_tokens] = self._embedder.embed([text], max_tokens)[0]
        return np.array([self._known[text, max_tokens] for text in texts])


def fit(listed, embedder=None):
    signals = [lexical_signals(case.query, case.history, case.texts) for case in listed]
    fitted = {"lexical": _regress(signals, listed)}
    if embedder:
        for each, case in zip(signals, listed, strict=True):
            each |= semantic_signals(embedder, rewrite(case.query, case.history).query, case.history, case.texts)
        fitted["semantic"] = _regress(signals, listed)
    return fitted


def _regress(signals, listed):
    """Softmax regression over each list. No weight may be negative, which would only fit quirks of the data."""
    values = np.array([list(each.values()) for each in signals]).transpose(0, 2, 1)
    spread = values.std(axis=1).mean(axis=0)
    values = (values - values.mean(axis=1, keepdims=True)) / spread
    wanted = np.array([case.relevant / case.relevant.sum() for case in listed])
    weights = np.zeros(values.shape[2])
    for _ in range(1000):
        odds = np.exp(values @ weights)
        errors = odds / odds.sum(axis=1, keepdims=True) - wanted
        weights = np.maximum(0, weights - 0.1 * (np.einsum("lt,lts->s", errors, values) / len(listed) + 0.02 * weights))
    return {name: round(float(weight), 3) for name, weight in zip(signals[0], weights / spread, strict=True)}


def main():
    if not MODELS_FOLDER:
        sys.exit("Set HINDSIFT_TEST_MODELS to the `models` folder that `hindsift models install` made.")
    with tempfile.TemporaryDirectory() as home:
        fitted = fit(cases(), Remembering(models.embedder(link_models(home))))
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
