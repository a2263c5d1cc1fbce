"""One weight vector a class, trained together. The largest sum is the answer.

A linear rule sees the true class's lead over its best rival as its sum, with the target +1. Its
step is added to the true class's weights and taken from the rival's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.learners.compiling import compiled, inner
from perceptron.learners.epochs import Epochs, Figures, Past, Trainer, idle_epochs
from perceptron.learners.gil import regain_gil, release_gil_if_long
from perceptron.learners.linear import Knobs, Rule, Step
from perceptron.learners.model import Model, Weights
from perceptron.learners.records import WRONG_ROWS, Records, add_row, end_epoch
from perceptron.learners.sums import class_leads, sums
from perceptron.learners.task import Task, starting_weights
from perceptron.learners.tiles import aligned_empty, column_summer
from perceptron.learners.visits import END, STEPS, UPDATES, Visits, first_row, next_row, plan_visits

_SUMS_A_BLOCK = 10**6
_VALUES_A_CALL = 2 * 10**9
_TOGETHER = 16  # classes that are summed at once; columns of zeros make up their number
_some_class_sums = column_summer(_TOGETHER)


@dataclass(frozen=True, eq=False)
class ArgmaxModel(Model):
    w: Floats  # a row for each class
    measure = "Sum"

    def scores(self, x: Floats) -> Floats:
        return sums(x, self.w).T

    def predict(self, x: Floats) -> Ints:
        blocks = np.array_split(x, 1 + len(x) * len(self.w) // _SUMS_A_BLOCK)
        return np.concatenate([sums(block, self.w).argmax(axis=0) for block in blocks])

    @property
    def weights(self) -> Weights:
        return Weights(self.w)


@inner
def best_class(scores: Floats, other_than: int) -> int:
    """Of equal scores the first wins, as in NumPy's argmax."""
    best = 1 if other_than == 0 else 0
    for each in range(len(scores)):
        if each != other_than and scores[each] > scores[best]:
            best = each
    return best


@inner
def _class_sums(x: Floats, w: Floats, totals: Floats) -> None:
    """`w` is inputs by classes, so that all the classes' sums grow together, in input order."""
    for first in range(0, len(totals), _TOGETHER):
        _some_class_sums(w[:, first:], x, totals[first:])
    for each in range(len(totals)):
        totals[each] += w[len(x), each]


@cache
def compile_loop(rule: Step) -> Callable[..., None]:
    inner(rule)

    @compiled(nogil=False)
    def learn_argmax(
        x: Floats,
        y: Ints,
        w: Floats,
        knobs: Knobs,
        visits: Visits,
        records: Records,
        totals: Floats,
        classes: int,
    ) -> None:
        released = release_gil_if_long(len(x) * records.weights.size)
        eta, error_size, _, zero_is_mistake, margin, bias_input, _ = knobs
        for epoch in range(len(records.weights)):
            row = first_row(visits)
            while row != END:
                _class_sums(x[row], w, totals)
                true = y[row]
                rival = best_class(totals[:classes], true)
                at_a_tie = 1.0 if true < rival else -1.0
                of_pair = Knobs(eta, error_size, at_a_tie, zero_is_mistake, margin, bias_input, 2.0)
                step = rule(totals[true] - totals[rival], 1.0, x[row], of_pair)
                if step != 0:
                    for each, move in ((true, step), (rival, -step)):
                        add_row(w[:, each], move, x[row], bias_input)
                        if len(records.lag):
                            lag = records.lag[each :: len(totals)]
                            add_row(lag, visits.counts[STEPS] * move, x[row], bias_input)
                row = next_row(visits, step != 0)
            end_epoch(records, visits, epoch, w.flat)  # type: ignore[arg-type]
        regain_gil(released)

    return learn_argmax


class ArgmaxTrainer(Trainer):
    def __init__(self, rule: Rule, task: Task) -> None:
        self.rule, self.task = rule, task
        self.knobs = Knobs.of(task.settings)
        columns = task.classes + -task.classes % _TOGETHER
        self.w = aligned_empty((task.inputs + 1, columns), np.float64)
        self.w[:, : task.classes] = starting_weights(task.settings, task.inputs, task.classes).T
        self.w[:, task.classes :] = 0.0
        self.visits = plan_visits(task.settings, len(task.train.y))
        self.averaged = rule.averages(task.settings)
        self.records = Records(self.knobs.bias_input, np.zeros(self.w.size if self.averaged else 0))
        self.updates: int | None = None
        rows = len(task.train.y) + len(task.test.y)
        self.epochs_at_once = 2 + min(
            _VALUES_A_CALL // (rows * self.w.size), 4 * _SUMS_A_BLOCK // max(rows, self.w.size)
        )
        self.loss_name = rule.loss.name if rule.loss else ""

    def train(self, epochs: int) -> "ArgmaxEpochs":
        records, (x, y) = self.records.with_room(epochs, self.w.size), self.task.train
        learn = compile_loop(self.rule.step)
        totals, classes = np.empty(self.w.shape[1]), self.task.classes
        learn(x, y, self.w, self.knobs, self.visits, records, totals, classes)
        counts = records.counts[:, :WRONG_ROWS]
        idle, self.updates = idle_epochs(counts, self.updates), int(counts[-1, UPDATES])
        weights = (
            records.weights.reshape(epochs, *self.w.shape).transpose(0, 2, 1)[:, :classes].copy()
        )
        return ArgmaxEpochs(self, weights, counts, idle)

    def resume(self, past: Past) -> None:
        mean = np.zeros_like(self.w)
        mean[:, : self.task.classes] = past.weights.outputs.T
        self.w[:] = mean if past.latest is None else past.latest
        self.records.resume(self.visits, past.steps, self.w, mean)

    @property
    def latest(self) -> Floats:
        return self.w


@dataclass(eq=False)
class ArgmaxEpochs(Epochs):
    trainer: ArgmaxTrainer
    weights: Floats  # epochs by classes by weights
    counts: Ints
    idle: Flags

    def model(self, epoch: int) -> ArgmaxModel:
        return ArgmaxModel(self.weights[epoch].copy())

    def figures(self) -> Figures:
        task, rule, knobs = self.trainer.task, self.trainer.rule, self.trainer.knobs
        on_train, leads = class_leads(*task.train, self.weights)
        finished, loss = self.idle, None
        if rule.mistake_driven:
            finished = (
                leads.min(axis=1) > 0 if knobs.zero_is_mistake else on_train == len(task.train.y)
            )
        if rule.loss:
            loss = rule.loss.mean(leads, knobs.margin)
        return Figures(on_train, class_leads(*task.test, self.weights)[0], finished, loss)
