import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from perceptron.core.formatting import number, percent
from perceptron.experiment.metrics import Score, mcnemar
from perceptron.report.tables import comparison

answers = st.lists(st.tuples(*[st.integers(0, 3)] * 2), min_size=2, max_size=60)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(answers)
def test_figures_equal_scikit_learns_and_scipys(pairs):
    truth, predicted = np.array(pairs).T
    score, labels = Score(truth, predicted, 4), range(4)
    assert (score.confusion == metrics.confusion_matrix(truth, predicted, labels=labels)).all()
    expected = metrics.precision_recall_fscore_support(
        truth, predicted, labels=labels, zero_division=np.nan
    )
    np.testing.assert_allclose([score.precision, score.recall, score.f1], expected[:3])
    assert score.interval == pytest.approx(
        tuple(binomtest(score.correct, score.rows).proportion_ci(method="wilson"))
    )
    means = metrics.precision_recall_fscore_support(
        truth, predicted, average="macro", zero_division=0
    )
    shown = [float(text[:-1]) / 100 for text in comparison(score, score, "abcd")["Perceptron"][3:]]
    assert shown == pytest.approx(means[:3], abs=0.00051)


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_mcnemar_is_the_exact_binomial_test(wins, losses):
    first, truth = np.repeat([0, 1, 0, 1], [wins, losses, 5, 7]), np.zeros(wins + losses + 12, int)
    second = np.repeat([1, 0, 0, 1], [wins, losses, 5, 7])
    found = mcnemar(Score(truth, first, 2), Score(truth, second, 2))
    assert found == pytest.approx((wins, losses, binomtest(wins, wins + losses).pvalue))


def test_the_most_confused_pairs_count_both_directions():
    score = Score(np.array([0, 0, 1, 2, 2, 1]), np.array([1, 0, 2, 1, 1, 1]), 3)
    assert score.most_confused(5) == [(1, 2), (0, 1)]


def test_numbers_are_written_plainly():
    assert [number(value) for value in (100, -0.0, 0.123456, 2e-7)] == [
        "100",
        "0",
        "0.12346",
        "2e-07",
    ]
    assert [percent(value) for value in (726 / 778, None)] == ["93.3%", "–"]
