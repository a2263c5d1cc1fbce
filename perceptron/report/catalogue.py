"""A result's charts and tables, by the names that a program asks for."""

from collections.abc import Callable
from typing import Any, TypeVar

from perceptron.analysis import studies
from perceptron.charts import comparison, features, grids, points, training
from perceptron.charts.base import Chart
from perceptron.core.arrays import Columns
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.names import find_name
from perceptron.core.progress import Progress
from perceptron.experiment.metrics import Score
from perceptron.experiment.result import Result
from perceptron.report import tables, worked

T = TypeVar("T")


def _needed(part: T | None, what: str) -> T:
    if part is None:
        raise InputError(f"This chart needs {what}, which this run does not have.")
    return part


def _weights(result: Result) -> Any:
    return _needed(result.shown_weights, "one perceptron's weights")


def _place(result: Result, name: str | None, usual: int = 0) -> int:
    inputs = result.problem.data.inputs
    place = min(usual, len(inputs) - 1) if name is None else find_name(name, inputs)
    if place is None:
        raise InputError(f"This run has no input {quoted(name)}. It has {listed(inputs)}.")
    return place


def _confusion(result: Result, score: Score, model: str) -> Chart:
    return grids.confusion_matrix(
        score, result.classes, model, f"On {result.problem.scored_on} rows"
    )


def _accuracy(result: Result) -> Chart:
    _needed(result.history, "epochs of its own")
    return training.accuracy_by_epoch(result)


def _loss(result: Result) -> Chart:
    history = _needed(result.history, "a loss")
    _needed(history.loss, "a loss")
    return training.loss_by_epoch(history)


def _boundaries(result: Result, bayes: bool = False) -> Chart:
    _needed(len(result.problem.data.inputs) == 2 or None, "just two features")
    return points.decision_plane(result, with_bayes=bayes)


def _scatter(result: Result, across: str | None = None, up: str | None = None) -> Chart:
    places = _place(result, across), _place(result, up, 1)
    return points.scatter(result.problem.data, places, result.classes, result.classes)


def _distribution(result: Result, feature: str | None = None) -> Chart:
    place = _place(result, feature)
    return features.distribution(result.problem.data, place, result.classes, result.classes)


def _likelihoods(result: Result, feature: str | None = None, value: float | None = None) -> Chart:
    place = _place(result, feature)
    marked = result.problem.scaling.fill[place] if value is None else value
    return features.likelihood_curves(result, place, marked)


def _contributions(result: Result, row: Any = None) -> Chart:
    data = result.problem.data
    x = data.x[result.problem.scored.rows[:1]] if row is None else data.encode([row])
    return training.contribution_bars(result, worked.contributions(result, _weights(result), x))


def _class_accuracy(result: Result) -> Chart:
    subtitle = f"The share of each class's {result.problem.scored_on} rows answered right"
    return comparison.accuracy_dots(
        result.classes, result.score.recall, "Accuracy by class", subtitle, "True class"
    )


def _eta_sweep(result: Result) -> Chart:
    found = studies.sweep_eta(result.data, result.settings, Progress())
    return comparison.eta_sweep(found, result.problem.scored_on)


def _repeats(result: Result, runs: int = 100) -> Chart:
    errors = studies.repeat(result.data, result.settings, runs, Progress()).errors
    title = f"{result.problem.scored_on.capitalize()} error"
    return comparison.spread_bars(errors, title, "Rows wrong", True)


def _pair_map(result: Result) -> Chart:
    settings = studies.with_many_classes(result.data, result.settings)
    return grids.pair_map(studies.pair_accuracies(result.data, settings, None, Progress()))


CHARTS: dict[str, Callable[..., Chart]] = {
    "accuracy_by_epoch": _accuracy,
    "loss_by_epoch": _loss,
    "confusion": lambda result: _confusion(result, result.score, "Perceptron"),
    "confusion_naive_bayes": lambda result: _confusion(result, result.bayes_score, "Naive Bayes"),
    "comparison": lambda result: comparison.accuracy_intervals(
        result.score, result.bayes_score, result.problem.scored_on
    ),
    "class_accuracy": _class_accuracy,
    "boundaries": _boundaries,
    "weights": lambda result: training.weight_bars(result, _weights(result)),
    "sums": lambda result: training.pulling_apart(result, _weights(result)),
    "contributions": _contributions,
    "likelihoods": _likelihoods,
    "class_counts": lambda result: features.class_counts(result.data, result.data.classes),
    "distribution": _distribution,
    "scatter": _scatter,
    "eta_sweep": _eta_sweep,
    "repeats": _repeats,
    "pair_map": _pair_map,
}

TABLES: dict[str, Callable[[Result], Columns]] = {
    "epochs": Result.epochs,
    "pairs": tables.pairs,
    "weights": tables.weights,
    "hidden_weights": tables.hidden_weights,
    "confusion": lambda result: tables.confusion(result.score, result.classes),
    "confusion_naive_bayes": lambda result: tables.confusion(result.bayes_score, result.classes),
    "predictions": tables.predictions,
    "comparison": lambda result: tables.comparison(
        result.score, result.bayes_score, result.classes
    ),
    "most_confused": lambda result: tables.most_confused(result.score, result.classes),
}
