"""Looks for a student's own order or subset of a small table, where only epochs were printed.

Each printed set is the start of the next epoch, so an order can be scored on all epochs at once.
"""

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.checking.follower import Finding, Follower, in_each_order
from perceptron.checking.trials import Trial
from perceptron.core.arrays import Floats, Ints
from perceptron.learners.compiling import compiled, inner

_MOST_ROWS, _LEAST_CHANGES, _MOST_EPOCHS = 16, 3, 16
_GUESSES, _ROUNDS, _KEPT, _PATIENCE = 400, 80, 40, 14
_EPOCHS_APART = (1, 2, 5, 10)
_UNUSED = -1  # in an order, a place that holds no row


def find_own_rows(follower: Follower, trial: Trial, programs: Floats) -> Finding | None:
    """From random guesses, it moves, adds or drops a row at a time while more epochs agree."""
    exercise, random = follower.exercise, np.random.default_rng(0)
    count = len(exercise.x)
    if count > _MOST_ROWS or trial.changes < _LEAST_CHANGES:
        return None
    spread = np.linspace(0, trial.changes - 1, _MOST_EPOCHS).round().astype(int)
    changes = np.unique(spread)
    guesses = _guesses(exercise, random)
    usual = (programs[:, loop.AT_ZERO] == programs[0, loop.AT_ZERO]) & (
        programs[:, loop.THRESHOLD] == 0
    )
    programs = programs[usual][:8]
    starts = [
        (
            _scores(exercise, trial, changes, program, apart, guesses[:: 1 + apart // 2]),
            program,
            apart,
        )
        for apart in _EPOCHS_APART
        for program in programs
    ]
    # Where not one change is reproduced, the data is probably not theirs.
    hopeful = [each for each in starts if each[0][1].any()]
    for _, program, apart in sorted(hopeful, key=lambda each: -each[0][0].max())[:3]:
        orders, best, idle = guesses, 0.0, 0
        for _ in range(2 * _ROUNDS // (apart + 1)):
            scores, _ = _scores(exercise, trial, changes, program, apart, orders)
            orders = orders[np.argsort(1e-6 * random.random(len(orders)) - scores)[:_KEPT]]
            best, idle = max(best, scores.max()), 0 if scores.max() > best else idle + 1
            if scores.max() >= len(changes):
                if found := _confirmed(follower, trial, program, apart, orders):
                    return found
                agreed = _first_miss(follower, trial, program, apart, orders[0])
                changes, best = np.union1d(changes, [agreed]), 0.0
            if idle > _PATIENCE:
                break
            orders = np.vstack([orders[:5], _varied(orders, random)])
    return None


def _rows(exercise: Exercise, orders: Ints) -> loop.Rows:
    return exercise.rows_in([order[order != _UNUSED] for order in orders])


def _confirmed(
    follower: Follower, trial: Trial, program: Floats, apart: int, orders: Ints
) -> Finding | None:
    programs = in_each_order(program[None], len(orders))
    found = follower.best(trial, _rows(follower.exercise, orders), programs, 0, apart + 1)
    return found if found and found.printed_after else None


def _first_miss(follower: Follower, trial: Trial, program: Floats, apart: int, order: Ints) -> int:
    rows = _rows(follower.exercise, order[None])
    [matched], _ = follower.matches(trial.printed, rows, program[None], 0, apart + 1)
    return int(np.clip(matched - 1, 0, trial.changes - 1))


def _guesses(exercise: Exercise, random: np.random.Generator) -> Ints:
    """Orders of all the rows, of the training rows, and of subsets; some in the file's order."""
    count = len(exercise.x)
    orders = random.random((_GUESSES, count)).argsort(axis=1)
    orders[::3] = np.argsort(exercise.table_rows)
    kept = random.random((_GUESSES, count)) < random.uniform(0.2, 1.5, (_GUESSES, 1))
    return np.where(kept, orders, _UNUSED)


def _varied(orders: Ints, random: np.random.Generator) -> Ints:
    """Of the better orders more often: one row moved, brought in, or dropped, and that twice."""
    varied = orders[(len(orders) * random.random(_GUESSES) ** 2).astype(int)]
    count, every = orders.shape[1], np.arange(_GUESSES)
    for chance in (1.0, 0.4):
        row = random.integers(count, size=_GUESSES)
        holds, free = varied == row[:, None], varied == _UNUSED
        place = np.where(holds.any(axis=1), holds.argmax(axis=1), free.argmax(axis=1))
        changed = varied.copy()
        changed[every, place] = np.where(random.random(_GUESSES) < 0.25, _UNUSED, row)
        keys = np.tile(np.arange(count, dtype=float), (_GUESSES, 1))
        keys[every, place] = random.uniform(-1, count, _GUESSES)
        changed = np.take_along_axis(changed, keys.argsort(axis=1), axis=1)
        varied = np.where(random.random((_GUESSES, 1)) < chance, changed, varied)
    return np.asarray(varied)


def _scores(
    exercise: Exercise, trial: Trial, changes: Ints, program: Floats, apart: int, orders: Ints
) -> Floats:
    sets, rounding = trial.printed
    x, targets = exercise.inputs(program[loop.DIVISOR]), program[loop.SIGN] * exercise.targets
    steps = 2 * program[loop.RATE] * targets[:, None] * x
    steps[:, -1] *= not program[loop.FIXED_BIAS]
    ends = sets[changes], sets[changes + 1], rounding[changes] + rounding[changes + 1]
    scores = np.zeros((2, len(orders)))
    _score(targets[:, None] * x, steps, orders, apart, ends, np.empty(exercise.size), scores)
    return scores


@compiled()
def _score(
    signed: Floats,
    steps: Floats,
    orders: Ints,
    apart: int,
    ends: tuple[Floats, Floats, Floats],
    w: Floats,
    scores: Floats,
) -> None:
    """1 for each change that an order reproduces, and less than a half for a near miss.

    The second row of `scores` counts only the first kind.
    """
    before, after, room = ends
    for place in range(len(orders)):
        for change in range(len(before)):
            for i in range(len(w)):
                w[i] = before[change, i]
            for _ in range(apart):
                _epoch(signed, steps, orders[place], w)
            miss, moved = 0.0, 1e-12
            for i in range(len(w)):
                miss += max(abs(w[i] - after[change, i]) - room[change, i], 0.0)
                moved += abs(after[change, i] - before[change, i])
            scores[0, place] += 1.0 if miss == 0 else 0.5 / (1 + 10 * miss / moved)
            scores[1, place] += miss == 0


@inner
def _epoch(signed: Floats, steps: Floats, order: Ints, w: Floats) -> None:
    for row in order:
        if row != _UNUSED:
            lead = 0.0
            for i in range(len(w)):
                lead += w[i] * signed[row, i]
            if lead <= 0:
                for i in range(len(w)):
                    w[i] += steps[row, i]
