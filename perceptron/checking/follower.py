"""Tries many programs on one printout, within a limit on the work.

Work is counted in multiplications and not in seconds, so a verdict is the same on any machine.
"""

from typing import NamedTuple

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.checking.runs import Run, cadence, run_following
from perceptron.checking.trials import Trial
from perceptron.core.arrays import Floats, Ints

WORK_A_CALL, _WORK_A_TICK = 40_000_000, 8
NEAR, FAR = 200_000, 3_000_000  # the likeliest program's work between two printed sets
_MOST_COMPARED = 12


class Finding(NamedTuple):
    trial: Trial
    run: Run
    matched: int  # changes of the printed weights that it reproduces
    printed_after: str = ""
    suspected: tuple[str, ...] = ()
    proved: bool = True  # False for a slip where a right program has not been ruled out


class Follower:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.work_left = exercise, 3 * WORK_A_CALL
        self.furthest: Finding | None = None  # of the right programs that fell short

    def allow(self, work: int) -> None:
        """Each stage of a search gets its share, whatever the stages before it used."""
        self.work_left = max(self.work_left, work)

    def matches(
        self, printed: loop.Printed, rows: loop.Rows, programs: Floats, work: int, least: int = 2
    ) -> tuple[Ints, Ints]:
        """The sets that each program matches, and its gap: `least` epochs, or more if likely."""
        cost = self.exercise.size + _WORK_A_TICK
        epochs = rows.lengths[programs[:, loop.ORDER].astype(int)] + 1
        gaps = np.maximum(least * epochs, work // cost // np.arange(1, len(programs) + 1))
        count = int((gaps * cost).cumsum().searchsorted(min(self.work_left, WORK_A_CALL)))
        no_log = loop.empty_log(0, self.exercise.size)
        matched = np.zeros(len(programs), np.int64)
        # The first few sets rule out most programs, and only the likeliest go on from there.
        outcomes = loop.follow(rows, programs[:count], printed.first(_MOST_COMPARED), gaps, no_log)
        matched[:count] = outcomes[:, loop.MATCHED]
        self.work_left -= int(outcomes[:, loop.TICKS].sum()) * cost
        if len(printed.sets) > _MOST_COMPARED:
            for place in np.flatnonzero(matched == _MOST_COMPARED)[:200]:
                if self.work_left > 0:
                    [outcome] = loop.follow(rows, programs[[place]], printed, gaps[[place]], no_log)
                    matched[place] = outcome[loop.MATCHED]
                    self.work_left -= int(outcome[loop.TICKS]) * cost
        return matched, gaps

    def best(
        self, trial: Trial, rows: loop.Rows, programs: Floats, work: int, least: int = 2
    ) -> Finding | None:
        """Of the programs that print it all, the first that does so at regular times."""
        if not len(programs):
            return None
        matched, gaps = self.matches(trial.printed, rows, programs, work, least)

        def finding(place: int) -> Finding:
            run = run_following(rows, programs[place], trial.printed, int(gaps[place]))
            seen = trial.printed.first(matched[place])
            return Finding(trial, run, int(matched[place]) - 1, cadence(run, seen))

        found = []
        for place in np.flatnonzero(matched >= trial.required)[:_MOST_COMPARED]:
            found.append(finding(place))
            if found[-1].printed_after and not found[-1].run.turns:
                break
        if found:
            return min(found, key=lambda each: (not each.printed_after, each.run.turns > 0))
        so_far = self.furthest.matched if self.furthest else 0
        if not programs[0, loop.STALE :].any() and not work and matched.max() - 1 > so_far:
            self.furthest = finding(int(matched.argmax()))
        return None


def in_each_order(programs: Floats, orders: int) -> Floats:
    repeated = np.repeat(programs, orders, axis=0)
    repeated[:, loop.ORDER] = np.tile(np.arange(orders), len(programs))
    return repeated
