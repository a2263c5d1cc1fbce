"""The rows that a student may have trained on, and the right programs they may have written."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations, zip_longest

import numpy as np

from perceptron.checking import loop
from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.caching import cached_property
from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.core.random import Random
from perceptron.core.settings import Settings
from perceptron.experiment.split import split_rows
from perceptron.learners.table import BASELINE

MAX_VALUES = 200_000  # training rows x weights
AT_ZERO = {"positive": 1.0, "negative": -1.0, "mistake": 0.0}
LETTER_LEVELS = 15
_LAB_ROWS, _TEMPLATE_ROWS = 13, (0, 1, 2, 9, 10)
_RARITY = (2.5, 2, 1, 1, 1, 1.5, 3)  # of each convention, in the order of a program's fields
FEW_ROWS, _MANY_ORDERS = 6, 400


class Exercise:
    """Rows are places in `x`: the training rows in their order, and then the test rows."""

    def __init__(self, data: Dataset, settings: Settings, eta_given: bool = False) -> None:
        """Without `eta_given`, the settings' eta is only a default and is held against no one."""
        self.eta_given, self.is_bayes = eta_given, settings.learner == BASELINE
        self._as_chosen = settings  # `self.settings` are those of the classic rule
        order = "file" if settings.order in ("reshuffled", "random-mistake") else settings.order
        problem = split_rows(data, replace(settings, learner="classic", expand="none", order=order))
        if len(problem.classes) != 2:
            raise InputError(f"A run is checked on two classes, not {len(problem.classes)}.")
        self.data, self.problem, self.settings = data, problem, problem.settings
        self.size = len(problem.data.inputs) + 1
        if len(problem.train.rows) * self.size > MAX_VALUES:
            raise InputError(
                f"A run is checked on up to {MAX_VALUES:,} values (training rows x weights)."
            )
        tested = MAX_VALUES // self.size
        self.table_rows = np.append(problem.train.rows, problem.test.rows[:tested])
        self.targets = np.where(np.append(problem.train.y, problem.test.y[:tested]), -1.0, 1.0)
        seen = problem.seen(problem.data.x[self.table_rows])
        self.x = np.column_stack([seen, np.ones(len(seen))])
        self.train = np.arange(len(problem.train.rows))
        self.rate = settings.eta if settings.step == "error" else settings.eta / 2
        whole = bool((seen == seen.round()).all())
        self.divisors = (1, LETTER_LEVELS) if whole and 1 < seen.max() <= LETTER_LEVELS else (1,)
        self.coarse = whole and self.size <= 4  # Different runs then often print the same.
        self.wide = self.size > 8  # Different runs then never print the same by accident.
        self._inputs = {
            by: self.x / np.append(np.full(self.size - 1, by), 1) for by in self.divisors
        }

    @property
    def key(self) -> tuple[str, Settings, bool]:
        """The same for exercises that give the same verdicts."""
        return self.data.digest, self._as_chosen, self.eta_given

    def inputs(self, divisor: float) -> Floats:
        return np.asarray(self._inputs[int(divisor)])

    @cached_property
    def subsets(self) -> list[Ints]:
        """The exercise's training rows, and others that students often take."""
        everything = np.argsort(self.table_rows)
        found = [self.train, everything]
        if len(self.data.y) == len(everything) == _LAB_ROWS:
            found.append(everything[list(_TEMPLATE_ROWS)])
        elif self.settings.split == "halves":  # An odd row may go to either half.
            classes = [everything[self.targets[everything] == sign] for sign in (1, -1)]
            halves = np.concatenate([rows[: (len(rows) + 1) // 2] for rows in classes])
            found.append(everything[np.isin(everything, halves)])
        return _distinct(found)

    @cached_property
    def usual_orders(self) -> list[Ints]:
        found = []
        for rows in self.subsets:
            plus, minus = (rows[self.targets[rows] == sign] for sign in (1, -1))
            found += [rows, np.append(plus, minus), np.append(minus, plus)]
            if len(rows) <= _LAB_ROWS:
                found += [_alternating(plus, minus), _alternating(minus, plus), rows[::-1]]
        return _distinct(found)

    @cached_property
    def usual_rows(self) -> loop.Rows:
        return self.rows_in(self.usual_orders)

    @cached_property
    def other_orders(self) -> loop.Rows:
        """Every order of a few training rows, or a sample of the orders of more."""
        if len(self.train) <= FEW_ROWS:
            return self.rows_in([np.array(each) for each in permutations(self.train)])
        random = Random(0)
        count = _MANY_ORDERS if len(self.train) <= 2 * _LAB_ROWS else 1
        return self.rows_in([random.permutation(self.train) for _ in range(count)])

    def rows_in(self, orders: Sequence[Ints]) -> loop.Rows:
        lengths = np.array([len(order) for order in orders])
        padded = np.zeros((len(orders), lengths.max()), np.int64)
        for place, order in zip(padded, orders, strict=True):
            place[: len(order)] = order
        return loop.Rows(self.x, self.targets, padded, lengths)

    def programs(
        self,
        orders: int,
        rates: Sequence[float],
        ties: bool = False,
        thresholds: Sequence[float] = (0.0,),
        first_places: Sequence[int] = (0,),
    ) -> Floats:
        """Right programs, those that depart least from the exercise first.

        With `ties`, a sum of exactly 0 is likely enough for the rule there to show.
        """
        usual = AT_ZERO[self.settings.zero]
        zeros = list(dict.fromkeys([usual, *(AT_ZERO.values() if ties else ())]))
        choices = (range(orders), first_places, rates, (1, -1), self.divisors, zeros, thresholds)
        conventions = np.stack(np.meshgrid(*choices, indexing="ij"), -1).reshape(-1, len(choices))
        programs = np.zeros((len(conventions), loop.FIELDS))
        programs[:, : loop.FIXED_BIAS] = conventions
        programs[:, loop.FIXED_BIAS] = self.settings.bias == "no"
        departs = programs[:, : loop.FIXED_BIAS] != programs[0, : loop.FIXED_BIAS]
        departures = departs @ _RARITY + 2 * ~np.isin(programs[:, loop.RATE], rates[:2])
        return np.asarray(programs[np.argsort(departures, kind="stable")])

    def errors(self, program: Floats, weights: Floats, rows: Ints) -> Floats:
        """Target minus output under a program's conventions: sets of weights by rows."""
        totals = weights @ self.inputs(program[loop.DIVISOR])[rows].T - program[loop.THRESHOLD]
        targets = program[loop.SIGN] * self.targets[rows]
        at_zero = program[loop.AT_ZERO] or -targets
        return np.asarray(targets - np.where(np.abs(totals) < 1e-12, at_zero, np.sign(totals)))

    def is_training(self, rows: Ints) -> Flags:
        return rows < len(self.train)


def _alternating(first: Ints, second: Ints) -> Ints:
    return np.array([row for pair in zip_longest(first, second) for row in pair if row is not None])


def _distinct(orders: list[Ints]) -> list[Ints]:
    return list({order.tobytes(): order for order in orders}.values())
