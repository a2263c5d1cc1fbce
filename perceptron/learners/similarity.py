"""The kernel: how alike one point is to each of many.

The many are held as `columns`, inputs by rows in float32, so that the loops run over neighbouring
memory and the processor can work on many rows at once.
"""

import numpy as np
from numpy.typing import NDArray

from perceptron.core.arrays import Floats
from perceptron.learners.compiling import compiled

Singles = NDArray[np.float32]

FARTHEST = 1e15  # Squared and summed over every input, this still fits a float32.


def as_columns(rows: Floats) -> Singles:
    return np.ascontiguousarray(rows.clip(-FARTHEST, FARTHEST).T, np.float32)


@compiled(fastmath={"contract"})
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


@compiled(fastmath={"contract"})
def add_bell(scores: Floats, height: float, distances: Singles) -> None:
    """Add height * (1 + d/8)^-8 for each squared distance d.

    The bell is close to exp(-d) but cheaper, and its tail never rounds to 0, so a point far
    from every training row still gets a class on merit.
    """
    for row in range(len(scores)):
        bell = np.float64(np.float32(8) / (np.float32(8) + distances[row]))
        bell *= bell
        bell *= bell
        scores[row] += height * (bell * bell)
