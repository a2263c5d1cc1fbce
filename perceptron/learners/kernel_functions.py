"""The kernels: how alike one point is to each of many.

The many are held as `columns`, inputs by rows in float32, so that the loops run over neighbouring
memory and the processor can work on many rows at once. Gamma is already in their scale.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Singles
from perceptron.learners.compiling import fused

FARTHEST = 1e15  # Squared and summed over every input, this still fits a float32.
KERNELS = ("rational", "rbf", "polynomial")
_RATIONAL, _RBF, _POLYNOMIAL = range(3)


class Kernel(NamedTuple):
    kind: int = _RATIONAL  # a place in KERNELS
    degree: int = 0


def as_columns(rows: Floats) -> Singles:
    return np.ascontiguousarray(rows.clip(-FARTHEST, FARTHEST).T, np.float32)


@fused
def squared_distances(points: Singles, point: int, columns: Singles, out: Singles) -> None:
    """Fill `out` with the squared distance from `points[:, point]` to each of `columns`."""
    for row in range(len(out)):
        out[row] = 0
    whole = len(points) - len(points) % 4
    for i in range(0, whole, 4):  # four inputs a pass, to write `out` less often
        a, b = points[i, point], points[i + 1, point]
        c, d = points[i + 2, point], points[i + 3, point]
        for row in range(len(out)):
            da, db = columns[i, row] - a, columns[i + 1, row] - b
            dc, dd = columns[i + 2, row] - c, columns[i + 3, row] - d
            out[row] += da * da + db * db + dc * dc + dd * dd
    for i in range(whole, len(points)):
        a = points[i, point]
        for row in range(len(out)):
            da = columns[i, row] - a
            out[row] += da * da


@fused
def kernel_values(
    kernel: Kernel, points: Singles, point: int, columns: Singles, distances: Singles, out: Floats
) -> None:
    """Fill `out` with k(`points[:, point]`, each of `columns`). `distances` is room to work in."""
    if kernel.kind == _POLYNOMIAL:  # (1 + x . z) ** degree
        for row in range(len(out)):
            out[row] = 1.0
        for i in range(len(points)):
            value = np.float64(points[i, point])
            for row in range(len(out)):
                out[row] += value * columns[i, row]
        for row in range(len(out)):
            out[row] = min(max(out[row], -FARTHEST), FARTHEST) ** kernel.degree
        return
    squared_distances(points, point, columns, distances)
    if kernel.kind == _RBF:
        for row in range(len(out)):
            out[row] = math.exp(-np.float64(distances[row]))
        return
    # (1 + d / 8) ** -8 is close to exp(-d) but cheaper, and its tail never rounds to 0, so a point
    # far from every training row still gets a class on merit.
    for row in range(len(out)):
        value = np.float64(np.float32(8) / (np.float32(8) + distances[row]))
        value *= value
        value *= value
        out[row] = value * value


@fused
def add_scaled(scores: Floats, coefficient: float, values: Floats) -> None:
    for row in range(len(scores)):
        scores[row] += coefficient * values[row]
