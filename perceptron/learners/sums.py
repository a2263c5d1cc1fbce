"""Weighted sums, equal to the last bit to those of a plain loop in any language.

They are added in input order, the bias last, in double precision. Speed comes from doing many rows
at once, never from regrouping a sum, except in `rough_sum`.
"""

from functools import reduce
from typing import Any

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.threads import by_rows
from perceptron.learners.compiling import compiled, in_any_order, inner
from perceptron.learners.gil import regain_gil, release_gil_if_long
from perceptron.learners.task import frozen
from perceptron.learners.tiles import SQUARE, TILE, aligned_empty, tile_sums, transpose_square


@inner
def weighted_sum(x: Floats, w: Floats) -> float:
    total = 0.0
    for i in range(len(x)):
        total += w[i] * x[i]
    return total + w[len(x)]  # type: ignore[no-any-return]


@in_any_order
def rough_sum(x: Floats, w: Floats) -> float:
    """Several times as fast, and off by no more than `rounding_bound`."""
    total = 0.0
    for i in range(len(x)):
        total += w[i] * x[i]
    return total + w[len(x)]  # type: ignore[no-any-return]


def rounding_bound(inputs: int, largest_input: float, largest_weight: float) -> float:
    """Each of a sum's operations is off by at most 2^-53 of the sum of its terms' sizes."""
    return 4 * (inputs + 1) * 2.0**-53 * (inputs * largest_input + 1) * largest_weight


@inner
def load_tile(x: Floats, first: int, tile: Floats) -> int:
    """Turns some rows on their side, so that an input's values are neighbours. Says how many."""
    rows = x[first : first + TILE]
    down, across = len(rows) // SQUARE * SQUARE, x.shape[1] // SQUARE * SQUARE
    for top in range(0, down, SQUARE):
        for left in range(0, across, SQUARE):
            transpose_square(rows[top:, left:], tile[left:, top:])
    for i in range(0 if down < TILE else across, x.shape[1]):
        values = tile[i]
        for row in range(down if i < across else 0, TILE):
            values[row] = rows[row, i] if row < len(rows) else 0.0
    for row in range(TILE):
        tile[-1, row] = 1.0  # the bias's input
    return len(rows)


@inner
def is_right(total: Any, target: Any, output_at_zero: float) -> Any:
    """For numbers or for arrays."""
    lead = total * target
    return (lead > 0) | ((lead == 0) & (target == output_at_zero))


def sums(x: Floats, weights: Floats) -> Floats:
    """Weight vectors by rows."""
    if not len(x):
        return np.empty((len(weights), 0))
    x, weights = frozen(x), np.ascontiguousarray(weights, np.float64)
    assert weights.shape[1] == x.shape[1] + 1

    def of(rows: slice) -> Floats:
        found = np.empty((len(weights), len(x[rows])))
        _score(x[rows], _NONE, weights, 1.0, _room(x), found, _NO_COUNTS)
        return found

    parts = by_rows(of, len(x), _products(x, weights))
    return parts[0] if len(parts) == 1 else np.hstack(parts)


def sides(x: Floats, w: Floats, output_at_zero: float) -> Ints:
    """Each row's class: 0 where the output is +1, and 1 where it is -1."""
    found = np.empty(len(x), np.int64)
    if len(x):
        _fill_sides(sums(x, w[None])[0], output_at_zero, found)
    return found


@compiled(nogil=False)
def _fill_sides(totals: Floats, output_at_zero: float, found: Ints) -> None:
    for row in range(len(totals)):
        found[row] = is_right(totals[row], -1.0, output_at_zero)


def correct(x: Floats, targets: Floats, weights: Floats, output_at_zero: float) -> Ints:
    """For each weight vector, how many rows it gets right."""
    if not len(x):
        return np.zeros(len(weights), np.int64)

    def among(rows: slice) -> Ints:
        counts = np.zeros(len(weights), np.int64)
        _score(x[rows], targets[rows], weights, output_at_zero, _room(x), _NO_SUMS, counts)
        return counts

    return reduce(np.add, by_rows(among, len(x), _products(x, weights)))


def class_leads(x: Floats, y: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """`weights` is models by classes by weights, and the largest sum is a model's answer.

    Returns how many rows each model gets right, and by how much each row's own class leads.
    """

    if not len(x):
        return np.zeros(len(weights), np.int64), np.empty((len(weights), 0))

    def among(rows: slice) -> tuple[Ints, Floats]:
        counts, leads = np.zeros(len(weights), np.int64), np.empty((len(weights), len(y[rows])))
        _score_classes(x[rows], y[rows], weights, _room(x), np.empty((3, TILE)), counts, leads)
        return counts, leads

    counts, leads = zip(*by_rows(among, len(x), _products(x, weights)), strict=True)
    return reduce(np.add, counts), np.hstack(leads)


@inner
def _products(x: Floats, weights: Floats) -> int:
    """Turning the rows on their side costs about as much as eight weight vectors."""
    return len(x) * weights.size + 8 * x.size


_NONE, _NO_SUMS, _NO_COUNTS = np.empty(0), np.empty((0, 0)), np.empty(0, np.int64)


def _room(x: Floats) -> Floats:
    """For a tile, and in the last row its totals."""
    return aligned_empty((x.shape[1] + 2, TILE), np.float64)


@compiled(nogil=False)
def _score(
    x: Floats,
    targets: Floats,
    weights: Floats,
    at_zero: float,
    room: Floats,
    found: Floats,
    counts: Ints,
) -> None:
    """Every vector is tried on a tile while it is in the processor's cache."""
    released = release_gil_if_long(_products(x, weights))
    tile, totals = room[:-1], room[-1]
    for first in range(0, len(x), TILE):
        rows = load_tile(x, first, tile)
        for vector in range(len(weights)):
            tile_sums(tile, weights[vector], totals)
            if len(counts):
                right, wanted = 0, targets[first : first + rows]
                for row in range(rows):
                    right += is_right(totals[row], wanted[row], at_zero)
                counts[vector] += right
            else:
                into = found[vector, first : first + rows]
                for row in range(rows):
                    into[row] = totals[row]
    regain_gil(released)


@compiled(nogil=False)
def _score_classes(
    x: Floats, y: Ints, weights: Floats, room: Floats, best: Floats, counts: Ints, leads: Floats
) -> None:
    released = release_gil_if_long(_products(x, weights))
    tile, totals = room[:-1], room[-1]
    own, before, after = best[0], best[1], best[2]  # the best sums of classes before and after it
    for first in range(0, len(x), TILE):
        rows, true = load_tile(x, first, tile), y[first : first + TILE]
        for model in range(len(weights)):
            for row in range(TILE):
                before[row] = after[row] = -np.inf
            for each in range(weights.shape[1]):
                tile_sums(tile, weights[model, each], totals)
                for row in range(rows):
                    total = totals[row]
                    own[row] = total if each == true[row] else own[row]
                    before[row] = (
                        total if (each < true[row]) & (total > before[row]) else before[row]
                    )
                    after[row] = total if (each > true[row]) & (total > after[row]) else after[row]
            right, into = 0, leads[model, first : first + rows]
            for row in range(rows):
                # The first class wins a tie.
                right += (own[row] > before[row]) & (own[row] >= after[row])
                into[row] = own[row] - max(before[row], after[row])
            counts[model] += right
    regain_gil(released)
