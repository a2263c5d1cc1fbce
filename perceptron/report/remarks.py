"""What to say beside an answer that is less sure than it looks."""

import numpy as np

from perceptron.core.arrays import Flags, Floats
from perceptron.core.errors import listed
from perceptron.core.formatting import number
from perceptron.experiment.result import Result

_FAR = 0.1  # past the training rows by more than this share of their range
_ROUNDING = 1e-12  # scores that differ by a smaller share are equal


def leaders(scores: Floats) -> Flags:
    """Rows by classes: which have the highest score. Two or more are a tie."""
    best = scores.max(axis=1, keepdims=True)
    return np.asarray(scores >= best - _ROUNDING * np.abs(best))


def far_outside(result: Result, x: Floats) -> Flags:
    """Rows by inputs. A model has no evidence out there, however sure its answer looks."""
    low, high = result.problem.scaling.training_range
    room = _FAR * (high - low)
    return np.asarray((x < low - room) | (x > high + room))


def outside(result: Result, row: Floats) -> str:
    low, high = result.problem.scaling.training_range
    found = [
        f"{result.problem.data.inputs[i]} is {number(row[i])}, where they have "
        f"{number(low[i])} to {number(high[i])}"
        for i in np.flatnonzero(far_outside(result, row[None])[0])
    ]
    if not found:
        return ""
    more = f"; and {len(found) - 3} more" if len(found) > 3 else ""
    return (
        f"This is outside what the models have seen in the training rows: {'; '.join(found[:3])}"
        f"{more}. Take their answers as guesses."
    )


def tie(result: Result, model: str, scores: Floats, answer: int) -> str:
    """For one row's scores. Empty if there is no tie."""
    tied = [result.classes[i] for i in np.flatnonzero(leaders(scores[None])[0])]
    if len(tied) < 2:
        return ""
    return (
        f"For {model} this is a tie between {listed(tied[:-1])} and {tied[-1]}. "
        f"It answers {result.classes[answer]} only by its rule for ties."
    )


def in_short(result: Result, x: Floats) -> list[str]:
    """For each of many rows."""
    far = far_outside(result, x)
    inputs = result.problem.data.inputs
    found = [""] * len(x)
    for row in np.flatnonzero(far.any(axis=1)):
        found[row] = f"Outside the training rows in {inputs[far[row].argmax()]}."
    # In parts, because a million rows' scores for a hundred classes would not fit in memory.
    for rows in np.array_split(np.arange(len(x)), 1 + len(x) // 2000):
        both = (result.standings(x[rows]), result.bayes_scores(x[rows]))
        for model, scores in zip(("the perceptron", "Naive Bayes"), both, strict=True):
            for row in rows[leaders(scores).sum(axis=1) > 1]:
                found[row] = f"{found[row]} A tie for {model}.".strip()
    return found
