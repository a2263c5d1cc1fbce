"""Random numbers that a seed fixes for good, so that a stored link keeps its results.

NumPy's `default_rng` may change its numbers in any release. These are the ones it gives in NumPy
2.4, made only from the parts that NumPy promises to keep: `PCG64` and `RandomState`.
"""

import math
from pathlib import Path

import numpy as np

from perceptron.core.arrays import Floats

Shape = int | tuple[int, ...]

_WIDTHS: list[float] = np.loadtxt(Path(__file__).with_name("ziggurat.txt")).ravel().tolist()
_INNER = [_WIDTHS[-1], 0.0, *_WIDTHS[1:-1]]  # So far out, a layer lies wholly under the curve.
_TAIL = _WIDTHS[-1]


class Random:
    def __init__(self, seed: int | list[int]) -> None:
        self._bits = np.random.PCG64(seed)
        frozen = np.random.RandomState(self._bits)
        self.random = frozen.random_sample
        self.uniform = frozen.uniform
        self.permutation = frozen.permutation

    def normal(self, mean: float, deviation: float, shape: Shape) -> Floats:
        return mean + deviation * self.standard_normal(shape)

    def standard_normal(self, shape: Shape) -> Floats:
        return np.reshape([self._normal() for _ in range(np.prod(shape))], shape)

    def _normal(self) -> float:
        """Marsaglia and Tsang's ziggurat: a point in a random layer, if it is under the curve."""
        while True:
            bits = self._bits.random_raw()
            layer, negative, along = bits & 0xFF, bits >> 8 & 1, bits >> 9 & (2**52 - 1)
            x = along / 2**52 * _WIDTHS[layer]
            if x >= _INNER[layer]:
                if layer == 0:
                    x, negative = self._in_the_tail(), along >> 8 & 1
                else:
                    low, high = _curve(_WIDTHS[layer]), _curve(_INNER[layer])
                    if low + (high - low) * self.random() >= _curve(x):
                        continue
            return -x if negative else x

    def _in_the_tail(self) -> float:
        while True:
            beyond = -math.log1p(-self.random()) * 0.27366123732975828  # NumPy's 1 / _TAIL
            if -2 * math.log1p(-self.random()) > beyond * beyond:
                return _TAIL + beyond


def _curve(x: float) -> float:
    return math.exp(-0.5 * x * x)
