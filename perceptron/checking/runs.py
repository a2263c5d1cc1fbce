"""What a program did, update by update, and how often it printed."""

from dataclasses import dataclass

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.checking.slips import names_of
from perceptron.core.arrays import Floats, Ints
from perceptron.core.caching import cached_property

_LOGGED_VALUES = 4_000_000
_EPOCHS_APART = (1, 2, 3, 4, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000)


@dataclass(frozen=True, eq=False)
class Run:
    program: Floats
    order: Ints  # the rows of one epoch
    ticks: Ints  # of each change of the weights
    errors: Floats
    weights: Floats  # the start, and then after each change
    turns: int = 0  # sums whose sign rounding hid, and that went the other way
    replayed: bool = False  # `order` is the rows that updated, since the true order is unknown

    @property
    def slips(self) -> tuple[str, ...]:
        return names_of(self.program)

    @cached_property
    def epochs(self) -> Ints:
        """Of each change, from 1."""
        return self.ticks // (len(self.order) + 1) + 1

    @property
    def last_epoch(self) -> int:
        return int(self.epochs.max(initial=0))

    def alone(self, exercise: Exercise) -> tuple[loop.Rows, Floats]:
        """Rows that have only this run's order, and the program that goes with them."""
        program = self.program.copy()
        program[loop.ORDER] = 0
        return exercise.rows_in([self.order]), program

    def row_at(self, tick: int) -> int:
        """An epoch's end counts as its last row."""
        return int(self.order[min(tick % (len(self.order) + 1), len(self.order) - 1)])

    @property
    def updated_rows(self) -> Ints:
        places = self.ticks[self.errors != 0] % (len(self.order) + 1)
        return np.unique(self.order[places])

    def before(self, ticks: Ints | int) -> Floats:
        return np.asarray(self.weights[self.ticks.searchsorted(ticks)])

    def after_epochs(self, epochs: Ints) -> Floats:
        return self.before(epochs * (len(self.order) + 1))


def run_following(rows: loop.Rows, program: Floats, printed: loop.Printed, gap: int) -> Run:
    """Up to the last printed set that the program reproduces."""
    log = loop.empty_log(_LOGGED_VALUES // rows.x.shape[1], rows.x.shape[1])
    [outcome] = loop.follow(rows, program[None], printed, np.array([gap]), log)
    return _from_log(
        rows, program, printed.sets[0], log, outcome[loop.UPDATES], outcome[loop.TURNS]
    )


def run_freely(rows: loop.Rows, program: Floats, start: Floats, epochs: int) -> Run:
    ticks = epochs * (int(rows.lengths[int(program[loop.ORDER])]) + 1)
    log = loop.empty_log(min(ticks, _LOGGED_VALUES // len(start)), len(start))
    log.ticks[:] = -1
    never = loop.Printed(np.array([start, start * np.nan]), np.zeros((2, len(start))))
    loop.follow(rows, program[None], never, np.array([ticks]), log, tries=1)
    return _from_log(rows, program, start, log, int((log.ticks >= 0).sum()), 0)


def _from_log(
    rows: loop.Rows, program: Floats, start: Floats, log: loop.Log, count: int, turns: int
) -> Run:
    which = int(program[loop.ORDER])
    return Run(
        program,
        rows.orders[which, : rows.lengths[which]],
        log.ticks[:count].copy(),
        log.errors[:count].copy(),
        np.vstack([start, log.weights[:count]]),
        int(turns),
    )


def cadence(run: Run, printed: loop.Printed) -> str:
    """When the sets were printed, or "" if there is no pattern. A last set may come at any time."""
    sets, count = printed.sets[1:], len(printed.sets) - 1
    room = 3 * printed.rounding[1:] + printed.rounding[0] + 1e-4 * np.abs(sets).max(axis=0)
    unseen = 2 * np.median(printed.rounding, axis=0)

    def fits(states: Floats) -> bool:
        moved = (np.abs(np.diff(states, axis=0, prepend=run.weights[:1])) > unseen).any(axis=1)
        compared = max(count - 1, min(count, 2))
        for each in (states[:compared], states[moved][:compared]):
            if len(each) == compared and (np.abs(each - sets[:compared]) <= room[:compared]).all():
                return True
        return False

    # A bias that moves at an epoch's end shows only with the next row, which may update too.
    updated, overtaken = run.errors != 0, np.diff(run.ticks, append=-1) == 1
    if any(fits(run.weights[1:][shown]) for shown in (updated, updated | ~overtaken, slice(None))):
        return "update"
    for apart in _EPOCHS_APART if count > 1 else (1,):
        for first in {apart, 1}:
            if fits(run.after_epochs(np.arange(first, run.last_epoch + apart, apart))):
                return "epoch" if apart == 1 else f"{apart} epochs"
    return ""
