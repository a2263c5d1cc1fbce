"""Calculations written out, as a student would do them by hand."""

from decimal import Decimal
from operator import mul

import numpy as np

from perceptron.checking.verdict import Step
from perceptron.core.arrays import Columns, Floats
from perceptron.core.formatting import (
    Percents,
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


def step_sentences(step: Step) -> list[str]:
    eta = step.eta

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
    halved = step.halved and step.error
    target, output, error = map(number, (step.target, step.target - step.error, step.error))
    return [
        f"sum = {' + '.join(products)} + {bias} = {total}",
        f"y = {step.target - step.error:+.0f}, target = {step.target:+.0f}, "
        f"e = {term(target)} − {term(output)} = {error}",
        f"Each weight moves by eta × e × x = {eta:.15g} × {term(error)} × x"
        if step.error
        else "e is 0, so no weight may move.",
        *([f"That is your step, {2 * eta:.15g} × t × x, since e is 2 × t."] if halved else []),
    ]


def step_table(step: Step, inputs: tuple[str, ...]) -> Columns:
    eta = step.eta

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
    is_fixed_bias = (step.after == step.before) & bool(step.error)
    moved = np.where(is_fixed_bias, 0.0, step.inputs)
    columns = zip(*map(line, moved.tolist(), *weights), strict=True)
    headings = ("x", "Before", "eta × e × x", "After")
    yours = {} if step.theirs is None else {"Yours": numbers(step.theirs.round(12))}
    return {"Weight": [*inputs, "bias"], **dict(zip(headings, columns, strict=True)), **yours}


def outcomes(step: Step) -> dict[str, str]:
    """The weights after a step, bias last."""
    both = {"Right": step.after, "Yours": step.theirs}
    return {
        name: ", ".join(numbers(weights.round(12)))
        for name, weights in both.items()
        if weights is not None
    }


def contributions(result: Result, weights: Floats, x: Floats) -> Floats:
    """The terms of one row's sum, bias last."""
    return np.asarray(weights * np.append(result.seen(x), 1))
