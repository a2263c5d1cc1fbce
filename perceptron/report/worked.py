"""Calculations written out, as a student would do them by hand."""

from decimal import Decimal
from operator import mul

import numpy as np

from perceptron.checking.verdict import Step, Verdict
from perceptron.core.arrays import Columns, Floats
from perceptron.core.formatting import (
    Percents,
    counted,
    enough_digits,
    number,
    numbers,
    rounds_to,
    without_noise,
)
from perceptron.experiment.result import Result


def ranking(result: Result, x: Floats, limit: int = 5) -> Columns:
    """The leading classes for one row, the answer first."""
    standings, answer = result.standings(x)[0], result.answer(x)[0]
    order = sorted(range(len(standings)), key=lambda i: (i != answer, -standings[i]))[:limit]
    measure = result.model.measure
    return {"Class": [result.classes[i] for i in order], measure: numbers(standings[order])}


def bayes_ranking(result: Result, posteriors: Floats, limit: int = 5) -> Columns:
    order = np.argsort(-posteriors, kind="stable")[:limit]
    return {"Class": [result.classes[i] for i in order], "Probability": Percents(posteriors[order])}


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
    before = (
        f"The {counted(verdict.matched, 'set')} of weights before it agreed. "
        if verdict.matched
        else ""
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
    def term(text: str) -> str:
        return f"({text})" if text.startswith("-") else text

    total = number(float(without_noise(np.array(step.total), eta * step.inputs @ step.inputs)))
    size = len(step.inputs)

    def add_up(texts: list[str]) -> bool:
        values = [Decimal(text) for text in texts]
        return number(float(sum(map(mul, values[:size], values[size:])))) == total

    texts = enough_digits([*without_noise(step.before, eta * step.inputs), *step.inputs], add_up)
    *weights, bias = map(term, texts[:size])
    products = [f"{w} × {term(x)}" for w, x in zip(weights, texts[size:-1], strict=True)]
    target, output, error = map(number, (step.target, step.target - step.error, step.error))
    return [
        f"sum = {' + '.join(products)} + {bias} = {total}",
        f"y = {step.target - step.error:+.0f}, target = {step.target:+.0f}, "
        f"e = {term(target)} − {term(output)} = {error}",
        f"Each weight moves by eta × e × x = {eta:.15g} × {term(error)} × x"
        if step.error
        else "e is 0, so no weight may move.",
    ]


def step_table(step: Step, eta: float, inputs: tuple[str, ...]) -> Columns:
    def line(x: float, before: float, after: float) -> list[str]:
        def add_up(texts: list[str]) -> bool:
            return number(float(sum(map(Decimal, texts)))) == number(after)

        start, change = enough_digits([before, eta * step.error * x + 0.0], add_up)
        factor = Decimal(repr(eta)) * int(step.error)
        [value] = enough_digits(
            [x], lambda texts: not factor or rounds_to(factor * Decimal(texts[0]), change)
        )
        return [value, start, change, number(after)]

    weights = (
        without_noise(each, eta * step.inputs).tolist() for each in (step.before, step.after)
    )
    columns = zip(*map(line, step.inputs.tolist(), *weights), strict=True)
    headings = ("x", "Before", "eta × e × x", "After")
    return {"Weight": [*inputs, "bias"], **dict(zip(headings, columns, strict=True))}


def contributions(result: Result, weights: Floats, x: Floats) -> Floats:
    """The terms of one row's sum, bias last."""
    return np.asarray(weights * np.append(result.seen(x), 1))


def line_table(verdict: Verdict, printed: Floats, inputs: tuple[str, ...]) -> Columns:
    """The first wrong line beside what it should hold."""
    return {
        "Weight": [*inputs, "bias"],
        "Yours": numbers(printed),
        "Right": numbers(verdict.expected.round(12)),
        "Difference": numbers(np.round(printed - verdict.expected, 9)),
    }


def updates_table(steps: tuple[Step, ...]) -> Columns:
    return {
        "Row": [step.row for step in steps],
        "Sum": [round(step.total, 5) + 0.0 for step in steps],
        "e": [int(step.error) for step in steps],
        "Weights afterwards, bias last": [
            ", ".join(numbers(step.after.round(12))) for step in steps
        ],
    }
