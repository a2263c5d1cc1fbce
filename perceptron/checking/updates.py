"""Works out each update from the weights alone: w' − w is a multiple of one row's inputs.

That gives the rows, the size of the step, the sign of the classes and any scaling, in whatever
order the rows came.
"""

from typing import NamedTuple

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.learners.compiling import compiled, inner

NO_ROW = -1
_MOST_MISSES = 8
_FIRST_CHANGES = 6
_ROUND_RATES = (0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.005, 0.025, 0.075, 0.125)


class Updates(NamedTuple):
    """An entry for each change of the printed weights."""

    program: Floats
    rows: Ints  # the row that it is an update by, or NO_ROW
    needed: Flags  # whether that row was wrong, or may have been

    @property
    def sound(self) -> int:
        """How many, from the first, a right program could have made."""
        return len(self.needed) if self.needed.all() else int(self.needed.argmin())

    @property
    def merit(self) -> tuple[int, int]:
        return self.sound, int((self.rows != NO_ROW).sum())


def find_updates(
    exercise: Exercise, program: Floats, printed: loop.Printed, ignored: int = -1
) -> Updates:
    """`ignored` is a weight to leave out of the comparison."""
    count = len(printed.sets) - 1
    rows, needed = np.full(count, NO_ROW), np.zeros(count, bool)
    steps = np.full(exercise.size, 2 * program[loop.RATE])
    steps[-1] *= not program[loop.FIXED_BIAS]
    x, targets = exercise.inputs(program[loop.DIVISOR]), program[loop.SIGN] * exercise.targets
    _match(x, targets, steps, program[loop.THRESHOLD], printed, ignored, rows, needed)
    return Updates(program, rows, needed)


@compiled()
def _match(
    x: Floats,
    targets: Floats,
    steps: Floats,
    threshold: float,
    printed: loop.Printed,
    ignored: int,
    rows: Ints,
    needed: Flags,
) -> None:
    misses = 0
    for change in range(len(rows)):
        for row in range(len(x)):
            if _is_update(printed, change, steps, targets[row], x[row], ignored):
                total, doubt = -threshold, 0.0
                for i in range(x.shape[1]):
                    term = printed.sets[change, i] * x[row, i]
                    total += term
                    doubt += printed.rounding[change, i] * abs(x[row, i])
                rows[change], needed[change] = row, targets[row] * total <= doubt
                if needed[change]:
                    break
        misses += rows[change] == NO_ROW
        if misses > _MOST_MISSES:
            return


@inner
def _is_update(
    printed: loop.Printed, change: int, steps: Floats, target: float, x: Floats, ignored: int
) -> bool:
    for i in range(len(x)):
        step = steps[i] * target * x[i]
        miss = printed.sets[change + 1, i] - printed.sets[change, i] - step
        room = printed.rounding[change, i] + printed.rounding[change + 1, i] + 2e-7 * abs(step)
        if i != ignored and not abs(miss) <= room:
            return False
    return True


def multiples(x: Floats, change: Floats, room: Floats) -> Floats:
    """For each row, the c for which the change is c times its inputs, or NaN if there is none."""
    with np.errstate(all="ignore"):
        factors = (x / room**2) @ change / (x**2 / room**2).sum(axis=1)
    return np.where(
        (np.abs(factors[:, None] * x - change) <= 2 * room).all(axis=1), factors, np.nan
    )


def rates_shown(exercise: Exercise, printed: loop.Printed, has_bias: bool) -> list[float]:
    """The etas that the changes suggest, for a step of eta·(t − y)·x."""
    changes = np.diff(printed.sets, axis=0)
    room = printed.rounding[1:] + printed.rounding[:-1]
    steps: list[tuple[float, float]] = []
    if has_bias:  # The bias moves by a whole number of steps, however many rows lie between.
        moves, slack = np.abs(changes[:, -1]), room[:, -1]
        if (moving := np.flatnonzero(moves > 2 * slack)).size:
            least = moving[moves[moving].argmin()]
            gaps = np.diff(np.sort(moves[moving]))  # These are whole steps too.
            gaps = gaps[(gaps > 8 * slack.max() + 1e-4) & (gaps < moves[least] / 2)]
            steps += [(moves[least] / times, slack[least] / times) for times in range(1, 7)]
            steps[1:1] = [(gaps.min(), 2 * slack.max())] if len(gaps) else []
    else:
        x = exercise.x[:, :-1]
        for change, slack in zip(changes[:_FIRST_CHANGES, :-1], room[:, :-1], strict=False):
            factors = np.abs(multiples(x, change, slack))
            steps += [(each, slack.max()) for each in factors[factors > 0][:1]]
    if not steps:  # Several updates lie between the sets, and those of the bias cancel.
        return list(_ROUND_RATES)
    rates = [_shortest(step / 2, slack / 2) for step, slack in steps]
    rates[1:] = [rate for rate in rates[1:] if float(f"{rate:.3g}") == rate]
    most = 6 if exercise.size <= 4 else 4
    return list(dict.fromkeys(rate for rate in rates if 0 < rate <= 1))[:most]


def _shortest(value: float, slack: float) -> float:
    """The number with the fewest digits that is that close."""
    shorter = (float(f"{value:.{digits}g}") for digits in range(1, 12))
    return next((each for each in shorter if abs(each - value) <= slack), float(value))
