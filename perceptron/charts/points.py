"""Rows as points in a plane, alone or over a model's regions."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from perceptron.analysis.boundaries import Outline, map_of, window
from perceptron.charts.base import (
    CLASS_COLOURS,
    INK,
    SHAPES,
    Chart,
    Design,
    chart,
    class_colour,
    class_scale,
    design,
    source,
    tooltips,
)
from perceptron.core.arrays import Columns, Floats, Ints
from perceptron.core.dataset import Dataset
from perceptron.experiment.result import Result

_MOST_POINTS = 800


def scatter(
    data: Dataset, places: tuple[int, int], shown: Sequence[str], colour_order: Sequence[str]
) -> Chart:
    rows = np.concatenate([data.class_rows[i] for i in data.find_classes(shown)])
    across, up = (data.inputs[i] for i in places)
    points, note = _points(data, rows, places)
    axes = {"x": {"title": across}, "y": {"title": up}}
    return chart(
        _plane(False, False, False),
        f"{up} against {across}",
        note,
        340,
        axes,
        colour_order,
        shown,
        rows=points,
    )


def decision_plane(result: Result, point: Floats | None = None, with_bayes: bool = False) -> Chart:
    """The perceptron's regions. `point` is marked with a ring."""
    problem, found = result.problem, map_of(result)
    data = problem.data
    points, note = _points(data, np.append(problem.train.rows, problem.test.rows), (0, 1))
    points["tests"] = np.isin(points["row"] - 1, problem.test.rows)
    borders = {"Perceptron": found.borders}
    if with_bayes:
        borders["Naive Bayes"] = map_of(result, result.bayes).borders
    tables = {
        "rows": points,
        "regions": _paths(found.regions, result.classes),
        "borders": {
            **_paths([line for lines in borders.values() for line in lines], result.classes),
            "model": [
                name for name, lines in borders.items() for line in lines for _ in line.points
            ],
        },
    }
    low, high = window(result)
    if point is not None:
        tables["marked"] = {"x": point[:1], "y": point[1:]}
        low, high = np.fmin(low, point), np.fmax(high, point)
    axes = fixed_axes(data.inputs, low, high)
    title = "Both models' boundaries" if with_bayes else "Where each class is the answer"
    hints = [
        "Faint: test rows" if len(problem.test.rows) else "",
        "" if point is None else "Ring: your point",
        note,
    ]
    subtitle = ". ".join(filter(None, hints))
    return chart(
        _plane(True, with_bayes, point is not None),
        title,
        subtitle,
        540 if with_bayes else 460,
        axes,
        result.classes,
        shown=(),
        **tables,
    )


def fixed_axes(titles: Sequence[str], low: Floats, high: Floats) -> dict[str, dict[str, Any]]:
    return {
        name: {
            "title": titles[i],
            "scale": {"domain": [low[i], high[i]], "nice": False, "zero": False},
        }
        for i, name in enumerate("xy")
    }


def _points(data: Dataset, rows: Ints, places: tuple[int, int]) -> tuple[Columns, str]:
    rows = rows[~np.isnan(data.x[rows[:, None], places]).any(axis=1)]
    note = f"{_MOST_POINTS} of {len(rows):,} drawn" if len(rows) > _MOST_POINTS else ""
    if note:
        rows = np.random.default_rng(0).choice(rows, _MOST_POINTS, replace=False)
    x, y = data.x[rows[:, None], places].T
    labels = [data.classes[i] for i in data.y[rows].tolist()]
    return {"x": x, "y": y, "row": rows + 1, "label": labels}, note


def _paths(outlines: list[Outline], classes: Sequence[str]) -> Columns:
    x, y = np.vstack([np.empty((0, 2)), *(each.points for each in outlines)]).T
    path = np.repeat(np.arange(len(outlines)), [len(each.points) for each in outlines])
    labels = [classes[each.label] for each in outlines for _ in each.points]
    return {"x": x, "y": y, "path": path, "order": np.arange(len(x)), "label": labels}


def point_layer() -> alt.Chart:
    """Each row in its class's colour and shape. Test rows are faint."""
    shape = alt.Shape("label:N", scale=class_scale(SHAPES), legend=class_colour()["legend"])
    told = [
        *tooltips(row="Row", label="Class"),
        alt.Tooltip("x:Q", title="Across"),
        alt.Tooltip("y:Q", title="Up"),
    ]
    points: alt.Chart = (
        source()
        .mark_point(filled=True, size=75, opacity=alt.ExprRef("datum.tests ? 0.4 : 0.9"))
        .encode(class_colour(), shape, tooltip=told)
    )
    return points


@design
def _plane(regions: bool, two_models: bool, marked: bool) -> Design:
    layers = [point_layer()]
    if regions:
        key = (
            alt.Legend(title=None, orient="top", symbolStrokeColor=INK, symbolSize=600)
            if two_models
            else None
        )
        dashes = alt.Scale(domain=["Perceptron", "Naive Bayes"], range=[[1, 0], [6, 4]])
        fills = source("regions").mark_line(strokeWidth=0, fillOpacity=0.16)
        lines = source("borders").mark_line(color=INK, strokeWidth=2.5)
        layers[:0] = [
            fills.encode(
                alt.Fill("label:N", scale=class_scale(CLASS_COLOURS), legend=None),
                detail="path:N",
                order="order:Q",
            ),
            lines.encode(
                alt.StrokeDash("model:N", scale=dashes, legend=key),
                detail="path:N",
                order="order:Q",
            ),
        ]
    if marked:
        layers.append(
            source("marked").mark_point(size=420, strokeWidth=3, color="#D55E00", opacity=1)
        )
    free = alt.Scale(zero=False)
    layered = alt.LayerChart(layer=layers).resolve_legend(
        color="independent", fill="independent", shape="independent"
    )
    return layered.encode(alt.X("x:Q", scale=free), alt.Y("y:Q", scale=free))
