import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from perceptron import Settings, load, run
from perceptron.analysis.separability import find_separator
from perceptron.core.dataset import Column, Dataset
from perceptron.experiment.split import split_rows

COLUMNS = (Column("a"), Column("b"))


def test_only_xor_and_its_opposite_are_inseparable_gates():
    corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    gates = [y for y in itertools.product((0, 1), repeat=4) if 0 < sum(y) < 4]
    results = {
        y: run(Dataset("t", COLUMNS, corners, np.array(y), ("a", "b")), Settings.preset("lab"))
        for y in gates
    }
    assert [y for y in gates if find_separator(results[y].problem) is None] == [
        (0, 1, 1, 0),
        (1, 0, 0, 1),
    ]


def test_letters_are_decided_both_ways(letters):
    assert find_separator(run(letters).problem).margin > 0
    assert find_separator(run(letters, Settings(classes="H,K")).problem) is None


def test_the_margin_is_a_hard_margin_svms():
    data = load("fruit")
    peer = LinearSVC(C=1e6, loss="hinge", tol=1e-9, max_iter=10**7).fit(
        data.x, data.y
    )  # its bias is a weight too
    separator = find_separator(run(data).problem)
    assert separator.margin == pytest.approx(
        1 / np.linalg.norm([*peer.coef_[0], *peer.intercept_]), rel=1e-3
    )
    assert separator.mistake_bound(np.zeros(3), 0.6) == int(
        (separator.radius / separator.margin) ** 2
    )


@given(st.integers(0, 10**6), st.sampled_from([0.01, 0.1, 1]), st.sampled_from([0, 1, 10]))
def test_no_run_passes_novikoffs_bound(seed, eta, size):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(12, 2)), np.arange(12) % 2
    x[:, 0] = (np.abs(x[:, 0]) + 0.1) * (2 * y - 1) + 1
    start = size * random.normal(size=3)
    result = run(
        Dataset("t", COLUMNS, x, y, ("a", "b")), Settings.preset("lab", eta=eta, weights=start)
    )
    assert result.train_accuracy == 1
    assert result.updates <= find_separator(result.problem).mistake_bound(start, 2 * eta)


@pytest.mark.parametrize(("unit", "offset"), [(1e-8, 0), (1e8, 0), (1, 1e6)])
def test_units_do_not_change_the_answer(unit, offset):
    fruit = load("fruit")
    data = Dataset("t", COLUMNS, fruit.x * unit + offset, fruit.y, fruit.classes)
    assert find_separator(run(data, Settings.preset("lab", max_epochs=1)).problem).margin > 0


def separable_exactly(x, y):
    """In whole numbers: if a line separates, so does one that is close to two of the points."""
    pairs = itertools.permutations(x, 2)
    lines = [(b[1] - a[1], a[0] - b[0], b[0] - a[0], b[1] - a[1]) for a, b in pairs]
    for (u, v, s, t), side in itertools.product(lines, (1, -1)):
        places = [(u * p + v * q, side * (s * p + t * q)) for p, q in x]
        if max(itertools.compress(places, y)) < min(itertools.compress(places, 1 - y)):
            return True
    return False


@given(st.integers(0, 10**6), st.sampled_from([1, 10**5, 10**10, 10**13]))
def test_a_far_outlier_does_not_change_the_answer(seed, distance):
    random = np.random.default_rng(seed)
    x = random.integers(0, 10, (7, 2))
    y = (x[:, 0] + random.integers(0, 5, 7) > 6).astype(int)
    y[:2] = 1, 0
    x[0, seed % 2] += distance
    data = Dataset("t", COLUMNS, x / 10, y, ("a", "b"))
    found = find_separator(split_rows(data, Settings.preset("lab")))
    assert (found is not None) == separable_exactly(x.tolist(), y)


def test_without_a_bias_the_line_must_pass_through_the_origin():
    for x, separable in (([[1, 1], [2, 2]], False), ([[1, 2], [2, 1]], True)):
        data = Dataset.from_labels("t", COLUMNS, x, ["a", "b"])
        problem = split_rows(data, Settings.preset("lab", bias="no"))
        assert (find_separator(problem) is not None) == separable


def test_a_far_outlier_among_few_rows_is_separable(reference):
    data = load(reference / "failing" / "tables" / "far-outlier.csv")
    assert find_separator(split_rows(data, Settings.preset("lab"))).margin > 0


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([[100_009, 6], [2, 5], [4, 5], [7, 0], [3, 5], [2, 9], [8, 3]], [1, 0, 0, 1, 1, 0, 1]),
        ([[0, 10**10], [4, 6], [2, 1], [6, 1], [1, 6], [6, 8], [4, 2]], [1, 0, 0, 1, 0, 1, 1]),
    ],
)
def test_a_proof_may_need_a_tiny_share_of_one_row(x, y):
    y = np.array(y)
    assert not separable_exactly(x, y)
    data = Dataset("t", COLUMNS, np.array(x) / 10, y, ("a", "b"))
    assert find_separator(split_rows(data, Settings.preset("lab"))) is None


@pytest.mark.parametrize("separable", [True, False])
@pytest.mark.parametrize("alike", [False, True])
def test_200_features_are_decided_even_if_nearly_alike(separable, alike):
    random = np.random.default_rng(0)
    x = random.normal(size=(1000, 200))
    # By Cover's theorem, the chance that random labels separate is below 1e-80.
    y = (x @ random.normal(size=200) > 0) * 1 if separable else random.integers(0, 2, 1000)
    if alike:
        x = x[:, :10] @ random.normal(size=(10, 200)) + 1e-7 * x
    data = Dataset("t", tuple(Column(f"x{i}") for i in range(200)), x, y, ("a", "b"))
    assert (find_separator(split_rows(data, Settings.preset("lab"))) is not None) == separable
