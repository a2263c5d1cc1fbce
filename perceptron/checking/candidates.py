"""The right programs that may have printed a series of weights, the likeliest first."""

import numpy as np

from perceptron.checking import loop, statements
from perceptron.checking.exercise import Exercise
from perceptron.checking.trials import ABSENT, Trial
from perceptron.checking.updates import NO_ROW, Updates, find_updates, rates_shown
from perceptron.core.arrays import Floats
from perceptron.core.caching import cached_property

_THRESHOLDS = (0.0, 0.5, 1.0, -0.5, -1.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 1.5, 2.0)
_FIRST_SETS = 40  # enough to choose among programs


class Candidates:
    def __init__(self, exercise: Exercise, trial: Trial, known_rates: list[float]) -> None:
        self.exercise, self.trial = exercise, trial
        shown = rates_shown(exercise, trial.printed, trial.bias != ABSENT)
        # Outputs of 0 and 1 against targets of ±1 make half steps, which suggest half the eta.
        doubled = [2 * rate for rate in shown[:1] if rate <= 0.5]
        self._rates = list(dict.fromkeys([*known_rates, *shown, *doubled, 1.0]))
        self._thresholds = statements.thresholds(trial.printout)

    @cached_property
    def programs(self) -> Floats:
        """With the rows in each usual order."""
        exercise, trial = self.exercise, self.trial
        thresholds = [0.0, *self._thresholds, *_THRESHOLDS[: None if trial.bias == ABSENT else 2]]
        if trial.bias == ABSENT and len(trial.start.values) == exercise.size:
            thresholds = [0.0]  # The given start has the bias.
        programs = exercise.programs(
            len(exercise.usual_orders),
            self._rates,
            trial.has_ties,
            list(dict.fromkeys(thresholds)),
            self._first_places(),
        )
        programs[:, loop.FIXED_BIAS] += trial.bias == ABSENT or self._bias_is_fixed()
        return programs

    @cached_property
    def in_step(self) -> Floats:
        """Those whose bias could move as printed: by whole steps."""
        sets, rounding = self.trial.printed.first(_FIRST_SETS)
        moves, room = np.diff(sets[:, -1]), rounding[1:, -1] + rounding[:-1, -1]
        steps = 2 * np.array(self._rates)[:, None]
        room = room + np.minimum(1e-4, steps / 100)  # In single precision, many steps drift.
        fits = (np.abs(moves - (moves / steps).round() * steps) <= room).all(axis=1)
        return np.asarray(self.programs[np.isin(self.programs[:, loop.RATE], steps[fits] / 2)])

    @cached_property
    def for_any_order(self) -> Floats:
        """Those in step, once each, to be tried with other orders of the rows."""
        return _in_first_order(self.in_step)

    @cached_property
    def updates(self) -> Updates:
        return self.updates_without(-1)

    def updates_without(self, weight: int) -> Updates:
        """Under the conventions that account for most of them, in any order of the rows."""
        programs, printed = _in_first_order(self.programs), self.trial.printed
        programs = programs[programs[:, loop.AT_ZERO] == programs[0, loop.AT_ZERO]]
        first = printed.first(_FIRST_SETS)
        best = max(
            (find_updates(self.exercise, each, first, weight) for each in programs),
            key=lambda each: each.merit,
        )
        return find_updates(self.exercise, best.program, printed, weight)

    def _bias_is_fixed(self) -> bool:
        """A bias that never moves is meant not to, if it is called a threshold or is left at 0."""
        sets = self.trial.printed.sets
        left_out = sets[0, -1] == 0 and sets[0].any()
        return bool((sets[:, -1] == sets[0, -1]).all() and (self._thresholds or left_out))

    def _first_places(self) -> list[int]:
        """A first printed set may be from the middle of an epoch. Its next update says where."""
        places = [0]
        for program in self.exercise.programs(1, self._rates) if self.trial.mid_run else ():
            [row] = find_updates(self.exercise, program, self.trial.printed.first(2)).rows
            for order in self.exercise.usual_orders[:3] if row != NO_ROW else ():
                places += np.flatnonzero(order == row).tolist()
        return list(dict.fromkeys(places))[:4]


def _in_first_order(programs: Floats) -> Floats:
    return np.asarray(programs[~programs[:, [loop.ORDER, loop.FIRST_PLACE]].any(axis=1)])
