import hashlib
import itertools
import string

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from perceptron import InputError, Settings, load, run
from perceptron.analysis.steps import Paging, steps_of
from perceptron.core.dataset import Column, Dataset
from perceptron.core.progress import CancelledError, Progress
from perceptron.experiment.split import split_rows
from perceptron.learners.fitting import fit
from perceptron.learners.table import LEARNERS


def weights_by_epoch(data, settings):
    found = []
    task = split_rows(data, settings).task()
    fit(task, lambda _, epochs, place: found.append(epochs.model(place).w.tolist()))
    return found


def test_the_letter_file_is_the_published_one():
    digest = hashlib.sha256(oracles.LETTER_FILE.read_bytes()).hexdigest()
    assert digest == "2b89f3602cf768d3c8355267d2f13f2417809e101fc2b5ceee10db19a60de6e2"


def test_a_against_b_splits_as_the_exercise_says(letters):
    problem = run(letters).problem
    assert np.bincount(problem.train.y).tolist() == [394, 383]
    assert np.bincount(problem.test.y).tolist() == [395, 383]
    assert np.abs(problem.starting_weights()).max() < 1


@pytest.mark.parametrize("pair", ["AB", "HK", "OH", "VU"])
@pytest.mark.parametrize(("init", "eta"), [("uniform", 0.2), ("zeros", 0.5), ("zeros", 0.1)])
def test_every_epoch_equals_the_plain_loop(letters, pair, init, eta):
    settings = Settings(classes=tuple(pair), init=init, eta=eta, max_epochs=12, seed=3, keep="best")
    result = run(letters, settings)
    found, (train, test) = result.to_dict(), oracles.letter_rows(*pair)
    expected = oracles.weights_by_epoch(
        found["starting_weights"], train, eta, len(found["epochs"]) - 1
    )
    assert weights_by_epoch(letters, settings) == expected
    assert [each["train_accuracy"] for each in found["epochs"]] == [
        oracles.accuracy(w, train) for w in expected
    ]
    assert [each["test_accuracy"] for each in found["epochs"]] == [
        oracles.accuracy(w, test) for w in expected
    ]
    assert found["weights"] == expected[found["kept_epoch"]]
    assert found["test_accuracy"] == oracles.accuracy(found["weights"], test)


small_rows = st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=2, max_size=9)


@given(
    small_rows,
    st.sampled_from(["positive", "negative"]),
    st.integers(0, 3),
    st.sampled_from(["best", "last"]),
    st.lists(st.integers(-1, 1), min_size=3, max_size=3),
)
def test_stopping_and_sums_of_zero_on_small_tables(x, zero, patience, keep, start):
    data = Dataset.from_labels(
        "t", [Column("a"), Column("b")], x, ["pn"[i % 2] for i in range(len(x))]
    )
    settings = Settings.preset(
        "lab", zero=zero, patience=patience, keep=keep, weights=start, eta=0.5, max_epochs=8
    )
    rows, at_zero = oracles.rows_of(data), 1 if zero == "positive" else -1
    by_epoch, scores = oracles.weights_by_epoch(start, rows, 0.5, 8, at_zero), []
    for w in by_epoch:
        scores.append(oracles.accuracy(w, rows, at_zero))
        best = scores.index(max(scores))
        if scores[-1] == 1 or 0 < patience == len(scores) - 1 - best:
            break
    result = run(data, settings)
    assert result.epochs()["train_accuracy"].tolist() == scores
    assert result.weights.tolist() == by_epoch[best if keep == "best" else len(scores) - 1]
    assert result.predict(x) == [
        "n" if oracles.output(result.weights, row, at_zero) > 0 else "p" for row in x
    ]


def test_it_equals_scikit_learn_at_twice_the_step(letters):
    result = run(letters, Settings(classes="H,K", patience=0, max_epochs=20, keep="last"))
    start, train = result.problem.starting_weights(), result.problem.train
    peer = Perceptron(eta0=0.4, shuffle=False, tol=None, max_iter=20)
    peer.fit(letters.x[train.rows], 1 - 2 * train.y, coef_init=start[:-1], intercept_init=start[-1])
    assert result.weights == pytest.approx([*peer.coef_[0], *peer.intercept_])


def test_averaged_is_the_mean_of_the_weights_after_every_row(letters):
    result = run(
        letters, Settings(classes="H,K", learner="averaged", patience=0, max_epochs=3, keep="last")
    )
    start, train = result.problem.starting_weights().tolist(), oracles.letter_rows("H", "K")[0]
    assert result.weights == pytest.approx(
        np.mean([w for *_, w in oracles.steps(start, train, 0.2, 3)], axis=0)
    )


def test_defaults_tell_a_from_every_other_letter(letters):
    others = itertools.product(string.ascii_uppercase[1:], range(10))
    found = [
        run(letters, Settings(classes=("A", other), seed=seed)).test_accuracy
        for other, seed in others
    ]
    assert np.mean(found) >= 0.98
    assert min(found) >= 0.92


def test_the_strict_preset_stops_at_the_first_epoch_with_no_gain(letters):
    history = run(letters, Settings.preset("letters-strict")).history
    gains = np.diff(history.train_correct)
    assert (gains[:-1] > 0).all()
    assert gains[-1] <= 0
    assert (history.stop, history.kept_epoch) == ("patience", history.last_epoch)


@pytest.mark.parametrize("source", ["fruit", "course_data"])
def test_the_lab_reaches_zero_errors_step_for_step(source, request):
    data = load("fruit") if source == "fruit" else request.getfixturevalue(source)
    rows = oracles.rows_of(data)
    for seed in range(100):
        result = run(data, Settings.preset("lab", seed=seed))
        assert (result.train_accuracy, result.history.stop) == (1, "perfect")
        span = Paging.of(result).span(0)
        start = result.problem.starting_weights().tolist()
        expected, found = (
            oracles.steps(start, rows, 0.1, len(span) // 13, at_zero=-1),
            steps_of(result, span),
        )
        assert found.sums.tolist() == [total for total, _, _ in expected]
        assert found.weights.tolist() == [start] + [w for _, error, w in expected if error]


def test_later_pages_of_steps_continue_the_run(letters):
    result = run(
        letters,
        Settings(classes=("H", "K"), split="none", patience=0, max_epochs=5, learner="averaged"),
    )
    paging, problem = Paging.of(result), result.problem
    rows = list(
        zip(letters.x[problem.train.rows].tolist(), (1 - 2 * problem.train.y).tolist(), strict=True)
    )
    expected = [
        total for total, _, _ in oracles.steps(problem.starting_weights().tolist(), rows, 0.2, 5)
    ]
    for size in (paging.size, 1000):  # whole epochs, and parts of one
        pages = Paging(paging.rows, paging.steps, size)
        spans = [pages.span(page * size + 1) for page in range(pages.pages)]
        assert [total for span in spans for total in steps_of(result, span).sums] == expected


def test_the_template_trains_on_its_five_rows():
    problem = run(load("fruit"), Settings.preset("lab-template")).problem
    assert (problem.train.rows + 1).tolist() == [1, 2, 3, 10, 11]
    assert len(problem.test.rows) == 8


@pytest.mark.parametrize(
    ("scale", "scaler"), [("range", MinMaxScaler), ("standard", StandardScaler)]
)
def test_scaling_is_scikit_learns_on_training_rows(letters, scale, scaler):
    problem = run(letters, Settings(scale=scale)).problem
    expected = scaler().fit(letters.x[problem.train.rows]).transform(letters.x[problem.test.rows])
    assert pytest.approx(expected) == problem.examples(problem.test).x


@pytest.mark.parametrize("learner", LEARNERS)
def test_test_rows_never_reach_the_model(awkward, learner):
    settings = Settings.preset("table", learner=learner)
    result, x = run(awkward, settings), awkward.x.copy()
    x[result.problem.test.rows, :2] += 1000
    changed = run(Dataset("t", awkward.columns, x, awkward.y, awkward.classes), settings)
    assert changed.standings(awkward.x) == pytest.approx(result.standings(awkward.x))
    assert changed.problem.scaling.fill[1] == pytest.approx(
        np.nanmean(x[result.problem.train.rows, 1])
    )


@given(st.integers(0, 1000), st.floats(0.05, 0.95))
def test_a_random_split_is_stratified(seed, share):
    problem = run(
        load("iris"), Settings.preset("table", split=f"random:{share}", seed=seed, max_epochs=1)
    ).problem
    assert np.bincount(problem.test.y) == pytest.approx([50 * share] * 3, abs=0.501)
    assert sorted([*problem.train.rows, *problem.test.rows]) == list(range(150))


def test_the_vote_is_that_of_separate_two_class_runs(letters):
    classes, x = tuple("BDHKOR"), letters.x[-2000:]
    sums = np.zeros((len(x), 6, 6))
    for a, b in itertools.combinations(range(6), 2):
        w = run(letters, Settings(classes=(classes[a], classes[b]))).weights
        sums[:, a, b] = x @ w[:-1] + w[-1]
    sums -= sums.swapaxes(1, 2)
    votes = (sums > 0).sum(axis=2)
    tied = votes == votes.max(axis=1, keepdims=True)
    expected = np.where(tied, (sums * tied[:, None]).sum(axis=2), -np.inf).argmax(axis=1)
    result = run(letters, Settings(classes=classes))
    assert (tied.sum(axis=1) > 1).any()
    assert result.predict(x) == [classes[i] for i in expected]
    test_votes = result.standings(letters.x[result.problem.test.rows])
    assert (
        result.to_dict()["ties"]
        == ((test_votes == test_votes.max(axis=1, keepdims=True)).sum(axis=1) > 1).sum()
    )


def test_averaged_all_pairs_reaches_83_percent(letters):
    settings = Settings.preset(
        "all-pairs", learner="averaged", scale="standard", split="first:16000"
    )
    assert run(letters, settings).test_accuracy >= 0.83


@pytest.mark.parametrize("preset", ["letters", "all-pairs", "best", "network"])
def test_a_cancelled_run_gives_no_result(letters, preset):
    progress = Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        run(letters, Settings.preset(preset), progress)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"classes": ("A", "A")}, "twice"),
        ({"classes": ("A", "a")}, "twice"),
        ({"classes": ("A",)}, "Only one class"),
        ({"classes": ("A", "Ž")}, 'no class "Ž"'),
        ({"eta": 0}, "eta must be"),
        ({"eta": float("nan")}, "eta must be"),
        ({"eta": None}, "eta must be"),
        ({"seed": 1.5}, "seed must be a whole"),
        ({"max_epochs": 10**9}, "max_epochs must be"),
        ({"weights": "1 2"}, "needs 17 numbers"),
        ({"weights": "1 inf"}, "finite"),
        ({"split": "random:1"}, "split must be"),
        ({"split": "first:30000"}, "has 20,000 rows"),
        ({"split": "rows:1,2"}, "no training rows"),
        ({"features": "depth"}, "no feature"),
        ({"classes": (), "expand": "product", "weights": "1"}, "needs 137 numbers"),
        ({"colour": "red"}, "no option"),
        ({"classes": (), "patience": 0, "max_epochs": 100_000}, "Lower max_epochs"),
    ],
)
def test_bad_settings_name_their_cause(letters, changes, cause):
    with pytest.raises(InputError, match=cause):
        run(letters, Settings.preset("letters", **changes))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1] * 15], "needs 16 values"),
        ([[1] * 15 + [16]], "yegvx.* 0 to 15"),
        ([[float("nan")] * 16], "x-box"),
        ([["a"] * 16], "x-box"),
        ([1] * 16, "list of rows"),
        ([[1] * 16, [1]], "list of rows"),
    ],
)
def test_bad_rows_name_their_cause(letters, rows, cause):
    with pytest.raises(InputError, match=cause):
        run(letters).predict(rows)


def test_a_class_of_one_row_cannot_be_split():
    with pytest.raises(InputError, match="only one row"):
        run(load("and"), Settings.preset("table"))
