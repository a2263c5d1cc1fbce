"""Every worked line is redone from the digits that it prints."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest
from oracles import checks_on_a_calculator, rounds_to

from perceptron import Settings, load, run
from perceptron.checking.verdict import Step
from perceptron.core.dataset import Dataset
from perceptron.report import words, worked
from perceptron.report.bayes import value_counts, working


def redo(line):
    formula, _, result = line.rpartition(" = ")
    if normal := re.fullmatch(r"N\((.*); (.*), (.*)\)", formula):
        x, mean, variance = map(Decimal, normal.groups())
        bell = (-((x - mean) ** 2) / (2 * variance)).exp() / (Decimal(math.tau) * variance).sqrt()
        assert rounds_to(bell, result), line
    else:
        assert checks_on_a_calculator(formula.replace(",", ""), result), line
    return Decimal(result)


@pytest.mark.parametrize("bayes", ["gaussian", "categorical"])
@pytest.mark.parametrize("source", ["fruit", "iris", "letters", "xor", "offset"])
def test_naive_bayes_checks_on_a_calculator(source, bayes):
    data = load("fruit" if source == "offset" else source)
    if source == "offset":
        data = Dataset("t", data.columns, data.x / 100 + 5000, data.y, data.classes)
    result = run(data, Settings.preset(data.preset, bayes=bayes, max_epochs=1))
    for point in data.x[:13]:
        found = working(result, point)
        _, *columns = found.calculation.values()
        posteriors = result.bayes.posteriors(point[None])[0]
        for prior, column, exact in zip(found.priors["Prior"], columns, posteriors, strict=True):
            _, *likelihoods, product, total, posterior = column
            assert redo(prior) == Decimal(column[0])
            assert rounds_to(math.prod(map(redo, [prior, *likelihoods])), product)
            if posterior[0].isdigit():
                assert rounds_to(100 * Decimal(product) / Decimal(total), posterior[:-1])
                assert rounds_to(100 * exact, posterior[:-1])
        assert rounds_to(sum(Decimal(column[-3]) for column in columns), total)
        if bayes == "gaussian":
            _, means, variances, *_ = found.parameters.values()
            assert f"; {means[0]}, {variances[0]})" in columns[0][1]


def test_a_point_beyond_what_a_float_can_multiply_is_still_worked():
    found = working(run(load("fruit")), np.array([1e90, -1e3]))
    assert len(found.calculation["Step"]) == 6


def test_the_categorical_kind_shows_its_counts(letters):
    result = run(letters, Settings(bayes="categorical"))
    rows = result.problem.train.rows[result.problem.train.y == 1]
    table = value_counts(result, result.bayes, 4, [0, 1])
    assert table["onpix"] == [str(value) for value in range(16)]
    assert table["B"].tolist() == np.bincount(letters.x[rows, 4].astype(int), minlength=16).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_a_worked_update_checks_on_a_calculator(seed):
    random = np.random.default_rng(seed)
    x, w = np.append(random.normal(0, 9, 5), 1), random.normal(size=6)
    step = Step(1, 1, x, 1.0, w, float(w @ x), 2.0, w + 0.3 * 2 * x, 0.3)
    _, products, total = worked.step_sentences(step)[0].split(" = ")
    assert checks_on_a_calculator(products, total)
    _, *columns = worked.step_table(step, tuple("abcde")).values()
    for value, before, change, after in zip(*columns, strict=True):
        assert checks_on_a_calculator(f"0.3 × 2 × {value}", change)
        assert checks_on_a_calculator(f"{before} + {change}", after)


def test_rounding_noise_is_shown_as_0():
    settings = Settings.preset("lab", weights=(1, 1, 0.6), eta=0.1)
    result = run(load("or"), settings)
    assert 0 < abs(result.weights[-1]) < 1e-15
    assert words.summary(result).endswith("1, 1, 0")
