"""A printout that no known program prints. It is wrong only if one update can be shown to be."""

from collections.abc import Sequence

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.checking.judging import right_step, roles
from perceptron.checking.readings import WEIGHT_NAMES
from perceptron.checking.search import Search
from perceptron.checking.trials import ABSENT, Trial
from perceptron.checking.updates import NO_ROW, Updates, multiples
from perceptron.checking.verdict import UNCLEAR, WRONG, Verdict
from perceptron.core.arrays import Floats
from perceptron.core.formatting import counted

_ENOUGH = 5  # changes that are each one row's update, to show that every update was printed
_FEW_INPUTS = 4


def unexplained(search: Search, trials: Sequence[Trial]) -> Verdict:
    exercise = search.exercise
    trial = max(trials, key=lambda each: search.candidates(each).updates.merit)
    found = search.candidates(trial).updates
    if (row := _wrongly_updated(search, trial, found)) is not None:
        return _wrong(search, trial, found, row)
    for each in trials[:2]:
        if faulty := _one_weight_astray(search, each):
            return _wrong(search, each, faulty, int(faulty.rows[faulty.sound]))
    furthest = search.follower.furthest
    if found.sound == 0 and len(found.needed) > 2 and found.needed[1:].all():
        agreed = 0
        summary = (
            f"From line {trial.line_of(0):,} on, every update is right. That line does not "
            "follow from the starting weights, so check those, or leave them out."
        )
    elif furthest is not None and furthest.trial in trials and furthest.matched > 1:
        trial, agreed = furthest.trial, furthest.matched
        summary = (
            f"Your first {counted(agreed, 'change')} of the weights agree with a right run. Line "
            f"{trial.line_of(agreed):,} does not, but it shows too little to prove a slip."
        )
    else:
        trial, agreed = trials[0], 0
        summary = (
            f"These weights follow from no program that we know on this data ({exercise.data.name})"
            ". Check the data, the classes and the starting weights, and how the lines were read."
        )
    return Verdict(UNCLEAR, summary, sets=len(trial.places), evidence=agreed, roles=roles(trial))


def _wrongly_updated(search: Search, trial: Trial, found: Updates) -> int | None:
    """The row of the first update that is wrong, if other updates show how the program prints."""
    exercise, change = search.exercise, found.sound
    sets, rounding = trial.printed
    if exercise.coarse or trial.bias == ABSENT or change >= trial.changes - 1:
        return None
    step = 2 * found.program[loop.RATE]
    single = found.rows != NO_ROW
    if single.sum() < _ENOUGH or 20 * rounding[change : change + 2].max() > step:
        return None
    if change == 0 and found.needed[1:].all():  # The start may only be mistyped.
        return None
    if single[change]:  # An update by a row that was right.
        proved = single[:40].all() and not _fits_a_threshold(exercise, trial, found)
        return int(found.rows[change]) if proved else None
    x = exercise.inputs(found.program[loop.DIVISOR])
    moved, room = sets[change + 1] - sets[change], rounding[change] + rounding[change + 1]
    if single[:40].mean() < 0.8 and change < 2 * _ENOUGH:
        return None
    if (np.abs(multiples(x, moved, room)) < step).any():  # Eta may shrink as the run goes on.
        return None
    # Only a near miss counts: a jump may be a gap in the paste, or the start of another run.
    updates = step * found.program[loop.SIGN] * exercise.targets[:, None] * x
    misses = np.abs(updates - moved)
    near = ((misses > room).sum(axis=1) == 1) & (misses.max(axis=1) <= step * np.abs(x).max())
    if not near.any() or _is_several_updates(exercise, updates, moved, room):
        return None
    return int(np.flatnonzero(near)[misses[near].sum(axis=1).argmin()])


def _fits_a_threshold(exercise: Exercise, trial: Trial, found: Updates) -> bool:
    """Whether every updated row was wrong, for a program that compares its sum with some number."""
    known = found.rows != NO_ROW
    rows, (sets, rounding) = found.rows[known], trial.printed
    x = exercise.inputs(found.program[loop.DIVISOR])[rows]
    totals, doubts = (sets[:-1][known] * x).sum(axis=1), (rounding[:-1][known] * abs(x)).sum(axis=1)
    plus = found.program[loop.SIGN] * exercise.targets[rows] > 0
    return bool(
        (totals - doubts)[plus].max(initial=-np.inf) <= (totals + doubts)[~plus].min(initial=np.inf)
    )


def _is_several_updates(exercise: Exercise, updates: Floats, moved: Floats, room: Floats) -> bool:
    """Up to three, as when an epoch that mostly has one update has more."""
    if exercise.size > _FEW_INPUTS or len(updates) > 50:
        return False
    steps = np.vstack([updates, np.zeros(exercise.size)])
    sums = steps[:, None, None] + steps[:, None] + steps
    return bool((np.abs(sums - moved) <= room).all(axis=-1).any())


def _one_weight_astray(search: Search, trial: Trial) -> Updates | None:
    """Every change is a right update in all weights but one."""
    exercise = search.exercise
    surely_weights = not len(trial.start_places) or (
        trial.printout.labelled(WEIGHT_NAMES)[trial.places].all()
    )
    if exercise.coarse or trial.bias == ABSENT or trial.changes < _ENOUGH or not surely_weights:
        return None
    sets, rounding = trial.printed
    if 200 * rounding[1:].max() > np.abs(np.diff(sets, axis=0)).max():
        return None
    for weight in range(exercise.size) if exercise.size <= _FEW_INPUTS else (exercise.size - 1,):
        found = search.candidates(trial).updates_without(weight)
        if found.sound == trial.changes:
            x = exercise.inputs(found.program[loop.DIVISOR])[found.rows, weight]
            signs = found.program[loop.SIGN] * exercise.targets[found.rows]
            miss = np.diff(sets[:, weight]) - 2 * found.program[loop.RATE] * signs * x
            agrees = np.abs(miss) <= rounding[1:, weight] + rounding[:-1, weight]
            return None if agrees[1:].all() else found._replace(needed=agrees)
    return None


def _wrong(search: Search, trial: Trial, found: Updates, row: int) -> Verdict:
    change, sets = found.sound, trial.printed.sets
    step = right_step(search.exercise, found.program, row, sets[change])
    step = step._replace(theirs=sets[change + 1], epoch=_epoch(search, trial, found, row))
    line = trial.line_of(change)
    return Verdict(
        WRONG,
        f"Line {line:,} is the first that is wrong, at {step.place}, after "
        f"{counted(change, 'right update')}. No slip that we know prints these numbers.",
        sets=len(trial.places),
        evidence=int((found.rows != NO_ROW).sum()),
        printed_after="update",
        wrong_line=line,
        step=step,
        roles=roles(trial),
    )


def _epoch(search: Search, trial: Trial, found: Updates, row: int) -> int | None:
    """Known if the updates so far are those of the exercise's own order."""
    furthest = search.follower.furthest
    if found.sound and not (
        furthest and furthest.trial is trial and furthest.matched >= found.sound
    ):
        return None
    if trial.mid_run or (found.sound and furthest and furthest.run.program[loop.ORDER]):
        return None
    return 1 + int((np.diff([*found.rows[: found.sound], row]) <= 0).sum())
