"""A grid search with `PerceptronClassifier`, beside the same one with scikit-learn's Perceptron."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV

from benchmarks.timing import Row
from benchmarks.training import EPOCHS, mnist_digits, noisy_table
from perceptron import Settings, load
from perceptron.core.dataset import Dataset
from perceptron.core.formatting import percent
from perceptron.estimator import PerceptronClassifier

ETAS = [0.01, 0.1, 1.0]
_TEXTBOOK = Settings.preset("textbook", multiclass="rest", max_epochs=EPOCHS)


def _beside_perceptron(data: Dataset, repeats: int) -> Iterator[Row]:
    same = {name: getattr(_TEXTBOOK, name) for name in PerceptronClassifier().get_params()}
    for feature, ours, theirs in (
        ("Grid search, defaults", PerceptronClassifier(), Perceptron()),
        (
            f"Grid search, the same {EPOCHS} epochs",
            PerceptronClassifier(**same),
            Perceptron(shuffle=False, tol=None, max_iter=EPOCHS),
        ),
    ):
        ours.fit(data.x[::10], data.y[::10])  # to compile
        searches = GridSearchCV(ours, {"eta": ETAS}), GridSearchCV(theirs, {"eta0": ETAS})
        times = [[_wall_and_cpu(each, data) for each in searches] for _ in range(repeats)]
        (wall, cpu), (their_wall, their_cpu) = (
            map(statistics.median, zip(*side, strict=True)) for side in zip(*times, strict=True)
        )
        accuracy, their_accuracy = (percent(each.best_score_) for each in searches)
        remark = f"{their_cpu / cpu:.1f}x in CPU time; {accuracy} against {their_accuracy}"
        yield Row(feature, "library", data.name, wall, "`Perceptron`", their_wall, remark)


def _wall_and_cpu(search: Any, data: Dataset) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    search.fit(data.x, data.y)
    return time.perf_counter() - wall, time.process_time() - cpu


def rows() -> Iterator[Row]:
    yield from _beside_perceptron(load("iris"), 25)
    yield from _beside_perceptron(load("digits"), 5)
    for data in (load("letters"), noisy_table(200_000), noisy_table(10_000, 784), mnist_digits()):
        if data:
            yield from _beside_perceptron(data, 1 if data.name.endswith("digits") else 3)
