"""What a learner is given."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.caching import cached_property
from perceptron.core.errors import InputError
from perceptron.core.progress import Progress
from perceptron.core.random import Random
from perceptron.core.settings import Settings
from perceptron.learners.compiling import compiled, inner
from perceptron.learners.gil import regain_gil, release_gil_if_long


class Examples(NamedTuple):
    x: Floats  # rows by inputs, filled in and scaled
    y: Ints  # each row's class, from 0. Of two classes, 0 is the target +1.

    @property
    def targets(self) -> Floats:
        targets = np.empty(len(self.y))
        _fill_targets(self.y, targets)
        return targets

    def count_right(self, answers: Ints) -> int:
        return _count_equal(self.y, answers)


@inner
def target_of(of_class: int) -> float:
    return 1.0 - 2.0 * of_class


# NumPy would let go of the GIL for these; see gil.py.


@compiled(nogil=False)
def _fill_targets(y: Ints, targets: Floats) -> None:
    for row in range(len(y)):
        targets[row] = target_of(y[row])


@compiled(nogil=False)
def _count_equal(y: Ints, answers: Ints) -> int:
    equal = 0
    for row in range(len(y)):
        equal += y[row] == answers[row]
    return equal


@dataclass(frozen=True, eq=False)
class Task:
    train: Examples  # in the order of their first visit
    test: Examples  # only ever scored
    classes: int
    settings: Settings
    progress: Progress
    largest: float  # No training input is further from 0.
    levels: tuple[int, ...] = ()  # for each input, its number of possible values, or 0
    units: Floats | float = 1.0  # for a learner that takes inputs unscaled: what scaling divides by
    pocket_allowed: bool = True  # nor stopping early: not where several learners train in step

    @property
    def inputs(self) -> int:
        return int(self.train.x.shape[1])

    @cached_property
    def _train_rows(self) -> list[Ints]:
        """Each class's places among the training rows."""
        return [np.flatnonzero(self.train.y == each) for each in range(self.classes)]

    @cached_property
    def _test_rows(self) -> list[Ints]:
        return [np.flatnonzero(self.test.y == each) for each in range(self.classes)]

    def pair(self, plus: int, minus: int, progress: Progress) -> "Task":
        """With no test rows, so that it has no test curve to pay for."""
        train = _of_pair(self.train, self._train_rows, plus, minus)
        test = Examples(train.x[:0], train.y[:0])
        return Task(train, test, 2, self.settings, progress, self.largest, self.levels, self.units)

    def pairs_test_rows(self, plus: int, minus: int) -> Examples:
        return _of_pair(self.test, self._test_rows, plus, minus)

    def against_rest(self, plus: int) -> "Task":
        train, test = (Examples(part.x, (part.y != plus) * 1) for part in (self.train, self.test))
        return replace(self, train=train, test=test, classes=2, pocket_allowed=False)


def _of_pair(part: Examples, class_rows: list[Ints], plus: int, minus: int) -> Examples:
    rows = len(class_rows[plus]) + len(class_rows[minus])
    x, y = np.empty((rows, part.x.shape[1])), np.empty(rows, np.int64)
    _merge(part.x, class_rows[plus], class_rows[minus], x, y)
    return Examples(frozen(x), y)


@compiled(nogil=False)
def _merge(table: Floats, plus: Ints, minus: Ints, x: Floats, y: Ints) -> None:
    released = release_gil_if_long(8 * x.size)
    merge_pair(table, plus, minus, x, y)
    regain_gil(released)


@inner
def merge_pair(table: Floats, plus: Ints, minus: Ints, x: Floats, y: Ints) -> None:
    """Copies two classes' rows, in the table's order."""
    taken = 0
    for place in range(len(plus) + len(minus)):
        next_plus = plus[taken] if taken < len(plus) else len(table)
        next_minus = minus[place - taken] if place - taken < len(minus) else len(table)
        y[place] = next_minus < next_plus
        taken += next_plus < next_minus
        values, into = table[min(next_plus, next_minus)], x[place]
        for i in range(len(values)):
            into[i] = values[i]


def frozen(x: Floats) -> Floats:
    """Numba compiles a loop once for writable arrays and again for others, so rows never are."""
    view = np.ascontiguousarray(x, np.float64).view()
    view.flags.writeable = False
    return view


def starting_weights(settings: Settings, inputs: int, vectors: int = 1) -> Floats:
    """Vectors by weights, the bias last. Without a bias it is 0, or else a typed constant."""
    shape, typed = (vectors, inputs + 1), settings.weights
    if typed:
        if len(typed) != inputs + 1 and (settings.bias, len(typed)) != ("no", inputs):
            raise InputError(
                f"weights needs {inputs + 1} numbers ({inputs} inputs, then the bias), "
                f"not {len(typed)}."
            )
        return np.tile([*typed, 0.0][: inputs + 1], (vectors, 1))
    if settings.init == "zeros":
        return np.zeros(shape)
    return _drawn(settings.init, settings.seed, shape, settings.bias == "yes").copy()


@lru_cache(8)  # Every pair of classes starts from the same.
def _drawn(init: str, seed: int, shape: tuple[int, int], bias: bool) -> Floats:
    random = Random(seed)
    drawn = random.uniform(-1, 1, shape) if init == "uniform" else random.standard_normal(shape)
    if not bias:
        drawn[:, -1] = 0
    return drawn
