"""Every learner on the same rows, each with settings that suit it."""

import time
from dataclasses import replace
from typing import NamedTuple

from perceptron.core.dataset import Column, Dataset
from perceptron.core.errors import BusyError, InputError
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.run import run
from perceptron.learners.table import LEARNERS

PUBLISHED_FOR_LETTERS = {
    "Source": ["Frey and Slate, 1991", "Schwenk and Bengio, 1997"],
    "Method": ["Adaptive rule classifiers, by the data's authors", "Boosted neural networks"],
    "Accuracy": ["a little over 80%", "98.5%"],
}
_SHARED = ("classes", "features", "split", "seed", "bayes")
_WARM_UP = Dataset.from_labels("warm-up", [Column("x")], [[0], [1], [2]], ["a", "b", "c"])


class Entry(NamedTuple):
    settings: Settings
    accuracy: float | None = None
    seconds: float = 0.0  # training and scoring
    remark: str = ""  # why there is no accuracy, or why it is poor


def shared_by_all(settings: Settings) -> Settings:
    """The `table` preset, on the same rows. The other settings make no difference here."""
    return Settings.preset("table", **{name: getattr(settings, name) for name in _SHARED})


def try_all_learners(data: Dataset, shared: Settings, progress: Progress) -> list[Entry]:
    step = progress.part(1 / len(LEARNERS))
    return [
        _entry(data, replace(shared, learner=name, **row.suits), step)
        for name, row in LEARNERS.items()
    ]


def _entry(data: Dataset, settings: Settings, progress: Progress) -> Entry:
    # This keeps compiling out of the time.
    run(_WARM_UP, replace(settings, classes=(), features=(), split="none", max_epochs=1))
    start = time.perf_counter()
    try:
        result = run(data, settings, progress)
    except BusyError:
        raise
    except InputError as error:
        return Entry(settings, remark=str(error))
    remark = "It diverged, and needs a smaller eta." if result.diverged else ""
    return Entry(settings, result.score.accuracy, time.perf_counter() - start, remark)
