import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from perceptron import InputError, load
from perceptron.sources.generated import SHAPES


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_has_its_size_follows_its_seed_and_is_what_it_says(name):
    data = load(name, points=300, noise=0, data_seed=3)
    assert data.x.shape == (300, 2)
    assert np.ptp(np.bincount(data.y)) == 0
    assert load(name, points=300, noise=0, data_seed=4).fingerprint != data.fingerprint
    assert np.std(load(name, points=300, noise=0.2, data_seed=3).x - data.x) == pytest.approx(
        0.2, 0.1
    )
    line, curve = (
        SVC(kernel=each, C=1e3, gamma=10).fit(data.x, data.y) for each in ("linear", "rbf")
    )
    assert curve.score(data.x, data.y) > 0.99
    assert (line.score(data.x, data.y) > 0.98) == (name in ("separable", "blobs"))


@given(st.integers(0, 1000), st.sampled_from([0.05, 0.2, 0.8]))
def test_separable_points_keep_their_gap(seed, gap):
    data = load("separable", gap=gap, data_seed=seed)
    widest = 2 / np.linalg.norm(SVC(kernel="linear", C=1e7, tol=1e-6).fit(data.x, data.y).coef_)
    assert widest >= gap


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("moons", {"points": 1}, "points must"),
        ("moons", {"size": 5}, "size"),
        ("iris", {"noise": 1}, "noise"),
    ],
)
def test_a_bad_option_is_named(name, options, cause):
    with pytest.raises(InputError, match=cause):
        load(name, **options)
