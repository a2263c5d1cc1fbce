"""Data and settings in, a result out."""

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import Dataset
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.limits import check_workload
from perceptron.experiment.result import Result
from perceptron.experiment.split import Problem, split_rows
from perceptron.learners import linear
from perceptron.learners.all_pairs import (
    AS_GIVEN,
    Examples,
    LinearModel,
    PairFigures,
    class_pairs,
    train_pairs,
)
from perceptron.learners.history import STOPS, History, StopRule
from perceptron.learners.kernel import train_kernel
from perceptron.learners.scaling import columns_of, scaled_rows


def run(
    data: Dataset, settings: Settings | None = None, progress: Progress | None = None
) -> Result:
    """Train and score. Without settings, the data's own preset applies."""
    problem = split_rows(data, settings or Settings.preset(data.preset))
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
    """Of two classes: the rows as the perceptron sees them, in its order, and their targets."""
    return problem.columns(problem.train).T.copy(), _targets(problem.train)


def train_each_pair(
    problem: Problem, x: Floats, method: int, pairs: Ints, progress: Progress
) -> tuple[Floats, PairFigures]:
    settings, start = problem.settings, problem.starting_weights()
    rule, stopping = learning_rule(settings), _stop_rule(settings)
    return train_pairs(
        x, problem.train, problem.test, pairs, method, start, rule, stopping, progress
    )


def _stop_rule(settings: Settings) -> StopRule:
    return StopRule(settings.max_epochs, settings.patience, settings.keep == "best")


def _targets(examples: Examples) -> Floats:
    return np.where(examples.y == 0, 1.0, -1.0)


def _run_single(data: Dataset, problem: Problem, progress: Progress) -> Result:
    rule = learning_rule(problem.settings)
    columns, test_columns = problem.columns(problem.train), problem.columns(problem.test)
    counts, weights, kept_epoch, stop = linear.train(
        columns,
        _targets(problem.train),
        test_columns,
        _targets(problem.test),
        problem.starting_weights(),
        rule,
        _stop_rule(problem.settings),
        progress.state,
        progress.share,
    )
    # Copies, because the loop's records have room for max_epochs.
    mistakes, train_correct, test_correct = counts.T.copy()
    weights = weights.copy()
    model = LinearModel(
        class_pairs(2), weights[kept_epoch, linear.ANSWERING][None], rule.output_at_zero
    )
    return Result(
        data,
        problem,
        model,
        model.elect(columns, progress)[0],
        model.elect(test_columns, progress)[0],
        History(mistakes, train_correct, test_correct, kept_epoch, STOPS[stop]),
        epoch_weights=weights,
    )


def _run_vote(data: Dataset, problem: Problem, progress: Progress) -> Result:
    x, pairs = scaled_rows(problem.data.x, problem.scaling), class_pairs(len(problem.classes))
    x.flags.writeable = False  # like a data set's, so that one compiled version serves both
    weights, figures = train_each_pair(problem, x, AS_GIVEN, pairs, progress)
    model = LinearModel(pairs, weights, learning_rule(problem.settings).output_at_zero)
    on_train, train_tied = model.elect(columns_of(x, problem.train.rows), progress)
    on_test, test_tied = model.elect(columns_of(x, problem.test.rows), progress)
    tied = test_tied if len(on_test) else train_tied
    return Result(data, problem, model, on_train, on_test, pair_figures=figures, tied=tied)


def _run_kernel(data: Dataset, problem: Problem, progress: Progress) -> Result:
    settings = problem.settings
    found = train_kernel(
        problem.columns(problem.train).T.copy(),
        problem.train.y,
        problem.columns(problem.test).T.copy(),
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
