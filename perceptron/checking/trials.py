"""From a reading of the printout to its weights: their start, and the place of the bias."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron.checking import loop, statements
from perceptron.checking.printout import Printout
from perceptron.checking.readings import Reading
from perceptron.core.arrays import Floats, Ints
from perceptron.core.caching import cached_property

LAST, FIRST, SUBTRACTED, ABSENT = "last", "first", "subtracted", "absent"
_NOISE = 1e-12


@dataclass(frozen=True)
class Start:
    values: Floats
    decimals: Ints
    bias_last: bool = False  # whatever the printout's order

    def rounding(self) -> Floats:
        """Short starting weights, such as 0.5, were typed into the program and are exact."""
        finest = self.decimals.max()
        if finest < 2:
            return np.zeros(len(self.values))
        return np.asarray(0.5 * 10.0 ** -self.decimals.clip(min(finest, 3), 20))


@dataclass(frozen=True, eq=False)
class Trial:
    """One way to understand the printout."""

    printout: Printout
    places: Ints  # every set that was read, repeats included
    start: Start
    start_places: Ints  # empty if the start was given
    bias: str
    mid_run: bool = False  # the start is only the first set printed

    @cached_property
    def _start(self) -> tuple[Floats, Floats]:
        values = self.start.values
        rounding = self.start.rounding()
        if not self.start.bias_last and len(values) == self.places.shape[1]:
            values, rounding = self._bias_last(values), np.abs(self._bias_last(rounding))
        return values, rounding

    @cached_property
    def _all(self) -> loop.Printed:
        values, rounding = self._start
        sets = np.vstack([values, self._bias_last(self.printout.values[self.places])])
        room = np.vstack([rounding, np.abs(self._bias_last(self.printout.rounding(self.places)))])
        if self.bias == ABSENT:
            sets[:, -1] = values[-1]
        single = 2 * loop.SINGLE_PRECISION * np.abs(np.nan_to_num(sets))
        return loop.Printed(sets, room + single + _NOISE)

    @cached_property
    def changed(self) -> Ints:
        """Which of `places` differ from the set before."""
        sets, room = self._all
        finer = np.minimum(room[1:], room[:-1])
        # The same weights may be printed again with other digits.
        room = np.where(np.maximum(room[1:], room[:-1]) > 2 * finer, room[1:] + room[:-1], finer)
        return np.flatnonzero(~(np.abs(np.diff(sets, axis=0)) <= room).all(axis=1))

    @cached_property
    def printed(self) -> loop.Printed:
        return loop.Printed(*(each[np.append(0, self.changed + 1)] for each in self._all))

    @property
    def changes(self) -> int:
        return len(self.changed)

    @cached_property
    def required(self) -> int:
        """How many of `printed` a run must reach. It may end by printing its best set again."""
        sets, room = self.printed
        again = (np.abs(sets[1:-2] - sets[-1]) <= room[1:-2] + room[-1]).all(axis=1).any()
        return len(sets) - int(again)

    @cached_property
    def by_update(self) -> bool:
        """Whether the bias goes up and down by one step at every change, as epochs seldom do."""
        sets, rounding = self.printed
        moves, room = np.diff(sets[:, -1]), 4 * rounding[:, -1].max() + 1e-4
        one_step = np.ptp(np.abs(moves)) <= room < np.abs(moves).min()
        return bool(len(moves) > 12 and one_step and moves.min() < 0 < moves.max())

    @property
    def digits(self) -> float:
        """Of all the changes together. The bias's are left out, since any program gets those."""
        sets, rounding = self.printed
        sizes = np.abs(np.diff(sets, axis=0)) / (rounding[1:] + rounding[:-1])
        return float(np.log10(1 + sizes[:, :-1]).sum())

    @property
    def has_ties(self) -> bool:
        return bool((self._start[0] == self._start[0].round(2)).all())

    @cached_property
    def after_success(self) -> str | None:
        return statements.after_success(self.printout, self.line_of(self.changes - 1))

    @property
    def claims_success(self) -> bool:
        return self.after_success is not None

    def line_of(self, change: int) -> int:
        return int(self.printout.lines[self.places[self.changed[change], 0]])

    def with_set(self, places: Ints) -> "Trial":
        return replace(self, places=np.vstack([self.places, places]))

    def _bias_last(self, values: Floats) -> Floats:
        if self.bias == FIRST:
            return np.roll(values, -1, axis=-1)
        if self.bias == ABSENT:
            return np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1)
        signs = np.append(np.ones(values.shape[-1] - 1), 1 if self.bias == LAST else -1)
        return np.asarray(values * signs)


def start_at(printout: Printout, places: Ints) -> Start:
    return Start(printout.values[places], printout.decimals[places])


def trials(
    printout: Printout, reading: Reading, others: Sequence[Reading], start: Start | None, size: int
) -> Iterator[Trial]:
    """The likeliest first. `others` may hold the starting weights, printed in another way."""
    places, nowhere = _whole_updates(printout, reading.places), np.empty(0, np.int64)
    layouts = (LAST, FIRST, SUBTRACTED) if places.shape[1] == size else (ABSENT,)
    if start is not None:
        for bias in layouts if len(start.values) >= places.shape[1] else ():
            yield Trial(printout, places, start, nowhere, bias)
            if bias == FIRST and not start.bias_last:
                yield Trial(printout, places, replace(start, bias_last=True), nowhere, bias)
        return
    openings = [
        each.places[0]
        for each in others
        if each.places[0, -1] < places[0, 0] and each.places.shape[1] == places.shape[1]
    ]
    # Other columns of the first set's own line may look likelier than the line before it.
    above = [
        each for each in openings[2:] if printout.lines[each[0]] < printout.lines[places[0, 0]]
    ]
    for opening in [*openings[:2], *above[:1], places[0]]:
        own = bool(opening[0] == places[0, 0])
        if np.isfinite(printout.values[opening]).all() and len(places) > own:
            for bias in layouts:
                found = start_at(printout, opening)
                yield Trial(printout, places[int(own) :], found, opening, bias, own)


def _whole_updates(printout: Printout, places: Ints) -> Ints:
    """Without its semicolon, `w(1) = ...` prints all of w, when only a part of it is updated."""
    moved, size = np.diff(printout.values[places], axis=0) != 0, places.shape[1]
    if len(places) < 2 * size or moved.sum(axis=1).max() != 1 or not moved.any(axis=0).all():
        return places
    when, which = np.nonzero(moved)
    phases = (when - which) % size
    return places[phases[0] :: size] if (phases == phases[0]).all() else places
