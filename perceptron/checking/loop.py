"""One training loop that can behave as any student's might, and follows their printed weights.

The printed sets must turn up in order among the weights that the loop passes through, so it need
not know how often they were printed. An epoch is a tick for each row, and one more for its end.
"""

from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.learners.compiling import compiled, inner

# A program is a row of numbers. First come its conventions,
ORDER, FIRST_PLACE, RATE, SIGN, DIVISOR, AT_ZERO, THRESHOLD, FIXED_BIAS = range(8)
# and then its slips, all 0 in a right program.
STALE, BIAS_UPDATE, FLIPPED, ZERO_ONE, WRONG_WEIGHT, WRONG_INPUT = range(8, 14)
NO_ETA, NO_BIAS_IN_SUM, SKIPPED, FIELDS = range(14, 18)
NEVER, BY_LAST_ERROR, BY_SUM_OF_ERRORS = 1, 2, 3  # values of BIAS_UPDATE
IN_WEIGHTS, IN_BIAS, EVERYWHERE = 1, 2, 3  # values of NO_ETA, as bits
MATCHED, TURNS, UPDATES, TICKS = range(4)  # what is reported of each program

SINGLE_PRECISION = 6e-8  # of a value: the most that one rounding moves it
_NOW, _SLACK, _AT_EPOCH_START, _ERRORS = range(4)  # the rows of a loop's state


class Rows(NamedTuple):
    x: Floats  # with the bias input
    targets: Floats
    orders: Ints  # each padded to the longest
    lengths: Ints


class Printed(NamedTuple):
    """Bias last. The first set is the starting weights."""

    sets: Floats
    rounding: Floats

    def first(self, count: int) -> "Printed":
        return Printed(self.sets[:count], self.rounding[:count])


class Log(NamedTuple):
    """An entry for each change of the weights, as far as there is room."""

    ticks: Ints
    errors: Floats  # 0 where the bias moved at an epoch's end
    weights: Floats  # afterwards


def empty_log(room: int, size: int) -> Log:
    return Log(np.empty(room, np.int64), np.empty(room), np.empty((room, size)))


def follow(
    rows: Rows, programs: Floats, printed: Printed, gaps: Ints, log: Log, tries: int = 16
) -> Ints:
    """Each program may take its gap, in ticks, to get from one printed set to the next."""
    outcomes = np.zeros((len(programs), 4), np.int64)
    states = np.zeros((2, 4, rows.x.shape[1]))
    _follow_all(rows, programs, printed, gaps, tries, log, states[0], states[1], outcomes)
    return outcomes


@compiled()
def _follow_all(
    rows: Rows,
    programs: Floats,
    printed: Printed,
    gaps: Ints,
    tries: int,
    log: Log,
    state: Floats,
    saved: Floats,
    outcomes: Ints,
) -> None:
    for place in range(len(programs)):
        program, outcome = programs[place], outcomes[place]
        for i in range(saved.shape[1]):
            saved[_NOW, i] = saved[_AT_EPOCH_START, i] = printed.sets[0, i]
            saved[_SLACK, i], saved[_ERRORS, i] = printed.rounding[0, i], 0.0
        matched, tick, updates, turns = 1, int(program[FIRST_PLACE]), 0, 0
        while matched < len(printed.sets):
            _copy(saved, state)
            found, end, count, doubts = _advance(
                rows, program, printed, matched, state, tick, gaps[place], updates, turns, log
            )
            outcome[TICKS] += end - tick
            if found:
                _copy(state, saved)
                outcome[TURNS] += turns > 0
                matched, tick, updates, turns = matched + 1, end, count, 0
                continue
            # Rounding hid the sign of some sums. The bits of `turns` say which go the other way.
            turns += 1
            if turns >= min(tries, 1 << min(doubts, 8)) or (matched == 1 and place > 50):
                break
        outcome[MATCHED], outcome[UPDATES] = matched, updates


@inner
def _copy(source: Floats, target: Floats) -> None:
    for row in range(source.shape[0]):
        for i in range(source.shape[1]):
            target[row, i] = source[row, i]


@compiled()
def _advance(
    rows: Rows,
    program: Floats,
    printed: Printed,
    wanted: int,
    state: Floats,
    first: int,
    gap: int,
    updates: int,
    turns: int,
    log: Log,
) -> tuple[bool, int, int, int]:
    """Trains until the wanted set turns up. Gives that, the tick, the updates and the doubts."""
    order, w = int(program[ORDER]), state[_NOW]
    length, doubts, changed = rows.lengths[order], 0, first
    if _agrees(state, printed, wanted):
        return True, first, updates, 0
    place = first % (length + 1) - 1
    for tick in range(first, first + gap):
        place = 0 if place == length else place + 1
        error = 0.0
        if place == length:
            moved = _end_epoch(program, state)
        elif program[SKIPPED] == place + 1 or program[SKIPPED] == place - length:
            moved = False
        else:
            row = rows.orders[order, place]
            total, doubt = _sum(program, state, rows.x[row])
            target, turned = program[SIGN] * rows.targets[row], False
            if abs(total) <= doubt:
                turned, doubts = doubts < 8 and (turns >> doubts) & 1 == 1, doubts + 1
            error = _error(program, total, target, turned)
            moved = _update(program, state, rows.x[row], error)
        if moved:
            _note(log, updates, tick, error, w)
            updates, changed = updates + 1, tick
            if _agrees(state, printed, wanted):
                return True, tick + 1, updates, doubts
        elif tick - changed > 2 * length + 2:
            return False, tick, updates, doubts
    return False, first + gap, updates, doubts


@inner
def _note(log: Log, entry: int, tick: int, error: float, w: Floats) -> None:
    if entry < len(log.ticks):
        log.ticks[entry], log.errors[entry] = tick, error
        for i in range(len(w)):
            log.weights[entry, i] = w[i]


@inner
def _sum(program: Floats, state: Floats, x: Floats) -> tuple[float, float]:
    """And how far the student's own sum may be from it."""
    w, bias = state[_AT_EPOCH_START if program[STALE] else _NOW], len(x) - 1
    total, doubt = 0.0, 0.0
    for i in range(bias):
        total += w[i] * x[i]
        doubt += state[_SLACK, i] * abs(x[i])
    total, doubt = total / program[DIVISOR], doubt / program[DIVISOR]
    if not program[NO_BIAS_IN_SUM]:
        total += w[bias]
    return total - program[THRESHOLD], doubt + state[_SLACK, bias]


@inner
def _error(program: Floats, total: float, target: float, turned: bool) -> float:
    at_zero = program[AT_ZERO] if program[AT_ZERO] else -target
    output = 1.0 if total > 0 else -1.0 if total < 0 else at_zero
    output = -output if turned else output
    return target - (max(output, 0.0) if program[ZERO_ONE] else output)


@inner
def _update(program: Floats, state: Floats, x: Floats, error: float) -> bool:
    state[_ERRORS, 0] = error
    if error == 0:
        return False
    state[_ERRORS, 1] += error
    bias, forgotten = len(x) - 1, int(program[NO_ETA])
    signed = -error if program[FLIPPED] else error
    for i in range(bias if program[FIXED_BIAS] or program[BIAS_UPDATE] else bias + 1):
        source = int(program[WRONG_INPUT]) if program[WRONG_WEIGHT] == i + 1 else i
        rate = 1.0 if forgotten & (IN_BIAS if i == bias else IN_WEIGHTS) else program[RATE]
        step = rate * signed * (x[source] / program[DIVISOR] if source < bias else 1.0)
        state[_NOW, i] += step
        state[_SLACK, i] += SINGLE_PRECISION * (abs(state[_NOW, i]) + 3 * abs(step))
    return True


@inner
def _end_epoch(program: Floats, state: Floats) -> bool:
    late = 0.0
    if program[BIAS_UPDATE] > NEVER:
        late = state[_ERRORS, 0 if program[BIAS_UPDATE] == BY_LAST_ERROR else 1]
        rate = 1.0 if int(program[NO_ETA]) & IN_BIAS else program[RATE]
        state[_NOW, -1] += rate * (-late if program[FLIPPED] else late)
        state[_SLACK, -1] += SINGLE_PRECISION * (abs(state[_NOW, -1]) + 3 * abs(rate * late))
    state[_ERRORS, 1] = 0.0
    for i in range(state.shape[1]):
        state[_AT_EPOCH_START, i] = state[_NOW, i]
    return late != 0


@inner
def _agrees(state: Floats, printed: Printed, wanted: int) -> bool:
    """If so, the printed set also narrows down where the student's weights truly are."""
    values, rounding = printed.sets[wanted], printed.rounding[wanted]
    w, slack = state[_NOW], state[_SLACK]
    for i in range(len(w)):
        if not abs(w[i] - values[i]) <= rounding[i] + slack[i]:
            return False
    for i in range(len(w)):
        w[i] = min(max(w[i], values[i] - rounding[i]), values[i] + rounding[i])
        slack[i] = min(slack[i], abs(w[i] - values[i]) + rounding[i])
    return True
