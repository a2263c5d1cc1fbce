"""A two-class run, one row at a time, in pages small enough to send to a browser."""

from dataclasses import dataclass

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.experiment.result import Result
from perceptron.experiment.run import learning_rule, training_table
from perceptron.learners.linear import HELD, replay

STEPS_A_PAGE = 4000
VALUES_A_PAGE = 80_000


@dataclass(frozen=True)
class Paging:
    """Pages hold whole epochs, unless a single epoch is longer than a page."""

    rows: int
    steps: int
    size: int

    @classmethod
    def of(cls, result: Result) -> "Paging":
        rows = len(result.train_predicted)
        size = min(STEPS_A_PAGE, VALUES_A_PAGE // len(result.problem.data.inputs))
        # A run that starts out right still shows one pass, in which nothing changes.
        epochs = max(len(result.epochs()["epoch"]) - 1, 1)
        return cls(rows, rows * epochs, size - size % rows or size)

    @property
    def pages(self) -> int:
        return -(-self.steps // self.size)

    @property
    def epochs(self) -> int:
        return self.steps // self.rows

    def epoch_of(self, position: int) -> int:
        """`position` is the number of steps done."""
        return max(position - 1, 0) // self.rows + 1

    def start_of(self, epoch: int) -> int:
        """The position after that epoch's first step."""
        return (min(max(epoch, 1), self.epochs) - 1) * self.rows + 1

    def span(self, position: int) -> range:
        """The steps of the page that holds that position."""
        page = min(max(position - 1, 0) // self.size, self.pages - 1)
        return range(page * self.size, min((page + 1) * self.size, self.steps))


@dataclass(frozen=True)
class Steps:
    first: int  # counted from 0, over the whole run
    rows: Ints  # the table rows that these steps visit, in order; later steps go round again
    x: Floats  # those rows as the perceptron sees them
    targets: Floats
    sums: Floats  # one for each step
    errors: Floats
    weights: Floats  # before the first step, then after each mistake


def steps_of(result: Result, span: range) -> Steps:
    """Replays the training loop from the weights that the span's first epoch began with."""
    if result.epoch_weights is None:
        raise ValueError("Only a two-class linear run has steps.")
    x, targets = training_table(result.problem)
    epoch, skip = divmod(span.start, len(x))
    sums, errors, weights = replay(
        x,
        targets,
        result.epoch_weights[epoch, HELD],
        learning_rule(result.settings),
        skip,
        len(span),
    )
    visited = np.arange(skip, skip + min(len(span), len(x))) % len(x)
    changes = np.append(0, np.flatnonzero(errors) + 1)
    rows = result.problem.train.rows[visited]
    return Steps(span.start, rows, x[visited], targets[visited], sums, errors, weights[changes])
