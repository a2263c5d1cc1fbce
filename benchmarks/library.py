"""The library's features, beside scikit-learn where it has them."""

import io
from collections.abc import Iterator
from functools import partial

import numpy as np
from PIL import Image
from sklearn.linear_model import Perceptron
from sklearn.multiclass import OneVsOneClassifier
from sklearn.naive_bayes import GaussianNB

from benchmarks.timing import Row, timed
from benchmarks.training import noisy_table
from perceptron import Settings, load, measure_fruit, run
from perceptron.analysis import studies
from perceptron.analysis.separability import find_separator
from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import Dataset
from perceptron.core.formatting import percent
from perceptron.core.progress import Progress
from perceptron.experiment.result import Result
from perceptron.experiment.split import split_rows
from perceptron.learners.naive_bayes import fit_gaussian
from perceptron.report.pack import pack
from scripts.draw_fruit import FRUIT, draw

EPOCHS = 50
Split = tuple[Floats, Ints, Floats, Ints]


def _pack_next(results: Iterator[Result]) -> None:
    pack(next(results), "")


def _split(data: Dataset, settings: Settings) -> Split:
    problem = split_rows(data, settings)
    return data.x[problem.train.rows], problem.train.y, data.x[problem.test.rows], problem.test.y


def _peer() -> Perceptron:
    return Perceptron(shuffle=False, tol=None, max_iter=EPOCHS)


def _two_classes(data: Dataset, classes: tuple[str, ...], name: str, repeats: int) -> Iterator[Row]:
    settings = Settings(classes=classes)
    x, y, test_x, _ = _split(data, settings)
    ours = timed(lambda: fit_gaussian(x, y, np.ones(16)).predict(test_x), repeats)
    theirs = timed(lambda: GaussianNB().fit(x, y).predict(test_x), repeats)
    yield Row("Naive Bayes", "library", name, ours, "`GaussianNB`", theirs)
    seconds = timed(lambda: find_separator(split_rows(data, settings)), 3)
    yield Row("Separability", "library", name, seconds)


def _all_pairs(letters: Dataset) -> Iterator[Row]:
    settings = Settings.preset("all-pairs", split="first:16000", max_epochs=EPOCHS, patience=0)
    x, y, test_x, test_y = _split(letters, settings)
    theirs = timed(lambda: OneVsOneClassifier(_peer()).fit(x, y).score(test_x, test_y), 3)
    ours, remark = (
        timed(lambda: run(letters, settings), 9),
        percent(run(letters, settings).test_accuracy),
    )
    yield Row(
        f"All pairs, {EPOCHS} epochs",
        "library",
        "16,000 + 4,000 letters",
        ours,
        "`OneVsOneClassifier`",
        theirs,
        remark,
    )
    averaged = [
        Settings.preset(
            "all-pairs", split="first:16000", learner="averaged", scale="standard", seed=seed
        )
        for seed in range(5)
    ]
    remark = "seeds 0 to 4: " + ", ".join(
        percent(run(letters, each).test_accuracy) for each in averaged
    )
    yield Row(
        "Averaged all pairs, standard scaling",
        "library",
        "16,000 + 4,000 letters",
        timed(lambda: run(letters, averaged[0])),
        remark=remark,
    )


def _studies(letters: Dataset) -> Iterator[Row]:
    seconds = timed(lambda: studies.repeat(letters, Settings(), 2000, Progress()), 1)
    yield Row("Repeat, 2,000 runs", "library", "defaults", seconds)
    yield Row(
        "Map of 325 pairs",
        "library",
        "defaults",
        timed(lambda: studies.pair_accuracies(letters, Settings(classes=()), None, Progress())),
    )
    for data in (letters, load("fruit")):
        settings = Settings.preset(data.preset)
        yield Row(
            "Eta sweep",
            "library",
            data.name,
            timed(partial(studies.sweep_eta, data, settings, Progress())),
        )
    for name in ("letters", "best"):
        # Each has another seed, since the exporter remembers charts.
        results = iter([run(letters, Settings.preset(name, seed=seed)) for seed in range(4)])
        yield Row(
            "Results pack",
            "library",
            f"preset `{name}`",
            timed(partial(_pack_next, results), 3),
        )


def _photos() -> Iterator[Row]:
    for size in ((360, 360), (4000, 3000)):
        for kind in ("JPEG", "PNG"):
            file = io.BytesIO()
            Image.open(io.BytesIO(draw(*FRUIT[0]))).resize(size).save(file, kind)
            yield Row(
                "Measure a photo",
                "library",
                "{} x {} ".format(*size) + kind,
                timed(partial(measure_fruit, file.getvalue()), 3),
            )


def rows() -> Iterator[Row]:
    letters = load("letters")
    yield from _two_classes(letters, ("H", "K"), "H and K", 99)
    tall = noisy_table(200_000)
    yield from _two_classes(tall, (), tall.name, 5)
    yield from _all_pairs(letters)
    yield from _studies(letters)
    yield from _photos()
