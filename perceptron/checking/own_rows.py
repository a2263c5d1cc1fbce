"""Looks for a student's own order or subset of a small table, where only epochs were printed.

Each printed set is the start of the next epochs, so an order can be scored on every change by
itself. Simulated annealing then moves or swaps one row at a time until all the changes agree.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from perceptron.checking import loop, statements
from perceptron.checking.candidates import Candidates
from perceptron.checking.exercise import Exercise
from perceptron.checking.follower import Finding, Follower, in_each_order
from perceptron.checking.trials import Trial
from perceptron.core.arrays import Floats, Ints
from perceptron.core.random import Random
from perceptron.learners.compiling import compiled, inner

_MOST_ROWS, _MOST_CHANGES, _MOST_PROGRAMS = 16, 40, 24
_EPOCHS_APART = (1, 5, 2, 10)
# So many guesses at the conventions each get so much work, in rows visited. The best go on.
_ROUNDS = ((48, 30_000), (8, 150_000), (3, 600_000), (1, 4_000_000))
_TEMPERATURE, _PATIENCE = 0.3, 1500


class _Changes(NamedTuple):
    """What an order is scored on."""

    signed: Floats  # each row times its target
    steps: Floats  # what each row adds to the weights
    apart: int  # epochs
    before: Floats
    after: Floats
    room: Floats
    scale: float  # the square of a miss that still counts as near


class _Guess:
    """A program, and the best order for it so far. Rows after the end mark are not used."""

    def __init__(self, exercise: Exercise, trial: Trial, program: Floats, apart: int) -> None:
        self.trial, self.program, self.apart = trial, program, apart
        self.end = len(exercise.x)
        self.order = np.append(np.argsort(exercise.table_rows), self.end)
        self.cost, self._drawn = np.inf, 0
        sets, rounding = trial.printed.first(min(trial.required, _MOST_CHANGES + 1))
        signed = (
            program[loop.SIGN] * exercise.targets[:, None] * exercise.inputs(program[loop.DIVISOR])
        )
        steps = 2 * program[loop.RATE] * signed
        steps[:, -1] *= not program[loop.FIXED_BIAS]
        scale = float(np.median((np.diff(sets, axis=0) ** 2).sum(axis=1))) / 10
        room = rounding[:-1] + rounding[1:] + 1e-6 * np.abs(sets).max()
        self._changes = _Changes(signed, steps, apart, sets[:-1], sets[1:], room, scale)

    @property
    def rows(self) -> Ints:
        return self.order[: int(np.argmax(self.order == self.end))]

    def improve(self, work: int) -> None:
        """`cost` is then the mean over the changes: 0 for one that agrees, or else 1 or more."""
        count, size = self._changes.before.shape
        orders, costs = np.array([self.order] * 3), np.zeros((2, count))
        cost, self._drawn = _anneal(
            self._changes, orders, costs, np.empty(size), _draws(), self._drawn, work
        )
        self.order, self.cost = orders[0], cost / count


def find_own_rows(
    follower: Follower, candidates: Sequence[Candidates], thorough: bool
) -> Finding | None:
    if len(follower.exercise.x) > _MOST_ROWS:
        return None
    guesses = _guesses(candidates)
    for most, work in _ROUNDS if thorough else _ROUNDS[:2]:
        guesses = guesses[: most if thorough else most // 4]
        for guess in guesses:
            guess.improve(work)
            # Where rounding hid the sign of a sum, only following the run can make a change agree.
            if guess.cost < 0.6 and (found := _confirmed(follower, guess, [guess.rows])):
                return _with_idle_rows(follower, guess, found) or found
        guesses.sort(key=lambda each: each.cost)
    return None


def _guesses(candidates: Sequence[Candidates]) -> list[_Guess]:
    """The likeliest first."""
    ranked = []
    # Some order fits any one change.
    by_epoch = [each for each in candidates if each.trial.required > 2 and not each.trial.by_update]
    for place, each in enumerate(each for each in by_epoch if len(each.in_step)):
        trial, programs = each.trial, each.for_any_order
        usual = programs[:, loop.AT_ZERO] == programs[0, loop.AT_ZERO]
        programs = programs[usual & (programs[:, loop.THRESHOLD] == 0)][:_MOST_PROGRAMS]
        counted = statements.epochs_apart(trial.printout, len(trial.places))
        for later, apart in enumerate((counted,) if counted in _EPOCHS_APART else _EPOCHS_APART):
            ranked += [
                (2 * place + rank + 2 * later, each, program, apart)
                for rank, program in enumerate(programs)
            ]
    ranked.sort(key=lambda each: each[0])
    return [
        _Guess(each.exercise, each.trial, program, apart)
        for _, each, program, apart in ranked[: _ROUNDS[0][0]]
    ]


def _confirmed(follower: Follower, guess: _Guess, orders: Sequence[Ints]) -> Finding | None:
    programs = in_each_order(guess.program[None], len(orders))
    rows = follower.exercise.rows_in(orders)
    found = follower.best(guess.trial, rows, programs, 0, guess.apart + 1)
    return found if found and found.printed_after else None


def _with_idle_rows(follower: Follower, guess: _Guess, found: Finding) -> Finding | None:
    """Rows that never moved the weights leave no trace. The exercise's are taken to be there.

    Not if one cannot be fitted in, or is still wrong although the program says that it is done.
    """
    exercise, run = follower.exercise, found.run
    used = run.order[np.isin(run.order, run.updated_rows)]
    idle = np.setdiff1d(exercise.train, used)
    least = whole = _confirmed(follower, guess, [used])
    if exercise.errors(run.program, run.weights[-1], idle).any() and guess.trial.claims_success:
        return least
    for row in idle:
        if whole is not None:
            order = whole.run.order
            orders = [np.insert(order, place, row) for place in range(len(order), -1, -1)]
            whole = _confirmed(follower, guess, orders)
    return whole or least


@cache
def _draws() -> Floats:
    """The same in every check, so that a verdict can be repeated."""
    return Random(0).random((60_000, 4))


@compiled()
def _anneal(
    changes: _Changes, orders: Ints, costs: Floats, w: Floats, draws: Floats, drawn: int, work: int
) -> tuple[float, int]:
    """Leaves the best order in `orders[0]`. Gives its cost, and how many draws are now used."""
    best, held, tried = orders[0], orders[1], orders[2]
    least = low = np.inf
    moves = idle = 0  # The first try is the order as it came.
    costs[0, :] = np.inf
    while work > 0 and least > 0:
        _copy(held, tried)
        for _ in range(moves):
            drawn = (drawn + 1) % len(draws)
            _vary(tried, draws[drawn])
        allowed = -_TEMPERATURE * np.log(draws[drawn, 3])
        rise, visited = _rise(changes, tried, costs, w, allowed)
        work, idle, moves = work - visited, idle + 1, 1
        if rise <= allowed:
            _copy(tried, held)
            _copy(costs[1], costs[0])
            cost = costs[0].sum()
            if cost < low:
                low, idle = cost, 0
            if cost < least:
                least = cost
                _copy(held, best)
        if idle > _PATIENCE:  # Start again from somewhere else.
            costs[0, :], low, idle, moves = np.inf, np.inf, 0, 2 * len(held)
    return least, drawn


@inner
def _copy(source: Floats | Ints, target: Floats | Ints) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inner
def _vary(order: Ints, draw: Floats) -> None:
    """Swaps two rows, or moves one to the other's place."""
    start, end = int(draw[0] * len(order)), int(draw[1] * len(order))
    if draw[2] < 0.5:
        order[start], order[end] = order[end], order[start]
        return
    way = 1 if end > start else -1
    for i in range(start, end, way):
        order[i], order[i + way] = order[i + way], order[i]


@inner
def _rise(
    changes: _Changes, order: Ints, costs: Floats, w: Floats, allowed: float
) -> tuple[float, int]:
    """From `costs[0]` to this order's, which go in `costs[1]`. It gives up once far behind."""
    length, rise, visited = 0, 0.0, 0
    while order[length] != len(changes.signed):
        length += 1
    for change in range(len(changes.before)):
        _copy(changes.before[change], w)
        for _ in range(changes.apart):
            _epoch(changes, order[:length], w)
        agrees, miss = True, 0.0
        for i in range(len(w)):
            off = w[i] - changes.after[change, i]
            agrees, miss = agrees and abs(off) <= changes.room[change, i], miss + off * off
        costs[1, change] = 0.0 if agrees else 1 + np.log(1 + miss / changes.scale) / 2
        rise += costs[1, change] - costs[0, change]
        visited += changes.apart * length + 10
        if rise > allowed + 1:
            break
    return rise, visited


@inner
def _epoch(changes: _Changes, rows: Ints, w: Floats) -> None:
    for row in rows:
        lead = 0.0
        for i in range(len(w)):
            lead += w[i] * changes.signed[row, i]
        if lead <= 0:
            for i in range(len(w)):
                w[i] += changes.steps[row, i]
