"""A neural network with one hidden layer, evaluated with NumPy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


class NeuralNetwork(NamedTuple):
    centre: Array
    spread: Array
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def standardised(self, rows: Array) -> Array:
        return np.clip((rows - self.centre) / self.spread, -4, 4)

    def probabilities(self, rows: Array) -> Array:
        active = np.maximum(0, self.standardised(rows) @ self.hidden + self.hidden_bias)
        odds: Array = np.exp(active @ self.output + self.output_bias)
        return odds / (1 + odds)
