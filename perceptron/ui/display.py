"""Puts charts, tables and users' text on a page."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import streamlit as st

from perceptron.charts.base import PICK, Chart
from perceptron.core.arrays import Columns
from perceptron.core.formatting import Percents, percent_decimals
from perceptron.report.tables import as_html
from perceptron.ui.state.binding import bind

ALL_DIGITS = st.column_config.NumberColumn(format="%g")  # Streamlit would stop at four decimals.
_MOST_LISTED = 2000
_JOINER = "\u2060"  # invisible
# Streamlit renumbers such strings in a chart, taking a class called view_a for a name of Altair's.
_RENUMBERED = re.compile(r'"((?:view|param)_[0-9a-f]+(?:_[0-9]+)?)"')
_MARKUP = re.compile(r"[\\`*_\[\]<>$~&|#]|:(?=\S)|^[-+=]|(?<=\d)[.)](?= |$)")
# Streamlit turns these into links, icons and arrows even when they are escaped.
_STILL_ACTIVE = re.compile(
    r"(?<=:)(?=//|[\w+/-]+:)|(?<=www)(?=\.)|(?<=\w@)|(?<=[-<])(?=[->])|(?<=[<>~])(?==)",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """Text that Streamlit's Markdown shows as it is. Few escapes: screen readers say them."""
    return _MARKUP.sub(r"\\\g<0>", _STILL_ACTIVE.sub(_JOINER, " ".join(text.split())))


def say(text: str) -> None:
    st.markdown(plain(text))


def caption(text: str) -> None:
    st.caption(plain(text))


def title(text: str, subtitle: str = "") -> None:
    st.title(plain(text), anchor=False)
    if subtitle:
        caption(subtitle)


def heading(text: str) -> None:
    st.subheader(plain(text), anchor=False)


def figures(values: Mapping[str, str], explained: Mapping[str, str] | None = None) -> Any:
    """Returns their row, which has room for more."""
    row = st.container(horizontal=True, gap="medium", vertical_alignment="center")
    for label, value in values.items():
        row.metric(plain(label), plain(value), help=(explained or {}).get(label), width="content")
    return row


def _arrow(table: Columns) -> Any:
    return pa.table(
        {
            name: pa.array(cells, from_pandas=isinstance(cells, np.ndarray))
            for name, cells in table.items()
        }
    )


def _spec(chart: Chart) -> dict[str, Any]:
    spec, tables = chart.spec, chart.tables
    worded = json.dumps([spec.get(part) for part in ("title", "params", "encoding")])
    if names := set(_RENUMBERED.findall(worded)):
        spec = json.loads(_RENUMBERED.sub(rf'"\1{_JOINER}"', json.dumps(spec)))
        tables = {
            name: {
                key: [each + _JOINER if each in names else each for each in cells]
                for key, cells in table.items()
            }
            for name, table in tables.items()
        }
    return {**spec, "datasets": {name: _arrow(table) for name, table in tables.items()}}


def draw(chart: Chart) -> None:
    st.vega_lite_chart(_spec(chart), width="stretch", alt=chart.title)


def draw_grid(
    chart: Chart, name: str, picked: tuple[str, ...], store: Callable[[tuple[str, ...]], None]
) -> None:
    """`store` gets the names of a clicked cell's row and column."""

    def show(key: str, _: object) -> None:
        st.vega_lite_chart(
            _spec(chart),
            width="stretch",
            alt=chart.title,
            key=key,
            on_select="rerun",
            selection_mode=PICK,
        )

    def read(report: Any, first: tuple[str, ...]) -> tuple[str, ...]:
        if not (cells := report["selection"].get(PICK)):
            return first
        return tuple(cells[0][side].removesuffix(_JOINER) for side in ("row_name", "column_name"))

    bind(name, picked, show, store, read)


def small_table(table: Columns) -> None:
    st.html(as_html(table))


def long_table(table: Columns, rows_in_view: int = 10) -> None:
    """Scrolls and sorts."""
    rows = len(next(iter(table.values())))
    columns, formats = dict(table), {}
    for name, cells in table.items():
        if isinstance(cells, Percents):  # As text, 100.0% would sort before 99.0%.
            fractions = cells.fractions.tolist()
            decimals = max(map(percent_decimals, set(fractions)), default=1)
            columns[name] = np.array([round(100 * each, decimals) for each in fractions])
            formats[name] = st.column_config.NumberColumn(format=f"%.{decimals}f%%")
        elif isinstance(cells, np.ndarray) and cells.dtype.kind == "f":
            formats[name] = ALL_DIGITS
        elif (longest := max((len(c) for c in cells if isinstance(c, str)), default=0)) > 12:
            # Streamlit would cut it off.
            formats[name] = st.column_config.TextColumn(
                width=min(20 + 7 * max(longest, len(name)), 600)
            )
    st.dataframe(
        _arrow(columns),
        hide_index=True,
        height=38 + 35 * max(1, min(rows, rows_in_view)),
        placeholder="",
        column_config=formats,
    )


def first_rows(rows: Any) -> Any:
    """As many as are worth sending to a browser."""
    if len(rows) > _MOST_LISTED:
        caption(f"These are the first {_MOST_LISTED:,} of {len(rows):,} rows.")
    return rows[:_MOST_LISTED]


def chart_grid(classes: int = 2) -> Any:
    """Two to a row where there is room. A confusion matrix of many classes needs a whole row."""
    return st.grid(2 if classes <= 12 else 1, min_column_width=380, gap="medium")


def room_for(classes: int, name: str) -> Any:
    """On a phone, a grid of many classes scrolls sideways. Squeezed, it could not be read."""
    return st.container(key=f"{'scrolls' if classes > 12 else 'fits'}-{name}")


def side_by_side() -> tuple[Any, Any]:
    """Two places that share a row where there is room, and stack where there is not."""
    grid = chart_grid()
    return grid.container(), grid.container()
