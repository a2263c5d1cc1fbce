"""Refuses a run that would take more than about a minute, before it starts."""

from perceptron.core.errors import InputError
from perceptron.experiment.split import Problem
from perceptron.learners.kernel import MAX_KERNEL_ROWS

MAX_OPERATIONS = 5 * 10**10
MAX_RECORDED_WEIGHTS = 5 * 10**6
MAX_KERNEL_SCORES = 10**7
_ROW_OVERHEAD = 10  # visiting a row costs about as much as this many inputs
_KERNEL_LANES = 25  # kernel values are computed many at a time, and only for rows that update


def check_workload(problem: Problem, runs: int = 1) -> None:
    settings = problem.settings
    rows, classes, inputs = len(problem.train.rows), len(problem.classes), len(problem.data.inputs)
    all_rows, pairs = rows + len(problem.test.rows), classes * (classes - 1) // 2
    # With patience, training ends long before a distant max_epochs.
    spells = 3 if settings.learner == "kernel" else 10
    epochs = min(settings.max_epochs, spells * settings.patience or settings.max_epochs)
    if settings.learner == "kernel":
        if rows > MAX_KERNEL_ROWS:
            raise InputError(
                f"The kernel learner takes at most {MAX_KERNEL_ROWS:,} "
                f"training rows, not {rows:,}. "
                f"Choose the averaged learner, or a split such as first:{MAX_KERNEL_ROWS}."
            )
        if all_rows * classes > MAX_KERNEL_SCORES:
            raise InputError(
                f"The kernel learner takes at most {MAX_KERNEL_SCORES:,} rows x classes, "
                f"not {all_rows * classes:,}. Choose fewer classes, or the averaged learner."
            )
        visits = epochs * rows * all_rows // _KERNEL_LANES
        size = f"{rows:,} rows x {epochs:,} epochs with the kernel learner"
    else:
        if settings.max_epochs * inputs > MAX_RECORDED_WEIGHTS:
            raise InputError(
                f"This run is too big: with {inputs:,} inputs, lower max_epochs "
                f"to {MAX_RECORDED_WEIGHTS // inputs:,} or less."
            )
        # Each row trains in classes - 1 pairs, and every pair votes on it, several rows at a time.
        visits = epochs * rows * (classes - 1) + all_rows * pairs // 4
        size = f"{rows:,} rows x {epochs:,} epochs x {pairs:,} pair{'s' * (pairs > 1)} of classes"
    if runs * visits * (inputs + _ROW_OVERHEAD) > MAX_OPERATIONS:
        raise InputError(
            f"This run is too big: {size}{f', {runs} times over' * (runs > 1)}. "
            "Lower max_epochs, or choose fewer classes, features or training rows."
        )
