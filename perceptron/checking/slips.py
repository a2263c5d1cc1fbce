"""The slips that can be named, how each changes the loop, and its fix."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from perceptron.checking import loop
from perceptron.core.arrays import Floats


class Slip(NamedTuple):
    name: str
    sentence: str
    python: str
    matlab: str


SLIPS = {
    slip.name: slip
    for slip in (
        Slip(
            "stale-errors",
            "Errors are computed once an epoch and reused. Compute e afresh for each row.",
            "e = t[i] - (1 if np.dot(w, x[i]) + b > 0 else -1)  # inside the loop over rows",
            "e = t(i) - (2 * (dot(w, x(i, :)) + b > 0) - 1);  % inside the loop over rows",
        ),
        Slip(
            "bias-not-updated",
            "The bias is not updated. Its input is 1, so it moves at every mistake.",
            "b = b + eta * e",
            "b = b + eta * e;",
        ),
        Slip(
            "bias-after-loop",
            "The bias is updated after the loop over rows. Update it with the other weights.",
            "b = b + eta * e  # inside the loop over rows",
            "b = b + eta * e;  % inside the loop over rows",
        ),
        Slip(
            "flipped-sign",
            "A sign is flipped in the update. The error is target minus output, and is added.",
            "w = w + eta * (t[i] - y) * x[i]",
            "w = w + eta * (t(i) - y) * x(i, :);",
        ),
        Slip(
            "zero-one-outputs",
            "Outputs are 0 or 1 while targets are −1 or +1, so right rows move the weights too.",
            "y = 1 if v > 0 else -1",
            "y = 2 * (v > 0) - 1;",
        ),
        Slip(
            "wrong-input",
            "One weight is updated with another weight's input.",
            "w[j] = w[j] + eta * e * x[i][j]  # the same j twice; the bias takes no input",
            "w(j) = w(j) + eta * e * x(i, j);  % the same j twice; the bias takes no input",
        ),
        Slip(
            "eta-forgotten",
            "Eta is left out of an update.",
            "w, b = w + eta * e * x[i], b + eta * e",
            "w = w + eta * e * x(i, :); b = b + eta * e;",
        ),
        Slip(
            "bias-not-in-sum",
            "The bias is left out of the sum.",
            "v = np.dot(w, x[i]) + b",
            "v = dot(w, x(i, :)) + b;",
        ),
        Slip(
            "skipped-row",
            "One of the exercise's training rows is skipped in every epoch.",
            "for i in range(len(x)):",
            "for i = 1:size(x, 1)",
        ),
        Slip(
            "errors-cancel",
            "Training stops when the errors add up to 0, although they only cancel.",
            "total = total + abs(e)",
            "total = total + abs(e);",
        ),
        Slip(
            "prior-left-out",
            "The posteriors leave out the priors.",
            "score = prior * np.prod(likelihoods)",
            "score = prior * prod(likelihoods);",
        ),
        Slip(
            "deviation-for-variance",
            "The density uses the standard deviation where the variance belongs.",
            "p = np.exp(-(x - mean) ** 2 / (2 * var)) / np.sqrt(2 * np.pi * var)",
            "p = exp(-(x - mu) .^ 2 ./ (2 * v)) ./ sqrt(2 * pi * v);",
        ),
    )
}
_FEW_INPUTS, _FEW_ROWS = 4, 20


def names_of(program: Floats) -> tuple[str, ...]:
    present = {
        "stale-errors": program[loop.STALE],
        "bias-not-updated": program[loop.BIAS_UPDATE] == loop.NEVER,
        "bias-after-loop": program[loop.BIAS_UPDATE] > loop.NEVER,
        "flipped-sign": program[loop.FLIPPED],
        "zero-one-outputs": program[loop.ZERO_ONE],
        "wrong-input": program[loop.WRONG_WEIGHT],
        "eta-forgotten": program[loop.NO_ETA],
        "bias-not-in-sum": program[loop.NO_BIAS_IN_SUM],
        "skipped-row": program[loop.SKIPPED],
    }
    return tuple(name for name, found in present.items() if found)


def without_slips(program: Floats) -> Floats:
    return np.where(np.arange(loop.FIELDS) < loop.STALE, program, 0.0)


def added(right: Floats, changes: Floats) -> Floats:
    """Each right program with each change."""
    programs = (right[:, None] + changes).reshape(-1, loop.FIELDS)
    # Only the exercise's own rows can be skipped. Others are a subset.
    return np.asarray(programs[programs[:, loop.SKIPPED] * programs[:, loop.ORDER] == 0])


@cache
def single_slips(inputs: int, rows: int) -> Floats:
    """Not among them is eta left out everywhere, which is a right program with an eta of 1."""
    wrong_inputs = [
        {loop.WRONG_WEIGHT: weight + 1, loop.WRONG_INPUT: source}
        for weight in range(inputs + 1)
        for source in (range(inputs + 1) if inputs <= _FEW_INPUTS else {0, max(weight - 1, 0)})
        if source != weight
    ]
    changes = [
        {loop.STALE: 1},
        *({loop.BIAS_UPDATE: how} for how in (loop.NEVER, loop.BY_LAST_ERROR)),
        {loop.BIAS_UPDATE: loop.BY_SUM_OF_ERRORS},
        {loop.FLIPPED: 1},
        {loop.ZERO_ONE: 1},
        *({loop.NO_ETA: where} for where in (loop.IN_BIAS, loop.IN_WEIGHTS)),
        {loop.NO_BIAS_IN_SUM: 1},
        *wrong_inputs,
        *({loop.SKIPPED: place} for place in (-1, 1, *range(2, rows if rows <= _FEW_ROWS else 0))),
    ]
    slips = np.zeros((len(changes), loop.FIELDS))
    for slip, change in zip(slips, changes, strict=True):
        slip[list(change)] = list(change.values())
    return slips


@cache
def slip_pairs(inputs: int) -> Floats:
    singles = single_slips(inputs, 0)
    singles = singles[(singles[:, loop.WRONG_WEIGHT] <= _FEW_INPUTS + 1)]
    return np.array([a + b for a, b in combinations(singles, 2) if not (a * b).any()])
