"""Confirms a student's run, or finds its first wrong step and the slip behind it."""

from dataclasses import dataclass, replace
from itertools import product, zip_longest
from typing import NamedTuple

import numpy as np

from perceptron.checking.loops import RIGHT, SLIPS, Loop, Task, Trail, follow
from perceptron.checking.printout import Printout, read_printout
from perceptron.core.arrays import Floats
from perceptron.core.errors import InputError
from perceptron.core.settings import Settings
from perceptron.experiment.split import Problem
from perceptron.learners.sums import correct, output, weighted_sum

MAX_VALUES = 200_000  # rows x inputs
WHEN = ("update", "epoch", "row")
_FLOAT_NOISE = 1e-9  # sums added in another order differ by less


class Step(NamedTuple):
    """One row's right arithmetic."""

    epoch: int  # from 1
    row: int  # in the table, from 1
    inputs: Floats  # with the bias input
    target: float
    before: Floats
    total: float
    error: float
    after: Floats


@dataclass(frozen=True)
class Verdict:
    lines: int
    matched: int  # how many of them, from the first, are right
    after: str  # they were printed after each update, epoch or row
    bias_first: bool
    expected: Floats  # the right weights at the first wrong line, or else at the last line
    rows_wrong: int  # training rows that those weights get wrong
    wrong_line: int | None = None  # its number in the pasted text
    printed: Floats | None = None  # that line's weights, bias last
    steps: tuple[Step, ...] = ()  # the first wrong step, or else the updates that it is among
    slips: tuple[Loop, ...] = ()  # each reproduces every line

    @property
    def confirmed(self) -> bool:
        return self.matched == self.lines

    @property
    def nbytes(self) -> int:
        return (1 + len(self.steps)) * 4 * (self.expected.nbytes + 150)


class _Reading(NamedTuple):
    """One way to understand the printout."""

    task: Task
    bias_first: bool
    line_numbers: list[int]


def with_exercises_rule(settings: Settings) -> Settings:
    """A run is checked against the rule of the two exercises, on rows in a fixed order."""
    return replace(
        settings,
        learner="classic",
        step="error",
        bias="yes",
        expand="none",
        max_updates=0,
        zero="negative" if settings.zero == "mistake" else settings.zero,
        order="file" if settings.order in ("reshuffled", "random-mistake") else settings.order,
    )


def check_run(problem: Problem, start: str, printed: str) -> Verdict:
    """`problem` gives the rows, eta and the rule at zero; the texts are as the student has them."""
    if len(problem.classes) != 2:
        raise InputError(f"A run is checked on two classes, not {len(problem.classes)}.")
    size = len(problem.data.inputs) + 1
    if len(problem.train.rows) * size > MAX_VALUES:
        raise InputError(
            f"A run is checked on up to {MAX_VALUES:,} values (training rows x weights)."
        )
    first = read_printout(start, size, "Starting weights")
    if len(first.weights) > 1:
        raise InputError(f"Starting weights: give {size} numbers, not {first.weights.size}.")
    printout = read_printout(printed, size, "Printed weights")

    tries: list[tuple[Loop, _Reading, Trail]] = []
    # Exact starting weights come first: allowing for rounding would excuse a slip at a sum of 0.
    for rounded in (False, True):
        readings = _readings(problem, first, printout, rounded)
        for loop in (RIGHT, *SLIPS):
            tries += [(loop, reading, follow(reading.task, loop)) for reading in readings]
            whole = [each for each in tries if each[2].matched == len(each[1].task.printed)]
            if whole and whole[0][0] is RIGHT:
                return _verdict(problem, *whole[0][1:])
        if whole:
            _, reading, faulty = whole[0]
            slips = {loop.slip: loop for loop, _, _ in whole}
            verdict = _verdict(problem, reading, follow(reading.task, RIGHT), faulty)
            return replace(verdict, slips=tuple(slips.values()))
    _, reading, trail = max(
        (each for each in tries if each[0] is RIGHT), key=lambda each: _closeness(*each[1:])
    )
    return _verdict(problem, reading, trail)


def _readings(
    problem: Problem, first: Printout, printout: Printout, rounded: bool
) -> list[_Reading]:
    examples, settings = problem.examples(problem.train), problem.settings
    at_zero = 1.0 if settings.zero == "positive" else -1.0
    # Short starting weights, such as 0.5, were typed into the program and are exact.
    looks_rounded = first.decimals >= min(max(printout.decimals, 2), 3)
    rounding = (first.rounding[0] * looks_rounded + _FLOAT_NOISE) * rounded
    tolerance = printout.rounding + rounding + _FLOAT_NOISE * (1 + np.abs(printout.weights))
    repeats_start = (np.abs(printout.weights[0] - first.weights[0]) <= tolerance[0]).all()
    skips = [1, 0] if repeats_start and len(printout.weights) > 1 else [0]
    readings = []
    for bias_first, after, skip in product((False, True), WHEN, skips):
        start, slack, lines, room = (
            np.roll(values, -bias_first, axis=-1)
            for values in (first.weights[0], rounding, printout.weights[skip:], tolerance[skip:])
        )
        task = Task(
            examples.x, examples.targets, settings.eta, at_zero, start, slack, lines, room, after
        )
        readings.append(_Reading(task, bias_first, printout.line_numbers[skip:]))
    return readings


def _closeness(reading: _Reading, trail: Trail) -> tuple[int, float]:
    """The likeliest reading gets furthest, and then misses by least."""
    task = reading.task
    miss = np.abs(trail.weights - task.printed[trail.matched]).sum()
    return reading.line_numbers[trail.matched], -float(miss)


def _verdict(
    problem: Problem, reading: _Reading, right: Trail, faulty: Trail | None = None
) -> Verdict:
    task = reading.task
    [rows_right] = correct(task.x, task.targets, right.weights[None], task.output_at_zero)
    verdict = Verdict(
        len(task.printed),
        right.matched,
        task.after,
        reading.bias_first,
        right.weights,
        len(task.targets) - rows_right,
    )
    if verdict.confirmed:
        return verdict
    steps = [update.step for update in right.updates() if update.step >= right.matched_step]
    if faulty is not None and (parting := _parting_step(right, faulty)) is not None:
        steps = [parting]
    elif task.after == "row":
        steps = [right.step - 1]
    return replace(
        verdict,
        wrong_line=reading.line_numbers[right.matched],
        printed=task.printed[right.matched],
        steps=_worked(problem, task, right, steps),
    )


def _parting_step(right: Trail, faulty: Trail) -> int | None:
    for ours, theirs in zip_longest(right.updates(), faulty.updates()):
        if not (
            ours
            and theirs
            and ours.step == theirs.step
            and np.allclose(ours.weights, theirs.weights, 0, _FLOAT_NOISE)
        ):
            return int(min(update.step for update in (ours, theirs) if update))
    return None


def _worked(problem: Problem, task: Task, right: Trail, steps: list[int]) -> tuple[Step, ...]:
    updates, worked = right.updates(), []
    earlier = np.searchsorted([update.step for update in updates], steps)
    for step, count in zip(steps, earlier, strict=True):
        epoch, row = divmod(step, len(task.targets))
        x, target = task.x[row], task.targets[row]
        before = updates[count - 1].weights if count else task.start
        total = weighted_sum(x, before)
        error = target - output(total, task.output_at_zero)
        after = before + task.eta * error * np.append(x, 1)
        place = int(problem.train.rows[row]) + 1
        worked.append(Step(epoch + 1, place, np.append(x, 1), target, before, total, error, after))
    return tuple(worked)
