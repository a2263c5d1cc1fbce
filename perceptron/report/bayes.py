"""Naive Bayes written out, so that every line can be redone on a calculator.

Each result is the true value, rounded. So the digits are chosen from the last line backwards:
every number gets as many as the line that uses it needs.
"""

import math
from decimal import Decimal, localcontext
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Columns, Floats
from perceptron.core.formatting import (
    arithmetic,
    enough_digits,
    number,
    percent,
    rounds_to,
    significant,
)
from perceptron.experiment.result import Result
from perceptron.learners.naive_bayes import CategoricalBayes, GaussianBayes
from perceptron.report.tables import joined

_MOST_CLASSES = 4  # as many as fit side by side


class Working(NamedTuple):
    shown: list[int]  # the likeliest classes, in their usual order
    priors: Columns
    parameters: Columns  # the Gaussian kind's means and variances
    calculation: Columns


def working(result: Result, point: Floats) -> Working:
    bayes, inputs = result.bayes, result.problem.data.inputs
    scores, logs = bayes.scores(point[None])[0], bayes.log_likelihoods(point[None])[0]
    shown = sorted(np.argsort(-scores, kind="stable")[:_MOST_CLASSES].tolist())
    counts = np.bincount(result.problem.train.y)
    posteriors = [percent(each) for each in bayes.posteriors(point[None])[0, shown]]
    priors, parameters, columns = [], [], []
    with localcontext(arithmetic()):
        products, total = _products_and_total(scores, shown, posteriors)
        for label, product, posterior in zip(shown, products, posteriors, strict=True):
            name = result.classes[label]
            prior, *factors = enough_digits(
                [bayes.priors[label], *map(_exp, logs[label])], partial(_multiply_to, product)
            )
            priors.append(f"{counts[label]:,} / {counts.sum():,} = {prior}")
            if isinstance(bayes, GaussianBayes):
                exact = np.column_stack([point, bayes.means[label], bayes.variances[label]])
                arguments = [
                    enough_digits(three, partial(_give_density, factor))
                    for three, factor in zip(exact.tolist(), factors, strict=True)
                ]
                _, means, variances = zip(*arguments, strict=True)
                parameters.append({f"{name}: mean": means, f"{name}: variance": variances})
                formulas = ["N({}; {}, {})".format(*three) for three in arguments]
            else:
                formulas = [
                    f"({seen:,} + 1) / ({counts[label]:,} + {size})"
                    for seen, size in zip(bayes.matches(point)[:, label], bayes.sizes, strict=True)
                ]
            lines = [" = ".join(sides) for sides in zip(formulas, factors, strict=True)]
            columns.append({name: [prior, *lines, product, total, posterior]})
    given = [
        f"× likelihood of {name} = {significant(value, 10)}"
        for name, value in zip(inputs, point.tolist(), strict=True)
    ]
    steps = ["Prior", *given, "= product", "÷ the sum of all classes' products", "= posterior"]
    return Working(
        shown,
        {"Class": [result.classes[label] for label in shown], "Prior": priors},
        joined({"Input": inputs}, *parameters),
        joined({"Step": steps}, *columns),
    )


def _products_and_total(
    scores: Floats, shown: list[int], posteriors: list[str]
) -> tuple[list[str], str]:
    exact = [_exp(score) for score in scores]

    def check(texts: list[str]) -> bool:
        *products, total = map(Decimal, texts)
        shares = (percent(float(product / total)) for product in products)
        adds_up = len(shown) < len(scores) or rounds_to(sum(products), texts[-1])
        # "over 99.9999%" claims no digits.
        return adds_up and all(
            a == b or not b[0].isdigit() for a, b in zip(shares, posteriors, strict=True)
        )

    *products, total = enough_digits([*(exact[label] for label in shown), sum(exact)], check, 4)
    return products, total


def _exp(log: float) -> Decimal:
    return Decimal(math.exp(log)) if abs(log) < 700 else Decimal(log).exp()


def _multiply_to(product: str, factors: list[str]) -> bool:
    return rounds_to(math.prod(map(Decimal, factors)), product)


def _give_density(density: str, arguments: list[str]) -> bool:
    x, mean, variance = map(Decimal, arguments)
    log = -float((x - mean) ** 2 / (2 * variance)) - math.log(2 * math.pi * float(variance)) / 2
    return rounds_to(_exp(log), density)


def value_counts(result: Result, bayes: CategoricalBayes, place: int, shown: list[int]) -> Columns:
    """How many training rows of each class have each value of one input."""
    edges, counts = bayes.edges[place], bayes.counts[place]
    if len(edges) > bayes.sizes[place]:  # whole numbers, between two categories for all others
        values, counts = [str(value) for value in range(bayes.sizes[place])], counts[1:]
    else:
        inner = [f"{number(low)} to under {number(high)}" for low, high in pairwise(edges)]
        values = [f"under {number(edges[0])}", *inner, f"{number(edges[-1])} or more"]
    by_class = ({result.classes[label]: counts[: len(values), label]} for label in shown)
    return joined({result.problem.data.inputs[place]: values}, *by_class)
