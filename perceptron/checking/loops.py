"""Follows a printout with the right training loop, or with one that has a common slip."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats
from perceptron.core.errors import InputError
from perceptron.learners.sums import output
from perceptron.learners.sums import sums as weighted_sums

MAX_STEPS = 3_000_000
_MAX_DETOURS = 200


@dataclass(frozen=True)
class Loop:
    """A training loop. The defaults are the right one."""

    slip: str = ""
    advice: str = ""
    step: float = 1.0  # times the right step
    bias: str = "each row"  # or never, or after the epoch by the last error or their sum
    stale: bool = False
    zero: float = 1.0  # -1: the opposite output at a sum of 0
    target: float = 1.0  # -1: the classes are swapped


RIGHT = Loop()
_BIAS_OUTSIDE = (
    "The bias is updated outside the loop over rows",
    "Update it with the other weights, at every mistake.",
)
SLIPS = (
    Loop(
        "Errors are computed once an epoch and reused",
        "Compute the sum, y and e afresh for each row, with the latest weights.",
        stale=True,
    ),
    Loop(
        "The step is eta·t·x, half the right size",
        "The error t − y is +2 or −2, so the step is eta·(t − y)·x.",
        step=0.5,
    ),
    Loop(
        "The bias is not updated",
        "Its input is +1, so add eta·e to it at every mistake.",
        bias="never",
    ),
    Loop(*_BIAS_OUTSIDE, bias="last error"),
    Loop(*_BIAS_OUTSIDE, bias="sum of errors"),
    Loop("The rule at a sum of exactly 0 is the opposite one", "Check > against >=.", zero=-1.0),
    Loop(
        "A sign is flipped in the update",
        "The error is target minus output, and the step is added.",
        step=-1.0,
    ),
    Loop(
        "A sign is flipped in the targets",
        "The first class is +1 and the second is −1.",
        target=-1.0,
    ),
)


class Task(NamedTuple):
    x: Floats
    targets: Floats
    eta: float
    output_at_zero: float
    start: Floats
    start_rounding: Floats  # the student's true starting weights may be off by this much
    printed: Floats
    tolerance: Floats
    after: str  # when a line is printed: after each update, row or epoch


class Update(NamedTuple):
    step: int  # from 0, over the whole run
    error: float
    weights: Floats  # afterwards
    earlier: "Update | None"


@dataclass(frozen=True)
class Trail:
    """A loop's state before `step`, having reproduced `matched` printed lines."""

    weights: Floats
    step: int = 0
    matched: int = 0
    matched_step: int = 0  # the step after the last of those lines
    last: Update | None = None
    epoch_sums: list[float] = field(default_factory=list)  # as they were when the epoch began
    other_side: bool = False  # take the sum at `step` as having the other sign

    def updates(self) -> list[Update]:
        found, update = [], self.last
        while update is not None:
            found.append(update)
            update = update.earlier
        return found[::-1]


def follow(task: Task, loop: Loop) -> Trail:
    """The state at the first line that the loop cannot reproduce, or after the last line.

    With rounded starting weights, a sum very near 0 may have had either sign, so both are tried.
    """
    pending, best = [Trail(task.start)], None
    for _ in range(_MAX_DETOURS):
        *detours, end = _walk(task, loop, pending.pop())
        if best is None or end.matched > best.matched:
            best = end
        pending += detours
        if not pending or best.matched == len(task.printed):
            break
    assert best is not None
    return best


def _walk(task: Task, loop: Loop, trail: Trail) -> Iterator[Trail]:
    """Yields each place where the run could have gone the other way, and then its end."""
    rows = len(task.targets)
    inputs = np.column_stack([task.x, np.full(rows, float(loop.bias == "each row"))])
    targets = (loop.target * task.targets).tolist()
    at_zero = loop.zero * task.output_at_zero
    doubts = _totals(np.abs(task.x), task.start_rounding)
    w, matched, matched_step, last = trail.weights, trail.matched, trail.matched_step, trail.last
    sums, epoch_sums = _totals(task.x, w), trail.epoch_sums
    for step in range(trail.step, MAX_STEPS):
        row = step % rows
        if row == 0:
            epoch_sums = sums
        total = (epoch_sums if loop.stale else sums)[row]
        turned = step == trail.step and trail.other_side
        if abs(total) < doubts[row] and not turned:
            yield Trail(w, step, matched, matched_step, last, epoch_sums, other_side=True)
        error = targets[row] - output(total, at_zero) * (-1 if turned else 1)
        if error:
            w = w + loop.step * task.eta * error * inputs[row]
            last = Update(step, error, w, last)
        shown = w
        if row == rows - 1 and (late := _late_bias_error(loop, last, error, step - row)):
            w = np.append(w[:-1], w[-1] + task.eta * late)
        if error or w is not shown:
            sums = _totals(task.x, w)

        if {"update": error != 0, "row": True, "epoch": row == rows - 1}[task.after]:
            shown = w if task.after == "epoch" else shown
            if (np.abs(shown - task.printed[matched]) > task.tolerance[matched]).any():
                break
            matched, matched_step = matched + 1, step + 1
        settled = task.after == "update" and step - (last.step if last else -1) > 2 * rows
        if settled or matched == len(task.printed):
            break
    else:
        raise InputError(f"That is over {MAX_STEPS:,} steps. Paste the first part of the run.")
    yield Trail(w, step + 1, matched, matched_step, last)


def _late_bias_error(loop: Loop, last: Update | None, error: float, epoch_start: int) -> float:
    """The error by which a loop that updates its bias after the epoch does so."""
    if loop.bias != "sum of errors":
        return error if loop.bias == "last error" else 0.0
    total = 0.0
    while last is not None and last.step >= epoch_start:
        total, last = total + last.error, last.earlier
    return total


def _totals(x: Floats, w: Floats) -> list[float]:
    return list(weighted_sums(x, w[None])[0].tolist())
