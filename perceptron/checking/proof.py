"""Whether a slip that prints a student's numbers is proved, or a right program may print them."""

import numpy as np

from perceptron.checking import loop
from perceptron.checking.candidates import Candidates
from perceptron.checking.follower import Finding, Follower, in_each_order

_BEYOND_CHANCE = 10  # changes that rows in another order would not print by accident
_DIGITS_BEYOND_CHANCE = 8
_MOST_PROGRAMS = 10
# These add whole rows at a right step's size, as a right run in another order does.
_WHOLE_ROWS = {"stale-errors", "skipped-row", "bias-not-in-sum"}
_IN_THE_BIAS = {"bias-not-updated", "bias-after-loop"}


def is_proved(
    follower: Follower,
    candidates: Candidates,
    faulty: Finding,
    regular: Finding | None,
    right: Finding | None,
) -> bool:
    """`right` is a right program that prints the same, and `regular` one that does so regularly."""
    exercise, names, count = follower.exercise, set(faulty.run.slips), faulty.matched
    if faulty.run.program[loop.SKIPPED] and _one_row_short(faulty):
        return True
    if regular or _may_be_a_choice(faulty):
        return False
    if right:
        return count >= _BEYOND_CHANCE and not (faulty.run.turns or exercise.coarse)
    if exercise.wide:
        return True
    if exercise.coarse or _like_another_order(faulty):
        return count >= _BEYOND_CHANCE or (
            count > 2 and not _reshuffled(follower, candidates, faulty)
        )
    precise = names <= _IN_THE_BIAS and faulty.trial.digits >= _DIGITS_BEYOND_CHANCE
    return count > len(names) or precise


def may_be_own_rows(faulty: Finding) -> bool:
    """Some subset always accounts for a skipped row, so that is no defence against this slip."""
    return faulty.matched < _BEYOND_CHANCE and "skipped-row" not in faulty.run.slips


def _may_be_a_choice(faulty: Finding) -> bool:
    """A loop that is off by one misses the first or last row. Any other may be left out by choice.

    And where only two rows ever update, many subsets of the table print the same.
    """
    skipped = faulty.run.program[loop.SKIPPED]
    return bool(skipped > 1 or (skipped and len(faulty.run.updated_rows) < 3))


def _like_another_order(faulty: Finding) -> bool:
    """A slip in the bias shows only if the bias has not kept up with the other weights."""
    run = faulty.run
    rate, moved = run.program[loop.RATE], run.weights[-1, -1] - run.weights[0, -1]
    kept_up = abs(moved - rate * run.errors.sum()) < rate / 2
    return set(run.slips) <= _WHOLE_ROWS | (_IN_THE_BIAS if kept_up else set())


def _one_row_short(faulty: Finding) -> bool:
    """Whether a set was printed for every row but the skipped one, epoch after epoch."""
    run, changed = faulty.run, faulty.trial.changed
    if len(run.ticks) != len(changed) or run.last_epoch < 3 or faulty.matched < 4:
        return False
    place, rows = run.ticks % (len(run.order) + 1), len(run.order)
    skipped = run.program[loop.SKIPPED] - 1 if run.program[loop.SKIPPED] > 0 else rows
    visits = (run.epochs - 1) * (rows - 1) + place - (place > skipped)
    return len(faulty.trial.places) > len(changed) + 2 and len(set(visits - changed)) == 1


def _reshuffled(follower: Follower, candidates: Candidates, faulty: Finding) -> bool:
    """Whether a right program could get from each set to the next, in some order each time."""
    rows, (sets, rounding) = follower.exercise.other_orders, faulty.trial.printed
    right = candidates.for_any_order[:_MOST_PROGRAMS]
    programs, possible = in_each_order(right, len(rows.orders)), np.ones(len(right), bool)
    for first in range(len(sets) - 1):
        pair = loop.Printed(sets[first : first + 2], rounding[first : first + 2])
        matched, _ = follower.matches(pair, rows, programs, 0)
        # 0: there was no work left to find out.
        possible &= (matched != 1).reshape(len(right), len(rows.orders)).any(axis=1)
        if not possible.any():
            return False
    return True
