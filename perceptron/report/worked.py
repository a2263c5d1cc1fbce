"""Calculations written out, as a student would do them by hand."""

import math

import numpy as np

from perceptron.checking.verdict import Step, Verdict
from perceptron.core.arrays import Columns, Floats
from perceptron.core.formatting import counted, number, numbers, percent, percents
from perceptron.experiment.result import Result
from perceptron.learners.naive_bayes import GaussianBayes
from perceptron.report.tables import joined


def likeliest(result: Result, point: Floats, limit: int = 4) -> list[int]:
    """As many classes as fit side by side, in their usual order."""
    return sorted(np.argsort(-result.bayes.scores(point[None])[0], kind="stable")[:limit].tolist())


def priors(result: Result, shown: list[int]) -> Columns:
    counts = np.bincount(result.problem.train.y)
    return {
        "Class": [result.classes[i] for i in shown],
        "Prior": [
            f"{counts[i]:,} / {counts.sum():,} = {number(result.bayes.priors[i])}" for i in shown
        ],
    }


def means_and_variances(result: Result, bayes: GaussianBayes, shown: list[int]) -> Columns:
    by_class = (
        {
            f"{result.classes[i]}: mean": numbers(bayes.means[i]),
            f"{result.classes[i]}: variance": numbers(bayes.variances[i]),
        }
        for i in shown
    )
    return joined({"Input": result.problem.data.inputs}, *by_class)


def bayes_calculation(result: Result, point: Floats, shown: list[int]) -> Columns:
    """One factor a row, then their product and its share, for the classes in `shown`."""
    bayes, inputs = result.bayes, result.problem.data.inputs
    logs, scores = bayes.log_likelihoods(point[None])[0], bayes.scores(point[None])[0]
    posteriors = bayes.posteriors(point[None])[0]

    def factor(label: int, place: int) -> str:
        if not isinstance(bayes, GaussianBayes):
            return _from_log(logs[label, place])
        arguments = numbers(
            np.array([point[place], bayes.means[label, place], bayes.variances[label, place]])
        )
        return "N({}; {}, {}) = ".format(*arguments) + _from_log(logs[label, place])

    def column(label: int) -> list[str]:
        factors = [factor(label, place) for place in range(len(inputs))]
        ending = [_from_log(scores[label]), number(scores[label]), percent(posteriors[label])]
        return [number(bayes.priors[label]), *factors, *ending]

    given = [
        f"× likelihood of {name} = {number(value)}"
        for name, value in zip(inputs, point, strict=True)
    ]
    steps = [
        "Prior",
        *given,
        "= product",
        "Its natural log",
        "Posterior: its share of all products",
    ]
    return joined({"Step": steps}, *({result.classes[label]: column(label)} for label in shown))


def _from_log(log: float) -> str:
    """exp(log), also where that is too small or too large for a float."""
    if abs(log) < 700:
        return number(math.exp(log))
    return f"exp({number(log)})"


def ranking(result: Result, x: Floats, limit: int = 5) -> Columns:
    """The leading classes for one row, the answer first."""
    standings, answer = result.standings(x)[0], result.answer(x)[0]
    order = sorted(range(len(standings)), key=lambda i: (i != answer, -standings[i]))[:limit]
    measure = "Score" if result.pair_figures is None else "Pairs won"
    return {"Class": [result.classes[i] for i in order], measure: numbers(standings[order])}


def bayes_ranking(result: Result, posteriors: Floats, limit: int = 5) -> Columns:
    order = np.argsort(-posteriors, kind="stable")[:limit]
    return {"Class": [result.classes[i] for i in order], "Probability": percents(posteriors[order])}


def verdict_sentence(verdict: Verdict) -> str:
    read_as = f"printed after each {verdict.after}{', bias first' * verdict.bias_first}"
    if verdict.confirmed:
        ending = (
            f"The last weights still get {counted(verdict.rows_wrong, 'training row')} wrong."
            if verdict.rows_wrong
            else "The last weights get every training row right."
        )
        return (
            f"Your run is right: {counted(verdict.lines, 'set')} of weights, "
            f"{read_as}, and all agree. {ending}"
        )
    before = f"The {counted(verdict.matched, 'set')} of weights before it agreed. " * bool(
        verdict.matched
    )
    idle = (
        ""
        if verdict.steps
        else " A right run makes no update here: no training row is wrong any more."
    )
    return (
        f"Line {verdict.wrong_line:,} is the first that is wrong. "
        f"{before}It was read as {read_as}.{idle}"
    )


def step_sentences(step: Step, eta: float) -> list[str]:
    def term(value: float) -> str:
        return f"({number(value)})" if value < 0 else number(value)

    products = [
        f"{term(w)} × {term(x)}" for w, x in zip(step.before[:-1], step.inputs[:-1], strict=True)
    ]
    output = step.target - step.error
    return [
        f"sum = {' + '.join(products)} + {term(step.before[-1])} = {number(step.total)}",
        f"y = {output:+.0f}, target = {step.target:+.0f}, "
        f"e = {term(step.target)} − {term(output)} = {number(step.error)}",
        f"Each weight moves by eta × e × x = {number(eta)} × {term(step.error)} × x"
        if step.error
        else "e is 0, so no weight may move.",
    ]


def step_table(step: Step, inputs: tuple[str, ...]) -> Columns:
    return {
        "Weight": [*inputs, "bias"],
        "x": numbers(step.inputs),
        "Before": numbers(step.before),
        "eta × e × x": numbers(step.after - step.before),
        "After": numbers(step.after),
    }


def contributions(result: Result, weights: Floats, x: Floats) -> Floats:
    """The terms of one row's sum, bias last."""
    return np.asarray(weights * np.append(result.seen(x), 1))


def line_table(verdict: Verdict, printed: Floats, inputs: tuple[str, ...]) -> Columns:
    """The first wrong line beside what it should hold."""
    return {
        "Weight": [*inputs, "bias"],
        "Yours": numbers(printed),
        "Right": numbers(verdict.expected),
        "Difference": numbers(np.round(printed - verdict.expected, 9)),
    }


def updates_table(steps: tuple[Step, ...]) -> Columns:
    return {
        "Row": [step.row for step in steps],
        "Sum": [number(step.total) for step in steps],
        "e": [number(step.error) for step in steps],
        "Weights afterwards, bias last": [", ".join(numbers(step.after)) for step in steps],
    }
