"""Refuses a run that would take more than about a minute, before it starts."""

from dataclasses import replace

import numpy as np

from perceptron.core.errors import InputError
from perceptron.core.formatting import counted
from perceptron.core.settings import Settings
from perceptron.experiment.split import Part, Problem
from perceptron.learners.costs import NANOSECOND, Size
from perceptron.learners.fitting import fit, rule_of, wrapper
from perceptron.learners.table import BASELINE, LEARNERS

MAX_SECONDS = 60
_SECONDS_A_RUN, _SECONDS_A_PAIR = 3e-4, 5e-5  # beside the learner's own
_WORTH_A_TRIAL = 0.5  # seconds
_TRIAL_ROWS, _TRIAL_PAIRS = 4000, 8


def expected_seconds(problem: Problem, runs: int = 1) -> float:
    """On one core, with the baseline. Raises InputError past one of the learner's limits."""
    size = _size(problem)
    seconds = runs * _seconds(problem, size)
    if size.pocket and seconds > _WORTH_A_TRIAL:
        # The pocket takes a hundred times longer on hard rows than on easy ones, so some are tried.
        firsts = range(0, size.classes - 1, 1 + size.classes // _TRIAL_PAIRS)
        wrong = sum(_share_wrong(problem, first) for first in firsts) / len(firsts)
        return runs * _seconds(problem, size._replace(wrong=wrong))
    return seconds


def _size(problem: Problem) -> Size:
    settings, classes = problem.settings, len(problem.classes)
    from_zero = settings.uses("init") and settings.init == "zeros" and not settings.weights
    rule, at_random = rule_of(settings), settings.order in ("reshuffled", "random-mistake")
    return Size(
        len(problem.train.rows),
        len(problem.test.rows),
        problem.input_count,
        classes,
        settings.max_epochs,
        settings.patience,
        settings.max_updates,
        settings.units,
        pocket=settings.keep == "pocket"
        and settings.method.two_classes
        and wrapper(settings, classes) in ("", "pairs"),
        seeks_mistakes=settings.order == "random-mistake",
        settling=0 if from_zero else min(150 / settings.eta, 1e15),
        streams=rule is not None and rule.mistake_driven and not at_random,
        components=settings.components,
        kernel=settings.kernel,
        learns_metric=settings.metric == "learned",
        has_margin=settings.margin > 0,
        counts_values=settings.bayes == "categorical",
    )


def _seconds(problem: Problem, size: Size) -> float:
    cost, classes = problem.settings.method.cost, size.classes
    match wrapper(problem.settings, classes):
        case "pairs":
            pair = size._replace(rows=2 * size.rows / classes, test_rows=0, classes=2)
            copying, voting = pair.rows * size.inputs, size.all_rows * (2 + 0.1 * size.inputs)
            a_pair = _SECONDS_A_PAIR + cost(pair) + (copying + voting) * NANOSECOND
            learning = classes * (classes - 1) / 2 * a_pair
        case "rest":
            learning = classes * cost(size._replace(classes=2, wrong=size.wrong / 2))
        case "argmax":  # A row moves two of the weight vectors, not all.
            learning = (1 + 0.4 * classes) * cost(size._replace(classes=2))
        case _:
            learning = cost(size)
    preparing = (5 * len(problem.data.y) + size.all_rows * (100 + 4 * size.inputs)) * NANOSECOND
    baseline = LEARNERS[BASELINE].cost(size._replace(inputs=len(problem.data.inputs)))
    return _SECONDS_A_RUN + preparing + learning + baseline / 2  # It scores only some of the rows.


def _share_wrong(problem: Problem, first: int) -> float:
    """In a perceptron's first epoch, on some rows of that class and the next."""
    places = np.flatnonzero(np.isin(problem.train.y, (first, first + 1)))
    places = places[np.argsort(problem.train.y[places], kind="stable")]
    places = places[:: 1 + len(places) // _TRIAL_ROWS]
    rows, y = problem.train.rows[places], problem.train.y[places] - first
    settings = Settings.preset(
        "textbook",
        classes=problem.classes[first : first + 2],
        max_epochs=1,
        order="reshuffled",
        scale=problem.scale,
        expand=problem.expand,
    )
    trial = Problem(problem.data, settings, Part(rows, y), Part(rows[:0], y[:0]))
    history = fit(trial.task()).history
    return (1 + int(history.updates.sum())) / len(rows) if history else 1.0


def check_workload(problem: Problem, runs: int = 1) -> float:
    """Returns the seconds that all the runs should take."""
    settings, rows, classes = problem.settings, len(problem.train.rows), len(problem.classes)

    if (seconds := expected_seconds(problem, runs)) <= MAX_SECONDS:
        return seconds
    size = f"{counted(rows, 'training row')}{f', {runs:,} times over' if runs > 1 else ''}"
    without_pocket = replace(problem, settings=replace(settings, keep="best"))
    if expected_seconds(without_pocket, runs) <= MAX_SECONDS:
        raise InputError(
            f"The pocket scores the training rows after every update, which could take minutes for "
            f"{size}. Set keep to best, or set max_updates."
        )
    raise InputError(
        f"This run is too big: {size}, {counted(problem.input_count, 'input')} and "
        f"{counted(classes, 'class')}. Lower max_epochs, or choose fewer classes, features or "
        "training rows."
    )
