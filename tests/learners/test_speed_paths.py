"""The short cuts that make training fast change no number, and large tables are not copied."""

import sys
import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import oracles
import pytest
from sklearn.linear_model import Perceptron

from perceptron import Settings, run
from perceptron.core import threads
from perceptron.core.dataset import Column, Dataset
from perceptron.core.progress import Progress
from perceptron.experiment.split import split_rows
from perceptron.learners import linear
from perceptron.learners.fitting import begin, fit


def table(x, y):
    columns = tuple(Column(f"x{i}") for i in range(x.shape[1]))
    return Dataset("t", columns, x, y, tuple(map(str, range(y.max() + 1))))


def tenths(rows, seed=0):
    """Nearly separable, with many sums that are 0 on paper."""
    random = np.random.default_rng([rows, seed])
    x = random.integers(-3, 4, (rows, 5)) / 10
    y = (x[:, :2].sum(axis=1) > 0) ^ (random.random(rows) < 0.05)
    y[:2] = 0, 1
    return x, y * 1


@pytest.mark.parametrize("scale", [1e-50, 1, 1e14, 1e60])
@pytest.mark.parametrize("rows", [2, 63, 64, 65, 127, 128, 200])
def test_the_pocket_and_the_curve_are_a_plain_loops_wherever_a_tile_ends(rows, scale):
    x, y = tenths(rows)
    data = table(x * scale, y)
    result = run(data, Settings.preset("lab", init="zeros", max_epochs=4, keep="pocket"))
    examples, start, epochs = oracles.rows_of(data), [0.0] * 6, result.history.last_epoch

    def accuracy(w):
        return oracles.accuracy(w, examples, at_zero=-1)

    updated = [w for _, error, w in oracles.steps(start, examples, 0.1, epochs, -1) if error]
    assert result.weights.tolist() == max([start, *updated], key=accuracy)
    assert result.updates == len(updated)
    assert result.epochs()["train_accuracy"].tolist() == [
        accuracy(w) for w in oracles.weights_by_epoch(start, examples, 0.1, epochs, -1)
    ]


@pytest.mark.parametrize("learner", ["classic", "averaged", "margin", "passive-aggressive"])
@pytest.mark.parametrize(
    "changes", [{}, {"patience": 1}, {"patience": 70}, {"max_updates": 30}, {"zero": "mistake"}]
)
def test_a_small_table_trains_as_a_large_one_does(learner, changes, monkeypatch):
    settings = Settings(classes=(), learner=learner, init="zeros", keep="best", margin=0.1)
    settings, data = replace(settings, **changes), table(*tenths(300))
    small = run(data, settings)
    monkeypatch.setattr(linear, "_SMALL_TABLE", 0)
    large = run(data, settings)
    assert (small.to_dict(), small.history.steps) == (large.to_dict(), large.history.steps)


def test_argmax_takes_more_classes_than_are_summed_at_once(letters):
    settings = Settings.preset("textbook", multiclass="argmax", split="first:500", max_epochs=1)
    w = np.zeros((26, 17))
    for x, true in zip(np.column_stack([letters.x, letters.y**0])[:500], letters.y, strict=False):
        scores = w @ x
        rival = np.where(np.arange(26) == true, -np.inf, scores).argmax()
        if scores[true] <= scores[rival]:
            w[[true, rival]] += x, -x
    assert (run(letters, settings).model.weights.outputs == w).all()


def test_other_threads_run_beside_a_long_call():
    x, y = tenths(20_000)
    trainer = begin(split_rows(table(x, y), Settings.preset("textbook")).task())
    trainer.train(1)
    worker, seen = threading.Thread(target=trainer.train, args=[1000]), set()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        worker.start()
        while worker.is_alive():
            seen.add(int(trainer.visits.counts[0]))
    finally:
        sys.setswitchinterval(interval)
    assert seen - {0, 1000 * len(y)}


@pytest.fixture(scope="module")
def wide():
    random = np.random.default_rng(0)
    return table(random.integers(256, size=(4000, 784)), np.arange(4000) % 10)


@pytest.mark.parametrize(
    "changes",
    [
        {"multiclass": "rest"},
        {"multiclass": "argmax"},
        {"multiclass": "pairs"},
        {"learner": "naive-bayes", "bayes": "categorical"},
    ],
)
def test_no_learner_copies_a_wide_table(wide, changes, monkeypatch):
    monkeypatch.setattr(threads, "CORES", 2)
    task = split_rows(wide, Settings.preset("textbook", max_epochs=1, **changes)).task()
    fit(task)  # Compiling takes memory too.
    tracemalloc.start()
    fit(task)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.7 * wide.x.nbytes


def test_ten_perceptrons_report_their_progress_and_equal_scikit_learns(wide, monkeypatch):
    monkeypatch.setattr(linear, "_VALUES_A_CALL", 6 * wide.x.size)  # as if it were much larger
    progress, reported = Progress(), set()
    task = split_rows(wide, Settings.preset("textbook", multiclass="rest", max_epochs=5))
    found = fit(task.task(progress), lambda *_: reported.add(progress.done))
    assert (len(reported), progress.done) == (3, pytest.approx(1))
    peer = Perceptron(shuffle=False, tol=None, max_iter=5).fit(wide.x, wide.y)
    assert (found.model.weights.outputs[:, :-1] == peer.coef_).all()
