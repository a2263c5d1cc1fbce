"""One hidden layer of tanh units and a softmax output, trained by backpropagation, row by row.

Weights are held as rows that the loops can run along: `first` is inputs by units and `second` is
classes by units. Each has its biases as one more input or unit.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.random import Random
from perceptron.core.threads import by_rows
from perceptron.learners.argmax import best_class
from perceptron.learners.compiling import compiled, in_any_order, inner
from perceptron.learners.epochs import Epochs, Figures, Past, Trainer
from perceptron.learners.model import Model, Weights
from perceptron.learners.task import Examples, Task, frozen
from perceptron.learners.visits import END, Visits, first_row, next_row, plan_visits

_PRODUCTS_A_CALL = 3 * 10**8
_WEIGHTS_A_CALL = 10**6


class Room(NamedTuple):
    """One row's way through the network."""

    hidden: Floats  # each unit's output, and then 1 for the bias
    chances: Floats  # of each class
    blame: Floats  # the loss's derivative by each unit's output, and then by its sum

    @classmethod
    def of(cls, second: Floats) -> "Room":
        return cls(np.ones(second.shape[1]), np.empty(len(second)), np.empty(second.shape[1]))


@in_any_order
def learn_row(x: Floats, true: int, first: Floats, second: Floats, eta: float, room: Room) -> None:
    """One step down the gradient of -log(the chance given to the true class)."""
    hidden, chances, blame = room
    forward(x, first, second, room)
    _softmax(chances)
    for unit in range(len(blame)):
        blame[unit] = 0.0
    for each in range(len(chances)):
        error, weights = chances[each] - (each == true), second[each]
        for unit in range(len(hidden)):
            blame[unit] += error * weights[unit]
            weights[unit] -= eta * error * hidden[unit]
    for unit in range(len(blame)):
        blame[unit] *= 1 - hidden[unit] * hidden[unit]  # the slope of tanh
    for i in range(len(first)):
        step, weights = eta * (x[i] if i < len(x) else 1.0), first[i]
        if step != 0:
            for unit in range(len(weights)):
                weights[unit] -= step * blame[unit]


@in_any_order
def forward(x: Floats, first: Floats, second: Floats, room: Room) -> None:
    """Leaves each class's sum in `room.chances`."""
    hidden, units = room.hidden, first.shape[1]
    biases = first[len(x)]
    for unit in range(units):
        hidden[unit] = biases[unit]
    for i in range(len(x)):
        value, weights = x[i], first[i]
        if value != 0:
            for unit in range(units):
                hidden[unit] += value * weights[unit]
    for unit in range(units):
        hidden[unit] = _tanh(hidden[unit])
    for each in range(len(second)):
        total, weights = 0.0, second[each]
        for unit in range(len(hidden)):
            total += weights[unit] * hidden[unit]
        room.chances[each] = total


@inner
def _exp(value: float) -> float:
    """From -40 to 0, right to 13 digits. Unlike math.exp, it is done for many values at once."""
    z = value / 256
    tail = 1 / 120 + z * (1 / 720 + z * (1 / 5040 + z / 40320))
    power = 1 + z * (1 + z * (1 / 2 + z * (1 / 6 + z * (1 / 24 + z * tail))))
    for _ in range(8):
        power *= power
    return power


@inner
def _tanh(value: float) -> float:
    shrunk = _exp(max(-2 * abs(value), -40.0))
    return math.copysign((1 - shrunk) / (1 + shrunk), value)


@in_any_order
def _softmax(sums: Floats) -> float:
    """Turns them into chances, and returns the log of what they were divided by."""
    highest, total = sums[0], 0.0
    for each in range(len(sums)):
        highest = max(highest, sums[each])
    for each in range(len(sums)):
        sums[each] = _exp(max(sums[each] - highest, -40.0))
        total += sums[each]
    for each in range(len(sums)):
        sums[each] /= total
    return float(highest) + math.log(total)


@compiled()
def _learn(
    x: Floats,
    y: Ints,
    eta: float,
    visits: Visits,
    room: Room,
    firsts: Floats,
    seconds: Floats,
    counts: Ints,
) -> None:
    """`firsts` and `seconds` hold the weights before these epochs, and get those after each."""
    for epoch in range(len(counts)):
        first, second = firsts[epoch + 1], seconds[epoch + 1]
        for now, before in ((first, firsts[epoch]), (second, seconds[epoch])):
            for i in range(now.size):
                now.flat[i] = before.flat[i]
        row = first_row(visits)
        while row != END:
            learn_row(x[row], y[row], first, second, eta, room)
            row = next_row(visits, True)
        counts[epoch, 0], counts[epoch, 1] = visits.counts[0], visits.counts[1]


@compiled()
def _class_sums(x: Floats, first: Floats, second: Floats, room: Room, sums: Floats) -> None:
    for row in range(len(x)):
        forward(x[row], first, second, room)
        for each in range(len(second)):
            sums[row, each] = room.chances[each]


@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    first: Floats
    second: Floats
    measure = "Sum"

    def scores(self, x: Floats) -> Floats:
        sums = np.empty((len(x), len(self.second)))
        _class_sums(frozen(x), self.first, self.second, Room.of(self.second), sums)
        return sums

    @property
    def weights(self) -> Weights:
        return Weights(self.second, hidden=self.first.T)


class NetworkTrainer(Trainer):
    loss_name = "Log loss"

    def __init__(self, task: Task) -> None:
        self.task, units = task, task.settings.units
        random = Random(task.settings.seed)

        def drawn(rows: int, columns: int) -> Floats:
            """Glorot's range, which starts the sums where tanh still has a slope."""
            return random.uniform(-1, 1, (rows, columns)) * math.sqrt(6 / (rows + columns))

        self.first, self.second = drawn(task.inputs + 1, units), drawn(task.classes, units + 1)
        self.visits = plan_visits(task.settings, len(task.train.y))
        size, rows = self.first.size + self.second.size, len(task.train.y) + len(task.test.y)
        recorded = _WEIGHTS_A_CALL // max(size, rows * task.classes)
        self.epochs_at_once = max(1, min(_PRODUCTS_A_CALL // (size * rows), recorded))

    def train(self, epochs: int) -> "NetworkEpochs":
        firsts, seconds = (np.tile(each, (epochs + 1, 1, 1)) for each in (self.first, self.second))
        counts, (x, y) = np.empty((epochs, 2), np.int64), self.task.train
        _learn(
            x, y, self.task.settings.eta, self.visits, Room.of(self.second), firsts, seconds, counts
        )
        self.first, self.second = firsts[-1], seconds[-1]
        return NetworkEpochs(self.task, firsts[1:], seconds[1:], counts, np.zeros(epochs, bool))

    def resume(self, past: Past) -> None:
        assert isinstance(past.model, NetworkModel)
        self.first, self.second = past.model.first, past.model.second


@dataclass(eq=False)
class NetworkEpochs(Epochs):
    task: Task
    firsts: Floats
    seconds: Floats
    counts: Ints
    idle: Flags

    def model(self, epoch: int) -> NetworkModel:
        return NetworkModel(self.firsts[epoch].copy(), self.seconds[epoch].copy())

    def figures(self) -> Figures:
        (on_train, loss), (on_test, _) = self._judge(self.task.train), self._judge(self.task.test)
        return Figures(on_train, on_test, self.idle, loss / len(self.task.train.y))

    def _judge(self, examples: Examples) -> tuple[Ints, Floats]:
        """For each epoch, the rows right and the summed loss."""

        def among(rows: slice) -> tuple[Ints, Floats]:
            right, loss = np.zeros(len(self.counts), np.int64), np.zeros(len(self.counts))
            room = Room.of(self.seconds[0])
            _judge(examples.x[rows], examples.y[rows], self.firsts, self.seconds, room, right, loss)
            return right, loss

        products = len(examples.y) * (self.firsts.size + self.seconds.size)
        right, loss = zip(*by_rows(among, len(examples.y), products), strict=True)
        return np.sum(right, axis=0), np.sum(loss, axis=0)


@compiled()
def _judge(
    x: Floats, y: Ints, firsts: Floats, seconds: Floats, room: Room, right: Ints, loss: Floats
) -> None:
    for epoch in range(len(firsts)):
        for row in range(len(x)):
            forward(x[row], firsts[epoch], seconds[epoch], room)
            right[epoch] += best_class(room.chances, -1) == y[row]
            own = room.chances[y[row]]
            loss[epoch] += _softmax(room.chances) - own
