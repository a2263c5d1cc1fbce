"""A student's own run: its learning curve and its boundary."""

import altair as alt
import numpy as np

from perceptron.analysis.boundaries import with_room
from perceptron.charts.base import INK, MAIN, Chart, Design, chart, design, source, tooltips
from perceptron.charts.points import fixed_axes, point_layer
from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.checking.judging import rows_of
from perceptron.checking.runs import Run
from perceptron.core.formatting import Percents

_MOST_POINTS, _HEIGHT = 400, 380


def charts_of_run(exercise: Exercise, run: Run) -> list[Chart]:
    return [curve(exercise, run), *([boundary(exercise, run)] if exercise.size == 3 else [])]


def curve(exercise: Exercise, run: Run) -> Chart:
    by_epoch = run.last_epoch > 2
    last = run.last_epoch if by_epoch else len(run.ticks)
    times = np.unique(np.linspace(0, last, _MOST_POINTS).round().astype(int))
    weights = run.after_epochs(times) if by_epoch else run.weights[times]
    accuracy = (exercise.errors(run.program, weights, rows_of(exercise, run)) == 0).mean(axis=1)
    unit = "Epoch" if by_epoch else "Update"
    return chart(
        _curve(unit, len(times) <= 60),
        "Your training accuracy",
        f"{unit} 0 is your starting weights",
        _HEIGHT,
        rows={"time": times, "accuracy": accuracy, "text": Percents(accuracy)},
    )


@design
def _curve(unit: str, dots: bool) -> Design:
    return (
        source()
        .mark_line(color=MAIN, point=alt.OverlayMarkDef(color=MAIN, opacity=float(dots)))
        .encode(
            alt.X("time:Q", title=unit, axis=alt.Axis(format=",d", tickMinStep=1)),
            alt.Y("accuracy:Q", title="Accuracy", axis=alt.Axis(format=".0%")),
            tooltip=tooltips(time=unit, text="Accuracy"),
        )
    )


def boundary(exercise: Exercise, run: Run) -> Chart:
    rows, classes = rows_of(exercise, run)[:_MOST_POINTS], exercise.problem.classes
    points = exercise.inputs(run.program[loop.DIVISOR])[rows, :2]
    low, high = with_room(points)
    normal, bias = run.weights[-1, :2], run.weights[-1, 2] - run.program[loop.THRESHOLD]
    ends, steep = np.array([low, high]), int(np.abs(normal).argmax())
    if normal.any():
        ends[:, steep] = -(bias + normal[1 - steep] * ends[:, 1 - steep]) / normal[steep]
    corners = np.array([low, high, [low[0], high[1]], [high[0], low[1]]]) @ normal + bias
    in_view = corners.min() < 0 < corners.max()
    ends = ends if in_view else ends[:0]
    return chart(
        _boundary(),
        "Your boundary",
        "Of your last weights" if in_view else "Your last weights put it outside this view",
        _HEIGHT,
        axes=fixed_axes(exercise.problem.data.inputs, low, high),
        classes=classes,
        rows={
            "x": points[:, 0],
            "y": points[:, 1],
            "row": exercise.table_rows[rows] + 1,
            "label": [classes[int(target < 0)] for target in exercise.targets[rows]],
        },
        line={"x": ends[:, 0], "y": ends[:, 1]},
    )


@design
def _boundary() -> Design:
    line = source("line").mark_line(color=INK, strokeWidth=2.5, clip=True)
    return alt.LayerChart(layer=[line, point_layer()]).encode(alt.X("x:Q"), alt.Y("y:Q"))
