"""From a table's rows to a learner's inputs: filled in, scaled, and with any added products.

Filling and scaling are learned from the training rows.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.threads import by_rows
from perceptron.learners.compiling import compiled, inner
from perceptron.learners.tiles import CACHE_LINE, prefetch

_VALUES_AHEAD = 512


class Scaling(NamedTuple):
    """A missing value becomes `fill`, its input's mean; then value -> (value - offset) / spread."""

    fill: Floats
    offset: Floats
    spread: Floats
    training_range: Floats  # each input's lowest and highest value; NaN if it is always missing

    def filled(self, x: Floats) -> Floats:
        """In the features' own units."""
        return np.where(np.isnan(x), self.fill, x)

    def scaled(self, x: Floats, rows: Ints) -> Floats:
        found = np.empty((len(rows), x.shape[1]))
        by_rows(lambda some: _scale(x, rows[some], self, found[some]), len(rows), 4 * found.size)
        return found

    def unscaled(self) -> "Scaling":
        return self._replace(offset=np.zeros(len(self.fill)), spread=np.ones(len(self.fill)))

    @property
    def largest(self) -> float:
        """How far from 0 the furthest scaled training value is."""
        return float(np.nan_to_num(np.abs(self.training_range - self.offset) / self.spread).max())


def fit_scaling(x: Floats, rows: Ints, method: str) -> Scaling:
    low, high, total, count, squares = figures = np.zeros((5, x.shape[1]))
    low[:], high[:] = np.inf, -np.inf
    _add_up(x, rows, figures)
    low[count == 0] = high[count == 0] = 0.0
    mean = np.where(low < high, total / np.maximum(count, 1), low)
    offset, spread = np.zeros(len(mean)), np.zeros(len(mean))
    if method == "range":
        offset, spread = low, high - low
    elif method == "standard":
        _add_squares(x, rows, mean, squares)
        offset, spread = mean, np.sqrt(squares / len(rows))
    training_range = np.where(count > 0, [low, high], np.nan)
    return Scaling(mean, offset, np.where(spread > 0, spread, 1.0), training_range)


@inner
def _row_at(x: Floats, rows: Ints, place: int) -> int:
    """The processor cannot guess where shuffled rows are, so it is told what comes later."""
    later = x[rows[min(place + 1 + _VALUES_AHEAD // x.shape[1], len(rows) - 1)]]
    for i in range(0, len(later), CACHE_LINE // 8):
        prefetch(later[i:])
    prefetch(later[-1:])
    return rows[place]  # type: ignore[no-any-return]


@compiled()
def _add_up(x: Floats, rows: Ints, figures: Floats) -> None:
    low, high, total, count = figures[0], figures[1], figures[2], figures[3]
    for place in range(len(rows)):
        values = x[_row_at(x, rows, place)]
        for i in range(len(values)):
            value, lowest, highest = values[i], low[i], high[i]
            low[i] = value if value < lowest else lowest
            high[i] = value if value > highest else highest
        for i in range(len(values)):  # One loop over so many arrays would not be vectorised.
            value, known = values[i], not math.isnan(values[i])
            total[i] += value if known else 0.0
            count[i] += 1.0 if known else 0.0


@compiled()
def _add_squares(x: Floats, rows: Ints, mean: Floats, squares: Floats) -> None:
    for place in range(len(rows)):
        values = x[_row_at(x, rows, place)]
        for i in range(len(values)):
            gap = values[i] - mean[i]
            squares[i] += 0.0 if math.isnan(gap) else gap * gap


@compiled()
def _scale(x: Floats, rows: Ints, scaling: Scaling, found: Floats) -> None:
    fill, offset, spread, _ = scaling
    for place in range(len(rows)):
        values, into = x[_row_at(x, rows, place)], found[place]
        for i in range(len(values)):
            value, mean = values[i], fill[i]
            into[i] = ((mean if math.isnan(value) else value) - offset[i]) / spread[i]


def products(inputs: int, expand: str) -> tuple[Ints, Ints]:
    """The two factors of each added input."""
    first, second = np.triu_indices(0 if expand == "none" else inputs, int(expand == "product"))
    return first, second


def expanded(x: Floats, expand: str) -> Floats:
    if expand == "none":
        return x
    first, second = products(x.shape[1], expand)
    return np.hstack([x, x[:, first] * x[:, second]])


def expanded_names(names: Sequence[str], expand: str) -> tuple[str, ...]:
    pairs = zip(*products(len(names), expand), strict=True)
    return (*names, *(f"{names[a]}²" if a == b else f"{names[a]} × {names[b]}" for a, b in pairs))
