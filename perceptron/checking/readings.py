"""Which of a printout's numbers might be the weights. The arithmetic then decides among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from perceptron.checking.printout import Printout
from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.errors import InputError, quoted

WEIGHT_NAMES = r"w_?\d*|b|w_?(new|old)|\w*(weight|bias|coef|theta|svor|gewicht|peso|poids)\w*"
_MOST_PATTERNS, _MOST_BARE = 40, 30_000
_MOST_LINES = 1_000_000


@dataclass(frozen=True)
class Corrections:
    """What a student says about how their printout is to be read."""

    weights_line: int = 0  # a line that holds weights, and so shows which others do
    skipped: frozenset[int] = frozenset()

    @classmethod
    def from_text(cls, weights_line: str, skipped: str) -> Self:
        if not re.fullmatch(r"[0-9]{0,7}", weights_line.strip()):
            raise InputError(f"Give one line number, not {quoted(weights_line)}.")
        lines: set[int] = set()
        for part in re.sub(r" ?[-–] ?", "-", skipped).replace(",", " ").split()[:100]:
            if not (found := re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", part)):
                raise InputError(f"List lines to leave out as 3, 7-9, not {quoted(part)}.")
            room = _MOST_LINES - len(lines)
            lines.update(range(int(found[1]), int(found[2] or found[1]) + 1)[:room])
        return cls(int(weights_line.strip() or 0), frozenset(lines))


class Reading(NamedTuple):
    places: Ints  # sets by weights: places among the printout's numbers
    likelihood: float


def readings(printout: Printout, size: int) -> list[Reading]:
    """Series of `size` numbers that recur in the same slots, the likeliest first."""
    named = printout.labelled(WEIGHT_NAMES)
    fractional = (np.bincount(printout.slot_of, ~printout.whole) > 0)[printout.slot_of]
    found: dict[bytes, Reading] = {}
    # Counters, targets and errors are whole numbers, but then so are some weights.
    kinds = (fractional, named, ~printout.whole, np.ones(len(named), bool))
    for kept in {kind.tobytes(): kind for kind in kinds}.values():
        for places, has_gaps in _series(printout, np.flatnonzero(kept), size):
            likelihood = _likelihood(printout, places, named, fractional) - 4 * has_gaps
            if likelihood > found.get(key := places.tobytes(), (None, -np.inf))[1]:
                found[key] = Reading(places, likelihood)
    return sorted(found.values(), key=lambda each: (-each.likelihood, each.places[0, 0]))


def _series(printout: Printout, kept: Ints, size: int) -> Iterator[tuple[Ints, bool]]:
    if len(kept) < size:
        return
    windows, groups = sliding_window_view(kept, size), printout.groups[kept]
    edge = np.concatenate([[True], groups[1:] != groups[:-1], [True]])
    # A set lies within one group of numbers, or is made of whole groups.
    fits = (groups[: len(windows)] == groups[size - 1 :]) | (edge[:-size] & edge[size:])
    firsts = np.flatnonzero(fits)
    slots, pattern = printout.slot_of[kept], np.zeros(len(firsts), np.int64)
    for offset in range(size):
        pattern = pattern * 1_000_003 + slots[firsts + offset]
    _, earliest, which, counts = np.unique(pattern, True, True, True)
    commonest = np.lexsort((earliest, -counts))[:_MOST_PATTERNS]
    for each in dict.fromkeys([*commonest, *which[:4], *which[-4:]]):
        starts = firsts[which == each]
        yield windows[_apart(starts, size)], False
        # With one bare value a line, others may come between the sets.
        if len(starts) < _MOST_BARE and (np.diff(starts) == 1).all():
            for period in (size + 1, size + 2):
                for offset in range(period if len(starts) > 2 * period else 0):
                    yield windows[starts[offset::period]], True


def _apart(starts: Ints, size: int) -> Ints:
    if (np.diff(starts) >= size).all():
        return starts
    chosen = [-size]
    for start in starts.tolist():
        if start >= chosen[-1] + size:
            chosen.append(start)
    return np.array(chosen[1:])


def _likelihood(printout: Printout, places: Ints, named: Flags, fractional: Flags) -> float:
    values, lines = np.nan_to_num(printout.values[places]), printout.lines[places]
    size = values.shape[1]
    distinct = len(set((values @ np.sqrt(np.arange(2, size + 2))).tolist()))
    # As in "b, w", taken from a program that prints w and then b.
    rotated = (
        places[0, 0] > 0 and printout.slot_of[places[0, 0] - 1] == printout.slot_of[places[0, -1]]
    )
    straddles = (lines[1:, 0] == lines[:-1, -1]).any() and lines[0, 0] != lines[0, -1]
    # Weights move a little at a time. Numbers that are taken out of step jump about.
    moves = np.abs(np.diff(values, axis=0)).sum() / (np.abs(values).sum() or 1)
    kinds = fractional[places]
    has_bias = any(
        _moves_in_steps(values[:, end], 10.0 ** -printout.decimals[places[:, end]].clip(0, 9).max())
        for end in (0, -1)
        if distinct > 2 and (kinds[0, end] or not kinds.any())
    )
    return float(
        np.log2(1 + distinct)
        + 3 * named[places].mean()
        + 4 * kinds.mean()
        + 2 * has_bias
        + (lines[0, 0] == lines[0, -1]) / 2
        - 2 * (kinds.any() and not kinds.all())
        - 4 * (kinds & printout.whole[places] & (values != 0)).mean()
        - 3 * straddles
        - rotated
        - 2 * (min(moves, 1) if len(values) > 1 else 1)
    )


def _moves_in_steps(values: Floats, unit: float) -> bool:
    """As a bias does, since its input is always 1."""
    moves = np.abs(np.diff(values[:200]))
    if not len(real := moves[moves > 2 * unit]):
        return True
    steps = 6 * real / real.min()
    return bool(real.min() > 30 * unit and (np.abs(steps - steps.round()) < 0.1).mean() > 0.9)
