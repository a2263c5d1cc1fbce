"""One perceptron for each pair of classes, and their vote. Two classes are simply one pair.

Each pair has a scaling of its own, so it is exactly the perceptron that a run on those two classes
alone would train.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron.arrays import Flags, Floats, Ints
from perceptron.learners.compiling import compiled
from perceptron.learners.history import StopRule
from perceptron.learners.linear import (
    ANSWERING,
    TRAIN_CORRECT,
    Rule,
    count_correct,
    output,
    train,
    weighted_sums,
)
from perceptron.learners.scaling import columns_of, fit_scaling, scaled
from perceptron.progress import CANCELLED

PAIR_FIGURES = ("train_rows", "train_correct", "test_rows", "test_correct", "epochs", "stop")
_BLOCK = 128  # rows voted on at a time, so that they stay in the fastest cache


class Examples(NamedTuple):
    rows: Ints  # places in the table, in visiting order
    y: Ints  # their classes


@compiled()
def pair_examples(x: Floats, examples: Examples, plus: int, minus: int) -> tuple[Floats, Floats]:
    """The columns and the targets (+1 or -1) of two classes' rows."""
    rows, targets, count = np.empty(len(examples.y), np.int64), np.empty(len(examples.y)), 0
    for r, label in enumerate(examples.y):
        rows[count], targets[count] = examples.rows[r], 1.0 if label == plus else -1.0
        count += (label == plus) | (label == minus)
    return columns_of(x, rows[:count]), targets[:count]


@compiled()
def train_pairs(
    x: Floats,
    training: Examples,
    testing: Examples,
    pairs: Ints,
    method: int,
    start: Floats,
    rule: Rule,
    stopping: StopRule,
    progress: Floats,
    share: float,
) -> tuple[Floats, Floats, Ints]:
    """Each pair's kept weights, scaling and PAIR_FIGURES.

    The loop is compiled because a busy server makes Python wait for the GIL after every call.
    """
    kept = np.zeros((len(pairs), len(start)))
    scalings = np.zeros((len(pairs), 3, x.shape[1]))
    figures = np.zeros((len(pairs), 6), np.int64)
    no_columns, no_targets = np.empty((x.shape[1], 0)), np.empty(0)
    for p in range(len(pairs)):
        if progress[CANCELLED]:
            break
        columns, targets = pair_examples(x, training, pairs[p, 0], pairs[p, 1])
        scaling = fit_scaling(columns, method)
        counts, weights, epoch, stop = train(
            scaled(columns, scaling), targets, no_columns, no_targets,
            start, rule, stopping, progress, share / len(pairs),
        )  # fmt: skip
        # Element by element: assigning whole arrays takes Numba seconds longer to compile.
        for i in range(len(start)):
            kept[p, i] = weights[epoch, ANSWERING, i]
        for place in np.ndindex(scaling.shape):
            scalings[p][place] = scaling[place]
        columns, test_targets = pair_examples(x, testing, pairs[p, 0], pairs[p, 1])
        right = count_correct(scaled(columns, scaling), test_targets, kept[p], rule.output_at_zero)
        found = (
            len(targets),
            counts[epoch, TRAIN_CORRECT],
            len(test_targets),
            right,
            len(counts) - 1,
            stop,
        )
        for i, figure in enumerate(found):
            figures[p, i] = figure
    return kept, scalings, figures


@compiled()
def _tally(
    columns: Floats, pairs: Ints, weights: Floats, scalings: Floats, at_zero: float
) -> tuple[Floats, Floats]:
    """Each class's votes and summed margin, for each row."""
    shape = (pairs[-1, 1] + 1, columns.shape[1])
    votes, margins = np.zeros(shape), np.zeros(shape)
    for p in range(len(pairs)):
        totals = weighted_sums(scaled(columns, scalings[p]), weights[p])
        for side, sign in ((0, 1.0), (1, -1.0)):
            label = pairs[p, side]
            for r in range(len(totals)):
                votes[label, r] += output(totals[r], at_zero) == sign
                margins[label, r] += sign * totals[r]
    return votes, margins


@compiled()
def _elect(
    x: Floats,
    rows: Ints,
    pairs: Ints,
    weights: Floats,
    scalings: Floats,
    at_zero: float,
    progress: Floats,
) -> tuple[Ints, Flags]:
    winners, tied = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.bool_)
    for first in range(0, len(rows), _BLOCK):
        if progress[CANCELLED]:
            break
        columns = columns_of(x, rows[first : first + _BLOCK])
        votes, margins = _tally(columns, pairs, weights, scalings, at_zero)
        for r in range(columns.shape[1]):
            best, tie = 0, False
            for label in range(1, len(votes)):
                if votes[label, r] > votes[best, r]:
                    best, tie = label, False
                elif votes[label, r] == votes[best, r]:
                    best, tie = label if margins[label, r] > margins[best, r] else best, True
            winners[first + r], tied[first + r] = best, tie
    return winners, tied


def class_pairs(classes: int) -> Ints:
    """(0, 1), (0, 2), ... The first of a pair is its +1."""
    return np.array([(a, b) for a in range(classes) for b in range(a + 1, classes)])


@dataclass(frozen=True)
class LinearModel:
    pairs: Ints
    weights: Floats  # a row for each pair, bias last
    scalings: Floats
    output_at_zero: float

    def elect(self, x: Floats, rows: Ints, progress: Floats) -> tuple[Ints, Flags]:
        """The class with most votes for each of `rows`, and whether summed margin broke a tie."""
        return _elect(
            x, rows, self.pairs, self.weights, self.scalings, self.output_at_zero, progress
        )

    def predict(self, x: Floats) -> Ints:
        table = x.view()
        table.flags.writeable = False  # the type that training compiled for
        return self.elect(table, np.arange(len(x)), np.zeros(2))[0]

    def tally(self, x: Floats) -> tuple[Floats, Floats]:
        """Votes and summed margins, rows by classes. Of two classes, the first's margin is the sum."""
        columns = np.array(x.T, order="C")
        votes, margins = _tally(
            columns, self.pairs, self.weights, self.scalings, self.output_at_zero
        )
        return votes.T, margins.T

    @property
    def nbytes(self) -> int:
        return self.pairs.nbytes + self.weights.nbytes + self.scalings.nbytes
