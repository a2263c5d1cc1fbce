"""The perceptron: Rosenblatt's rule, and the loop over epochs.

Weights end with the bias. Sums are added in feature order, bias last, in double precision, so they
equal those of a plain loop in any language, to the last bit.
"""

from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats
from perceptron.core.progress import CANCELLED, DONE
from perceptron.learners.compiling import compiled
from perceptron.learners.history import GO_ON, StopRule, stop_reason

MISTAKES, TRAIN_CORRECT, TEST_CORRECT = 0, 1, 2  # the columns of `counts`
HELD, ANSWERING = 0, 1  # the weights the rule holds, and those it answers with


class Rule(NamedTuple):
    eta: float
    output_at_zero: float  # +1 or -1
    averaged: bool


@compiled(inline="always")
def output(total: float, output_at_zero: float) -> float:
    return 1.0 if total > 0 else -1.0 if total < 0 else output_at_zero


@compiled(inline="always")
def learn_row(x: Floats, row: int, target: float, w: Floats, rule: Rule) -> tuple[float, float]:
    """Show the perceptron one row, and correct `w` if it errs. Returns the sum and the error."""
    bias = x.shape[1]
    total = 0.0
    for i in range(bias):
        total += w[i] * x[row, i]
    total += float(w[bias])
    error = target - output(total, rule.output_at_zero)
    if error != 0:
        for i in range(bias):
            w[i] += rule.eta * error * x[row, i]
        w[bias] += rule.eta * error
    return total, error


@compiled()
def learn_epoch(x: Floats, targets: Floats, w: Floats, rule: Rule, lag: Floats, seen: int) -> int:
    """One pass through the rows. Returns the number of mistakes.

    `lag` adds up each update times the number of rows seen before it. The mean of all the
    weights held after n rows is then w - lag / n, at no cost on rows that are right.
    """
    mistakes = 0
    for row in range(len(x)):
        _, error = learn_row(x, row, targets[row], w, rule)
        if error != 0:
            mistakes += 1
            if rule.averaged:
                step = (seen + row) * rule.eta * error
                for i in range(x.shape[1]):
                    lag[i] += step * x[row, i]
                lag[-1] += step
    return mistakes


@compiled()
def weighted_sums(columns: Floats, w: Floats) -> Floats:
    """The same sum as in `learn_row`, for many rows at once."""
    totals = np.zeros(columns.shape[1])
    for i in range(len(columns)):
        weight = w[i]
        for row in range(len(totals)):
            totals[row] += weight * columns[i, row]
    bias = w[-1]
    for row in range(len(totals)):
        totals[row] += bias
    return totals


@compiled()
def count_correct(columns: Floats, targets: Floats, w: Floats, output_at_zero: float) -> int:
    totals = weighted_sums(columns, w)
    correct = 0
    for row in range(len(totals)):
        correct += output(totals[row], output_at_zero) == targets[row]
    return correct


@compiled()
def train(
    columns: Floats,
    targets: Floats,
    test_columns: Floats,
    test_targets: Floats,
    start: Floats,
    rule: Rule,
    stopping: StopRule,
    progress: Floats,
    share: float,
) -> tuple[np.ndarray, Floats, int, int]:
    """Returns counts and weights for each epoch from 0, the epoch to keep, and why it stopped."""
    x = columns.T.copy()
    w, lag = start.copy(), np.zeros(len(start))
    counts = np.empty((stopping.max_epochs + 1, 3), np.int64)
    weights = np.empty((stopping.max_epochs + 1, 2, len(w)))
    epoch = best_epoch = mistakes = 0
    while True:
        for i in range(len(w)):
            weights[epoch, HELD, i] = w[i]
            weights[epoch, ANSWERING, i] = w[i] - lag[i] / max(epoch * len(x), 1)
        answering = weights[epoch, ANSWERING]
        correct = count_correct(columns, targets, answering, rule.output_at_zero)
        counts[epoch, MISTAKES], counts[epoch, TRAIN_CORRECT] = mistakes, correct
        counts[epoch, TEST_CORRECT] = count_correct(
            test_columns, test_targets, answering, rule.output_at_zero
        )
        if correct > counts[best_epoch, TRAIN_CORRECT]:
            best_epoch = epoch
        stop = stop_reason(stopping, epoch, best_epoch, correct == len(x))
        if stop != GO_ON or progress[CANCELLED]:
            break
        mistakes = learn_epoch(x, targets, w, rule, lag, epoch * len(x))
        epoch += 1
        progress[DONE] += share / stopping.max_epochs
    progress[DONE] += share * (1 - epoch / stopping.max_epochs)
    kept_epoch = best_epoch if stopping.keep_best else epoch
    return counts[: epoch + 1], weights[: epoch + 1], kept_epoch, stop


@compiled()
def replay(
    x: Floats, targets: Floats, start: Floats, rule: Rule, skip: int, steps: int
) -> tuple[Floats, Floats, Floats]:
    """Each step's sum, error and weights before it, from step `skip`; then the final weights."""
    w = start.copy()
    for step in range(skip):
        learn_row(x, step % len(x), targets[step % len(x)], w, rule)
    totals, errors, weights = np.empty(steps), np.empty(steps), np.empty((steps + 1, len(w)))
    for step in range(steps + 1):
        for i in range(len(w)):
            weights[step, i] = w[i]
        if step < steps:
            row = (skip + step) % len(x)
            totals[step], errors[step] = learn_row(x, row, targets[row], w, rule)
    return totals, errors, weights
