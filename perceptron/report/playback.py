"""What the browser's player is given to draw: the points, and the run by steps or by epochs."""

import base64
from itertools import zip_longest
from typing import Any

import numpy as np

from perceptron.analysis.boundaries import Outline, map_of, window, with_room
from perceptron.analysis.frames import Frame, frames_of
from perceptron.analysis.steps import Paging, steps_of
from perceptron.charts.base import CLASS_COLOURS
from perceptron.core.arrays import Floats, Ints
from perceptron.core.errors import InputError
from perceptron.core.formatting import counted, number, percent
from perceptron.core.progress import Progress
from perceptron.experiment.result import Result
from perceptron.learners.fitting import rule_of
from perceptron.learners.linear import Knobs, Rule
from perceptron.report import words
from perceptron.sharing.edits import Edits, edited_rows
from perceptron.sources.tables import Table

MOST_POINTS = 2000
_PATH_SIDE = 1000  # as in plane.js
_ROWS_FLOWING = 8
_COARSE = 0.6  # of the charts' grid: there are many frames to draw
_MOST_HIDDEN_LINES = 32


def is_flat(result: Result) -> bool:
    return len(result.problem.data.inputs) == 2


def stepping_rule(result: Result) -> Rule | None:
    """None where the run is played epoch by epoch, as every curved boundary is."""
    curved = is_flat(result) and result.problem.expand != "none"
    return None if curved or len(result.classes) > 2 else rule_of(result.settings)


def can_touch(result: Result, table: Table | None) -> bool:
    """Whether a place in the plane is a whole row of the table."""
    features = len(result.data.features), len(result.problem.data.features)
    whole_rows = features == (2, 2) and not result.data.test_rows
    return table is not None and whole_rows and is_flat(result) and len(table.lines) <= MOST_POINTS


class Stage:
    """The plane of a result. With a `table`, its points are that table's before the `edits`."""

    def __init__(
        self, result: Result, table: Table | None = None, edits: Edits | None = None
    ) -> None:
        self.result, self.table, problem = result, table, result.problem
        self.rows = np.append(problem.train.rows, problem.test.rows)
        self.lines = np.arange(len(result.data.y))
        self.corners = window(result)
        if table is None:
            self.rows = self.rows[:: 1 + len(self.rows) // (MOST_POINTS + 1)]
            self.x = problem.scaling.filled(problem.data.x[self.rows])
            return
        labelled = (
            line for line, row in edited_rows(table, edits or {}).items() if row[-1] is not None
        )
        self.lines = np.fromiter(labelled, np.int64)
        self.x = problem.scaling.filled(table.dataset.with_features(problem.data.features).x)
        # The view of the table as it was, so that it stays put while points are moved within it.
        low, high = with_room(self.x)
        edited = problem.scaling.filled(problem.data.x)
        self.corners = np.minimum(low, edited.min(axis=0)), np.maximum(high, edited.max(axis=0))

    def plane(self) -> dict[str, Any]:
        result, table = self.result, self.table
        data = table.dataset if table else result.data
        lines, y = (table.lines, data.y) if table else (self.rows, data.y[self.rows])
        places = [
            result.classes.index(name) if name in result.classes else -1 for name in data.classes
        ]
        tested = self.lines[result.problem.test.rows]
        columns = (lines, *self.x.T, np.array(places)[y], np.isin(lines, tested))
        scaling = result.problem.learners_scaling
        return {
            "editable": table is not None,
            "table": data.fingerprint,
            "names": result.problem.data.inputs,
            "label": data.label,
            "classes": result.classes,
            "points": [
                row for row in zip(*(each.tolist() for each in columns), strict=True) if row[3] >= 0
            ],
            "addedTests": tested[tested < 0].tolist(),
            "low": self.corners[0].tolist(),
            "high": self.corners[1].tolist(),
            "offset": scaling.offset.tolist(),
            "spread": scaling.spread.tolist(),
        }

    def by_epochs(self, progress: Progress) -> dict[str, Any]:
        progress.expect(0.1)  # A frame is a whole grid, however few the points are.
        frames = [self._frame(frame) for frame in frames_of(self.result, progress)]
        return {"frames": frames, "total": len(frames) - 1}

    def _frame(self, frame: Frame) -> dict[str, Any]:
        result, problem, model = self.result, self.result.problem, frame.model
        found = map_of(result, model, self.corners, _COARSE)
        right = [
            model.predict(problem.examples(part).x) == part.y
            for part in (problem.train, problem.test)
        ]
        wrong = np.append(problem.train.rows, problem.test.rows)[~np.concatenate(right)]
        told = [f"Training accuracy {percent(right[0].mean())}"]
        if len(right[1]):
            told.append(f"test accuracy {percent(right[1].mean())}")
        if result.history and frame.epoch:
            told.append(
                f"{counted(int(result.history.updates[: frame.epoch + 1].sum()), 'update')} so far"
            )
        weights = model.weights
        straight = weights is not None and weights.hidden is not None and problem.expand == "none"
        return {
            "title": "The model that was kept"
            if frame.epoch is None
            else f"After epoch {frame.epoch:,}",
            "words": ", ".join(told) + ".",
            "accuracy": float(right[0].mean()),
            "wrong": self.lines[np.intersect1d(wrong, self.rows)].tolist(),
            "regions": [(each.label, self._path([each])) for each in found.regions],
            "borders": self._path(found.borders),
            "hidden": weights.hidden[:_MOST_HIDDEN_LINES].tolist() if straight else [],  # type: ignore[union-attr, index]
        }

    def _path(self, outlines: list[Outline]) -> str:
        low, high = self.corners
        placed: list[Ints] = [
            np.rint((each.points - low) / (high - low) * _PATH_SIDE).astype(int)
            for each in outlines
        ]
        return "".join("M" + " ".join(map(str, points.ravel().tolist())) for points in placed)


def run_of(result: Result, stage: Stage | None, span: range, progress: Progress) -> dict[str, Any]:
    """Those steps of a run that has steps, or else its epochs."""
    if rule := stepping_rule(result):
        return about(result) | _by_steps(result, rule, span)
    if stage is None:
        raise InputError("The player needs two features, or two classes and a linear learner.")
    return about(result) | stage.by_epochs(progress)


def _by_steps(result: Result, rule: Rule, span: range) -> dict[str, Any]:
    steps, knobs, paging = steps_of(result, span), Knobs.of(result.settings), Paging.of(result)
    kept = result.weights
    return {
        "first": steps.first,
        "total": paging.steps,
        "epochRows": paging.rows,
        "eta": knobs.eta,
        "margin": knobs.margin,
        "biasInput": knobs.bias_input,
        "zeroIsPositive": knobs.output_at_zero > 0,
        "mistakeDriven": rule.mistake_driven,
        "rule": dict(zip(("when", "error"), rule.in_words(knobs), strict=True)),
        "inputs": result.problem.inputs,
        "scaled": result.problem.scale != "none",
        "kept": None if kept is None or np.array_equal(kept, steps.weights[-1]) else kept.tolist(),
        "arrays": {
            name: _packed(values) for name, values in vars(steps).items() if name != "first"
        },
    }


def about(result: Result) -> dict[str, Any]:
    return {
        "id": str(hash((result.data.digest, result.settings))),
        "classes": result.classes,
        "colours": CLASS_COLOURS,
        "ending": f"Finished. {words.how_it_ended(result)}",
    }


def _packed(values: Floats) -> dict[str, Any]:
    """Writing thousands of numbers as JSON would take longer than the rest of the page."""
    short = np.abs(values).max(initial=0) < 2**15 and (values == np.rint(values)).all()
    numbers = np.ascontiguousarray(values, "<i2" if short else "<f8")
    encoded = base64.b64encode(numbers.data).decode()
    return {"width": values.shape[1:], "short": bool(short), "encoded": encoded}


def rows_flowing(result: Result, weights: Floats) -> dict[str, Any]:
    """A few real rows of each class in turn, for the picture of the perceptron itself."""
    problem, truth = result.problem, result.score.truth
    each_class = (np.flatnonzero(truth == label)[:_ROWS_FLOWING].tolist() for label in (0, 1))
    places = [place for pair in zip_longest(*each_class) for place in pair if place is not None]
    x = problem.data.x[problem.scored.rows[places]]
    rows = []
    for place, seen, total in zip(places, result.seen(x), result.standings(x)[:, 0], strict=True):
        answer, true = result.score.predicted[place], truth[place]
        told = (
            f"Row {problem.scored.rows[place] + 1:,} is of class {result.classes[true]}. "
            f"Its inputs times their weights add up to {number(round(total, 3))}, "
            f"so the answer is {result.classes[answer]}: {'right' if answer == true else 'wrong'}."
        )
        rows.append(
            {
                "x": seen.tolist(),
                "sum": round(total, 12),
                "output": int(1 - 2 * answer),
                "words": told,
            }
        )
    return {**about(result), "names": problem.inputs, "weights": weights.tolist(), "rows": rows}
