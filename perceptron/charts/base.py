"""What all charts share.

Building an Altair chart takes far longer than training a perceptron. So each design is built once,
on named data, and a chart is that design plus its tables and words. Users' text appears only in
cells and titles, never as a field name or in an expression.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any

import altair as alt
import pandas  # noqa: F401  Altair would use a pandas that another thread has only half loaded.

from perceptron.core.arrays import Columns, records

# Okabe and Ito's colour-blind-safe set. Past eight classes, shapes tell them apart.
CLASS_COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#B8A800",
    "#8C8C8C",
)
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross")
MAIN, OTHER = "#009E73", "#AA4499"  # for series that are not classes
INK = "#808495"  # readable on light and dark
TEXT = "currentColor"  # the page's own text colour
PICK = "pick"  # the name of a chart's click selection
Design = Any  # an Altair chart; its own types get lost along a chain of calls
AUTO_RANGE = alt.Scale(zero=False)


_FONTS = {"labelFontSize": 13, "titleFontSize": 13}
_ON_PAPER = {
    "width": 500,
    "autosize": {"type": "fit", "contains": "padding"},
    "config": {"axis": _FONTS, "legend": _FONTS, "title": {"fontSize": 16, "subtitleFontSize": 13}},
}


@dataclass(frozen=True)
class Chart:
    spec: dict[str, Any]
    tables: dict[str, Columns]

    @property
    def title(self) -> str:
        return str(self.spec["title"]["text"])

    @property
    def nbytes(self) -> int:
        return 40 * sum(len(cells) for table in self.tables.values() for cells in table.values())

    def titled(self, title: str) -> "Chart":
        return Chart({**self.spec, "title": {**self.spec["title"], "text": title}}, self.tables)

    def standalone(self) -> dict[str, Any]:
        """Vega-Lite with the data inside."""
        datasets = {name: records(table) for name, table in self.tables.items()}
        return {**_ON_PAPER, **self.spec, "datasets": datasets}

    def to_altair(self) -> Design:
        kind = alt.LayerChart if "layer" in self.spec else alt.Chart
        return kind.from_dict(self.standalone(), validate=False)


def design(build: Callable[..., Design]) -> Callable[..., dict[str, Any]]:
    """Builds once for each set of arguments. The tests validate every design."""

    @cache
    @wraps(build)
    def spec(*arguments: Any) -> dict[str, Any]:
        built: dict[str, Any] = build(*arguments).to_dict(validate=False)
        built.pop("config", None)  # Altair's default size
        return built

    return spec


def chart(
    spec: dict[str, Any],
    title: str,
    subtitle: str = "",
    height: int = 300,
    axes: dict[str, dict[str, Any]] | None = None,
    classes: Sequence[str] = (),
    shown: Sequence[str] = (),
    **tables: Columns,
) -> Chart:
    """`axes` adds to the x and y that a design declares at its top level, such as a title.

    `classes` starts with the experiment's classes on every page, so each keeps its colour.
    `shown` are those in the legend, if not all.
    """
    heading = {
        "text": title,
        "subtitle": subtitle,
        "anchor": "start",
        "frame": "bounds",
        "subtitleColor": INK,
    }
    filled = {**spec, "title": heading, "height": height}
    if classes:
        filled["params"] = [
            {"name": "classes", "value": list(classes)},
            {"name": "shown", "value": list(shown or classes)},
            {"name": "legend_columns", "value": _legend_columns(shown or classes)},
        ]
    if axes:
        channels = spec["encoding"]
        filled["encoding"] = channels | {name: channels[name] | more for name, more in axes.items()}
    return Chart(filled, tables)


def _legend_columns(names: Sequence[str]) -> int:
    """As many as fit a phone's width, which is about 45 letters. A symbol takes four."""
    return max(1, 45 // (4 + min(max(map(len, names)), 18)))


def source(name: str = "rows") -> alt.Chart:
    return alt.Chart(alt.NamedData(name))


def tooltips(**titles: str) -> list[alt.Tooltip]:
    return [alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]


def class_colour(legend: bool = True) -> alt.Color:
    """Of the field `label`. It follows from the class's place in the chart's `classes`."""
    key = alt.Legend(
        title=None,
        orient="bottom",
        columns=alt.ExprRef("legend_columns"),
        symbolOpacity=1,
        values=alt.ExprRef("shown"),
    )
    return alt.Color("label:N", scale=class_scale(CLASS_COLOURS), legend=key if legend else None)


def class_scale(looks: Sequence[str]) -> alt.Scale:
    return alt.Scale(domain=alt.ExprRef("classes"), range=list(looks))


def series_colour(*names: str) -> alt.Color:
    scale = alt.Scale(domain=list(names), range=[MAIN, OTHER][: len(names)])
    return alt.Color("series:N", scale=scale, legend=alt.Legend(title=None, orient="bottom"))
