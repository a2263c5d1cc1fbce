"""The kernel perceptron: each class's score is a weighted sum of kernels round training rows.

A row that its class does not win by the margin raises its dual coefficient for that class, and
lowers it for the best rival. The scores of all rows are kept up to date, so a visit looks them up.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.core.arrays import Flags, Floats, Ints, Singles
from perceptron.core.progress import CANCELLED, Progress
from perceptron.learners.argmax import best_class
from perceptron.learners.compiling import compiled
from perceptron.learners.epochs import Epochs, Figures, Trainer, idle_epochs
from perceptron.learners.kernel_functions import KERNELS, Kernel, add_scaled, kernel_values
from perceptron.learners.metric import Metric, fit_metric
from perceptron.learners.model import Model
from perceptron.learners.task import Task
from perceptron.learners.visits import END, UPDATES, Visits, first_row, next_row, plan_visits

TOLERANCE = 0.05  # A shortfall under this share of the margin is not worth an update.
_ROUNDING = 1e-9  # A running score may be off by this share of the largest coefficient.
_PART_PRODUCTS = 10**9  # multiplications between two looks for a cancellation
_PART_CELLS = 4 * 10**6  # Placing rows copies them, so a large table is placed a part at a time.
_BLOCK_CELLS = 500_000  # New rows are scored in blocks that stay in the processor's cache.


class Room(NamedTuple):
    """For one row's distances and kernel values."""

    distances: Singles
    values: Floats

    @classmethod
    def of(cls, rows: int) -> "Room":
        return cls(np.empty(rows, np.float32), np.empty(rows))


@compiled()
def learn_epoch(
    kernel: Kernel,
    columns: Singles,
    y: Ints,
    eta: float,
    margin: float,
    coefficients: Floats,
    scores: Floats,
    visits: Visits,
    room: Room,
    progress: Floats,
) -> None:
    row = first_row(visits)
    while row != END and not progress[CANCELLED]:
        true = y[row]
        rival = best_class(scores[:, row], true)
        shortfall = margin - (scores[true, row] - scores[rival, row])
        update = shortfall >= TOLERANCE * margin
        if update:
            kernel_values(kernel, columns, row, columns, room.distances, room.values)
            # With no margin, a mistake can fall short by nothing at all, so it takes a whole step.
            step = eta * shortfall / 2 / room.values[row] if margin else eta
            coefficients[row, true] += step
            coefficients[row, rival] -= step
            add_scaled(scores[true], step, room.values)
            add_scaled(scores[rival], -step, room.values)
        row = next_row(visits, update)


@dataclass(frozen=True, eq=False)
class KernelModel(Model):
    metric: Metric
    support: Singles  # inputs by rows: the training rows that were updated, placed by the metric
    coefficients: Floats  # those rows by classes
    kernel: Kernel = Kernel()  # noqa: RUF009

    def scores(self, x: Floats) -> Floats:
        classes = self.coefficients.shape[1]
        scores = np.empty((len(x), classes))
        block = _BLOCK_CELLS // (len(self.support) + classes)
        for start in range(0, len(x), block):
            columns = self.metric.columns(x[start : start + block])
            sums = np.zeros((classes, columns.shape[1]))
            _add_up(
                self.kernel, self.support, self.coefficients, columns, sums, Room.of(sums.shape[1])
            )
            scores[start : start + block] = sums.T
        return scores


@compiled()
def _add_up(
    kernel: Kernel,
    support: Singles,
    coefficients: Floats,
    columns: Singles,
    scores: Floats,
    room: Room,
) -> None:
    for row in range(len(coefficients)):
        kernel_values(kernel, support, row, columns, room.distances, room.values)
        for each in range(len(scores)):
            if coefficients[row, each]:
                add_scaled(scores[each], coefficients[row, each], room.values)


class KernelTrainer(Trainer):
    """Test rows are among the columns only so that their scores are kept up to date too."""

    def __init__(self, task: Task) -> None:
        self.task, settings, (x, y) = task, task.settings, task.train
        self.kernel = Kernel(KERNELS.index(settings.kernel), settings.degree)
        self.metric = fit_metric(x, y, settings, task.progress)
        products = max(self.metric.transform.size, task.inputs * _PART_PRODUCTS // _PART_CELLS)
        parts = (
            part for rows in (x, task.test.x) for part in _parts(rows, products, task.progress)
        )
        self.columns = np.hstack([self.metric.columns(part) for part in parts])
        self.coefficients = np.zeros((len(x), task.classes))
        self.scores = np.zeros((task.classes, self.columns.shape[1]))
        self.visits, self.room = plan_visits(settings, len(x)), Room.of(self.columns.shape[1])
        self.updates: int | None = None

    def train(self, epochs: int) -> "KernelEpoch":
        task, visits = self.task, self.visits
        learn_epoch(
            self.kernel, self.columns, task.train.y, task.settings.eta, task.settings.margin,
            self.coefficients, self.scores, visits, self.room, task.progress.state,
        )  # fmt: skip
        counts = visits.counts[None, :2].copy()
        idle, self.updates = idle_epochs(counts, self.updates), int(counts[0, UPDATES])
        winners, leads = np.empty(self.scores.shape[1], np.int64), np.empty(self.scores.shape[1])
        _find_winners(self.scores, winners, leads)
        return KernelEpoch(self, self.coefficients.copy(), winners, leads, counts, idle)


@dataclass(eq=False)
class KernelEpoch(Epochs):
    trainer: KernelTrainer
    coefficients: Floats
    winners: Ints  # of the training rows, then the test rows
    gaps: Floats  # between each winner and the next class
    counts: Ints
    idle: Flags

    def model(self, epoch: int) -> KernelModel:
        trainer, used = self.trainer, np.flatnonzero(self.coefficients.any(axis=1))
        support = np.ascontiguousarray(trainer.columns[:, used])
        return KernelModel(trainer.metric, support, self.coefficients[used], trainer.kernel)

    def figures(self) -> Figures:
        task = self.trainer.task
        on_train, on_test = np.split(self.winners, [len(task.train.y)])
        right = np.array([[(on_train == task.train.y).sum()], [(on_test == task.test.y).sum()]])
        return Figures(right[0], right[1], self.idle)

    def answers(self, model: Model, task: Task) -> tuple[Ints, Ints]:
        """From the running scores. They carry rounding, so the model settles near ties."""
        near = self.gaps <= _ROUNDING * np.abs(self.coefficients).max()
        rows = len(task.train.y)
        found = self.winners[:rows].copy(), self.winners[rows:].copy()
        products = self.coefficients.any(axis=1).sum() * len(self.trainer.columns)
        for answers, close, x in zip(
            found, (near[:rows], near[rows:]), (task.train.x, task.test.x), strict=True
        ):
            for part in _parts(np.flatnonzero(close), products, task.progress):
                answers[part] = model.predict(x[part])
        return found


def _parts(items: NDArray[Any], products_each: int, progress: Progress) -> Iterator[NDArray[Any]]:
    for part in np.array_split(items, 1 + len(items) * products_each // _PART_PRODUCTS):
        progress.advance()
        yield part


@compiled()
def _find_winners(scores: Floats, winners: Ints, gaps: Floats) -> None:
    for row in range(len(winners)):
        winner = winners[row] = best_class(scores[:, row], -1)
        gaps[row] = scores[winner, row] - scores[best_class(scores[:, row], winner), row]
