"""Filling in missing numbers and scaling, both learned from training rows.

Arrays named `columns` hold one input in each row, so that loops over examples vectorise.
"""

import math

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.learners.compiling import compiled

METHODS = ("none", "range", "standard")
NONE, RANGE, STANDARD = 0, 1, 2
FILL, OFFSET, SPREAD = 0, 1, 2  # the three rows of a scaling


@compiled()
def columns_of(x: Floats, rows: Ints) -> Floats:
    columns = np.empty((x.shape[1], len(rows)))
    for r in range(len(rows)):
        for i in range(x.shape[1]):
            columns[i, r] = x[rows[r], i]
    return columns


@compiled()
def fit_scaling(columns: Floats, method: int) -> Floats:
    """A missing value becomes its input's mean; then value -> (value - offset) / spread."""
    scaling = np.empty((3, len(columns)))
    for i in range(len(columns)):
        low, high, total, count = math.inf, -math.inf, 0.0, 0
        for value in columns[i]:
            if not math.isnan(value):
                low, high, total, count = (
                    min(low, value),
                    max(high, value),
                    total + value,
                    count + 1,
                )
        if count == 0:
            low = high = 0.0
        mean = total / count if low < high else low
        offset, spread = 0.0, 0.0
        if method == RANGE:
            offset, spread = low, high - low
        elif method == STANDARD:
            squares = 0.0
            for value in columns[i]:
                squares += 0.0 if math.isnan(value) else (value - mean) * (value - mean)
            offset, spread = mean, math.sqrt(squares / columns.shape[1])
        scaling[FILL, i], scaling[OFFSET, i] = mean, offset
        scaling[SPREAD, i] = spread if spread > 0 else 1.0
    return scaling


@compiled()
def scaled(columns: Floats, scaling: Floats) -> Floats:
    result = np.empty(columns.shape)
    for i in range(len(columns)):
        fill, offset, spread = scaling[FILL, i], scaling[OFFSET, i], scaling[SPREAD, i]
        for r in range(columns.shape[1]):
            value = columns[i, r]
            result[i, r] = ((fill if math.isnan(value) else value) - offset) / spread
    return result


def scaled_rows(x: Floats, scaling: Floats) -> Floats:
    return scaled(x.T.copy(), scaling).T.copy()


def filled(x: Floats, scaling: Floats) -> Floats:
    """Rows in their own units, with nothing missing."""
    return np.where(np.isnan(x), scaling[FILL], x)
