"""How good a classifier's answers are."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.caching import cached_property

_Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Score:
    truth: Ints
    predicted: Ints
    classes: int

    @cached_property
    def confusion(self) -> Ints:
        """True class by row, answer by column."""
        cells = np.bincount(self.truth * self.classes + self.predicted, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def nbytes(self) -> int:
        return self.truth.nbytes + self.predicted.nbytes + 8 * self.classes**2

    @cached_property
    def correct(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval for the accuracy."""
        pull = _Z_95**2 / self.rows
        centre = self.accuracy + pull / 2
        reach = math.sqrt(pull * self.accuracy * (1 - self.accuracy) + pull**2 / 4)
        return max(0.0, (centre - reach) / (1 + pull)), min(1.0, (centre + reach) / (1 + pull))

    @property
    def precision(self) -> Floats:
        """For each class. NaN where it was never the answer."""
        return self._right_among(self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return self._right_among(self.confusion.sum(axis=1))

    @property
    def f1(self) -> Floats:
        return 2 * self._right_among(self.confusion.sum(axis=0) + self.confusion.sum(axis=1))

    def _right_among(self, counts: Ints) -> Floats:
        return np.asarray(self.confusion.diagonal() / np.where(counts, counts, np.nan))

    def most_confused(self, limit: int) -> list[tuple[int, int]]:
        """The pairs of classes most often taken for each other, either way round."""
        both_ways = np.triu(self.confusion + self.confusion.T, 1).ravel()
        worst = np.argsort(-both_ways, kind="stable")[:limit]
        return [divmod(int(cell), self.classes) for cell in worst if both_ways[cell]]


class McNemar(NamedTuple):
    only_first_right: int
    only_second_right: int
    p_value: float


def mcnemar(first: Score, second: Score) -> McNemar:
    """The exact two-sided test: do the rows that only one gets right split like coin tosses?"""
    first_right, second_right = first.predicted == first.truth, second.predicted == second.truth
    wins, losses = (
        int((first_right & ~second_right).sum()),
        int((second_right & ~first_right).sum()),
    )
    tosses = wins + losses
    # Summed here because importing scipy.stats would hold up the page for half a second.
    heads = np.arange(1, min(wins, losses) + 1)
    log_ways = np.concatenate([[0.0], np.log((tosses - heads + 1) / heads).cumsum()])
    return McNemar(wins, losses, min(1.0, 2 * float(np.exp(log_ways - tosses * math.log(2)).sum())))
