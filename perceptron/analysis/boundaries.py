"""The regions that a model with two inputs gives to each class, and the borders between them."""

from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from perceptron.core.arrays import Floats
from perceptron.experiment.result import Result
from perceptron.learners.model import Model
from perceptron.learners.naive_bayes import NaiveBayes

_SMOOTH_GRID = 90
_VOTE_GRID = 260  # a vote has no in-between values, so its borders need a finer grid


class Outline(NamedTuple):
    label: int
    points: Floats


class Map(NamedTuple):
    regions: list[Outline]
    borders: list[Outline]


def window(result: Result) -> tuple[Floats, Floats]:
    """The lowest and highest corner of a view that holds every row, with some room."""
    return with_room(result.problem.scaling.filled(result.problem.extent))


def with_room(x: Floats) -> tuple[Floats, Floats]:
    low, high = x.min(axis=0), x.max(axis=0)
    room = np.where(high > low, 0.12 * (high - low), np.maximum(1, np.abs(low)))
    return low - room, high + room


def map_of(
    result: Result,
    model: Model | None = None,
    corners: tuple[Floats, Floats] | None = None,
    detail: float = 1,
) -> Map:
    """Of the result's own model, of its Naive Bayes, or of its model at an earlier epoch."""
    model = model or result.model
    size = int(detail * (_SMOOTH_GRID if model.gradual else _VOTE_GRID))
    across, up = np.linspace(*(corners or window(result)), size).T
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    seen = grid if isinstance(model, NaiveBayes) else result.seen(grid)
    answers = model.predict(seen)
    scores = model.scores(seen) if model.gradual else np.eye(len(result.classes))[answers]
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T

    found = Map([], [])
    for label in np.unique(answers).tolist():
        # Where scores tie, the model's own answer decides.
        lead = np.maximum(
            np.abs(scores[:, label] - np.where(answers == label, second, first)), 1e-300
        )
        signed = np.where(answers == label, lead, -lead).reshape(size, size)
        contours = contour_generator(
            across, up, signed, fill_type="OuterOffset", line_type="Separate"
        )
        for points, starts in zip(*contours.filled(0, np.inf), strict=True):
            # Going back to the start after each hole makes one path of a region with holes.
            found.regions.append(
                Outline(label, np.insert(points, starts[2:].tolist(), points[0], axis=0))
            )
        if len(result.classes) > 2 or label == 0:
            found.borders.extend(Outline(label, np.asarray(line)) for line in contours.lines(0))
    return found
