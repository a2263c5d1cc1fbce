"""Roughly the most memory that a run takes beside its table, judged before it starts."""

from perceptron.experiment.split import Problem

_NUMBER = 8  # bytes
_BESIDE_A_ROW = 12  # numbers: its class, its place, its sums, its answer
_MOST_DISTANCES = 3_000_000


def expected_bytes(problem: Problem) -> int:
    settings, classes = problem.settings, len(problem.classes)
    rows, inputs = len(problem.train.rows) + len(problem.test.rows), problem.input_count
    # The scaled rows, and one more copy of some: a pair of classes, or the rows reordered.
    copies = 3.0 if problem.expand != "none" or settings.uses("metric") else 1 + min(1, 5 / classes)
    scores = 3 * classes + (settings.units if settings.uses("units") else 0)
    # The kernel's metric compares a sample of rows with each other, and the inputs too.
    metric = min(rows**2, _MOST_DISTANCES) + 8 * inputs**2 if settings.uses("metric") else 0
    return int(_NUMBER * (rows * (copies * inputs + scores + _BESIDE_A_ROW) + metric))
