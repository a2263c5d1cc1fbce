from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from perceptron import InputError, Settings, load, run
from perceptron.analysis import studies
from perceptron.analysis.advice import advise, needs_advice
from perceptron.analysis.all_learners import shared_by_all, try_all_learners
from perceptron.analysis.boundaries import map_of
from perceptron.core.progress import CancelledError, Progress
from perceptron.learners.table import LEARNERS
from perceptron.report.words import best_eta


@pytest.mark.parametrize("preset", ["letters", "all-pairs", "table"])
def test_every_pair_on_the_map_equals_its_own_run(letters, preset):
    settings, progress = Settings.preset(preset, classes=(), seed=4, max_epochs=15), Progress()
    found = studies.pair_accuracies(letters, settings, None, progress)
    own_runs = [
        run(letters, replace(settings, classes=[found.classes[i] for i in pair]))
        for pair in found.pairs
    ]
    assert len(own_runs) == 325
    assert found.accuracies.tolist() == [each.test_accuracy for each in own_runs]
    assert progress.done > 0.9


@pytest.mark.parametrize("learner", ["classic", "kernel", "network", "naive-bayes"])
@pytest.mark.parametrize("order", ["file", "shuffled", "by-class", "reshuffled"])
@pytest.mark.parametrize("split", ["random:0.5", "none", "first:140"])
def test_pairs_from_one_split_equal_their_own_runs(learner, order, split):
    iris = load("iris")
    settings = Settings(classes=(), learner=learner, order=order, split=split, max_epochs=2)
    found = studies.pair_accuracies(iris, settings, iris.classes[1], Progress())
    assert found.accuracies.tolist() == [
        run(iris, replace(settings, classes=(iris.classes[1], other))).score.accuracy
        for other in iris.classes[::2]
    ]


@pytest.mark.parametrize("seed", range(40))
def test_pockets_filled_in_one_call_equal_their_own_runs(seed):
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(range(4), random.choice([2, 30, 64, 150], 4)))
    x = (random.integers(-3, 4, (len(y), random.choice([1, 3, 9]))) + y[:, None]) / 10
    data = load((x, y))
    choices = {
        "init": ["zeros", "uniform"],
        "zero": ["positive", "negative", "mistake"],
        "bias": ["yes", "no"],
        "order": ["file", "shuffled"],
        "split": ["halves", "none"],
        "expand": ["none", "product"],
        "patience": [0, 1, 10],
        "max_epochs": [1, 5, 200],
    }
    settings = Settings(classes=(), **{name: random.choice(each) for name, each in choices.items()})
    progress = Progress()
    found = studies.pair_accuracies(data, settings, None, progress)
    assert progress.done == pytest.approx(1)
    assert found.accuracies.tolist() == [
        run(data, replace(settings, classes=[found.classes[i] for i in pair])).score.accuracy
        for pair in found.pairs
    ]


def test_a_cancelled_map_gives_no_result(letters):
    progress = Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        studies.pair_accuracies(letters, Settings(classes=()), None, progress)


@pytest.mark.parametrize("learner", ["classic", "kernel"])
def test_one_class_against_the_others_is_plus_one_each_time(awkward, learner):
    settings, first = Settings.preset("table", learner=learner), awkward.classes[1]
    found = studies.pair_accuracies(awkward, settings, first, Progress())
    expected = [
        run(awkward, replace(settings, classes=(first, other))).test_accuracy
        for other in awkward.classes[::2]
    ]
    assert found.accuracies.tolist() == expected


def test_the_sweep_holds_the_experiment_itself(letters):
    settings = Settings(classes="H,K", eta=0.25, seed=7)
    sweep = studies.sweep_eta(letters, settings, Progress())
    own = sweep.accuracies[sweep.etas.tolist().index(0.25)]
    assert own[[0, 3]].tolist() == [
        run(letters, replace(settings, seed=seed)).test_accuracy for seed in (7, 10)
    ]


def test_leave_one_out_equals_scikit_learns():
    iris = load("iris")
    _, bayes = studies.leave_one_out(iris, Settings.preset("lab", max_epochs=5), Progress())
    assert (
        bayes.predicted == cross_val_predict(GaussianNB(), iris.x, iris.y, cv=LeaveOneOut())
    ).all()
    with pytest.raises(InputError, match="only one"):
        studies.leave_one_out(load("and"), Settings.preset("lab"), Progress())


def test_all_learners_get_the_same_rows_and_each_does_well(letters):
    settings = Settings(classes="H,K", split="random:0.4", seed=3)
    entries = try_all_learners(letters, shared_by_all(settings), Progress())
    assert [entry.settings.learner for entry in entries] == list(LEARNERS)
    for entry in entries:
        result = run(letters, entry.settings)
        assert (result.problem.test.rows == run(letters, settings).problem.test.rows).all()
        assert entry.accuracy == result.test_accuracy > 0.8


def test_repeat_is_the_same_run_with_the_next_seeds(letters):
    found = studies.repeat(letters, Settings(seed=5), 4, Progress())
    runs = [run(letters, Settings(seed=seed)) for seed in range(5, 9)]
    assert found.updates.tolist() == [each.to_dict()["updates"] for each in runs]
    assert found.errors.tolist() == [1 - each.test_accuracy for each in runs]


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        ("letters", {"classes": "H,O", "keep": "best"}),
        ("letters", {"classes": "H,N", "keep": "last"}),
        ("letters", {"learner": "adaline"}),
        ("letters", {"learner": "adaline", "classes": "A,B,C", "multiclass": "argmax"}),
        ("letters", {"learner": "network"}),
        ("letters", {"max_updates": 1}),
        ("xor", {}),
    ],
)
def test_a_run_no_better_than_guessing_is_offered_a_change_that_helps(source, changes):
    data = load(source)
    result = run(data, Settings.preset(data.preset, **changes))
    assert needs_advice(result)
    assert not needs_advice(
        run(data, replace(result.settings, **advise(result, Progress()).changes))
    )


def test_no_change_is_promised_for_labels_that_are_noise():
    random = np.random.default_rng(0)
    data = replace(load("digits"), y=random.integers(10, size=1797))
    advice = advise(run(data, Settings.preset("table", classes="1,2")), Progress())
    assert (advice.changes, "say too little" in advice.why) == ({}, True)


def test_the_drawn_border_lies_on_the_line():
    result = run(load("fruit"))
    [border] = map_of(result).borders
    assert border.points @ result.weights[:2] + result.weights[2] == pytest.approx(0, abs=1e-9)


def test_the_sweep_tells_a_lead_from_seed_noise():
    noise = np.random.default_rng(0).normal(0.9, 0.01, (3, 10))
    sweep = studies.Sweep(np.array([0.01, 0.1, 1]), noise - [[0.1], [0], [0]])
    p = [ttest_rel(sweep.accuracies[sweep.best], each).pvalue for each in sweep.accuracies]
    assert sweep.clearly_worse.tolist() == [3 * each < 0.05 for each in p] == [True, False, False]
    assert "lead over 0.01 is more than seed noise" in best_eta(sweep, "test")
    assert "lead is within seed noise" in best_eta(sweep._replace(accuracies=noise), "test")
