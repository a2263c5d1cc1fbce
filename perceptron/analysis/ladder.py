"""Four ways to tell all of a table's classes apart, measured on one split."""

import time
from dataclasses import replace
from typing import NamedTuple

from perceptron.core.dataset import Column, Dataset
from perceptron.core.errors import InputError
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.run import run

PUBLISHED_FOR_LETTERS = {
    "Frey and Slate, 1991": (
        "Adaptive rule classifiers, by the data's authors",
        "a little over 80%",
    ),
    "Schwenk and Bengio, 1997": ("Boosted neural networks", "98.5%"),
}
_WARM_UP = Dataset.from_labels("warm-up", [Column("x")], [[0], [1], [2]], ["a", "b", "c"])


class Rung(NamedTuple):
    name: str
    adds: str
    accuracy: float | None  # None if the run is too big; `adds` then says why
    seconds: float  # training and scoring
    settings: Settings


def climb(data: Dataset, classes: tuple[str, ...], split: str, progress: Progress) -> list[Rung]:
    classic = Settings.preset(
        "all-pairs", classes=classes, split=split, order="shuffled", max_epochs=100
    )
    learners = {
        "Classic": (
            classic,
            "A line for each pair of classes, and a vote: features now work together.",
        ),
        "Averaged": (
            Settings.preset("table", classes=classes, split=split),
            "Answers with the mean of all the weights it held, so late mistakes no longer jolt it.",
        ),
        "Kernel": (
            Settings.preset(
                "best", classes=classes, split=split, scale="none" if data.built_in else "standard"
            ),
            "Compares a row with remembered examples, so boundaries can curve.",
        ),
    }
    one_epoch = run(data, replace(classic, max_epochs=1), progress.part(0.1))
    start = time.perf_counter()
    accuracy = one_epoch.bayes_score.accuracy
    adds = "The baseline: a bell curve for each feature and class, each feature judged alone."
    rungs = [Rung("Naive Bayes", adds, accuracy, time.perf_counter() - start, classic)]
    for name, (settings, adds) in learners.items():
        run(
            _WARM_UP, replace(settings, classes=(), split="none")
        )  # keeps compiling out of the time
        start = time.perf_counter()
        try:
            accuracy = run(data, settings, progress.part(0.3)).score.accuracy
            rungs.append(Rung(name, adds, accuracy, time.perf_counter() - start, settings))
        except InputError as error:
            rungs.append(Rung(name, str(error), None, 0.0, settings))
    return rungs
