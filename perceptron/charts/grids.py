"""Class-by-class grids: the confusion matrix and the map of all pairs."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from perceptron.analysis.studies import PairAccuracies
from perceptron.charts.base import PICK, TEXT, Chart, Design, chart, design, source, tooltips
from perceptron.core.arrays import Columns, Ints
from perceptron.core.formatting import Percents
from perceptron.experiment.metrics import Score

_MOST_LABELLED = 30
_SHADES = ["#0B7A60", "#D55E00"]  # right and wrong


def confusion_matrix(
    score: Score,
    classes: Sequence[str],
    title: str,
    subtitle: str = "",
    picked: tuple[int, int] | None = None,
) -> Chart:
    counts = score.confusion
    # Large grids leave their many empty cells blank.
    row, column = np.nonzero(counts + (len(classes) <= 6))
    share = counts[row, column] / np.maximum(counts.sum(axis=1), 1)[row]
    cells = {"count": counts[row, column], "share": share, "text": Percents(share)}
    cells["right"] = row == column
    cells["picked"] = [cell == picked for cell in zip(row.tolist(), column.tolist(), strict=True)]
    spec = _confusion(16 if len(classes) <= 6 else 12 if len(classes) <= _MOST_LABELLED else 0)
    return _grid(spec, title, subtitle, classes, row, column, cells)


def pair_map(found: PairAccuracies) -> Chart:
    row, column = found.pairs.T
    cells = {"accuracy": found.accuracies, "text": Percents(found.accuracies)}
    title = f"{found.scored_on.capitalize()} accuracy of all {len(row):,} pairs"
    spec, hint = _pairs(len(found.classes) <= 10), "Click a square to open that pair"
    return _grid(spec, title, hint, found.classes, row, column, cells, half=True)


def _grid(
    spec: dict[str, Any],
    title: str,
    subtitle: str,
    classes: Sequence[str],
    row: Ints,
    column: Ints,
    cells: Columns,
    half: bool = False,
) -> Chart:
    """A `half` has only the cells above the diagonal, and a legend below them."""
    across, down = (classes[1:], classes[:-1]) if half else (classes, classes)
    slanted = max(map(len, classes)) * len(classes) > 36
    slant = {"axis": {**spec["encoding"]["x"]["axis"], "labelAngle": -45 if slanted else 0}}
    names = {"row_name": [classes[i] for i in row], "column_name": [classes[i] for i in column]}
    return chart(
        spec,
        title,
        subtitle,
        min(max(480 if half else 360, 140 + 22 * len(classes)), 900),
        {"x": {"scale": {"domain": list(across)}, **slant}, "y": {"scale": {"domain": list(down)}}},
        rows={**names, **cells},
    )


def _cells(across: str, down: str) -> tuple[alt.Chart, list[Any]]:
    """Clickable squares, and the axes that they share with any text on them."""
    pick = alt.selection_point(name=PICK, fields=["row_name", "column_name"], toggle=False)
    squares = (
        source()
        .mark_rect(cursor="pointer", stroke=TEXT)
        .encode(strokeWidth=alt.when("datum.picked").then(alt.value(3)).otherwise(alt.value(0)))
        .add_params(pick)
        .properties(name="cells")
    )
    axis = alt.Axis(labelOverlap=False, labelFlush=False, labelLimit=110)
    return squares, [
        alt.X("column_name:N", title=across, axis=axis),
        alt.Y("row_name:N", title=down, axis=axis),
    ]


@design
def _confusion(font_size: int) -> Design:
    squares, axes = _cells("Answer", "True class")
    shade = [
        alt.FillOpacity(
            "share:Q", scale=alt.Scale(type="sqrt", domain=[0, 1], range=[0.08, 1]), legend=None
        ),
        alt.Color("right:N", scale=alt.Scale(domain=[True, False], range=_SHADES), legend=None),
    ]
    counts = source().mark_text(
        fontSize=alt.ExprRef(f"min({font_size}, bandwidth('x') * 0.6)"),
        cursor="pointer",
        tooltip=None,
    )
    ink = alt.when("datum.share > 0.6").then(alt.value("white")).otherwise(alt.value(TEXT))
    told = tooltips(
        row_name="True class", column_name="Answer", count="Rows", text="Share of the true class"
    )
    layers = [
        squares.encode(*shade, tooltip=told),
        counts.encode(text="count:Q", color=ink, tooltip=told),
    ]
    return alt.LayerChart(layer=layers[: 2 if font_size else 1]).encode(*axes)


@design
def _pairs(labelled: bool) -> Design:
    squares, axes = _cells("Second class (−1)", "First class (+1)")
    key = alt.Legend(
        title="Accuracy", format=".1~%", orient="bottom", gradientLength=260, labelOverlap=True
    )
    scale = alt.Scale(scheme="viridis", type="pow", exponent=8)
    told = tooltips(row_name="First", column_name="Second", text="Accuracy")
    figures = source().mark_text(
        fontSize=alt.ExprRef("min(15, bandwidth('x') / 3.5)"), cursor="pointer"
    )
    ink = (
        alt.when("luminance(scale('fill', datum.accuracy)) > 0.2")
        .then(alt.value("black"))
        .otherwise(alt.value("white"))
    )
    layers = [
        squares.encode(alt.Fill("accuracy:Q", scale=scale, legend=key), tooltip=told),
        figures.encode(text="text:N", color=ink, tooltip=told),
    ]
    return alt.LayerChart(layer=layers[: 1 + labelled]).encode(*axes)
