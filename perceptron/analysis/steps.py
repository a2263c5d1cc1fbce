"""A two-class run, one row at a time, in pages small enough to send to a browser."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.experiment.result import Result
from perceptron.learners.fitting import rule_of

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
        size = min(STEPS_A_PAGE, VALUES_A_PAGE // result.problem.input_count)
        # A run that starts out right still shows one pass, in which nothing changes.
        steps = (result.history and result.history.steps) or rows
        return cls(rows, steps, size - size % rows or size)

    @property
    def pages(self) -> int:
        return -(-self.steps // self.size)

    @property
    def epochs(self) -> int:
        return -(-self.steps // self.rows)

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
    rows: Ints  # the table rows on this page: all the training rows, if they fit
    x: Floats  # those rows as the learner sees them
    targets: Floats
    places: Ints  # for each step, its row's place among those
    sums: Floats
    errors: Floats  # each step moves the weights by eta * error * x
    weights: Floats  # before the first step, then after each update

    @property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values())


def steps_of(result: Result, span: range) -> Steps:
    """Trains again up to the span, and through it with every step written down."""
    if (rule := rule_of(result.settings)) is None or len(result.classes) != 2:
        raise ValueError("Only a two-class linear run has steps.")
    task = replace(result.problem.task(), pocket_allowed=False)
    trainer = rule(task)
    x, rows = task.train.x, len(task.train.y)
    epoch, skip = divmod(span.start, rows)
    for done in range(0, epoch + 1, trainer.epochs_at_once):
        trainer.train(min(trainer.epochs_at_once, epoch + 1 - done))
    trace = trainer.trace(-(-(skip + len(span)) // rows))

    def weights_after(start: Floats, steps: slice) -> Floats:
        """cumsum adds in the loop's own order, so these are its weights to the last bit."""
        moved = trace.steps[steps] != 0
        inputs = np.column_stack(
            [x[trace.rows[steps][moved]], np.full(moved.sum(), trainer.knobs.bias_input)]
        )
        return np.vstack([start, trace.steps[steps][moved, None] * inputs]).cumsum(axis=0)

    start, part = trace.start, max(1, VALUES_A_PAGE // task.inputs)
    for first in range(0, skip, part):
        start = weights_after(start, slice(first, min(first + part, skip)))[-1]
    page = slice(skip, skip + len(span))
    shown = np.arange(rows) if rows <= min(part, STEPS_A_PAGE) else np.unique(trace.rows[page])
    return Steps(
        span.start,
        result.problem.train.rows[shown],
        x[shown],
        task.train.targets[shown],
        shown.searchsorted(trace.rows[page]),
        trace.totals[page],
        trace.steps[page] / result.settings.eta,
        weights_after(start, page),
    )
