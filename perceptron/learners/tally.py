"""Counts the training rows that some weights get wrong, quickly enough to do so at every update.

Rows are summed in single precision. Only those too near the line for that are summed again exactly,
so the count is that of a plain loop.
"""

from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints, Singles
from perceptron.learners.compiling import compiled, in_any_order, inner
from perceptron.learners.gil import regain_gil, release_gil_if_long
from perceptron.learners.sums import is_right, weighted_sum
from perceptron.learners.tiles import TILE, count_beyond, empty_tiles, tile_sums

_SAFE_IN_FLOAT32 = 1e15


class Tally(NamedTuple):
    tiles: Singles  # target * (inputs, 1), the +1 rows first
    room: Singles  # for one tile's sums, and then for the weights
    rows: Ints  # where each of those is among the training rows
    plus_rows: int
    output_at_zero: float
    largest: float


NO_TALLY = Tally(
    empty_tiles(0, 0, np.float32), np.empty(0, np.float32), np.empty(0, np.int64), 0, 0.0, 0.0
)


def open_tally(x: Floats, targets: Floats, output_at_zero: float, largest: float) -> Tally:
    tiles = empty_tiles(-(-len(x) // TILE), x.shape[1] + 1, np.float32)
    room, rows = np.empty(TILE + x.shape[1] + 1, np.float32), np.empty(len(x), np.int64)
    plus_rows = _fill(x, targets, tiles, rows)
    return Tally(tiles, room, rows, plus_rows, output_at_zero, max(largest, 1.0))


@compiled(nogil=False)
def _fill(x: Floats, targets: Floats, tiles: Singles, rows: Ints) -> int:
    released, plus_rows = release_gil_if_long(8 * x.size), 0
    for row in range(len(x)):
        place = plus_rows if targets[row] > 0 else len(x) - 1 - (row - plus_rows)
        plus_rows += targets[row] > 0
        rows[place], column = row, tiles[place // TILE, :, place % TILE]
        for i in range(x.shape[1]):
            column[i] = targets[row] * x[row, i]
        column[x.shape[1]] = targets[row]
    regain_gil(released)
    return plus_rows


@inner
def count_wrong(tally: Tally, x: Floats, w: Floats, enough: float, minus_first: bool) -> int:
    """It stops counting once it has found `enough`."""
    leads, rounded = tally.room[:TILE], tally.room[TILE:]
    doubt, wrong = _round(w, rounded, tally.largest), 0
    for turn in range(len(tally.tiles)):
        tile = len(tally.tiles) - 1 - turn if minus_first else turn
        tile_sums(tally.tiles[tile], rounded, leads)
        surely_wrong, surely_right = count_beyond(leads, doubt)
        wrong += surely_wrong
        first, filled = tile * TILE, min(TILE, len(x) - tile * TILE)
        if surely_wrong + surely_right < filled and wrong < enough:
            for place in range(filled):
                if not abs(leads[place]) > doubt:
                    total = weighted_sum(x[tally.rows[first + place]], w)
                    target = 1.0 if first + place < tally.plus_rows else -1.0
                    wrong += not is_right(total, target, tally.output_at_zero)
        if wrong >= enough:
            break
    return wrong


@in_any_order
def _round(w: Floats, rounded: Singles, largest: float) -> np.float32:
    """Returns how far a sum in single precision can be from the exact one."""
    size = 1 / _SAFE_IN_FLOAT32
    for i in range(len(w)):
        rounded[i] = w[i]
        size += abs(w[i])
    safe = size < _SAFE_IN_FLOAT32 and largest < _SAFE_IN_FLOAT32
    return np.float32((len(w) + 3) * 2.0**-23 * size * largest if safe else np.inf)
