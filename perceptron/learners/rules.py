"""The linear rules, side by side. They differ only in how far a row moves the weights.

Each gets the row's weighted sum, its target (+1 or -1) and its inputs, and returns a step. The loop
in linear.py then adds step * x to the weights, and the step itself to the bias.
"""

import math
from dataclasses import replace

import numpy as np

from perceptron.core.arrays import Floats
from perceptron.learners.linear import Knobs, Loss, Rule


def perceptron(total: float, target: float, x: Floats, knobs: Knobs) -> float:
    wrong_at_zero = knobs.zero_is_mistake or knobs.output_at_zero != target
    if target * total < 0 or (total == 0 and wrong_at_zero):
        return knobs.eta * knobs.error_size * target  # t - y is 2t; the other convention has t
    return 0.0


def margin_perceptron(total: float, target: float, x: Floats, knobs: Knobs) -> float:
    if target * total <= knobs.margin:
        return knobs.eta * knobs.error_size * target
    return 0.0


def passive_aggressive(total: float, target: float, x: Floats, knobs: Knobs) -> float:
    shortfall = knobs.margin - target * total
    if shortfall <= 0:
        return 0.0
    squared_length = knobs.bias_input
    for value in x:
        squared_length += value * value
    # A step of 1 moves the sum by the squared length, for each weight vector that moves.
    return min(knobs.eta, shortfall / (squared_length * knobs.vectors_moved)) * target


def adaline(total: float, target: float, x: Floats, knobs: Knobs) -> float:
    return knobs.eta * (target - total)


def logistic(total: float, target: float, x: Floats, knobs: Knobs) -> float:
    chance_of_wrong = 1 / (1 + math.exp(target * total))
    return knobs.eta * chance_of_wrong * target


# The losses that these rules go down, as functions of target * sum.
HINGE = Loss("Hinge loss", lambda leads, margin: np.maximum(margin - leads, 0))
SQUARED = Loss("Squared error", lambda leads, _: (1 - leads) ** 2)
LOG = Loss("Log loss", lambda leads, _: np.logaddexp(0, -leads))


def _fixed_error(knobs: Knobs) -> str:
    return "2 × d" if knobs.error_size == 2 else "d"


def _classic_in_words(knobs: Knobs) -> tuple[str, str]:
    if knobs.zero_is_mistake:
        return "d × sum ≤ 0", _fixed_error(knobs)
    return ("", "d − y") if knobs.error_size == 2 else ("y is not d", "d")


CLASSIC = Rule(perceptron, _classic_in_words, moves_below="zero", fixed_step=True)
AVERAGED = replace(CLASSIC, averaged=True)
MARGIN = Rule(
    margin_perceptron,
    lambda knobs: ("d × sum ≤ margin", _fixed_error(knobs)),
    HINGE,
    moves_below="margin",
    fixed_step=True,
)
PASSIVE_AGGRESSIVE = Rule(
    passive_aggressive,
    lambda _: ("d × sum < margin", "d × min(1, (margin − d × sum) / (eta × |x|²))"),
    HINGE,
    moves_below="margin",
)
ADALINE = Rule(adaline, lambda _: ("", "d − sum"), SQUARED)
LOGISTIC = Rule(logistic, lambda _: ("", "d / (1 + exp(d × sum))"), LOG)
