"""Counts the training rows that some weights get wrong, quickly enough to do so at every update.

Rows are summed in single precision. Only those too near the line for that are summed again exactly,
so the count is that of a plain loop. The rough sums also let training pass over the right rows.
"""

from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints, Singles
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
_DOUBT, _BROUGHT_FORWARD = -1, -1


class Tally(NamedTuple):
    tiles: Singles  # target * (inputs, 1) of every row, in the order of training
    hard_first: Singles  # the same, as `bring_forward` has reordered them
    rows: Ints  # at each place of `hard_first`; and last, how many have been brought forward
    places: Ints  # of each row there
    room: Singles  # one tile's sums, the weights, and last how far off a sum with them can be
    output_at_zero: float
    largest: float


def open_tally(
    x: Floats, targets: Floats, output_at_zero: float, largest: float, reorders: bool
) -> Tally:
    copies = aligned_empty((1 + reorders, -(-len(x) // TILE), x.shape[1] + 1, TILE), np.float32)
    rows, places = np.empty((2, len(x) + 1), np.int64)
    room = np.empty(TILE + x.shape[1] + 2, np.float32)
    tally = Tally(copies[0], copies[-1], rows, places, room, output_at_zero, max(largest, 1.0))
    _fill(tally, x, targets)
    return tally


_NO_TILES, _NO_ROWS = np.empty((0, 0, 0), np.float32), np.empty(0, np.int64)
NO_TALLY = Tally(_NO_TILES, _NO_TILES, _NO_ROWS, _NO_ROWS, np.empty(0, np.float32), 0.0, 0.0)


@compiled(nogil=False)
def _fill(tally: Tally, x: Floats, targets: Floats) -> None:
    released = release_gil_if_long(8 * x.size)
    fill_tally(tally, x, targets)
    regain_gil(released)


@inner
def fill_tally(tally: Tally, x: Floats, targets: Floats) -> None:
    """It may have room for more rows."""
    for first in range(0, len(x), TILE):
        tile, signs = tally.tiles[first // TILE], targets[first:]
        present = load_tile(x, first, tile)
        for i in range(len(tile)):
            values, copy = tile[i], tally.hard_first[first // TILE, i]
            for row in range(present):
                values[row] *= signs[row]
            for row in range(TILE):
                copy[row] = values[row]
    for row in range(len(x)):
        tally.rows[row] = tally.places[row] = row
    tally.rows[_BROUGHT_FORWARD] = 0


@in_any_order
def take_weights(tally: Tally, w: Floats) -> None:
    """Rounds them, for the rough sums from now on."""
    rounded, size = tally.room[TILE:], 1 / _SAFE_IN_FLOAT32
    for i in range(len(w)):
        rounded[i] = w[i]
        size += abs(w[i])
    safe = size < _SAFE_IN_FLOAT32 and tally.largest < _SAFE_IN_FLOAT32
    tally.room[_DOUBT] = (len(w) + 3) * 2.0**-23 * size * tally.largest if safe else np.inf


@inner
def bring_forward(tally: Tally, row: int) -> None:
    """A row that has caused an update is likely to be wrong again, so it is counted early."""
    place, front = tally.places[row], tally.rows[_BROUGHT_FORWARD]
    if place < front:
        return
    other = tally.rows[front]
    tally.rows[front], tally.rows[place], tally.rows[_BROUGHT_FORWARD] = row, other, front + 1
    tally.places[row], tally.places[other] = front, place
    here = tally.hard_first[place // TILE, :, place % TILE]
    there = tally.hard_first[front // TILE, :, front % TILE]
    for i in range(len(here)):
        here[i], there[i] = there[i], here[i]


@inner
def count_wrong(tally: Tally, x: Floats, w: Floats, enough: float) -> int:
    """`w` must have been taken. It stops counting once it has found `enough`."""
    leads, rounded, doubt = tally.room[:TILE], tally.room[TILE:_DOUBT], tally.room[_DOUBT]
    wrong = 0
    for first in range(0, len(x), TILE):
        tile = tally.hard_first[first // TILE]
        tile_sums(tile, rounded, leads)
        # Each of these is a set of the tile's rows, a bit for each.
        present = -1 if len(x) - first >= TILE else ~(-1 << len(x) - first)
        not_right = present & ~rows_above(leads, doubt)
        doubtful = not_right & rows_above(leads, -doubt) if doubt < np.inf else present
        wrong += count_bits(not_right & ~doubtful)
        while doubtful and wrong < enough:
            bit = lowest_bit(doubtful)
            total = weighted_sum(x[tally.rows[first + bit]], w)
            wrong += not is_right(total, tile[-1, bit], tally.output_at_zero)
            doubtful ^= 1 << bit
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
    leads, rounded = tally.room[:TILE], tally.room[TILE:_DOUBT]
    limit = tally.room[_DOUBT] + lead * (1 + 2.0**-22)  # It too will be rounded.
    ahead = -1 << row % TILE
    for first in range(row - row % TILE, len(x), TILE):
        tile_sums(tally.tiles[first // TILE], rounded, leads)
        found = ahead & ~rows_above(leads, limit)
        if found:
            return skip_to(visits, first + lowest_bit(found))
        ahead = -1
    return skip_to(visits, visits.rows)
