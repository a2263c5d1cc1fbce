"""A model's boundary epoch by epoch, for learners that have no single line to follow."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron.core.progress import Progress
from perceptron.experiment.result import Result
from perceptron.experiment.run import run
from perceptron.learners.epochs import Epochs
from perceptron.learners.fitting import fit
from perceptron.learners.model import Model

_MOST_FRAMES = 24
_MOST_VOTES = 10  # Each of a vote's frames is a run of its own.


class Frame(NamedTuple):
    epoch: int | None  # None for the model that was kept
    model: Model


def frames_of(result: Result, progress: Progress) -> list[Frame]:
    """Every early epoch, and ever fewer of the later ones, in which less changes."""
    frames = []
    if result.history is not None:
        wanted = _spread_out(result.history.last_epoch, _MOST_FRAMES)

        def watch(epoch: int, batch: Epochs, place: int) -> None:
            if epoch in wanted or not epoch:
                frames.append(Frame(epoch, batch.model(place)))

        fit(result.problem.task(progress), watch)
        if result.history.kept in ("last", "average"):
            return frames
    elif result.pair_figures is not None:
        for epoch in sorted(_spread_out(result.pair_figures.epochs.max() - 1, _MOST_VOTES)):
            settings = replace(result.settings, max_epochs=epoch)
            frames.append(Frame(epoch, run(result.data, settings, progress.part(0.1)).model))
    return [*frames, Frame(None, result.model)]


def _spread_out(last: int, count: int) -> set[int]:
    if last <= count:
        return set(range(1, last + 1))
    return set(
        np.maximum(np.geomspace(1, last, count).round(), np.arange(1, count + 1))
        .astype(int)
        .tolist()
    )
