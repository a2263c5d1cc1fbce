import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.datasets import load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from perceptron import InputError, Settings, run
from perceptron.core.dataset import Column, Dataset
from perceptron.core.paths import APP_FOLDER
from perceptron.estimator import PerceptronClassifier
from perceptron.learners.table import LEARNERS

X, Y = load_iris(return_X_y=True)
TEXTBOOK = {
    **{
        name: getattr(Settings.preset("textbook"), name)
        for name in PerceptronClassifier().get_params()
    },
    "multiclass": "rest",
    "max_epochs": 5,
}
PLAIN = {"shuffle": False, "tol": None, "max_iter": 5}
KINDS = [
    *({"learner": name} for name in LEARNERS),
    {"multiclass": "rest"},
    {"multiclass": "pairs"},
]
# The core orders some of these otherwise than NumPy does.
LABELS = [(0, 1), (-1, 1), (3, 7), (True, False), ("no", "yes"), ("b", "C", "a"), ("10", "9", " ")]


def noisy(labels, rows=90):
    random = np.random.default_rng(len(labels))
    y = random.permutation(rows) % len(labels)
    x = random.normal(size=(rows, 4)) + np.eye(4)[y]
    return x * [1, 10, 0.1, 3] + 2, np.array(labels)[y]


def lines(model):
    return np.column_stack([model.coef_, model.intercept_])


@pytest.mark.parametrize("settings", KINDS, ids=str)
def test_it_passes_scikit_learns_checks(settings):
    estimator = PerceptronClassifier(**settings)
    results = check_estimator(estimator, on_skip=None)
    check_dataframe_column_names_consistency("PerceptronClassifier", estimator)
    skipped = {each["check_name"] for each in results if each["status"] != "passed"}
    assert len(results) > 50
    assert skipped <= {"check_array_api_input"}  # It needs an environment variable.


@pytest.mark.parametrize("labels", LABELS, ids=str)
def test_the_textbook_rule_is_scikit_learns_perceptron(labels):
    x, y = noisy(labels)
    ours, theirs = PerceptronClassifier(**TEXTBOOK).fit(x, y), Perceptron(**PLAIN).fit(x, y)
    assert lines(ours) == pytest.approx(lines(theirs), rel=1e-12)
    assert ours.decision_function(x) == pytest.approx(theirs.decision_function(x))
    assert ours.predict(x).tolist() == theirs.predict(x).tolist()
    assert (ours.classes_.tolist(), ours.n_iter_) == (theirs.classes_.tolist(), theirs.n_iter_)


@pytest.mark.parametrize("settings", [*KINDS, {"expand": "quadratic", "keep": "pocket"}], ids=str)
@pytest.mark.parametrize("labels", [(0, 1), ("no", "yes"), ("b", "C", "a")], ids=str)
def test_it_equals_run(settings, labels):
    x, y = noisy(labels)
    ours = PerceptronClassifier(init="uniform", seed=3, **settings).fit(x, y)
    data = Dataset.from_labels("t", [Column(name) for name in "abcd"], x, y.astype(str).tolist())
    result, new = run(data, ours.settings_), noisy(labels, 300)[0]
    assert len(result.train_predicted) == len(x)
    assert ours.predict(new).astype(str).tolist() == result.predict(new)
    if len(labels) > 2 and settings != {"multiclass": "pairs"}:
        order = [result.classes.index(label) for label in ours.classes_]
        assert (ours.decision_function(new) == result.standings(new)[:, order]).all()


@pytest.mark.parametrize("labels", LABELS, ids=str)
@pytest.mark.parametrize("multiclass", ["pairs", "rest", "argmax"])
@pytest.mark.parametrize("zero", ["positive", "negative"])
def test_decisions_agree_with_answers_even_at_ties(labels, multiclass, zero):
    x = np.random.default_rng(0).integers(-1, 2, (60, 2))
    changes = {"multiclass": multiclass, "zero": zero, "bias": "no"}
    model = PerceptronClassifier(**TEXTBOOK | changes).fit(x, np.resize(labels, 60))
    found = model.decision_function(x)
    places = (found > 0) * 1 if len(labels) == 2 else found.argmax(axis=1)
    assert (x == 0).all(axis=1).any()
    assert (model.classes_[places] == model.predict(x)).all()


@pytest.mark.parametrize("labels", LABELS, ids=str)
@pytest.mark.parametrize("scale", ["none", "range", "standard"])
@pytest.mark.parametrize("multiclass", ["rest", "argmax"])
def test_the_coefficients_are_in_the_units_of_x(labels, scale, multiclass):
    x, y = noisy(labels)
    model = PerceptronClassifier(scale=scale, multiclass=multiclass).fit(x, y)
    sums = x @ model.coef_.T + model.intercept_
    assert sums.shape == (len(x), 1 if len(labels) == 2 else len(labels))
    assert sums.squeeze() == pytest.approx(model.decision_function(x))


@pytest.mark.parametrize(
    ("settings", "has_coef", "has_partial_fit"),
    [
        ({}, True, True),
        ({"expand": "product"}, False, True),
        ({"multiclass": "pairs"}, False, False),
        ({"learner": "network"}, False, True),
        ({"learner": "kernel"}, False, False),
        ({"learner": "naive-bayes"}, False, False),
    ],
)
def test_what_does_not_apply_is_absent(settings, has_coef, has_partial_fit):
    model = PerceptronClassifier(**settings).fit(X, Y)
    assert (hasattr(model, "coef_"), hasattr(model, "partial_fit")) == (has_coef, has_partial_fit)


@pytest.mark.parametrize("labels", [(0, 1), ("no", "yes"), ("b", "C", "a")], ids=str)
@pytest.mark.parametrize("keep", ["last", "average"])
def test_partial_fit_is_scikit_learns_even_a_row_at_a_time(labels, keep):
    x, y = noisy(labels)
    ours = PerceptronClassifier(**TEXTBOOK | {"keep": keep})
    theirs = SGDClassifier("perceptron", penalty=None, learning_rate="constant", eta0=1, **PLAIN)
    theirs.set_params(average=keep == "average")
    for rows in np.split(np.arange(len(x)), [1, 2, 3, 40]):
        ours.partial_fit(x[rows], y[rows], labels)
        ours = pickle.loads(pickle.dumps(ours))
    assert lines(ours) == pytest.approx(lines(theirs.set_params(max_iter=1).fit(x, y)))


@pytest.mark.parametrize(
    "settings", [{}, {"learner": "logistic", "expand": "product"}, {"learner": "network"}], ids=str
)
@pytest.mark.parametrize("labels", [(0, 1), (0, 1, 2)], ids=str)
def test_each_partial_fit_is_one_more_epoch(settings, labels):
    x, y = noisy(labels)
    start = PerceptronClassifier(order="file", patience=0, **settings)
    start.set_params(keep="last" if settings else "average")
    expected, online = clone(start).set_params(max_epochs=3).fit(x, y), clone(start)
    if settings:
        online.set_params(max_epochs=1).fit(x, y)
    else:
        online.partial_fit(x, y, labels)
    online.partial_fit(x, y).partial_fit(x, y)
    assert online.decision_function(x) == pytest.approx(expected.decision_function(x))


def test_it_works_in_a_search_over_a_pipeline_on_a_data_frame():
    frame, y = load_iris(return_X_y=True, as_frame=True)
    labels = y.map({0: "setosa", 1: "versicolor", 2: "virginica"}).astype("category")
    pipeline = make_pipeline(
        StandardScaler().set_output(transform="pandas"), PerceptronClassifier()
    )
    grid = {"perceptronclassifier__learner": ["classic", "kernel"]}
    search = GridSearchCV(pipeline, grid, error_score="raise").fit(frame, labels)
    assert search.best_score_ > 0.9
    assert search.best_estimator_[-1].feature_names_in_.tolist() == list(frame.columns)
    assert search.score(frame, labels) == accuracy_score(labels, search.predict(frame))


@pytest.mark.parametrize("loader", [load_iris, load_wine])
def test_its_defaults_are_no_worse_than_scikit_learns(loader):
    ours, theirs = (
        cross_val_score(each, *loader(return_X_y=True)).mean()
        for each in (PerceptronClassifier(), Perceptron())
    )
    assert ours > max(theirs, 0.9)


def test_score_takes_weights():
    (x, y), weights = noisy((0, 1)), np.arange(90)
    model = PerceptronClassifier().fit(x, y)
    assert model.score(x, y) == accuracy_score(y, model.predict(x))
    assert model.score(x, y, weights) == accuracy_score(y, model.predict(x), sample_weight=weights)


def test_a_pickle_holds_no_training_rows():
    x, y = noisy((0, 1), rows=20_000)
    assert len(pickle.dumps(PerceptronClassifier().fit(x, y))) < 5000


def test_a_subclass_may_have_parameters_of_its_own():
    class Slow(PerceptronClassifier):
        def __init__(self, eta=0.01):
            super().__init__(eta=eta)

    assert clone(Slow(0.5)).fit(X, Y).get_params() == {"eta": 0.5}


@pytest.mark.parametrize(
    ("work", "error", "cause"),
    [
        (lambda: PerceptronClassifier(max_iter=5), TypeError, '"max_iter".*max_epochs'),
        (lambda: PerceptronClassifier(eta=0).fit(X, Y), InputError, "eta must be"),
        (lambda: PerceptronClassifier(learner="x").partial_fit(X, Y, Y), InputError, "one of"),
        (lambda: PerceptronClassifier().fit(X, Y * 0), InputError, "one class"),
        (lambda: PerceptronClassifier().fit(X, Y[1:]), ValueError, "inconsistent"),
        (lambda: PerceptronClassifier().fit(X * np.nan, Y), ValueError, "NaN"),
        (lambda: PerceptronClassifier().fit(csr_array(X), Y), TypeError, "toarray"),
        (lambda: PerceptronClassifier().fit(pd.DataFrame({"a": Y}) * 1j, Y), ValueError, "Complex"),
        (lambda: PerceptronClassifier().partial_fit(X, Y), InputError, "first call"),
        (lambda: PerceptronClassifier().partial_fit(X, Y, [0, 1]), InputError, "not in classes: 2"),
        (lambda: PerceptronClassifier().fit(X, Y).partial_fit(X, Y, [0, 1]), InputError, "stay"),
        (lambda: PerceptronClassifier().coef_, NotFittedError, "not fitted"),
    ],
)
def test_bad_input_names_its_cause(work, error, cause):
    with pytest.raises(error, match=cause):
        work()


def test_diverging_is_reported():
    model = PerceptronClassifier(learner="adaline", eta=1, scale="none")
    with pytest.warns(ConvergenceWarning, match="Lower eta"):
        model.fit(X * 100, Y)
    with pytest.raises(InputError, match="diverged"):
        model.partial_fit(X * 100, Y)
    assert np.isfinite(model.coef_).all()


def test_without_scikit_learn_only_the_estimator_is_missing():
    program = (
        "import sys; sys.modules['sklearn'] = None; from perceptron import *;"
        "print(run(load('or')).train_accuracy); import perceptron.estimator"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=APP_FOLDER, capture_output=True, text=True
    )
    assert done.stdout == "1.0\n"
    assert "pip install -U scikit-learn" in done.stderr.splitlines()[-1]
