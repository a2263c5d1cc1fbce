"""From a user's strokes to ink: evenly spaced points, whatever the pen's speed or the size."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from perceptron.core.arrays import Floats
from perceptron.core.errors import InputError

Strokes = Iterable[ArrayLike]

MAX_STROKES = 500
MAX_POINTS = 20_000
MAX_COORDINATE = 1e9
MAX_LENGTH = 200  # of all strokes together, in longer sides of the drawing
SPACING = 0.01  # between points of ink, in the same unit
DOT_PIXELS = 5
SPECK = 0.05  # A mark under this share of what surrounds it is a tap, not a line.


def read_ink(strokes: Strokes, smallest: float = 0.0) -> Floats:
    """Points (x, y downward) along the strokes, from 0 to 1 on the drawing's longer side."""
    lines = _checked(strokes)
    if not lines:
        raise InputError("Nothing is drawn yet. Draw one capital letter.")
    sizes = [_size(line) for line in lines]
    least = SPECK * max(sizes)
    lines = [line for line, size in zip(lines, sizes, strict=True) if size >= least]
    points = np.concatenate(lines)
    side = _size(points)
    # The unit is unknown: one pixel's slip is told from a letter in 0..1 by where it lies.
    if min(side, sum(sizes)) <= max(smallest, min(DOT_PIXELS, SPECK * np.abs(points).max())):
        raise InputError("That is only a dot. Draw one capital letter, nice and large.")
    corner = points.min(axis=0)
    lines = [(line - corner) / side for line in lines]
    if sum(distances_along(line)[-1] for line in lines) > MAX_LENGTH:
        raise InputError("That is too much ink for one letter. Clear it and draw again.")
    return np.concatenate([resample(line, SPACING) for line in lines])


def distances_along(line: Floats) -> Floats:
    return np.concatenate([[0.0], np.hypot(*np.diff(line, axis=0).T).cumsum()])


def resample(line: Floats, spacing: float) -> Floats:
    along = distances_along(line)
    stops = np.linspace(0, along[-1], round(along[-1] / spacing) + 1)
    return np.column_stack([np.interp(stops, along, axis) for axis in line.T])


def _size(points: Floats) -> float:
    return float(np.ptp(points, axis=0).max())


def _checked(strokes: Strokes) -> list[Floats]:
    malformed = "A drawing is a list of strokes, and each stroke a list of (x, y) points."
    try:
        lines = [np.asarray(stroke, np.float64) for stroke in strokes]
    except (TypeError, ValueError, OverflowError):
        raise InputError(malformed) from None
    lines = [line for line in lines if line.size]
    if any(line.shape[1:] != (2,) for line in lines):
        raise InputError(malformed)
    if len(lines) > MAX_STROKES or sum(map(len, lines)) > MAX_POINTS:
        raise InputError(
            f"A drawing can have {MAX_STROKES} strokes and {MAX_POINTS:,} points at most."
        )
    if not all((np.abs(line) <= MAX_COORDINATE).all() for line in lines):
        raise InputError(f"Coordinates must be numbers no larger than {MAX_COORDINATE:,.0f}.")
    return lines
