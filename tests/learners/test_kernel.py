import threading

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from perceptron import Settings, load, run
from perceptron.core.progress import CancelledError, Progress
from perceptron.learners.fitting import fit
from perceptron.learners.kernel import TOLERANCE
from perceptron.learners.metric import fit_metric
from perceptron.learners.task import Examples, Task, frozen

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
XOR = np.array([0, 1, 1, 0])


def stopping(max_epochs, patience=0, keep_best=False):
    return {"max_epochs": max_epochs, "patience": patience, "keep": "best" if keep_best else "last"}


def train(x, y, test=None, learn_metric=True, rule=None, progress=None, **changes):
    options = {"eta": 1, "metric": "learned" if learn_metric else "plain", **(rule or stopping(30))}
    settings = Settings(learner="kernel", **options | changes)
    parts = (Examples(frozen(rows), labels) for rows, labels in ((x, y), test or (x[:0], y[:0])))
    return fit(Task(*parts, max(int(y.max()) + 1, 2), settings, progress or Progress(), 1.0))


def blobs(rows=90, inputs=5, apart=1.5, seed=0):
    y = np.arange(rows) % 3
    x = np.random.default_rng(seed).normal(size=(rows, inputs))
    return x + apart * np.eye(3, inputs)[y], y


def textbook(x, y, everything, eta, gamma, margin, kernel, epochs):
    """After each epoch, the updates and all scores: summed afresh from the whole kernel matrix."""
    kernel = {
        "rational": (1 + gamma * ((everything[:, None] - x) ** 2).sum(axis=2) / 8) ** -8,
        "rbf": rbf_kernel(everything, x, gamma=gamma),
        "polynomial": polynomial_kernel(everything, x, degree=2, gamma=gamma, coef0=1),
    }[kernel]
    coefficients = np.zeros((len(x), 3))
    for _ in range(epochs):
        updates = 0
        for row, true in enumerate(y):
            scores = kernel[row] @ coefficients
            rival = max((each for each in range(3) if each != true), key=scores.__getitem__)
            lead = scores[true] - scores[rival]
            if lead <= (1 - TOLERANCE) * margin:
                step = eta * (margin - lead) / 2 / kernel[row, row] if margin else eta
                coefficients[row, [true, rival]] += step, -step
                updates += 1
        yield updates, kernel @ coefficients


@pytest.mark.parametrize(("eta", "margin", "inputs"), [(1, 1, 5), (0.3, 2, 8), (0.5, 0, 3)])
@pytest.mark.parametrize("kernel", ["rational", "rbf", "polynomial"])
def test_every_epoch_matches_the_textbook(eta, margin, inputs, kernel):
    x, y = blobs(120, inputs)
    options = {"eta": eta, "gamma": 0.3, "margin": margin, "kernel": kernel}
    found = train(x[:90], y[:90], (x[90:], y[90:]), learn_metric=False, rule=stopping(4), **options)
    updates, scores = zip(*textbook(x[:90], y[:90], x, epochs=4, **options), strict=True)
    right = np.argmax(scores, axis=2) == y
    assert found.history.updates.tolist() == [0, *updates]
    assert found.history.train_correct.tolist() == [30, *right[:, :90].sum(axis=1)]
    assert found.history.test_correct.tolist() == [10, *right[:, 90:].sum(axis=1)]
    assert found.history.stop == "max_epochs"
    np.testing.assert_allclose(found.model.scores(x), scores[-1], atol=1e-4)


@pytest.mark.parametrize("learn_metric", [True, False])
@pytest.mark.parametrize("margin", [0, 1])
def test_xor_is_solved_and_training_ends(learn_metric, margin):
    rule = stopping(10_000)
    found = train(CORNERS, XOR, eta=0.1, margin=margin, learn_metric=learn_metric, rule=rule)
    assert found.train_predicted.tolist() == XOR.tolist()
    assert found.history.stop == "perfect"
    assert found.history.last_epoch < 100


def test_patience_keeps_the_earliest_best_epoch():
    x, y = blobs(inputs=2)
    found = train(x, y, gamma=0.2, rule=stopping(100, 3, True))
    history = found.history
    assert history.stop == "patience"
    assert history.kept_epoch == history.train_correct.argmax() == history.last_epoch - 3
    stopped_there = train(x, y, gamma=0.2, rule=stopping(history.kept_epoch))
    np.testing.assert_array_equal(found.model.scores(x), stopped_there.model.scores(x))


def test_test_rows_do_not_shape_the_model():
    x, y = blobs()
    with_test = train(x, y, (x * 50, y[::-1]))
    np.testing.assert_array_equal(with_test.model.scores(x), train(x, y).model.scores(x))


@pytest.mark.parametrize("margin", [0, 1])
@pytest.mark.parametrize("gamma", [0, 1000])
def test_reported_predictions_are_the_models_even_at_ties(margin, gamma):
    random = np.random.default_rng(1)
    x, y = random.integers(3, size=(60, 2)).astype(float), random.integers(3, size=60)
    test_x = np.vstack([random.integers(-8, 12, size=(58, 2)) / 2, [[1e9, 0], [-1e100, 1e100]]])
    found = train(x, y, (test_x, y), eta=0.1, margin=margin, gamma=gamma, learn_metric=False)
    np.testing.assert_array_equal(found.train_predicted, found.model.predict(x))
    np.testing.assert_array_equal(found.test_predicted, found.model.predict(test_x))
    assert found.history.test_correct[-1] == (found.test_predicted == y).sum()


def test_a_narrow_kernel_answers_with_the_nearest_row_far_from_all():
    model = train(CORNERS, XOR, gamma=1000, learn_metric=False).model
    assert model.predict(CORNERS * 9 - 4).tolist() == XOR.tolist()


AWKWARD = {
    "constant input": lambda x, y: np.column_stack([x, np.full(len(x), 7.0)]),
    "collinear inputs": lambda x, y: np.hstack([x, 2 * x, x + 1]),
    "one-hot inputs": lambda x, y: np.hstack([x, np.eye(4)[np.arange(len(x)) % 4]]),
    "constant within classes": lambda x, y: np.column_stack([x[:, -1] / 9, y]),
    "only the label": lambda x, y: y[:, None].astype(float),
    "huge": lambda x, y: x * 1e98,
    "tiny": lambda x, y: x * 1e-90,
    "offset": lambda x, y: x + 1e13,
    "outlier": lambda x, y: np.vstack([x[:1] * 1e98, x[1:]]),
    "wide": lambda x, y: np.tile(x, 100),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("learn_metric", [True, False])
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_are_learned(case, learn_metric):
    x, y = blobs(180, apart=6)
    x = AWKWARD[case](x, y)
    found = train(x[:120], y[:120], (x[120:], y[120:]), learn_metric=learn_metric)
    assert (found.test_predicted == y[120:]).mean() >= 0.95
    assert 0 < found.model.metric.gamma < np.inf


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("learn_metric", [True, False])
@pytest.mark.parametrize("margin", [0, 1])
@pytest.mark.parametrize(
    ("values", "labels", "right"),
    [([0, 1], [0, 1], 2), ([3, 3], [0, 1], 1), ([0, 0, 0, 5], [0, 0, 0, 2], 4), ([4], [1], 1)],
)
def test_tiny_tables(values, labels, right, margin, learn_metric):
    x, y = np.array(values, float)[:, None], np.array(labels)
    found = train(x, y, margin=margin, learn_metric=learn_metric)
    assert (found.train_predicted == y).sum() == right
    assert np.isfinite(found.model.scores(x)).all()


def test_the_learned_metric_ignores_units():
    x, y = blobs()
    other = x * [1e-6, 1, 1e6, 3, 5] + 100
    scores = train(other, y).model.scores(other)
    np.testing.assert_allclose(scores, train(x, y).model.scores(x), atol=1e-3)


def test_the_learned_metric_discounts_the_direction_in_which_a_class_spreads():
    y = np.arange(200) % 2
    along, across = np.random.default_rng(0).normal(size=(2, 200)) * [[10], [0.01]]
    x = np.column_stack([along + across + y, along - across - y])
    transform = fit_metric(x, y, Settings(), Progress()).transform
    assert np.linalg.norm([1, -1] @ transform) > 2 * np.linalg.norm([1, 1] @ transform)


@pytest.mark.parametrize("epochs", [1, 1000])
@pytest.mark.parametrize("learn_metric", [True, False])
def test_progress_adds_up_to_its_share(learn_metric, epochs):
    progress, rule = Progress(), stopping(epochs)
    train(*blobs(), learn_metric=learn_metric, rule=rule, progress=progress.part(0.5))
    assert progress.done == pytest.approx(0.5)


def test_a_cancelled_run_gives_no_result():
    progress, endless = Progress(), stopping(100_000)
    threading.Timer(0.1, progress.cancel).start()
    with pytest.raises(CancelledError):
        train(*blobs(3000, apart=0), gamma=1e-4, rule=endless, progress=progress)


def test_the_best_preset_reads_98_percent_of_unseen_letters():
    assert run(load("letters"), Settings.preset("best")).test_accuracy >= 0.98


def test_components_are_the_principal_ones_of_the_training_rows():
    x, y = blobs(inputs=12)
    options = {"learn_metric": False, "gamma": 0.2}
    projected = PCA(4).fit_transform(x)
    expected = train(projected, y, **options).model.scores(projected)
    np.testing.assert_allclose(
        train(x, y, components=4, **options).model.scores(x), expected, atol=1e-3
    )
