"""Boosted decision trees, evaluated with NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_ROWS_AT_ONCE = 64  # keeps the working arrays in the processor's cache


@dataclass(frozen=True, slots=True)
class Forest:
    """Full binary trees of one depth, a row each. The root is node 1, and node n has the children 2n and 2n + 1."""

    features: NDArray[np.uint8]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]

    def probabilities(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        batches = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        log_odds = np.concatenate([self._log_odds(batch) for batch in batches], dtype=float)
        return np.asarray(1 / (1 + np.exp(-log_odds)))

    def _log_odds(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        trees, width = self.leaves.shape
        tree_starts, row_starts = np.arange(trees) * width, np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.ones((len(rows), trees), np.intp)
        for _ in range(width.bit_length() - 1):
            places = nodes + tree_starts
            nodes += nodes + (rows.take(row_starts + self.features.take(places)) > self.thresholds.take(places))
        return np.asarray(self.leaves.take(nodes + (tree_starts - width)).sum(axis=1))
