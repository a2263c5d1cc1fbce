"""Which rows and columns an experiment learns from, and which it is tested on."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.caching import cached_property
from perceptron.core.dataset import MAX_CELLS, Dataset
from perceptron.core.errors import InputError, quoted
from perceptron.core.numbers import LARGEST_NUMBER
from perceptron.core.progress import Progress
from perceptron.core.random import Random
from perceptron.core.settings import Settings
from perceptron.core.threads import in_parallel
from perceptron.experiment.scaling import Scaling, expanded, expanded_names, fit_scaling
from perceptron.learners.task import Examples, Task, frozen, starting_weights

MAX_EXPANDED_INPUTS = 2500
# Separate random streams, so that changing one setting never moves what another draws.
_SPLIT_STREAM, _ORDER_STREAM = 1, 2
_BY_CLASS = ("halves", "random")  # splits that set a share of each class apart for testing


class Part(NamedTuple):
    rows: Ints  # places in the table; for training, in the order of their first visit
    y: Ints  # their places among the chosen classes


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset  # every row, but only the chosen features
    settings: Settings  # with the classes spelled out as the data spells them
    train: Part
    test: Part

    @property
    def classes(self) -> tuple[str, ...]:
        return self.settings.classes

    @property
    def scored(self) -> Part:
        """The rows that figures are given on: the test rows, or else the training rows."""
        return self.test if len(self.test.rows) else self.train

    @property
    def scored_on(self) -> str:
        return "test" if len(self.test.rows) else "training"

    @cached_property
    def scaling(self) -> Scaling:
        """As the settings ask, whether or not the learner takes scaled inputs."""
        return fit_scaling(self.data.x, self.train.rows, self.settings.scale)

    @property
    def scale(self) -> str:
        return self.settings.scale if self.settings.uses("scale") else "none"

    @property
    def learners_scaling(self) -> Scaling:
        return self.scaling if self.scale != "none" else self.scaling.unscaled()

    @property
    def expand(self) -> str:
        return self.settings.expand if self.settings.uses("expand") else "none"

    @property
    def input_count(self) -> int:
        count = len(self.data.inputs)
        added = {"none": 0, "product": count * (count - 1), "quadratic": count * (count + 1)}
        return count + added[self.expand] // 2

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names of what the learner sees, and so of its weights."""
        return expanded_names(self.data.inputs, self.expand)

    @cached_property
    def extent(self) -> Floats:
        """Each input's lowest and highest value, over the test rows too."""
        blocks = self.data.blocks(self.test.rows)
        tested = ((np.fmin.reduce(x), np.fmax.reduce(x)) for x in blocks)
        ends = np.vstack([self.scaling.training_range, *tested])
        return np.array([np.fmin.reduce(ends), np.fmax.reduce(ends)])

    def seen(self, x: Floats, rows: Ints | None = None) -> Floats:
        """Unscaled rows as the learner sees them."""
        scaled = self.learners_scaling.scaled(
            frozen(x), np.arange(len(x)) if rows is None else rows
        )
        return frozen(expanded(scaled, self.expand))

    def examples(self, part: Part) -> Examples:
        x, rows = self.data.x, part.rows
        if not self.data.complete or self.scale != "none":
            return Examples(self.seen(x, rows), part.y)
        in_a_run = (
            len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all()
        )
        chosen = x[rows[0] : rows[-1] + 1] if in_a_run else x.take(rows, axis=0)  # A slice is free.
        return Examples(frozen(expanded(chosen, self.expand)), part.y)

    def task(self, progress: Progress | None = None) -> Task:
        values = min(len(self.train.rows), len(self.test.rows)) * self.input_count
        if self.scale != "none":
            _ = self.scaling  # once, not in each thread
        train, test = in_parallel(self.examples, (self.train, self.test), 4 * values)
        columns = self.data.columns
        largest = self.data.largest if self.scale == "none" else self.scaling.largest
        if self.expand != "none":
            largest = float(max(train.x.max(), -train.x.min()))
        if largest > LARGEST_NUMBER:
            raise InputError("The added inputs are too large. Set scale to range or standard.")
        return Task(
            train,
            test,
            len(self.classes),
            self.settings,
            progress or Progress(),
            largest,
            tuple(2 if each.categories else each.levels for each in columns for _ in each.inputs),
            1.0 if self.settings.scale == self.scale else self.scaling.spread,
        )

    def starting_weights(self) -> Floats:
        return np.asarray(starting_weights(self.settings, self.input_count)[0])


def split_rows(data: Dataset, settings: Settings) -> Problem:
    """The split and the order are drawn for the whole table, whichever classes are chosen."""
    chosen = data.find_classes(settings.classes)
    classes = tuple(data.classes[i] for i in chosen)
    place = np.full(len(data.classes), -1)
    place[chosen] = range(len(chosen))

    rows = np.arange(len(data.y))
    if len(chosen) < len(data.classes):
        rows = np.sort(np.concatenate([data.class_rows[i] for i in chosen]))
    if data.test_rows and settings.split.startswith(_BY_CLASS):
        settings = replace(settings, split="none")
    trains = _training_rows(data, chosen, settings)[rows]
    tests = rows >= len(data.y) - data.test_rows if data.test_rows else ~trains
    train_rows, test_rows = rows[trains], rows[tests]
    if settings.order == "shuffled":
        shuffled, is_training = _shuffled(len(data.y), settings.seed), np.zeros(len(data.y), bool)
        is_training[train_rows] = True
        train_rows = shuffled[is_training[shuffled]]
    elif settings.order == "by-class":
        train_rows = train_rows[np.argsort(place[data.y[train_rows]], kind="stable")]
    train, test = (Part(part, place[data.y[part]]) for part in (train_rows, test_rows))

    counts = np.bincount(train.y, minlength=len(classes))
    if not counts.all():
        raise InputError(
            f"The split {quoted(settings.split)} leaves class {quoted(classes[counts.argmin()])} "
            "no training rows. Choose another split, or leave that class out."
        )
    if classes != settings.classes:
        settings = replace(settings, classes=classes)
    problem = Problem(data.with_features(settings.features), settings, train, test)
    inputs = problem.input_count
    if problem.expand != "none" and (
        inputs > MAX_EXPANDED_INPUTS or inputs * len(rows) > MAX_CELLS
    ):
        raise InputError(
            f"With its added inputs this table would have {inputs:,}, in {len(rows):,} rows. The "
            f"limits are {MAX_EXPANDED_INPUTS:,} inputs and {MAX_CELLS:,} values. Choose fewer "
            "features, or the kernel learner's polynomial kernel."
        )
    return problem


def trainable_classes(data: Dataset, settings: Settings) -> tuple[str, ...]:
    """The classes that the split leaves training rows."""
    needs_two = settings.split.startswith(_BY_CLASS) and not data.test_rows
    possible = [i for i, rows in enumerate(data.class_rows) if len(rows) > needs_two]
    trains = _training_rows(data, possible, settings)
    return tuple(data.classes[i] for i in possible if trains[data.class_rows[i]].any())


@lru_cache(4)  # Other settings are often tried on the same rows.
def _shuffled(rows: int, seed: int) -> Ints:
    return np.argsort(Random([seed, _ORDER_STREAM]).random(rows))


def _training_rows(data: Dataset, chosen: list[int], settings: Settings) -> Flags:
    method, _, argument = settings.split.partition(":")
    method = "none" if data.test_rows and method in _BY_CLASS else method
    trains = np.full(len(data.y), method == "none")
    if method == "first":
        trains[: _row_numbers(argument, data)[0]] = True
    elif method == "rows":
        trains[_row_numbers(argument, data) - 1] = True
    elif method == "halves":
        for rows in _splittable(data, chosen):
            trains[rows[: len(rows) // 2]] = True
    elif method == "random":
        keys = Random([settings.seed, _SPLIT_STREAM]).random(len(data.y))
        for rows in _splittable(data, chosen):
            tested = min(max(int(len(rows) * float(argument) + 0.5), 1), len(rows) - 1)
            trains[rows[np.argsort(keys[rows])[tested:]]] = True
    trains[len(trains) - data.test_rows :] = False
    return trains


def _row_numbers(text: str, data: Dataset) -> Ints:
    numbers = np.array(text.split(","), np.int64)
    if numbers.max() > (rows := len(data.y) - data.test_rows):
        raise InputError(
            f"The split asks for row {numbers.max():,}, but the data has {rows:,} rows. "
            "Choose another split."
        )
    return numbers


def _splittable(data: Dataset, chosen: list[int]) -> list[Ints]:
    for i in chosen:
        if len(data.class_rows[i]) < 2:
            raise InputError(
                f"Class {quoted(data.classes[i])} has only one row, too few to split into training "
                "and test rows. Leave that class out, or set the split to none."
            )
    return [data.class_rows[i] for i in chosen]
