"""Gallant's pocket: the weights that get the most training rows right, after any update.

Scoring every row after every update would cost many times the training. But most updates leave
weights that are far worse than the pocket's, and a rough look at the hardest rows shows that.
"""

from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints, Singles
from perceptron.learners.compiling import compiled, in_any_order, inner
from perceptron.learners.sums import correct, output, weighted_sum
from perceptron.learners.task import Task

WRONG, UPDATE = -2, -1  # what follows the weights in `best`
TILE = 128  # rows that are looked at together
_SAFE_IN_FLOAT32 = 1e15


class Pocket(NamedTuple):
    best: Floats  # the weights, how many rows they get wrong, and their update's number
    targets: Floats
    output_at_zero: float
    tiles: Singles  # target * (inputs, 1) of every row, and last, room for the sums
    largest: float


NO_POCKET = Pocket(np.empty(0), np.empty(0), 0.0, np.empty((0, 0, 0), np.float32), 0.0)


def open_pocket(task: Task, start: Floats, output_at_zero: float) -> Pocket:
    (x, _), targets = task.train, task.train.targets
    # From the +1 rows that look most like the other class, to the -1 rows that do.
    along = x @ (((targets - targets.mean()) @ x) / max(task.largest, 1))
    order = np.argsort(along - 2 * np.abs(along).max() * targets)
    tiles = np.zeros((-(-len(x) // TILE), task.inputs + 2, TILE), np.float32)
    if task.largest < _SAFE_IN_FLOAT32:
        _fill_tiles(x, targets, order, tiles)
    best = np.append(start, [len(x) - correct(x, targets, start[None], output_at_zero)[0], 0])
    return Pocket(best, targets, output_at_zero, tiles, max(task.largest, 1.0))


@compiled()
def _fill_tiles(x: Floats, targets: Floats, order: Ints, tiles: Singles) -> None:
    for place, row in enumerate(order):
        column = tiles[place // TILE, :, place % TILE]
        for i in range(x.shape[1]):
            column[i] = targets[row] * x[row, i]
        column[x.shape[1]] = targets[row]


@inner
def offer(pocket: Pocket, x: Floats, w: Floats, step: float, update: int) -> None:
    best, wrong = pocket.best, 0
    if _surely_no_better(pocket, w, step):
        return
    for row in range(len(x)):
        wrong += output(weighted_sum(x[row], w), pocket.output_at_zero) != pocket.targets[row]
    if wrong < best[WRONG]:
        for i in range(len(w)):
            best[i] = w[i]
        best[WRONG], best[UPDATE] = wrong, update


@in_any_order
def _surely_no_better(pocket: Pocket, w: Floats, step: float) -> bool:
    """Counts, in single precision, only the rows that are wrong by more than its rounding."""
    size = 1 / _SAFE_IN_FLOAT32
    for weight in w:
        size += abs(weight)
    if not size < _SAFE_IN_FLOAT32:
        return False
    doubt = np.float32((len(w) + 3) * 2.0**-23 * size * pocket.largest)
    tiles, wrong = pocket.tiles, 0
    for place in range(len(tiles)):
        # A step towards one class makes its mistakes among the other.
        tile = tiles[len(tiles) - 1 - place if step > 0 else place]
        wrong += int(_count_below(tile, w, -doubt, tiles[0, -1]))
        if wrong >= pocket.best[WRONG]:
            return True
    return False


@in_any_order
def _count_below(tile: Singles, w: Floats, limit: np.float32, leads: Singles) -> np.int32:
    inputs, single = len(w) - 1, np.float32
    signs, bias = tile[inputs], single(w[inputs])
    for row in range(TILE):
        leads[row] = bias * signs[row]
    for i in range(0, inputs - 3, 4):
        a, b, c, d = tile[i], tile[i + 1], tile[i + 2], tile[i + 3]
        wa, wb, wc, wd = single(w[i]), single(w[i + 1]), single(w[i + 2]), single(w[i + 3])
        for row in range(TILE):
            leads[row] += wa * a[row] + wb * b[row] + wc * c[row] + wd * d[row]
    for i in range(inputs - inputs % 4, inputs):
        a, wa = tile[i], single(w[i])
        for row in range(TILE):
            leads[row] += wa * a[row]
    below = np.int32(0)
    for row in range(TILE):
        below = np.int32(below + (leads[row] < limit))
    return below
