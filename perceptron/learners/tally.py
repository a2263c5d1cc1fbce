"""Counts the training rows that some weights get wrong, quickly enough to do so at every update.

Rows are summed in single precision. Only those too near the line for that are summed again exactly,
so the count is that of a plain loop. The rough sums also let training pass over the right rows.
"""

from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Singles
from perceptron.learners.compiling import compiled, in_any_order, inner
from perceptron.learners.gil import regain_gil, release_gil_if_long
from perceptron.learners.sums import is_right, load_tile, rough_sum, weighted_sum
from perceptron.learners.tiles import (
    TILE,
    aligned_empty,
    count_bits,
    lowest_bit,
    rows_above,
    tile_sums,
)
from perceptron.learners.visits import END, Visits, skip_to

_SAFE_IN_FLOAT32 = 1e15


class Tally(NamedTuple):
    tiles: Singles  # target * (inputs, 1) of every row
    room: Singles  # for one tile's sums, and then for the weights
    output_at_zero: float
    largest: float


NO_TALLY = Tally(np.empty((0, 0, 0), np.float32), np.empty(0, np.float32), 0.0, 0.0)


def open_tally(x: Floats, targets: Floats, output_at_zero: float, largest: float) -> Tally:
    tiles = aligned_empty((-(-len(x) // TILE), x.shape[1] + 1, TILE), np.float32)
    _fill(x, targets, tiles)
    room = np.empty(TILE + x.shape[1] + 1, np.float32)
    return Tally(tiles, room, output_at_zero, max(largest, 1.0))


@compiled(nogil=False)
def _fill(x: Floats, targets: Floats, tiles: Singles) -> None:
    released = release_gil_if_long(8 * x.size)
    for place in range(len(tiles)):
        tile, signs = tiles[place], targets[place * TILE :]
        rows = load_tile(x, place * TILE, tile)
        for i in range(len(tile)):
            values = tile[i]
            for row in range(rows):
                values[row] *= signs[row]
    regain_gil(released)


@inner
def count_wrong(tally: Tally, x: Floats, w: Floats, enough: float) -> int:
    """It stops counting once it has found `enough`."""
    leads, rounded = tally.room[:TILE], tally.room[TILE:]
    doubt, wrong = _round(w, rounded, tally.largest), 0
    for place in range(len(tally.tiles)):
        tile, rows = tally.tiles[place], x[place * TILE : (place + 1) * TILE]
        tile_sums(tile, rounded, leads)
        # Each of these is a set of the tile's rows, a bit for each.
        present = -1 if len(rows) == TILE else ~(-1 << len(rows))
        not_right = present & ~rows_above(leads, doubt)
        doubtful = not_right & rows_above(leads, -doubt) if doubt < np.inf else present
        wrong += count_bits(not_right & ~doubtful)
        while doubtful and wrong < enough:
            row = lowest_bit(doubtful)
            wrong += not is_right(weighted_sum(rows[row], w), tile[-1, row], tally.output_at_zero)
            doubtful ^= 1 << row
        if wrong >= enough:
            break
    return wrong


@inner
def skip_right_rows(
    tally: Tally, visits: Visits, x: Floats, targets: Floats, row: int, w: Floats, lead: float
) -> int:
    """Goes from `row` past those whose target * sum is surely above `lead`. They move nothing."""
    if row == END or visits.at_random or lead == np.inf:
        return row
    if not len(tally.tiles):
        while row < len(x) and targets[row] * rough_sum(x[row], w) > lead:
            row += 1
        return skip_to(visits, row)
    leads, rounded = tally.room[:TILE], tally.room[TILE:]
    limit = _round(w, rounded, tally.largest) + lead * (1 + 2.0**-22)  # It too will be rounded.
    ahead = -1 << row % TILE
    for place in range(row // TILE, len(tally.tiles)):
        tile_sums(tally.tiles[place], rounded, leads)
        found = ahead & ~rows_above(leads, limit)
        if found:
            return skip_to(visits, place * TILE + lowest_bit(found))
        ahead = -1
    return skip_to(visits, visits.rows)


@in_any_order
def _round(w: Floats, rounded: Singles, largest: float) -> np.float32:
    """Returns how far a sum in single precision can be from the exact one."""
    size = 1 / _SAFE_IN_FLOAT32
    for i in range(len(w)):
        rounded[i] = w[i]
        size += abs(w[i])
    safe = size < _SAFE_IN_FLOAT32 and largest < _SAFE_IN_FLOAT32
    return np.float32((len(w) + 3) * 2.0**-23 * size * largest if safe else np.inf)
