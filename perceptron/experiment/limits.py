"""Refuses a run that would take more than about a minute, before it starts."""

from dataclasses import replace

from perceptron.core.errors import InputError
from perceptron.core.formatting import counted
from perceptron.experiment.split import Problem
from perceptron.learners.fitting import seconds

MAX_SECONDS = 60
_SECONDS_A_RUN = 0.0005  # beside the learner's own


def expected_seconds(problem: Problem) -> float:
    sizes = (
        len(problem.train.rows),
        len(problem.test.rows),
        problem.input_count,
        len(problem.classes),
    )
    return seconds(problem.settings, *sizes) + _SECONDS_A_RUN


def check_workload(problem: Problem, runs: int = 1) -> None:
    settings, rows, classes = problem.settings, len(problem.train.rows), len(problem.classes)

    if runs * expected_seconds(problem) <= MAX_SECONDS:
        return
    size = f"{counted(rows, 'training row')}{f', {runs:,} times over' if runs > 1 else ''}"
    without_pocket = replace(problem, settings=replace(settings, keep="best"))
    if runs * expected_seconds(without_pocket) <= MAX_SECONDS:
        raise InputError(
            f"The pocket scores the training rows after every update, which could take minutes for "
            f"{size}. Set keep to best, or set max_updates."
        )
    raise InputError(
        f"This run is too big: {size}, {counted(problem.input_count, 'input')} and "
        f"{counted(classes, 'class')}. Lower max_epochs, or choose fewer classes, features or "
        "training rows."
    )
