"""What a learner returns."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints


class Weights(NamedTuple):
    """A model that is made of weighted sums. Each unit is a row of weights, the bias last."""

    outputs: Floats
    pairs: Ints | None = None  # the +1 and -1 class of each output; None if each class has its own
    output_at_zero: float = 1.0  # of a pair's unit, at a sum of exactly 0
    hidden: Floats | None = None  # units whose tanh the outputs take in place of the inputs

    @property
    def single(self) -> Floats | None:
        """The weights of a model that is one perceptron."""
        return self.outputs[0] if len(self.outputs) == 1 else None


class Model(ABC):
    """Takes rows by inputs, as its learner saw them."""

    measure = "Score"  # what `scores` are
    gradual = True  # whether scores change smoothly with the inputs

    @abstractmethod
    def scores(self, x: Floats) -> Floats:
        """Rows by classes. The highest is the answer."""

    def predict(self, x: Floats) -> Ints:
        return np.asarray(self.scores(x).argmax(axis=1))

    @property
    def weights(self) -> Weights | None:
        return None

    @property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values())
