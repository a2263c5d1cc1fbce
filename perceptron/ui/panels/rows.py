"""The row that Classify answers, and the ways to fill it in."""

import math
import random
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import Column, Dataset, find_name
from perceptron.core.errors import InputError
from perceptron.core.options import split_cells
from perceptron.experiment.result import Result
from perceptron.ui import display
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import bound, kept

_MOST_INPUTS_SHOWN = 48


@dataclass
class Row:
    about: tuple[str, tuple[str, ...]]
    cells: dict[str, Any] = field(default_factory=dict)  # by feature
    origin: str = ""
    truth: str | None = None
    shows: str = ""  # the upload that it was last filled from

    def fill(self, cells: dict[str, Any], origin: str, truth: str | None = None) -> None:
        self.cells, self.origin, self.truth = self.cells | cells, origin, truth

    def take(self, data: Dataset, rows: Ints, kind: str) -> None:
        """One of the table's own rows, at random."""
        row = random.choice(rows.tolist())
        cells = [column.tolist()[0] for column in data.cells(np.array([row]))]
        self.fill(
            dict(zip(data.features, cells, strict=True)),
            f"row {row + 1:,}, a {kind} row",
            data.classes[data.y[row]],
        )

    def inputs(self, result: Result) -> Floats:
        data = result.problem.data
        return data.encode([[self.cells[name] for name in data.features]])


def current_row(visit: Visit, result: Result) -> Row:
    """At first the first scored row. A row of the visitor's own outlasts a change of classes."""
    about = (result.data.digest, result.classes)
    row: Row | None = visit.kept.get("row")
    if row is None or row.about[0] != about[0] or (row.about != about and row.truth is not None):
        row = visit.kept["row"] = Row(about)
        row.take(result.data, result.problem.scored.rows[:1], result.problem.scored_on)
    row.about = about
    return row


def sample_buttons(row: Row, result: Result) -> None:
    scored, kind = result.problem.scored.rows, result.problem.scored_on
    missed = scored[result.rows_where()]
    with st.container(horizontal=True):
        st.button(
            f"A random {kind} row",
            on_click=row.take,
            args=(result.data, scored, kind),
            key="random row",
        )
        st.button(
            "A row it missed" if len(missed) else "It missed no row",
            on_click=row.take,
            args=(result.data, missed, kind),
            disabled=not len(missed),
            key="missed row",
        )


def paste_box(visit: Visit, row: Row, result: Result) -> None:
    def fill(text: str) -> None:
        if text.strip():
            with suppress(InputError):  # said below, for as long as the text stands
                row.fill(_pasted_cells(text, result), "the pasted row")

    label = f"Paste one row of {len(result.problem.data.features)} values"
    hint = "Separated by commas or spaces"
    text = kept(
        visit, st.text_input, label, "pasted row", "", result.data.digest, fill, placeholder=hint
    )
    if text.strip():
        _pasted_cells(text, result)


def _pasted_cells(text: str, result: Result) -> dict[str, Any]:
    """The chosen features' values, or a whole line of the data file, less its label."""
    cells = [cell.strip("\"'") for cell in split_cells(text)]
    data = result.problem.data if len(cells) == len(result.problem.data.columns) else result.data
    if len(cells) == len(data.columns) + 1:
        ends = [end for end in (0, -1) if find_name(cells[end], data.classes) is not None]
        if len(ends) == 1:
            del cells[ends[0]]
    if len(cells) != len(data.columns):
        data = result.problem.data
    data.encode([cells])
    values = (
        cell if column.categories else column.encode(cell, True)[0]
        for cell, column in zip(cells, data.columns, strict=True)
    )
    return dict(zip(data.features, values, strict=True))


def value_inputs(row: Row, data: Dataset) -> None:
    if len(data.columns) > _MOST_INPUTS_SHOWN:
        st.caption(
            f"With over {_MOST_INPUTS_SHOWN} features, paste a row or take one from the table."
        )
        return
    with st.grid(4, min_column_width=150, key="values"):
        for place, column in enumerate(data.columns):
            _value_input(row, column, f"value {place} {data.digest[:8]}")


def _value_input(row: Row, column: Column, key: str) -> None:
    value = row.cells[column.name]
    label = display.plain(": ".join(filter(None, [column.name, column.meaning])))
    show = partial(
        bound,
        label=label,
        key=key,
        store=lambda new: row.fill({column.name: new}, "the values entered"),
    )
    if column.categories:
        place = find_name(str(value), column.categories)
        show(
            st.selectbox,
            current=None if place is None else column.categories[place],
            options=column.categories,
            placeholder="missing",
        )
    elif column.levels:
        show(st.number_input, current=None if value is None else int(value), step=1)
    else:
        missing = value is None or math.isnan(value)
        show(
            st.number_input,
            current=None if missing else float(value),
            step=0.05,
            format="%g",
            placeholder="missing",
        )
