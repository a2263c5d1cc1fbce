"""The kernel perceptron: each class's score is a sum of bells around training rows.

A row that its class does not win by the margin raises a bell for that class and sinks one for
the best rival. The scores of all rows are kept up to date, so a visit only has to look them up.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron.core.arrays import Floats, Ints
from perceptron.core.progress import CANCELLED, DONE, Progress
from perceptron.learners.compiling import compiled
from perceptron.learners.history import GO_ON, STOPS, History, StopRule, stop_reason
from perceptron.learners.metric import Metric, fit_metric
from perceptron.learners.similarity import Singles, add_bell, squared_distances

MAX_KERNEL_ROWS = 50_000  # training rows; the time grows with their square
TOLERANCE = 0.05  # A shortfall under this share of the margin is not worth an update.
ROUNDING = 1e-9  # A running score may be off by this share of the tallest bell.
PART_PRODUCTS = 10**9  # multiplications between two looks for a cancellation
BLOCK_CELLS = 500_000  # New rows are scored in blocks that stay in the processor's cache.


@dataclass(frozen=True)
class KernelModel:
    metric: Metric
    support: Singles  # inputs by rows: the training rows that carry a bell, placed by the metric
    heights: Floats  # those rows by classes

    @property
    def gamma(self) -> float:
        return self.metric.gamma

    @property
    def support_count(self) -> int:
        return len(self.heights)

    @property
    def nbytes(self) -> int:
        return self.support.nbytes + self.heights.nbytes + self.metric.transform.nbytes

    def scores(self, x: Floats) -> Floats:
        """Rows by classes."""
        classes = self.heights.shape[1]
        scores = np.empty((len(x), classes))
        block = BLOCK_CELLS // (len(self.support) + classes)
        for start in range(0, len(x), block):
            columns = self.metric.columns(x[start : start + block])
            sums = np.zeros((classes, columns.shape[1]))
            _sum_bells(self.support, self.heights, columns, sums, np.empty_like(columns[0]))
            scores[start : start + block] = sums.T
        return scores

    def predict(self, x: Floats) -> Ints:
        return np.asarray(self.scores(x).argmax(axis=1))


@dataclass(frozen=True)
class KernelRun:
    model: KernelModel
    history: History
    train_predicted: Ints
    test_predicted: Ints


def train_kernel(
    x: Floats,
    y: Ints,
    test_x: Floats,
    test_y: Ints,
    classes: int,
    *,
    eta: float,
    gamma: float,
    margin: float,
    learn_metric: bool,
    rule: StopRule,
    progress: Progress,
) -> KernelRun:
    """Train on the rows of `x`, in order. Test rows are only scored. A gamma of 0 is automatic."""
    metric = fit_metric(x, y, gamma, learn_metric, progress.part(0.2))
    rows, labels = np.concatenate([x, test_x]), np.concatenate([y, test_y])
    columns = np.hstack([metric.columns(part) for part in _parts(rows, x.shape[1] ** 2, progress)])
    heights, predicted, leads, counts, kept_epoch, stop = _train(
        columns, labels, len(x), classes, float(eta), float(margin), rule,
        progress.state, 0.8 * progress.share,
    )  # fmt: skip
    progress.advance()
    support = np.flatnonzero(heights.any(axis=1))
    model = KernelModel(metric, np.ascontiguousarray(columns[:, support]), heights[support])

    # Running scores carry rounding from every update, so the model itself settles near ties.
    close = np.flatnonzero(leads <= ROUNDING * np.abs(heights).max())
    for part in _parts(close, model.support.size, progress):
        predicted[part] = model.predict(rows[part])
    right = predicted == labels
    counts[1:, kept_epoch] = right[: len(x)].sum(), right[len(x) :].sum()
    mistakes, train_correct, test_correct = counts.copy()
    history = History(mistakes, train_correct, test_correct, kept_epoch, STOPS[stop])
    return KernelRun(model, history, predicted[: len(x)], predicted[len(x) :])


def _parts(items: NDArray[Any], products_each: int, progress: Progress) -> Iterator[NDArray[Any]]:
    for part in np.array_split(items, 1 + len(items) * products_each // PART_PRODUCTS):
        progress.advance()
        yield part


@compiled()
def _epoch(
    columns: Singles,
    labels: Ints,
    eta: float,
    margin: float,
    heights: Floats,
    scores: Floats,
    distances: Singles,
    state: Floats,
    share: float,
) -> int:
    """Visit each training row once, and count the updates."""
    updates = 0
    for row in range(len(heights)):
        true = labels[row]
        rival = _best_class(scores, row, true)
        shortfall = margin - (scores[true, row] - scores[rival, row])
        if shortfall >= TOLERANCE * margin:
            # A mistake can fall short of no margin by nothing at all, so it takes a whole step.
            step = eta * shortfall / 2 if margin else eta
            heights[row, true] += step
            heights[row, rival] -= step
            squared_distances(columns, row, columns, distances)
            add_bell(scores[true], step, distances)
            add_bell(scores[rival], -step, distances)
            updates += 1
        state[DONE] += share / len(heights)
        if state[CANCELLED]:
            break
    return updates


@compiled()
def _train(
    columns: Singles,
    labels: Ints,
    train_rows: int,
    classes: int,
    eta: float,
    margin: float,
    rule: StopRule,
    state: Floats,
    share: float,
) -> tuple[Floats, Ints, Floats, Ints, int, int]:
    """The kept epoch's heights, predictions and leads; the counts; that epoch; the stop."""
    heights, scores = np.zeros((train_rows, classes)), np.zeros((classes, len(labels)))
    distances = np.empty(len(labels), np.float32)
    counts = np.zeros((3, rule.max_epochs + 1), np.int64)  # updates, right in training, in test
    epoch = best_epoch = kept_epoch = 0
    while True:
        predicted, leads = _winners(scores)
        for row in range(len(labels)):
            counts[1 if row < train_rows else 2, epoch] += predicted[row] == labels[row]
        if counts[1, epoch] > counts[1, best_epoch]:
            best_epoch = epoch
        if epoch == best_epoch or not rule.keep_best:
            kept, kept_epoch = (heights.copy(), predicted, leads), epoch
        stop = stop_reason(rule, epoch, best_epoch, epoch > 0 and counts[0, epoch] == 0)
        if stop != GO_ON or state[CANCELLED]:
            state[DONE] += share
            return kept[0], kept[1], kept[2], counts[:, : epoch + 1], kept_epoch, stop
        # Early epochs update most, and few runs reach max_epochs, so they count for more.
        part = share / min(epoch + 3, rule.max_epochs - epoch)
        share -= part
        epoch += 1
        counts[0, epoch] = _epoch(
            columns, labels, eta, margin, heights, scores, distances, state, part
        )


@compiled(inline="always")
def _best_class(scores: Floats, row: int, other_than: int) -> int:
    """Of equal scores the first wins, as in `argmax`."""
    best, highest = 0, -np.inf
    for each in range(len(scores)):
        if each != other_than and scores[each, row] > highest:
            best, highest = each, scores[each, row]
    return best


@compiled()
def _winners(scores: Floats) -> tuple[Ints, Floats]:
    """Each row's best class, and its lead over the next."""
    winners, leads = np.zeros(scores.shape[1], np.int64), np.zeros(scores.shape[1])
    for row in range(len(winners)):
        winner = winners[row] = _best_class(scores, row, -1)
        leads[row] = scores[winner, row] - scores[_best_class(scores, row, winner), row]
    return winners, leads


@compiled()
def _sum_bells(
    support: Singles, heights: Floats, columns: Singles, scores: Floats, distances: Singles
) -> None:
    for row in range(len(heights)):
        squared_distances(support, row, columns, distances)
        for each in range(len(scores)):
            if heights[row, each]:
                add_bell(scores[each], heights[row, each], distances)
