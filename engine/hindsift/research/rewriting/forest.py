"""Evaluates boosted decision trees with NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Forest:
    """Full binary trees of one depth, a row each. Node n has the children 2n + 1 and 2n + 2."""

    features: NDArray[np.uint8]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]

    def probabilities(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        count, inner = self.features.shape
        trees, samples = np.arange(count), np.arange(len(rows))[:, None]
        nodes = np.zeros((len(rows), count), np.intp)
        for _ in range(inner.bit_length()):
            nodes = 2 * nodes + 1 + (rows[samples, self.features[trees, nodes]] > self.thresholds[trees, nodes])
        odds: NDArray[np.float32] = np.exp(self.leaves[trees, nodes - inner].sum(axis=1))
        return odds / (1 + odds)
