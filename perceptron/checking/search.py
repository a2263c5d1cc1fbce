"""Finds the program that printed a series of weights. A right one always gets the first chance."""

from collections.abc import Iterator, Sequence

import numpy as np

from perceptron.checking import loop, slips
from perceptron.checking.exercise import FEW_ROWS, Exercise
from perceptron.checking.follower import (
    FAR,
    NEAR,
    WORK_A_CALL,
    WORK_A_STAGE,
    Finding,
    Follower,
    in_each_order,
)
from perceptron.checking.own_rows import find_own_rows
from perceptron.checking.printout import Printout
from perceptron.checking.runs import Run
from perceptron.checking.trials import ABSENT, SUBTRACTED, Trial
from perceptron.checking.updates import NO_ROW, Updates, find_updates, rates_shown
from perceptron.core.arrays import Floats

ETA_NAMES = r"eta|η|lr|alpha|\w*rate|\w*greitis|\w*zingsnis|\w*žingsnis"
THRESHOLD_NAMES = r"thr\w*|theta|θ|slenkstis"
_THRESHOLDS = (0.0, 0.5, 1.0, -0.5, -1.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 1.5, 2.0)
_MANY_WEIGHTS = 8  # With more, two different runs never print the same set by accident.
_FEW_CHANGES, _MOST_REORDERED = 4, 4000
_BEYOND_CHANCE = 10  # changes that rows in another order would not print by accident


def stated(printout: Printout, names: str) -> list[float]:
    """The values that the printout gives under such a label."""
    values = printout.values[printout.labelled(names)]
    return list(dict.fromkeys(values[np.isfinite(values)].tolist()))[:2]


class Search:
    def __init__(self, exercise: Exercise, printout: Printout) -> None:
        self.exercise, self.follower = exercise, Follower(exercise)
        self._next_work = WORK_A_STAGE  # for the likeliest reading; others get less
        self.etas = [eta for eta in stated(printout, ETA_NAMES) if 0 < eta <= 1]
        self.thresholds = stated(printout, THRESHOLD_NAMES)
        eta = exercise.settings.eta
        rates = [each / half for each in self.etas for half in (1, 2)]
        self.known_rates = list(dict.fromkeys([*rates, exercise.rate, eta, eta / 2]))
        self._programs: dict[Trial, Floats] = {}

    def usual(self, trials: Sequence[Trial], far: bool = False) -> Finding | None:
        """A right program with the rows in a usual order."""
        rows, found = self.exercise.usual_rows, []
        self.follower.work_left += WORK_A_CALL if far else 0
        for trial in trials:
            if far and trial.changes > _FEW_CHANGES and self.exercise.size <= _MANY_WEIGHTS:
                continue  # So many sets of a small table are never that far apart.
            for work in (FAR,) if far else (0, NEAR) if len(self._in_step(trial)) else (0,):
                if finding := self.follower.best(
                    trial, rows, self.programs(trial), work, 3 if work else 2
                ):
                    if finding.printed_after:
                        return finding
                    found.append(finding)
                    break
        return found[0] if found else None

    def explain(self, trials: Sequence[Trial], usual: Finding | None) -> Finding | None:
        """For a printout that no usual right program prints at regular times."""
        self.follower.work_left, self._next_work = self._next_work, WORK_A_CALL
        sound = [trial for trial in trials if len(self._in_step(trial))]
        reordered = next(self._reordered(sound), None)
        replayed = next((each for each in map(self._replayed, trials) if each), None)
        right = reordered or usual or replayed
        faulty = self._faulty(trials, pairs=right is None and not self.exercise.coarse)
        if faulty is None:
            return right or self.usual(sound, far=True) or self._own_rows(sound)
        innocent = self._without_slips(faulty)
        if innocent and (innocent.printed_after or self.exercise.size > _MANY_WEIGHTS):
            return innocent
        right = right or innocent
        # Some subset always accounts for a skipped row, so that is no defence against this slip.
        if right is None and faulty.matched < _BEYOND_CHANCE:
            right = None if "skipped-row" in faulty.run.slips else self._own_rows(sound)
        if self._proved(faulty, reordered, right):
            return faulty._replace(suspected=self._same_effect(faulty))
        right = right or self.usual(sound, far=True)
        unproved = faulty._replace(matched=-1)
        return (right or unproved)._replace(suspected=faulty.run.slips)

    def updates(self, trial: Trial, ignored: int = -1) -> Updates:
        """Under the conventions that account for most of them, in any order of the rows."""
        programs = self._plain(trial)
        plain = programs[:, loop.AT_ZERO] == programs[0, loop.AT_ZERO]
        first = loop.Printed(*(each[:40] for each in trial.printed))
        best = max(
            (find_updates(self.exercise, each, first, ignored) for each in programs[plain]),
            key=lambda each: (each.sound, (each.rows != NO_ROW).sum()),
        )
        return find_updates(self.exercise, best.program, trial.printed, ignored)

    def programs(self, trial: Trial) -> Floats:
        if trial not in self._programs:
            exercise, absent = self.exercise, trial.bias == ABSENT
            shown = rates_shown(exercise, trial.printed, not absent)
            # A step of e·x is eta forgotten, unless the student says that eta is 1.
            rates = list(dict.fromkeys([*self.known_rates, *(r for r in shown if r != 1)]))
            given = absent and len(trial.start.values) == exercise.size
            thresholds = [*self.thresholds, *(_THRESHOLDS if absent else _THRESHOLDS[:2])]
            programs = exercise.programs(
                len(exercise.usual_orders),
                rates,
                trial.has_ties,
                (0.0,) if given else list(dict.fromkeys([0.0, *thresholds])),
                self._first_places(trial, rates),
            )
            programs[:, loop.FIXED_BIAS] += absent or self._is_threshold(trial)
            self._programs[trial] = programs
        return self._programs[trial]

    def _is_threshold(self, trial: Trial) -> bool:
        """A bias that never moves is meant not to, if it is called a threshold or is left at 0."""
        sets = trial.printed.sets
        left_out = sets[0, -1] == 0 and sets[0].any()
        return bool((sets[:, -1] == sets[0, -1]).all() and (self.thresholds or left_out))

    def _first_places(self, trial: Trial, rates: list[float]) -> list[int]:
        """A first printed set may be from the middle of an epoch. Its next update says where."""
        if not trial.mid_run:
            return [0]
        first = loop.Printed(*(each[:2] for each in trial.printed))
        places = [0]
        for program in self.exercise.programs(1, rates):
            for row in find_updates(self.exercise, program, first).rows:
                for order in self.exercise.usual_orders[:3]:
                    places += np.flatnonzero(order == row).tolist()
        return list(dict.fromkeys(places))[:4]

    def _reordered(self, trials: Sequence[Trial]) -> Iterator[Finding]:
        rows = self.exercise.other_orders
        for trial in trials if len(rows.orders) > 1 else ():
            programs = self._in_other_orders(trial)
            for epochs in (2, 11) if len(self.exercise.train) <= FEW_ROWS else (2,):
                finding = self.follower.best(trial, rows, programs, 0, epochs)
                if finding and finding.printed_after:
                    yield finding

    def _in_other_orders(self, trial: Trial) -> Floats:
        orders = len(self.exercise.other_orders.orders)
        return in_each_order(self._in_step(trial)[: max(_MOST_REORDERED // orders, 8)], orders)

    def _own_rows(self, trials: Sequence[Trial]) -> Finding | None:
        self.follower.work_left += WORK_A_CALL // 2
        found = (find_own_rows(self.follower, each, self._in_step(each)) for each in trials[:2])
        return next((each for each in found if each), None)

    def _replayed(self, trial: Trial) -> Finding | None:
        found, count = self.updates(trial), trial.required - 1
        if found.sound < count:
            return None
        rows = found.rows[:count]
        errors = 2 * found.program[loop.SIGN] * self.exercise.targets[rows]
        weights = trial.printed.sets[: count + 1]
        run = Run(found.program, rows, np.arange(count), errors, weights, replayed=True)
        return Finding(trial, run, count, "update")

    def _plain(self, trial: Trial) -> Floats:
        """The right programs that take the exercise's rows in its order."""
        programs = self.programs(trial)
        return np.asarray(programs[~programs[:, [loop.ORDER, loop.FIRST_PLACE]].any(axis=1)])

    def _in_step(self, trial: Trial) -> Floats:
        """Of those, the ones whose bias could move as printed: by whole steps, in any order."""
        programs, (sets, rounding) = self._plain(trial), trial.printed
        moves, room = np.diff(sets[:50, -1]), (rounding[1:, -1] + rounding[:-1, -1])[:49] + 1e-4
        steps = 2 * programs[:, [loop.RATE]]
        in_step = (np.abs(moves - (moves / steps).round() * steps) <= room).all(axis=1)
        return np.asarray(programs[in_step])

    def _faulty(self, trials: Sequence[Trial], pairs: bool) -> Finding | None:
        exercise, inputs = self.exercise, self.exercise.size - 1
        singles = slips.single_slips(inputs, len(exercise.train))
        stages = [(singles, 0, 200), (singles, NEAR, 12)]
        for changes, work, most in stages + ([(slips.slip_pairs(inputs), 0, 16)] if pairs else []):
            for trial in trials:
                if trial.bias == SUBTRACTED:
                    continue
                right = self.programs(trial)[:most]
                programs = (right[:, None] + changes).reshape(-1, loop.FIELDS)
                # Only the exercise's own rows can be skipped. Others are a subset.
                programs = programs[programs[:, loop.SKIPPED] * programs[:, loop.ORDER] == 0]
                finding = self.follower.best(
                    trial, exercise.usual_rows, programs, work, 3 if work else 2
                )
                if finding and (finding.printed_after or exercise.size > _MANY_WEIGHTS):
                    return finding
        return None

    def _without_slips(self, faulty: Finding) -> Finding | None:
        """A slip that changed nothing must never be blamed, however the search came upon it."""
        self.follower.work_left = max(self.follower.work_left, WORK_A_CALL)
        program = slips.without_slips(faulty.run.program)
        return self.follower.best(faulty.trial, self.exercise.usual_rows, program[None], FAR)

    def _proved(self, faulty: Finding, reordered: Finding | None, right: Finding | None) -> bool:
        """Whether the slip is more than one of several ways to print these numbers."""
        names, count = set(faulty.run.slips), faulty.matched
        if faulty.run.program[loop.SKIPPED] and self._counts_rows(faulty):
            return True
        if reordered:
            return False
        if right is not None:
            return count >= _BEYOND_CHANCE and not (faulty.run.turns or self.exercise.coarse)
        if self.exercise.size > _MANY_WEIGHTS:
            return True
        if not (names <= slips.LIKE_ANOTHER_ORDER or self.exercise.coarse):
            return count > len(names)
        return count >= _BEYOND_CHANCE or (count > 2 and not self._reshuffled(faulty))

    def _same_effect(self, faulty: Finding) -> tuple[str, ...]:
        """A bias that is updated after the loop never moves, if the last row is always right."""
        program = faulty.run.program.copy()
        if program[loop.BIAS_UPDATE] != loop.NEVER:
            return ()
        program[loop.BIAS_UPDATE] = loop.BY_LAST_ERROR
        self.follower.work_left += WORK_A_CALL
        found = self.follower.best(faulty.trial, self.exercise.usual_rows, program[None], NEAR)
        return ("bias-after-loop",) if found else ()

    def _counts_rows(self, faulty: Finding) -> bool:
        """Whether a set was printed for every row but the skipped one, epoch after epoch."""
        run, changed = faulty.run, faulty.trial.changed
        if len(run.ticks) != len(changed) or run.last_epoch < 3 or faulty.matched < 4:
            return False
        place, rows = run.ticks % (len(run.order) + 1), len(run.order)
        skipped = run.program[loop.SKIPPED] - 1 if run.program[loop.SKIPPED] > 0 else rows
        visits = (run.epochs - 1) * (rows - 1) + place - (place > skipped)
        return len(faulty.trial.places) > len(changed) + 2 and len(set(visits - changed)) == 1

    def _reshuffled(self, faulty: Finding) -> bool:
        """Whether a right program could get from each set to the next, in some order each time."""
        rows, printed = self.exercise.other_orders, faulty.trial.printed
        programs = self._in_other_orders(faulty.trial)
        if not len(programs):
            return False
        possible = np.ones(len(programs) // len(rows.orders), bool)
        for first in range(len(printed.sets) - 1):
            pair = loop.Printed(*(each[first : first + 2] for each in printed))
            matched, _ = self.follower.matches(pair, rows, programs, 0)
            # 0: there was no work left to find out.
            possible &= (matched != 1).reshape(len(possible), -1).any(axis=1)
            if not possible.any():
                return False
        return True
