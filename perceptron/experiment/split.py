"""Which rows and columns an experiment learns from, and which it is tested on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, quoted
from perceptron.core.settings import Settings
from perceptron.learners.all_pairs import Examples
from perceptron.learners.scaling import METHODS, columns_of, fit_scaling, scaled

# Separate random streams, so that changing one setting never moves what another draws.
_SPLIT_STREAM, _ORDER_STREAM = 1, 2


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset  # every row, but only the chosen features
    settings: Settings  # with the classes spelled out as the data spells them
    train: Examples
    test: Examples

    @property
    def classes(self) -> tuple[str, ...]:
        return self.settings.classes

    @property
    def scored(self) -> Examples:
        """The rows that figures are given on: the test rows, or else the training rows."""
        return self.test if len(self.test.rows) else self.train

    @property
    def scored_on(self) -> str:
        return "test" if len(self.test.rows) else "training"

    @cached_property
    def scaling(self) -> Floats:
        return fit_scaling(
            columns_of(self.data.x, self.train.rows), METHODS.index(self.settings.scale)
        )

    @cached_property
    def training_range(self) -> tuple[Floats, Floats]:
        """Each input's lowest and highest value, unscaled. NaN if it is always missing."""
        x = self.data.x[self.train.rows]
        return np.fmin.reduce(x), np.fmax.reduce(x)

    def columns(self, examples: Examples) -> Floats:
        """Those rows as a learner sees them, filled in and scaled, with one input in each row."""
        return scaled(columns_of(self.data.x, examples.rows), self.scaling)

    def starting_weights(self) -> Floats:
        settings, size = self.settings, len(self.data.inputs) + 1
        if settings.weights:
            if len(settings.weights) != size:
                raise InputError(
                    f"weights needs {size} numbers ({size - 1} inputs, then the bias), "
                    f"not {len(settings.weights)}."
                )
            return np.array(settings.weights)
        if settings.init == "zeros":
            return np.zeros(size)
        random = np.random.default_rng(settings.seed)
        return (
            random.uniform(-1, 1, size)
            if settings.init == "uniform"
            else random.standard_normal(size)
        )


def split_rows(data: Dataset, settings: Settings) -> Problem:
    """The split and the order are drawn for the whole table, whichever classes are chosen."""
    chosen = data.find_classes(settings.classes)
    classes = tuple(data.classes[i] for i in chosen)
    place = np.full(len(data.classes), -1)
    place[chosen] = range(len(chosen))

    rows = np.sort(np.concatenate([data.class_rows[i] for i in chosen]))
    trains = _training_rows(data, chosen, settings)[rows]
    train_rows, test_rows = rows[trains], rows[~trains]
    if settings.order == "shuffled":
        train_rows = train_rows[
            np.argsort(_random_keys(data, settings.seed, _ORDER_STREAM)[train_rows])
        ]
    train, test = (Examples(part, place[data.y[part]]) for part in (train_rows, test_rows))

    counts = np.bincount(train.y, minlength=len(classes))
    if not counts.all():
        raise InputError(
            f"The split {quoted(settings.split)} leaves class {quoted(classes[counts.argmin()])} "
            "no training rows. Choose another split, or leave that class out."
        )
    if classes != settings.classes:
        settings = replace(settings, classes=classes)
    return Problem(data.with_features(settings.features), settings, train, test)


def trainable_classes(data: Dataset, settings: Settings) -> tuple[str, ...]:
    """The classes that the split leaves training rows."""
    needs_two = settings.split.startswith(("halves", "random"))
    possible = [i for i, rows in enumerate(data.class_rows) if len(rows) > needs_two]
    trains = _training_rows(data, possible, settings)
    return tuple(data.classes[i] for i in possible if trains[data.class_rows[i]].any())


def _random_keys(data: Dataset, seed: int, stream: int) -> Floats:
    return np.random.default_rng([seed, stream]).random(len(data.y))


def _training_rows(data: Dataset, chosen: list[int], settings: Settings) -> Flags:
    method, _, argument = settings.split.partition(":")
    trains = np.full(len(data.y), method == "none")
    if method == "first":
        trains[: _row_numbers(argument, data)[0]] = True
    elif method == "rows":
        trains[_row_numbers(argument, data) - 1] = True
    elif method == "halves":
        for rows in _splittable(data, chosen):
            trains[rows[: len(rows) // 2]] = True
    elif method == "random":
        keys = _random_keys(data, settings.seed, _SPLIT_STREAM)
        for rows in _splittable(data, chosen):
            tested = min(max(int(len(rows) * float(argument) + 0.5), 1), len(rows) - 1)
            trains[rows[np.argsort(keys[rows])[tested:]]] = True
    return trains


def _row_numbers(text: str, data: Dataset) -> Ints:
    numbers = np.array(text.split(","), np.int64)
    if numbers.max() > len(data.y):
        raise InputError(
            f"The split asks for row {numbers.max():,}, but the data has {len(data.y):,} rows. "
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
