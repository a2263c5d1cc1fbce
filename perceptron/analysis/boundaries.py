"""The regions that a model with two inputs gives to each class, and the borders between them."""

from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from perceptron.core.arrays import Floats, Ints
from perceptron.experiment.result import Result
from perceptron.learners.all_pairs import LinearModel
from perceptron.learners.scaling import filled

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
    problem = result.problem
    x = filled(problem.data.x[np.append(problem.train.rows, problem.test.rows)], problem.scaling)
    low, high = x.min(axis=0), x.max(axis=0)
    room = np.where(high > low, 0.12 * (high - low), np.maximum(1, np.abs(low)))
    return low - room, high + room


def map_of(result: Result, bayes: bool = False) -> Map:
    voting = result.pair_figures is not None and not bayes
    size = _VOTE_GRID if voting else _SMOOTH_GRID
    across, up = np.linspace(*window(result), size).T
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    scores, answers = _scored(result, grid, bayes)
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


def _scored(result: Result, grid: Floats, bayes: bool) -> tuple[Floats, Ints]:
    """Each point's score for each class, and its answer."""
    if bayes or not isinstance(result.model, LinearModel):
        scores = result.bayes.scores(grid) if bayes else result.standings(grid)
        return scores, scores.argmax(axis=1)
    answers = result.answer(grid)
    if result.pair_figures is not None:
        return np.eye(len(result.classes))[answers], answers
    return result.standings(grid), answers
