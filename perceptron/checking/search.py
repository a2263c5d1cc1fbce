"""Finds the program that printed a series of weights. A right one always gets the first chance."""

from collections.abc import Sequence

import numpy as np

from perceptron.checking import loop, proof, slips, statements
from perceptron.checking.candidates import Candidates
from perceptron.checking.exercise import FEW_ROWS, Exercise
from perceptron.checking.follower import FAR, NEAR, WORK_A_CALL, Finding, Follower, in_each_order
from perceptron.checking.own_rows import find_own_rows
from perceptron.checking.printout import Printout
from perceptron.checking.runs import Run
from perceptron.checking.trials import SUBTRACTED, Trial
from perceptron.core.arrays import Floats

_FEW_CHANGES = 4  # More sets of a small table than this are never hundreds of epochs apart.
_MOST_REORDERED = 4000  # programs x orders


class Search:
    def __init__(self, exercise: Exercise, printout: Printout) -> None:
        self.exercise, self.follower = exercise, Follower(exercise)
        self.printed_etas = statements.etas(printout)
        eta = exercise.settings.eta
        rates = [each / half for each in self.printed_etas for half in (1, 2) if each / half <= 1]
        self.known_rates = list(dict.fromkeys([*rates, exercise.rate, eta, eta / 2]))
        self._candidates: dict[Trial, Candidates] = {}

    def candidates(self, trial: Trial) -> Candidates:
        if trial not in self._candidates:
            self._candidates[trial] = Candidates(self.exercise, trial, self.known_rates)
        return self._candidates[trial]

    def usual(self, trials: Sequence[Trial], likely: bool) -> Finding | None:
        """A right program with the rows in a usual order. One that prints regularly is better."""
        irregular = None
        for trial in trials:
            finding = self._usual(trial, likely)
            if finding and finding.printed_after:
                return finding
            irregular = irregular or finding
        return irregular

    def explain(
        self, trials: Sequence[Trial], usual: Finding | None, likeliest: bool
    ) -> Finding | None:
        """Weighs rarer right programs against slips. The likeliest reading gets the most work."""
        self.follower.allow(3 * WORK_A_CALL if likeliest else WORK_A_CALL)
        settled = usual and (usual.printed_after or usual.trial.changes == 1)
        regular = usual if settled else self._reordered(trials)
        right = regular or usual or self._replayed(trials)
        faulty = self._faulty(trials, pairs=right is None and not self.exercise.coarse)
        if faulty is None:
            return right or self._far(trials) or self._own_rows(trials, likeliest)
        innocent = self._without_slips(faulty)
        if innocent and (innocent.printed_after or self.exercise.wide):
            return innocent
        right = right or innocent
        searched = right is None and proof.may_be_own_rows(faulty)
        if searched:
            right = self._own_rows(trials, likeliest)
        if proof.is_proved(self.follower, self.candidates(faulty.trial), faulty, regular, right):
            return faulty._replace(suspected=self._same_effect(faulty))
        right = right or self._far(trials)
        if right is None and not searched:
            right = self._own_rows(trials, likeliest)
        return (right or faulty._replace(proved=False))._replace(suspected=faulty.run.slips)

    def _follow(self, trial: Trial, programs: Floats, work: int) -> Finding | None:
        return self.follower.best(trial, self.exercise.usual_rows, programs, work, 3 if work else 2)

    def _usual(self, trial: Trial, likely: bool) -> Finding | None:
        candidates = self.candidates(trial)
        programs = candidates.in_step
        # With none in step, a few are still followed, to see how far the run is right.
        found = self._follow(trial, programs if len(programs) else candidates.programs[:48], 0)
        if trial.by_update or (found and found.run.program[loop.RATE] in self.known_rates):
            return found
        if found is None:
            return self._follow(trial, programs[: 200 if likely else 8], NEAR)
        # Ten epochs with the known eta may print just what one does with ten times that.
        known = self._follow(
            trial, programs[np.isin(programs[:, loop.RATE], self.known_rates)], NEAR
        )
        return known if known and (known.printed_after or trial.changes == 1) else found

    def _far(self, trials: Sequence[Trial]) -> Finding | None:
        """A right program with many epochs between its sets, as with final weights alone."""
        self.follower.allow(WORK_A_CALL)
        few = [each for each in trials if each.changes <= _FEW_CHANGES or self.exercise.wide]
        found = (self._follow(each, self.candidates(each).in_step[:32], FAR) for each in few)
        return next(filter(None, found), None)

    def _reordered(self, trials: Sequence[Trial]) -> Finding | None:
        rows = self.exercise.other_orders
        orders = len(rows.orders)
        for trial in trials if orders > 1 else ():
            programs = self.candidates(trial).for_any_order[: _MOST_REORDERED // orders]
            for epochs in (2, 11) if len(self.exercise.train) <= FEW_ROWS else (2,):
                found = self.follower.best(trial, rows, in_each_order(programs, orders), 0, epochs)
                if found and found.printed_after:
                    return found
        return None

    def _own_rows(self, trials: Sequence[Trial], likeliest: bool) -> Finding | None:
        self.follower.allow(WORK_A_CALL)
        return find_own_rows(self.follower, [self.candidates(each) for each in trials], likeliest)

    def _replayed(self, trials: Sequence[Trial]) -> Finding | None:
        """Every change is one right update, in whatever order."""
        for trial in trials:
            candidates, count = self.candidates(trial), trial.required - 1
            if len(candidates.in_step) and (found := candidates.updates).sound >= count:
                rows = found.rows[:count]
                errors = 2 * found.program[loop.SIGN] * self.exercise.targets[rows]
                weights = trial.printed.sets[: count + 1]
                run = Run(found.program, rows, np.arange(count), errors, weights, replayed=True)
                return Finding(trial, run, count, "update")
        return None

    def _faulty(self, trials: Sequence[Trial], pairs: bool) -> Finding | None:
        exercise, inputs = self.exercise, self.exercise.size - 1
        singles = slips.single_slips(inputs, len(exercise.train))
        stages = [(singles, 0, 200), (singles, NEAR, 12)]
        stages += [(slips.slip_pairs(inputs), 0, 16)] if pairs else []
        for changes, work, most in stages:
            for trial in trials:
                if trial.bias == SUBTRACTED or (work and trial.by_update):
                    continue
                programs = slips.added(self.candidates(trial).programs[:most], changes)
                found = self._follow(trial, programs, work)
                if found and (found.printed_after or exercise.wide or trial.changes == 1):
                    return found
        return None

    def _without_slips(self, faulty: Finding) -> Finding | None:
        """A slip that changed nothing must never be blamed, however the search came upon it."""
        self.follower.allow(WORK_A_CALL)
        return self._follow(faulty.trial, slips.without_slips(faulty.run.program)[None], FAR)

    def _same_effect(self, faulty: Finding) -> tuple[str, ...]:
        """Other slips that print the same: a late bias never moves if the last row is right."""
        exercise, trial = self.exercise, faulty.trial
        changes = slips.single_slips(exercise.size - 1, len(exercise.train))
        if exercise.wide:
            changes = changes[changes[:, loop.BIAS_UPDATE] > 0]
        self.follower.allow(WORK_A_CALL)
        programs = slips.added(slips.without_slips(faulty.run.program)[None], changes)
        matched, _ = self.follower.matches(trial.printed, exercise.usual_rows, programs, NEAR, 11)
        alike = {slips.names_of(each)[0]: each for each in programs[matched >= trial.required]}
        others = {name: each for name, each in alike.items() if name not in faulty.run.slips}
        return tuple(
            name
            for name, each in others.items()
            if (found := self._follow(trial, each[None], NEAR))
            and found.printed_after == faulty.printed_after
        )
