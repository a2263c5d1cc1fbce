"""One perceptron for each pair of classes, and their vote. Two classes are simply one pair."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.progress import CANCELLED, Progress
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

AS_GIVEN = -1  # in place of a scaling method: the table is already filled in and scaled
_BLOCK = 256  # rows voted on at a time, so that they stay in the fastest cache
_PAIRS_A_THREAD = 50
_MOST_THREADS = 8


class Examples(NamedTuple):
    rows: Ints  # places in the table, in visiting order
    y: Ints  # their classes


class PairFigures(NamedTuple):
    """One entry for each pair."""

    train_rows: Ints
    train_correct: Ints
    test_rows: Ints
    test_correct: Ints
    epochs: Ints
    stop: Ints  # places in STOPS


def class_pairs(classes: int) -> Ints:
    """(0, 1), (0, 2), ... The first of a pair is its +1."""
    return np.array([(a, b) for a in range(classes) for b in range(a + 1, classes)])


@compiled()
def pair_examples(x: Floats, examples: Examples, plus: int, minus: int) -> tuple[Floats, Floats]:
    """The columns and the targets (+1 or -1) of two classes' rows."""
    places, count = np.empty(len(examples.y), np.int64), 0
    for place, label in enumerate(examples.y):
        places[count] = place
        count += (label == plus) | (label == minus)
    targets = np.empty(count)
    for r in range(count):
        targets[r] = 1.0 if examples.y[places[r]] == plus else -1.0
        places[r] = examples.rows[places[r]]
    return columns_of(x, places[:count]), targets


def train_pairs(
    x: Floats,
    training: Examples,
    testing: Examples,
    pairs: Ints,
    method: int,
    start: Floats,
    rule: Rule,
    stopping: StopRule,
    progress: Progress,
) -> tuple[Floats, PairFigures]:
    """Each pair's kept weights and figures. With a scaling method, each pair fits its own."""

    def train_some(some: Ints) -> tuple[Floats, Ints]:
        share = progress.share * len(some) / len(pairs)
        return _train_pairs(
            x, training, testing, some, method, start, rule, stopping, progress.state, share
        )

    threads = min(os.cpu_count() or 1, _MOST_THREADS, 1 + len(pairs) // _PAIRS_A_THREAD)
    with ThreadPoolExecutor(threads) as pool:
        weights, figures = zip(*pool.map(train_some, np.array_split(pairs, threads)), strict=True)
    progress.advance()
    return np.vstack(weights), PairFigures(*np.vstack(figures).T)


@compiled()
def _train_pairs(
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
) -> tuple[Floats, Ints]:
    """Compiled as a whole, because a busy server makes Python wait for the GIL after every call."""
    kept, figures = np.zeros((len(pairs), len(start))), np.zeros((len(pairs), 6), np.int64)
    no_columns, no_targets = np.empty((x.shape[1], 0)), np.empty(0)
    for p in range(len(pairs)):
        if progress[CANCELLED]:
            break
        columns, targets = pair_examples(x, training, pairs[p, 0], pairs[p, 1])
        test_columns, test_targets = pair_examples(x, testing, pairs[p, 0], pairs[p, 1])
        if method != AS_GIVEN:
            scaling = fit_scaling(columns, method)
            columns, test_columns = scaled(columns, scaling), scaled(test_columns, scaling)
        counts, weights, epoch, stop = train(
            columns,
            targets,
            no_columns,
            no_targets,
            start,
            rule,
            stopping,
            progress,
            share / len(pairs),
        )
        # Element by element: assigning whole arrays takes Numba seconds longer to compile.
        for i in range(len(start)):
            kept[p, i] = weights[epoch, ANSWERING, i]
        figures[p, 0], figures[p, 1] = len(targets), counts[epoch, TRAIN_CORRECT]
        figures[p, 2] = len(test_targets)
        figures[p, 3] = count_correct(test_columns, test_targets, kept[p], rule.output_at_zero)
        figures[p, 4], figures[p, 5] = len(counts) - 1, stop
    return kept, figures


@compiled()
def _tally(columns: Floats, pairs: Ints, weights: Floats, at_zero: float) -> tuple[Floats, Floats]:
    """For each row, each class's votes and each pair's sum."""
    rows = columns.shape[1]
    votes, sums = np.zeros((pairs[-1, 1] + 1, rows)), np.empty((len(pairs), rows))
    for p in range(len(pairs)):
        totals = weighted_sums(columns, weights[p])
        for r in range(rows):
            sums[p, r] = totals[r]
        for side, sign in ((0, 1.0), (1, -1.0)):
            label = pairs[p, side]
            for r in range(rows):
                votes[label, r] += output(totals[r], at_zero) == sign
    return votes, sums


@compiled()
def _elect(
    columns: Floats, pairs: Ints, weights: Floats, at_zero: float, progress: Floats
) -> tuple[Ints, Flags]:
    rows = columns.shape[1]
    winners, tied = np.zeros(rows, np.int64), np.zeros(rows, np.bool_)
    for first in range(0, rows, _BLOCK):
        if progress[CANCELLED]:
            break
        votes, sums = _tally(columns[:, first : first + _BLOCK].copy(), pairs, weights, at_zero)
        for r in range(votes.shape[1]):
            best, tie = 0, False
            for label in range(1, len(votes)):
                if votes[label, r] >= votes[best, r]:
                    best, tie = label, votes[label, r] == votes[best, r]
            tied[first + r] = tie
            winners[first + r] = _break_tie(votes[:, r], sums[:, r], pairs, best) if tie else best
    return winners, tied


@compiled(inline="always")
def _break_tie(votes: Floats, sums: Floats, pairs: Ints, leader: int) -> int:
    """The tied class with the largest margin, summed over its contests with the other tied classes.

    Wins over classes that are out of the running say little, and counting them costs accuracy.
    """
    margins = np.zeros(len(votes))
    for p in range(len(pairs)):
        if votes[pairs[p, 0]] == votes[pairs[p, 1]] == votes[leader]:
            margins[pairs[p, 0]] += sums[p]
            margins[pairs[p, 1]] -= sums[p]
    for label in range(leader - 1, -1, -1):
        if votes[label] == votes[leader] and margins[label] >= margins[leader]:
            leader = label
    return leader


@dataclass(frozen=True)
class LinearModel:
    """Takes inputs that are filled in and scaled."""

    pairs: Ints
    weights: Floats  # a row for each pair, bias last
    output_at_zero: float

    def elect(self, columns: Floats, progress: Progress) -> tuple[Ints, Flags]:
        """The class with most votes for each row, and whether summed margin broke a tie."""
        return _elect(columns, self.pairs, self.weights, self.output_at_zero, progress.state)

    def predict(self, x: Floats) -> Ints:
        return self.elect(x.T.copy(), Progress())[0]

    def tally(self, x: Floats) -> tuple[Floats, Floats]:
        """Votes (rows by classes) and sums (rows by pairs)."""
        votes, sums = _tally(x.T.copy(), self.pairs, self.weights, self.output_at_zero)
        return votes.T, sums.T

    @property
    def nbytes(self) -> int:
        return self.pairs.nbytes + self.weights.nbytes
