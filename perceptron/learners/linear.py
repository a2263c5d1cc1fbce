"""The training loop of every linear rule, for two classes. Weights end with the bias."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.settings import Settings
from perceptron.learners.compiling import compiled, inner
from perceptron.learners.epochs import Epochs, Figures, Past, Pocketed, Trainer, idle_epochs
from perceptron.learners.gil import regain_gil, release_gil_if_long
from perceptron.learners.model import Model, Weights
from perceptron.learners.pocket import NO_POCKET, empty_pocket
from perceptron.learners.records import WRONG_ROWS, Records, end_epoch, judge_epoch, note_step
from perceptron.learners.sums import (
    correct,
    is_right,
    rough_sum,
    rounding_bound,
    sides,
    sums,
    weighted_sum,
)
from perceptron.learners.tally import NO_TALLY, open_tally, skip_right_rows
from perceptron.learners.task import Task, starting_weights
from perceptron.learners.visits import END, UPDATES, Visits, first_row, next_row, plan_visits

_VALUES_A_CALL = 10**9  # rows x inputs x epochs
_SUMS_A_CALL = 2 * 10**6
_SMALL_TABLE = 200_000  # values; a larger one is not copied just to count its wrong rows
_ALWAYS = (-np.inf, np.inf)


class Knobs(NamedTuple):
    """The settings, as a rule reads them."""

    eta: float
    error_size: float  # 2 for the step eta * (t - y), and 1 for eta * t
    output_at_zero: float
    zero_is_mistake: bool
    margin: float
    bias_input: float  # 1, or 0 for no bias
    vectors_moved: float = 1.0

    @classmethod
    def of(cls, settings: Settings) -> "Knobs":
        zero = settings.zero if settings.uses("zero") else "negative"
        return cls(
            settings.eta,
            2.0 if settings.step == "error" else 1.0,
            1.0 if zero == "positive" else -1.0,
            zero == "mistake",
            settings.margin,
            1.0 if settings.bias == "yes" else 0.0,
        )


Step = Callable[[float, float, Floats, Knobs], float]


@inner
def learn(
    rule: Step,
    x: Floats,
    targets: Floats,
    w: Floats,
    knobs: Knobs,
    visits: Visits,
    records: Records,
    exact_between: tuple[float, float],
) -> int:
    """Trains for as many epochs as the records have room for, or fewer. Says how many."""
    bias, (low, high) = x.shape[1], exact_between
    for epoch in range(len(records.weights)):
        row = first_row(visits)
        while row != END:
            total = rough_sum(x[row], w)
            if low <= targets[row] * total <= high:  # Rounding could matter.
                total = weighted_sum(x[row], w)
            step = rule(total, targets[row], x[row], knobs)
            if step != 0:
                for i in range(bias):
                    w[i] += step * x[row, i]
                w[bias] += step * knobs.bias_input
            note_step(records, visits, x, row, total, step, w)
            row = next_row(visits, step != 0)
            row = skip_right_rows(records.tally, visits, x, targets, row, w, high)
        end_epoch(records, visits, epoch, w)
        if judge_epoch(records, visits, epoch, x, w):
            break
    return epoch + 1


@cache
def compile_loop(rule: Step) -> Callable[..., int]:
    inner(rule)

    @compiled(nogil=False)
    def learn_by_rule(arguments: tuple[Any, ...], products: int) -> int:
        released = release_gil_if_long(products)
        epochs = learn(rule, *arguments)
        regain_gil(released)
        return epochs

    return learn_by_rule


class Loss(NamedTuple):
    name: str
    of: Callable[[Floats, float], Floats]  # target * sum, and the margin

    def mean(self, leads: Floats, margin: float) -> Floats:
        with np.errstate(all="ignore"):  # The driver sees a loss that has overflowed.
            return np.asarray(self.of(leads, margin).mean(axis=1))


@dataclass(frozen=True)
class Rule:
    step: Step
    # For the player: when the rule moves, and the e for which its step is eta × e. They are in
    # terms of d (the target), y, sum, eta, margin and |x|².
    in_words: Callable[[Knobs], tuple[str, str]] = lambda _: ("", "")
    loss: Loss | None = None
    # These two only make it faster, by saying where a rough sum gives the same step as the exact.
    moves_below: str = ""  # "zero" or "margin", if it never moves for a target * sum above that
    fixed_step: bool = False  # whether, below that, the sum makes no difference
    averaged: bool = False

    @property
    def mistake_driven(self) -> bool:
        """Such a rule has nothing left to learn once every row is right."""
        return self.moves_below == "zero"

    def averages(self, settings: Settings) -> bool:
        return self.averaged or settings.keep == "average"

    def __call__(self, task: Task) -> "LinearTrainer":
        return LinearTrainer(self, task)

    def exact_between(self, task: Task, w: Floats, epochs: int) -> tuple[float, float]:
        """The range of target * sum in which a rough sum will not do, during those epochs."""
        if not self.moves_below:
            return _ALWAYS
        largest_step = 2 * task.settings.eta * max(task.largest, 1)
        largest_weight = float(np.abs(w).max()) + epochs * len(task.train.y) * largest_step
        threshold = task.settings.margin if self.moves_below == "margin" else 0.0
        doubt = rounding_bound(task.inputs, task.largest, largest_weight)
        return threshold - doubt if self.fixed_step else -np.inf, threshold + doubt


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    w: Floats
    output_at_zero: float
    measure = "Sum"

    def scores(self, x: Floats) -> Floats:
        return sums(x, self.w[None]).T * [1, -1]

    def predict(self, x: Floats) -> Ints:
        return sides(x, self.w, self.output_at_zero)

    @property
    def weights(self) -> Weights:
        return Weights(self.w[None], np.array([[0, 1]]), self.output_at_zero)


class Trace(NamedTuple):
    """Some whole epochs, step by step."""

    start: Floats  # the weights before them
    rows: Ints  # places among the training rows
    totals: Floats
    steps: Floats  # as the rule returned them


class LinearTrainer(Trainer):
    def __init__(self, rule: Rule, task: Task) -> None:
        self.rule, self.task, self.knobs = rule, task, Knobs.of(task.settings)
        self.targets = task.train.targets
        self.w: Floats = starting_weights(task.settings, task.inputs)[0]
        self.visits = plan_visits(task.settings, len(self.targets))
        self.averaged = rule.averages(task.settings)
        pocket = task.settings.keep == "pocket" and task.pocket_allowed and not self.averaged
        x, rows = task.train.x, len(self.targets) + len(task.test.y)
        # A small run takes a single call, because its loop also counts the rows that are wrong.
        self.minds_patience = pocket or (task.pocket_allowed and x.size <= _SMALL_TABLE)
        at_zero = self.knobs.output_at_zero
        tally = (
            open_tally(x, self.targets, at_zero, task.largest, pocket)
            if self.minds_patience
            else NO_TALLY
        )
        self.records = Records(
            self.knobs.bias_input,
            np.zeros(len(self.w) if self.averaged else 0),
            tally,
            empty_pocket(len(self.w)) if pocket else NO_POCKET,
            np.array([task.settings.patience, len(x) + 1, 0]),
        )
        self.updates: int | None = None
        # Of an epoch. A visit costs as much as ten inputs, and a pocket looks at other rows too.
        self.products = len(x) * (task.inputs + 10) * (1 + len(x) // 300 if pocket else 1)
        self.epochs_at_once = 2 + min(
            _VALUES_A_CALL // (self.products + task.test.x.size),
            _SUMS_A_CALL // (rows if rule.loss else task.inputs),
        )
        self.loss_name = rule.loss.name if rule.loss else ""

    def train(self, epochs: int) -> "LinearEpochs":
        records = self.records.with_room(epochs, len(self.w))
        done = self._learn(records, self.rule.exact_between(self.task, self.w, epochs))
        counts = records.counts[:done, :WRONG_ROWS]
        idle, self.updates = idle_epochs(counts, self.updates), int(counts[-1, UPDATES])
        return LinearEpochs(self, records, counts, idle)

    def resume(self, past: Past) -> None:
        [mean] = past.weights.outputs
        self.w[:] = mean if past.latest is None else past.latest
        self.records.resume(self.visits, past.steps, self.w, mean)

    @property
    def latest(self) -> Floats:
        return self.w

    def trace(self, epochs: int) -> Trace:
        """Trains on, with every sum exact and every step written down."""
        start, records = self.w.copy(), self.records.with_room(epochs, len(self.w))
        records = records.with_trace(epochs * len(self.targets), self.visits)
        self._learn(records, _ALWAYS)
        rows, totals, steps = records.traced(self.visits)
        return Trace(start, rows.astype(np.int64), totals, steps)

    def _learn(self, records: Records, exact: tuple[float, float]) -> int:
        arguments = self.task.train.x, self.targets, self.w, self.knobs, self.visits, records, exact
        return compile_loop(self.rule.step)(arguments, self.products * len(records.weights))


@dataclass(eq=False)
class LinearEpochs(Epochs):
    trainer: LinearTrainer
    records: Records
    counts: Ints
    idle: Flags

    def model(self, epoch: int) -> LinearModel:
        return LinearModel(self.records.weights[epoch].copy(), self.trainer.knobs.output_at_zero)

    def pocket(self, epoch: int) -> Pocketed | None:
        if (found := self.records.pocket_after(epoch)) is None:
            return None
        return Pocketed(LinearModel(found[0], self.trainer.knobs.output_at_zero), found[1])

    @property
    def lines(self) -> Floats:
        return self.records.weights[: len(self.counts)]

    def figures(self) -> Figures:
        trainer, weights = self.trainer, self.lines
        train, test, at_zero = trainer.task.train, trainer.task.test, trainer.knobs.output_at_zero
        totals = sums(train.x, weights) if trainer.rule.loss else None
        if trainer.minds_patience:
            on_train = len(train.y) - self.records.counts[: len(weights), WRONG_ROWS]
        elif totals is None:
            on_train = correct(train.x, trainer.targets, weights, at_zero)
        else:
            on_train = is_right(totals, trainer.targets, at_zero).sum(axis=1)
        finished = self.idle
        if trainer.rule.mistake_driven:
            finished = on_train == len(train.y)
            if trainer.knobs.zero_is_mistake and finished.any():  # Then no row may be on the line.
                finished &= correct(train.x, trainer.targets, weights, -at_zero) == on_train
        on_test = correct(test.x, test.targets, weights, at_zero)
        return Figures(on_train, on_test, finished, None if totals is None else self.loss(totals))

    def loss(self, totals: Floats) -> Floats | None:
        trainer, loss = self.trainer, self.trainer.rule.loss
        return loss and loss.mean(totals * trainer.targets, trainer.knobs.margin)
