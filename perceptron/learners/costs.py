"""Roughly how many seconds each kind of learner takes on one core, judged before it starts."""

from typing import NamedTuple

from perceptron.core.errors import InputError

MAX_KERNEL_ROWS = 50_000  # training rows; the time grows with their square
MAX_KERNEL_SCORES = 10**7
_MULTIPLICATION = 3e-10  # with its addition, in a loop that the processor does many at a time
_ROW = 10  # Visiting a row costs about as much as this many inputs.
_CACHED_VALUES = 500_000
_WRONG = 0.15  # the share of rows that a mistake-driven rule moves for, on a hard table


class Size(NamedTuple):
    """Of one run. Two-class learners are asked about each run that a wrapper makes."""

    rows: float  # for training
    test_rows: float
    inputs: int
    classes: int
    max_epochs: int
    patience: int
    max_updates: int
    units: int
    pocket: bool
    seeks_mistakes: bool

    def epochs(self, spells: int) -> int:
        """With patience, training ends after a few spells of it, long before a far max_epochs."""
        return min(self.max_epochs, spells * self.patience or self.max_epochs)


def _linear(size: Size, share_updated: float, pocket: bool) -> float:
    visits = size.epochs(10) * size.rows
    updates = min(visits * share_updated, size.max_updates or visits)
    scored = size.epochs(10) * (size.rows + size.test_rows) / 4
    # The pocket scores the rows after each update, until as many are wrong as for its own weights.
    # That is several times slower once they outgrow the processor's cache.
    share_checked = 1 / 15 if size.rows * size.inputs < _CACHED_VALUES else 1 / 4
    checked = updates * size.rows * share_checked if pocket else 0
    sought = 3 * visits if size.seeks_mistakes else 0
    return (
        (updates / share_updated + scored + checked + sought)
        * (size.inputs + _ROW)
        * _MULTIPLICATION
    )


def linear(size: Size) -> float:
    return _linear(size, _WRONG, size.pocket)


def averaged(size: Size) -> float:
    return _linear(size, _WRONG, pocket=False)


def at_every_row(size: Size) -> float:
    return 4 * _linear(size, 1, size.pocket)


def kernel(size: Size) -> float:
    all_rows = size.rows + size.test_rows
    if size.rows > MAX_KERNEL_ROWS:
        raise InputError(
            f"The kernel learner takes at most {MAX_KERNEL_ROWS:,} training rows, not "
            f"{size.rows:,.0f}. Choose the averaged learner, "
            f"or a split such as first:{MAX_KERNEL_ROWS}."
        )
    if all_rows * size.classes > MAX_KERNEL_SCORES:
        raise InputError(
            f"The kernel learner takes at most {MAX_KERNEL_SCORES:,} rows x classes, "
            f"not {all_rows * size.classes:,.0f}. Choose fewer classes, or the averaged learner."
        )
    # Most rows update in the first epoch, and few in each later one.
    updates = size.rows * (0.7 + _WRONG * size.epochs(3))
    updates = min(updates, size.max_updates or updates)
    metric = 3 * size.inputs**3 + all_rows * size.inputs**2 / 5
    return (updates * all_rows * (size.inputs + _ROW) / 3 + metric) * _MULTIPLICATION


def network(size: Size) -> float:
    passes = size.epochs(5) * (4 * size.rows + size.test_rows)
    return passes * (size.units + _ROW) * (size.inputs + size.classes + _ROW) * _MULTIPLICATION / 2


def naive_bayes(size: Size) -> float:
    return 4 * (size.rows + size.test_rows) * size.inputs * size.classes * _MULTIPLICATION
