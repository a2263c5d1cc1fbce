"""Roughly how many seconds each kind of learner takes on one core, judged before it starts.

The figures are nanoseconds, fitted to measured runs. `python -m benchmarks.workload` checks them.
"""

from typing import NamedTuple

from perceptron.core.errors import InputError

MAX_KERNEL_ROWS = 50_000  # training rows; the time grows with their square
MAX_KERNEL_SCORES = 10**7
NANOSECOND = 1e-9
_CACHED_VALUES = 4 * 10**6  # Single-precision rows past this come from memory, which is slower.
_METRIC_VALUES, _METRIC_ANCHORS = 500_000, 2_000  # the sample that metric.py takes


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
    settling: float  # visits that it takes to undo the starting weights, with steady gains
    streams: bool  # rows in a fixed order, past a rule that moves only at mistakes
    components: int
    kernel: str
    learns_metric: bool
    has_margin: bool
    counts_values: bool  # as categorical Naive Bayes does
    wrong: float = 0.2  # the share of rows that a line gets wrong

    def epochs(self, spells: int) -> int:
        """Patience ends training after a few spells of it, and after fewer if they are long."""
        waited = 2 * self.patience + (spells - 2) * min(self.patience, 10)
        settled = int(self.settling / self.rows)
        return min(self.max_epochs, settled + waited if waited else self.max_epochs)

    @property
    def all_rows(self) -> float:
        return self.rows + self.test_rows


def _linear(size: Size, share_updated: float, a_visit: float) -> float:
    epochs: float = size.epochs(6)
    if size.max_updates:
        epochs = min(epochs, size.max_updates / (size.rows * share_updated))
    visits = epochs * size.rows
    if size.seeks_mistakes:  # Every step is then an update, after a search for a wrong row.
        a_visit, share_updated = a_visit * (1 + 0.25 / share_updated), 1
    scoring = (epochs + 3) * size.all_rows * (2 + 0.15 * size.inputs)
    pocket = _pocket(size, visits * share_updated) if size.pocket else 0
    return (1500 * epochs + visits * a_visit + scoring + pocket) * NANOSECOND


def _pocket(size: Size, updates: float) -> float:
    """After an update it looks at rows until as many are wrong as for its own weights."""
    updates = min(updates, size.max_updates or updates)
    values = size.rows * (size.inputs + 2)
    a_look = values * min(1, 0.1 + 4 * size.wrong) * (0.025 if values < _CACHED_VALUES else 0.08)
    return updates * a_look


def linear(size: Size) -> float:
    a_visit = 4 + 0.25 * size.inputs if size.streams else 16 + 0.6 * size.inputs
    return _linear(size, size.wrong, a_visit)


def averaged(size: Size) -> float:
    return _linear(size._replace(pocket=False), size.wrong, 10 + 0.4 * size.inputs)


def at_every_row(size: Size) -> float:
    """Its steps are small, so the pocket needs a long look to tell the new weights from its own."""
    return _linear(size._replace(wrong=max(size.wrong, 0.1)), 1, 30 + size.inputs)


def kernel(size: Size) -> float:
    if size.rows > MAX_KERNEL_ROWS:
        raise InputError(
            f"The kernel learner takes at most {MAX_KERNEL_ROWS:,} training rows, not "
            f"{size.rows:,.0f}. Choose the averaged learner, "
            f"or a split such as first:{MAX_KERNEL_ROWS}."
        )
    if (scores := size.all_rows * size.classes) > MAX_KERNEL_SCORES:
        raise InputError(
            f"The kernel learner takes at most {MAX_KERNEL_SCORES:,} rows x classes, "
            f"not {scores:,.0f}. Choose fewer classes, or the averaged learner."
        )
    inputs = min(size.inputs, size.components or size.inputs)
    epochs = size._replace(settling=0).epochs(3)  # It starts from nothing.
    # Most rows update in the first epoch and fewer in each later one, unless no curve fits them.
    updates_a_row = 0.6 * epochs if size.kernel == "polynomial" else epochs**0.6
    updates = size.rows * updates_a_row * (1 if size.has_margin else 0.4)
    updates = min(updates, size.max_updates or updates)
    an_input = 0.06 if size.all_rows * inputs < _CACHED_VALUES else 0.17
    a_kernel = {"rational": 0.5, "polynomial": 1.5, "rbf": 6}[size.kernel] + inputs * an_input
    training = updates * size.all_rows * a_kernel + epochs * (40_000 + 5 * scores)
    return (training + _metric(size, inputs)) * NANOSECOND


def _metric(size: Size, inputs: int) -> float:
    sample = min(size.rows, _METRIC_VALUES / inputs)
    anchors = min(sample, _METRIC_ANCHORS)
    neighbours = anchors * sample * (1.5 + 0.06 * inputs)
    a_round = neighbours + anchors * inputs * (100 + 0.5 * inputs) + _eigenvectors(inputs)
    total = neighbours + (3 * a_round if size.learns_metric else 0)
    if inputs < size.inputs:
        covariance = 0.03 * size.inputs * min(size.rows * size.inputs, 10 * _METRIC_VALUES)
        total += covariance + _eigenvectors(size.inputs)
    placed = inputs if size.learns_metric or inputs < size.inputs else 0
    return total + size.all_rows * size.inputs * (8 + 0.04 * placed)


def _eigenvectors(inputs: int) -> float:
    return inputs**2 * (40 + 0.08 * inputs)


def network(size: Size) -> float:
    epochs = min(size.epochs(5), size.max_updates / size.rows or size.max_epochs)
    a_pass = 10 + 0.15 * (size.units + 10) * (size.inputs + size.classes + 10)
    return (3 * epochs * size.rows + (epochs + 1) * size.all_rows) * a_pass * NANOSECOND


def naive_bayes(size: Size) -> float:
    a_value = 20 + 7 * size.classes if size.counts_values else 3 + size.classes
    return size.all_rows * (50 + size.inputs * a_value) * NANOSECOND
