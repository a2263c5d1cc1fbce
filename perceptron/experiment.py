"""Data and settings in, a result out."""

import numpy as np

from perceptron.arrays import Floats, Ints
from perceptron.dataset import Dataset
from perceptron.learners import linear
from perceptron.learners.all_pairs import LinearModel, class_pairs, pair_examples, train_pairs
from perceptron.learners.history import STOPS, History, StopRule
from perceptron.learners.kernel import train_kernel
from perceptron.learners.scaling import METHODS, scaled, scaled_rows
from perceptron.problem import Problem, pose
from perceptron.progress import Progress
from perceptron.result import Result
from perceptron.settings import Settings
from perceptron.workload import check_workload


def run(
    data: Dataset, settings: Settings | None = None, progress: Progress | None = None
) -> Result:
    """Train and score. Without settings, the data's own preset applies."""
    problem = pose(data, settings or Settings.preset(data.preset))
    check_workload(problem)
    progress = progress or Progress()
    if problem.settings.learner == "kernel":
        result = _run_kernel(data, problem, progress)
    elif len(problem.classes) == 2:
        result = _run_single(data, problem, progress)
    else:
        result = _run_vote(data, problem, progress)
    progress.advance()
    return result


def learning_rule(settings: Settings) -> linear.Rule:
    output_at_zero = 1.0 if settings.zero == "positive" else -1.0
    return linear.Rule(settings.eta, output_at_zero, settings.learner == "averaged")


def training_table(problem: Problem) -> tuple[Floats, Floats]:
    """Of two classes: the rows as the perceptron sees them, in visiting order, and their targets."""
    columns, targets = pair_examples(problem.data.x, problem.train, 0, 1)
    return np.ascontiguousarray(scaled(columns, problem.scaling).T), targets


def train_linear_pairs(
    problem: Problem, pairs: Ints, progress: Progress
) -> tuple[LinearModel, Ints]:
    """The pairs' perceptrons and their PAIR_FIGURES."""
    settings, rule = problem.settings, learning_rule(problem.settings)
    weights, scalings, figures = train_pairs(
        problem.data.x,
        problem.train,
        problem.test,
        pairs,
        METHODS.index(settings.scale),
        problem.starting_weights(),
        rule,
        _stop_rule(settings),
        progress.state,
        progress.share,
    )
    progress.advance()
    return LinearModel(pairs, weights, scalings, rule.output_at_zero), figures


def _stop_rule(settings: Settings) -> StopRule:
    return StopRule(settings.max_epochs, settings.patience, settings.keep == "best")


def _run_single(data: Dataset, problem: Problem, progress: Progress) -> Result:
    x, scaling, rule = problem.data.x, problem.scaling, learning_rule(problem.settings)
    columns, targets = pair_examples(x, problem.train, 0, 1)
    test_columns, test_targets = pair_examples(x, problem.test, 0, 1)
    counts, weights, kept_epoch, stop = linear.train(
        scaled(columns, scaling),
        targets,
        scaled(test_columns, scaling),
        test_targets,
        problem.starting_weights(),
        rule,
        _stop_rule(problem.settings),
        progress.state,
        progress.share,
    )
    # Copies, because the loop's records have room for max_epochs.
    mistakes, train_correct, test_correct = counts.T.copy()
    weights = weights.copy()
    kept = weights[kept_epoch, linear.ANSWERING]
    model = LinearModel(class_pairs(2), kept[None], scaling[None], rule.output_at_zero)
    return Result(
        data,
        problem,
        model,
        model.elect(x, problem.train.rows, progress.state)[0],
        model.elect(x, problem.test.rows, progress.state)[0],
        History(mistakes, train_correct, test_correct, kept_epoch, STOPS[stop]),
        epoch_weights=weights,
    )


def _run_vote(data: Dataset, problem: Problem, progress: Progress) -> Result:
    model, figures = train_linear_pairs(problem, class_pairs(len(problem.classes)), progress)
    on_train, train_tied = model.elect(problem.data.x, problem.train.rows, progress.state)
    on_test, test_tied = model.elect(problem.data.x, problem.test.rows, progress.state)
    tied = test_tied if len(on_test) else train_tied
    return Result(data, problem, model, on_train, on_test, pair_figures=figures, tied=tied)


def _run_kernel(data: Dataset, problem: Problem, progress: Progress) -> Result:
    settings, x = problem.settings, problem.data.x
    found = train_kernel(
        scaled_rows(x[problem.train.rows], problem.scaling),
        problem.train.y,
        scaled_rows(x[problem.test.rows], problem.scaling),
        problem.test.y,
        len(problem.classes),
        eta=settings.eta,
        gamma=settings.gamma,
        margin=settings.margin,
        learn_metric=settings.metric == "learned",
        rule=_stop_rule(settings),
        progress=progress,
    )
    return Result(
        data, problem, found.model, found.train_predicted, found.test_predicted, found.history
    )
