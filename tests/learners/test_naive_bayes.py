import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from perceptron import Settings, run
from perceptron.core.dataset import Column, Dataset
from perceptron.learners.naive_bayes import fit_categorical, fit_gaussian


def test_gaussian_gets_726_of_778_on_a_against_b(letters):
    score = run(letters).bayes_score
    assert (score.correct, score.rows) == (726, 778)


@pytest.mark.parametrize("classes", ["A,B", "H,K", ""])
@pytest.mark.parametrize(
    ("bayes", "peer"),
    [("gaussian", GaussianNB()), ("categorical", CategoricalNB(min_categories=16))],
)
def test_it_agrees_with_scikit_learn(letters, classes, bayes, peer):
    result = run(letters, Settings(classes=classes, bayes=bayes, max_epochs=1))
    train, test_x = result.problem.train, letters.x[result.problem.test.rows]
    peer.fit(letters.x[train.rows], train.y)
    np.testing.assert_allclose(result.bayes.scores(test_x), peer.predict_joint_log_proba(test_x))
    np.testing.assert_allclose(
        result.bayes.posteriors(test_x), peer.predict_proba(test_x), atol=1e-9
    )
    assert (result.bayes_score.predicted == peer.predict(test_x)).all()


@given(arrays(float, (6, 2), elements=st.sampled_from([0, 1, 2.5, -1e6])))
def test_constant_features_and_unseen_values_are_safe(x):
    y, new = np.array([0, 1] * 3), np.array([[7.0, -3.0], [1e9, 0.5]])
    for model in (fit_gaussian(x, y, np.ones(2)), fit_categorical(x, y, [0, 0])):
        assert model.posteriors(new).sum(axis=1) == pytest.approx(1)


def test_a_huge_feature_does_not_drown_a_small_one():
    random, y = np.random.default_rng(0), np.arange(200) % 2
    x = np.column_stack([random.normal(0, 1e9, 200), random.normal(y * 1e-2, 1e-3)])
    data = Dataset("t", (Column("huge"), Column("small")), x, y, ("a", "b"))
    result = run(data)
    assert result.bayes_score.accuracy == 1
    assert result.test_accuracy > 0.95
