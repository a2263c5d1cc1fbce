"""Each rule and convention against a plain loop written from its definition, and scikit-learn."""

import itertools
import math
import os
import shutil
import string
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis
from hypothesis import strategies as st
from oracles import output, weighted_sum
from scipy.stats import chisquare
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.metrics import log_loss
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import PolynomialFeatures
from streamlit.testing.v1 import AppTest

from perceptron import InputError, Settings, learners, load, run
from perceptron.analysis.steps import Paging, steps_of
from perceptron.core.dataset import Column, Dataset
from perceptron.core.formatting import percent
from perceptron.core.paths import APP_FOLDER
from perceptron.learners import costs, network
from perceptron.learners.table import LEARNERS, Learner
from perceptron.report.pack import pack

RULES = ["classic", "margin", "passive-aggressive", "adaline", "logistic"]
SKLEARN = {"shuffle": False, "tol": None, "max_iter": 5, "penalty": None}


def table(x, y):
    x, y = np.asarray(x, float), np.asarray(y)
    columns = tuple(Column(f"x{i + 1}") for i in range(x.shape[1]))
    return Dataset("t", columns, x, y, tuple(string.ascii_lowercase[: y.max() + 1]))


def noisy(rows=60, inputs=4, classes=2, seed=0):
    y = np.random.default_rng(seed).permutation(rows) % classes
    return table(
        np.random.default_rng(seed).normal(size=(rows, inputs)) + np.eye(classes, inputs)[y], y
    )


def step_by_definition(s, total, t, length, at_zero):
    size = s.eta * (2 if s.step == "error" else 1)
    if s.learner == "classic":
        wrong = t * total <= 0 if s.zero == "mistake" else (np.sign(total) or at_zero) != t
        return size * t if wrong else 0
    if s.learner == "margin":
        return size * t if t * total <= s.margin else 0
    if s.learner == "passive-aggressive":
        return t * min(s.eta, max(0, s.margin - t * total) / length if length else math.inf)
    return s.eta * (t - total if s.learner == "adaline" else t / (1 + math.exp(t * total)))


def plain_loop(s, rows, w, epochs):
    """The weights after every row, and after every update."""
    held, updated, bias = [], [], int(s.bias == "yes")
    for x, t in rows * epochs:
        length = sum(value * value for value in x) + bias
        at_zero = 1 if s.zero == "positive" else -1
        if step := step_by_definition(s, weighted_sum(w, x), t, length, at_zero):
            w = [weight + step * value for weight, value in zip(w, [*x, bias], strict=True)]
            updated.append(w)
        held.append(w)
        if len(updated) == s.max_updates > 0:
            break
    return held, updated


@hypothesis(max_examples=400)
@given(
    st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=2, max_size=9),
    st.fixed_dictionaries(
        {
            "learner": st.sampled_from(RULES),
            "step": st.sampled_from(["error", "target"]),
            "zero": st.sampled_from(["positive", "negative", "mistake"]),
            "bias": st.sampled_from(["yes", "no"]),
            "init": st.sampled_from(["zeros", "uniform"]),
            "order": st.sampled_from(["file", "by-class"]),
            "keep": st.sampled_from(["last", "pocket", "average"]),
            "max_updates": st.sampled_from([0, 0, 1, 7]),
            "margin": st.sampled_from([0.25, 1]),
            "eta": st.sampled_from([0.1, 0.125]),
        }
    ),
)
def test_every_rule_and_convention_equals_its_plain_loop(x, changes):
    s = Settings.preset("textbook", max_epochs=6, **changes)
    result = run(table(x, np.arange(len(x)) % 2), s)
    rows = [(row, 1 - 2 * (i % 2)) for i, row in enumerate(x)]
    if s.order == "by-class":
        rows.sort(key=lambda row: -row[1])
    start = result.problem.starting_weights().tolist()
    held, updated = plain_loop(s, rows, start, result.history.last_epoch)
    at_zero = 1 if (s.learner, s.zero) == ("classic", "positive") else -1
    expected = {
        "last": [start, *held][-1],
        "average": np.mean(held or [start], axis=0),
        "pocket": max(
            [start, *updated], key=lambda w: sum(output(w, x, at_zero) == t for x, t in rows)
        ),
    }[s.keep]
    exact = s.learner != "logistic" and s.keep != "average"
    assert result.weights.tolist() == (expected if exact else pytest.approx(expected, abs=1e-12))
    assert result.to_dict()["updates"] == len(updated)
    if result.history.stop == "perfect" and s.keep != "average":
        assert not plain_loop(s, rows, [start, *held][-1], 1)[1]


@pytest.mark.parametrize("scale", [1e-20, 1, 1e18])
@pytest.mark.parametrize("inputs", [3, 40, 300])
def test_rough_sums_never_change_a_bit(inputs, scale):
    """Tenths make many sums that are 0 on paper, whose sign then hangs on the order of adding."""
    random = np.random.default_rng(inputs)
    x = random.integers(-1, 2, (150, inputs)) * (random.random((150, inputs)) < 3 / inputs) / 10
    data = table(np.vstack([x, x]) * scale, random.integers(2, size=300))
    rows = list(zip(data.x.tolist(), (1 - 2 * data.y).tolist(), strict=True))
    s = Settings.preset("lab", init="zeros", bias="no", eta=0.3, max_epochs=3)
    held, updated = plain_loop(s, rows, [0.0] * (inputs + 1), 3)
    assert run(data, s).weights.tolist() == held[-1]
    right = [(np.cumsum(data.x * w[:-1], axis=1)[:, -1] > 0) == (data.y == 0) for w in updated]
    assert (
        run(data, replace(s, keep="pocket")).weights.tolist()
        == updated[np.sum(right, axis=1).argmax()]
    )


@pytest.mark.parametrize(
    ("changes", "peer"),
    [
        ({}, {"loss": "perceptron"}),
        ({"bias": "no"}, {"loss": "perceptron", "fit_intercept": False}),
        ({"learner": "margin"}, {"loss": "hinge"}),
        ({"learner": "margin", "keep": "average"}, {"loss": "hinge", "average": True}),
        (
            {"learner": "passive-aggressive", "bias": "no"},
            {"learning_rate": "pa1", "fit_intercept": False},
        ),
        ({"learner": "adaline"}, {"loss": "squared_error"}),
        ({"learner": "logistic"}, {"loss": "log_loss"}),
    ],
)
@pytest.mark.parametrize("classes", [2, 4])
def test_each_rule_equals_scikit_learns(changes, peer, classes):
    data = noisy(classes=classes)
    s = Settings.preset("textbook", eta=0.1, max_epochs=5, multiclass="rest", **changes)
    peer = SGDClassifier(**{"learning_rate": "constant", **peer}, eta0=0.1, **SKLEARN)
    peer.fit(data.x, data.y if classes > 2 else 1 - data.y)
    expected = np.column_stack([peer.coef_, np.broadcast_to(peer.intercept_, len(peer.coef_))])
    result = run(data, s)
    np.testing.assert_allclose(result.model.weights.outputs, expected, atol=1e-9)
    assert (
        result.train_predicted
        == (peer.predict(data.x) if classes > 2 else 1 - peer.predict(data.x))
    ).all()


def test_the_loss_curves_are_the_means_of_their_losses():
    data, s = noisy(), Settings.preset("lab", max_epochs=3, eta=0.05)
    for learner in RULES[1:]:
        result = run(data, replace(s, learner=learner))
        totals, t = data.x @ result.weights[:-1] + result.weights[-1], 1 - 2 * data.y
        expected = {
            "adaline": np.mean((t - totals) ** 2),
            "logistic": log_loss(t, 1 / (1 + np.exp(-totals))),
        }
        hinge = np.maximum(0, 1 - t * totals).mean()
        assert result.to_dict()["epochs"][-1]["loss"] == pytest.approx(expected.get(learner, hinge))


@pytest.mark.parametrize("multiclass", ["pairs", "rest", "argmax"])
@pytest.mark.parametrize("keep", ["pocket", "last", "average"])
def test_a_diverging_adaline_stops_with_finite_numbers(letters, multiclass, keep):
    result = run(
        letters, Settings(classes="A,B,C", learner="adaline", multiclass=multiclass, keep=keep)
    )
    assert result.diverged
    assert "nan" not in str(result.to_dict()).lower()
    assert np.abs(result.model.weights.outputs).max() < 1e9


@pytest.mark.parametrize("learner", RULES)
@pytest.mark.parametrize("zero", ["positive", "mistake"])
def test_argmax_equals_its_plain_loop_in_every_epoch(learner, zero):
    data = noisy(inputs=5, classes=4)
    data = table(data.x.round(), data.y)
    s = Settings.preset(
        "textbook", learner=learner, zero=zero, eta=0.0625, max_epochs=4, multiclass="argmax"
    )
    x, w, curve = np.column_stack([data.x, np.ones(60)]), np.zeros((4, 6)), [0.25]
    for _ in range(4):
        for row, true in zip(x, data.y, strict=True):
            scores = [weighted_sum(each, row[:-1]) for each in w]
            rival = max((each for each in range(4) if each != true), key=scores.__getitem__)
            at_zero = 1 if np.argmax(scores) == true else -1
            step = step_by_definition(s, scores[true] - scores[rival], 1, 2 * row @ row, at_zero)
            w[true], w[rival] = w[true] + step * row, w[rival] - step * row
        curve.append(((x @ w.T).argmax(axis=1) == data.y).mean())
    result = run(data, s)
    np.testing.assert_allclose(result.model.weights.outputs, w, atol=1e-12)
    assert result.epochs()["train_accuracy"].tolist() == curve


@pytest.mark.parametrize("multiclass", ["rest", "argmax"])
@pytest.mark.parametrize("learner", ["classic", "averaged"])
def test_each_point_of_a_many_class_curve_is_that_of_a_run_that_ends_there(multiclass, learner):
    s = Settings.preset(
        "table", multiclass=multiclass, learner=learner, keep="last", patience=0, max_epochs=4
    )
    curve = run(load("digits"), s).epochs()["test_accuracy"][1:]
    assert curve.tolist() == [
        run(load("digits"), replace(s, max_epochs=n)).test_accuracy for n in (1, 2, 3, 4)
    ]


@pytest.mark.parametrize("expand", ["product", "quadratic"])
def test_added_inputs_are_scikit_learns(expand):
    data, s = noisy(), Settings.preset("textbook", max_epochs=5)
    added = PolynomialFeatures(interaction_only=expand == "product", include_bias=False)
    expected = run(table(added.fit_transform(data.x), data.y), s).weights
    assert run(data, replace(s, expand=expand)).weights.tolist() == expected.tolist()
    assert run(load("xor"), Settings.preset("textbook", expand=expand)).train_accuracy == 1


def visited(data, settings):
    result = run(data, settings)
    steps = steps_of(result, Paging.of(result).span(0))
    assert steps.weights[-1].tolist() == result.weights.tolist()
    return steps.rows[steps.places], steps


def test_reshuffled_visits_every_row_once_an_epoch_in_a_fair_new_order():
    data = table([[1], [1], [1]], [0, 1, 0])
    rows, _ = visited(data, Settings.preset("textbook", order="reshuffled", max_epochs=1200))
    orders, counts = np.unique(rows.reshape(-1, 3), axis=0, return_counts=True)
    assert orders.tolist() == [list(each) for each in itertools.permutations(range(3))]
    assert chisquare(counts).pvalue > 0.01
    assert rows[:9].tolist() == [2, 1, 0, 0, 1, 2, 0, 2, 1]  # Links rely on it.


def test_random_mistake_takes_any_wrong_row_with_equal_chance():
    data, firsts = noisy(12), []
    s = Settings.preset(
        "textbook", order="random-mistake", weights=(1, 0, 0, 0, -1), max_updates=30
    )
    for seed in range(400):
        rows, steps = visited(data, replace(s, seed=seed))
        assert (steps.sums * (1 - 2 * data.y[rows]) <= 0).all()
        firsts.append(rows[0])
    wrong = np.flatnonzero((data.x[:, 0] - 1) * (1 - 2 * data.y) <= 0)
    assert sorted(set(firsts)) == wrong.tolist()
    assert chisquare(np.bincount(firsts)[wrong]).pvalue > 0.01


@pytest.mark.parametrize(
    ("points", "updates", "disagreement"), [(10, 9.5, 0.11), (100, 110, 0.0135)]
)
def test_learning_from_data_homework_1(points, updates, disagreement):
    """The course's multiple-choice answers are 15 and 0.1, and 100 and 0.01."""
    random, found = np.random.default_rng(points), []
    while len(found) < 1000:
        a, b, *x = random.uniform(-1, 1, (points + 1002, 2))
        y = ((x - a) @ [b[1] - a[1], a[0] - b[0]] > 0).astype(int)
        if 0 < y[:points].sum() < points:
            s = Settings.preset(
                "textbook", order="random-mistake", seed=len(found), split=f"first:{points}"
            )
            result = run(table(x, y), s)
            found.append((result.updates, 1 - result.test_accuracy))
    assert np.mean(found, axis=0) == pytest.approx([updates, disagreement], rel=0.25)


def test_the_pocket_leaves_the_training_as_it_was_and_always_learns(letters):
    pocket, best = (run(letters, Settings(classes="H,O", keep=keep)) for keep in ("pocket", "best"))
    assert pocket.to_dict()["epochs"] == best.to_dict()["epochs"]
    pairs = itertools.combinations(string.ascii_uppercase, 2)
    found = [
        run(letters, Settings(classes=pair, seed=seed)).test_accuracy
        for pair in pairs
        for seed in range(3)
    ]
    assert np.mean(found) >= 0.976
    assert min(found) >= 0.78


def test_a_pocket_that_would_take_minutes_is_refused_with_advice():
    with pytest.raises(InputError, match="Set keep to best"):
        run(noisy(400_000, 16), Settings(classes=()))


def test_the_table_preset_keeps_up_with_scikit_learn(reference):
    paths = [
        reference / "failing" / "tables" / "wide-few-rows.csv",
        *(reference / "tables").iterdir(),
    ]
    for path in (each for each in paths if each.suffix not in (".tsv", ".libsvm")):
        data, gains = load(path), []
        for seed in range(1 if len(data.y) > 5000 else 40):
            result = run(data, Settings.preset("table", seed=seed))
            task = result.problem.task()
            peer = Perceptron(random_state=seed).fit(*task.train)
            gains.append(result.test_accuracy - peer.score(*task.test))
        assert np.mean(gains) >= -0.01, path.name


def test_the_networks_step_is_the_gradient_of_its_loss():
    data = noisy(classes=3)
    s = Settings.preset("lab", learner="network", units=5, eta=0.01, max_updates=1)
    before = network.NetworkTrainer(run(data, s).problem.task())
    after = run(data, s).model

    def loss():
        hidden = np.tanh(np.append(data.x[0], 1) @ before.first)
        sums = before.second @ np.append(hidden, 1)
        return np.log(np.exp(sums).sum()) - sums[data.y[0]]

    for old, new in ((before.first, after.first), (before.second, after.second)):
        for place in np.ndindex(old.shape):
            weight, sides = old[place], []
            for old[place] in (weight + 1e-6, weight - 1e-6, weight):
                sides.append(loss())
            assert (weight - new[place]) / 0.01 == pytest.approx(
                (sides[0] - sides[1]) / 2e-6, abs=1e-8
            )


def test_the_network_learns_xor_and_the_letters(letters):
    assert run(load("xor"), Settings.preset("lab", learner="network")).train_accuracy == 1
    assert run(letters, Settings.preset("network")).test_accuracy >= 0.93


@pytest.mark.parametrize("multiclass", ["pairs", "rest"])
def test_a_learner_is_one_file_and_one_row(multiclass, tmp_path, monkeypatch):
    """The file and the row are those of docs/architecture.md."""
    manual = (APP_FOLDER / "docs" / "architecture.md").read_text("utf-8")
    file, row = (part.partition("```")[0] for part in manual.split("```py\n")[1:])
    (tmp_path / "nearest_mean.py").write_text(file)
    monkeypatch.setattr("perceptron.learners.__path__", [str(tmp_path), *learners.__path__])
    [(name, learner)] = eval(f"{{{row}}}", {"Learner": Learner, "costs": costs}).items()
    monkeypatch.setitem(LEARNERS, name, learner)

    iris = load("iris")
    result = run(iris, Settings.preset("table", learner=name, multiclass=multiclass))
    task = result.problem.task()
    assert result.test_accuracy > 0.7
    if multiclass == "pairs":
        assert (
            result.test_predicted == NearestCentroid().fit(*task.train).predict(task.test.x)
        ).all()
    assert learner.title in pack(result, "")["report.html"].decode()
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=60)
    app.query_params.update(data="iris", learner=name, multiclass=multiclass)
    assert app.run().metric[0].value == percent(result.test_accuracy)
    assert app.selectbox("learner").options[-1] == learner.title


def test_compiled_code_is_reused_until_any_file_that_it_calls_is_edited(tmp_path):
    shutil.copytree(
        APP_FOLDER / "perceptron",
        tmp_path / "perceptron",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    shutil.copytree(APP_FOLDER / "data", tmp_path / "data")
    program = (
        "from perceptron import *; from perceptron.learners import linear, rules;"
        "print(run(load('or'), Settings.preset('textbook')).updates,"
        "sum(linear.compile_loop(rules.perceptron).stats.cache_hits.values()))"
    )

    def updates_and_hits():
        env = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=env
        ).split()

    (updates, _), again = updates_and_hits(), updates_and_hits()
    assert again == [updates, b"1"]
    visits = tmp_path / "perceptron" / "learners" / "visits.py"
    visits.write_text(visits.read_text().replace("+= updated", "+= 2 * updated"))
    assert updates_and_hits() == [b"%d" % (2 * int(updates)), b"0"]
