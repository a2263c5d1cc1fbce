"""The row that Classify and Naive Bayes answer, and the ways to choose it."""

import csv
import math
import random
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from perceptron.core.arrays import Floats
from perceptron.core.dataset import Column, Dataset, Notation
from perceptron.core.names import find_name
from perceptron.core.numbers import split_cells
from perceptron.core.options import Names
from perceptron.experiment.metrics import Score
from perceptron.experiment.result import Result
from perceptron.ui import display
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State

_MOST_INPUTS_SHOWN = 48


class Row(NamedTuple):
    cells: dict[str, Any]  # by feature
    origin: str
    truth: str | None = None

    def inputs(self, result: Result) -> Floats:
        data = result.problem.data
        return data.encode([[self.cells[name] for name in data.features]])


def chosen_row(state: State, result: Result) -> Row:
    """What was pasted; or else typed; or else a row of the table, at first the first scored."""
    row = _typed_row(state, result.data) or _table_row(state, result)
    if state.get("pasted").strip():
        return Row(row.cells | _pasted_cells(state.get("pasted"), result), "the pasted row")
    return row


def _table_row(state: State, result: Result) -> Row:
    data, problem = result.data, result.problem
    wanted = Notation("point").read(state.get("row")) - 1
    trains = wanted in problem.train.rows
    row = int(wanted if trains or wanted in problem.test.rows else problem.scored.rows[0])
    kind = "training" if trains else problem.scored_on
    cells = _decoded(data, data.x[row : row + 1])
    return Row(cells, f"row {row + 1:,}, a {kind} row", data.classes[data.y[row]])


def _decoded(data: Dataset, x: Floats) -> dict[str, Any]:
    return dict(zip(data.features, (cells.tolist()[0] for cells in data.decode(x)), strict=True))


def _typed_row(state: State, data: Dataset) -> Row | None:
    texts = next(csv.reader([" ".join(state.get("values")[:100_000].splitlines())]), [])
    if len(texts) != len(data.columns):
        return None
    cells = {
        column.name: text if column.categories else Notation("point").read(text)
        for column, text in zip(data.columns, texts, strict=True)
    }
    return Row(cells, "the values entered")


def enter(state: State, cells: dict[str, Any]) -> None:
    """`cells` has a value for each of the table's features."""
    texts = ("" if (cell := cells[name]) is None else str(cell) for name in state.data.features)
    state.change(values=Names().write(texts), row="", pasted="")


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
    return _decoded(data, data.encode([cells]))


def sample_buttons(state: State, result: Result, model: str, score: Score) -> None:
    scored = result.problem.scored.rows
    missed = scored[score.truth != score.predicted]

    def take(rows: Any) -> None:
        state.change(row=str(random.choice(rows) + 1), values="", pasted="")

    with st.container(horizontal=True):
        label = f"A random {result.problem.scored_on} row"
        st.button(label, "random row", on_click=take, args=(scored,))
        label = "A row it missed" if len(missed) else "It missed no row"
        st.button(
            label,
            "missed row",
            f"One that {model} gets wrong.",
            take,
            (missed,),
            disabled=not len(missed),
        )


def paste_box(state: State, result: Result) -> None:
    label = f"Paste one row of {len(result.problem.data.features)} values"
    widgets.text(state, "pasted", label, placeholder="Separated by commas or spaces")


def value_inputs(state: State, row: Row, data: Dataset, disabled: bool = False) -> None:
    if len(data.columns) > _MOST_INPUTS_SHOWN:
        st.caption(
            f"With over {_MOST_INPUTS_SHOWN} features, paste a row or take one from the table."
        )
        return
    cells = dict(row.cells)  # shared by the boxes, since two changes can arrive together

    def store(name: str, value: Any) -> None:
        cells[name] = value
        enter(state, cells)

    with st.grid(4, min_column_width=150, key="values"):
        for place, column in enumerate(data.columns):
            key = f"value {place} {data.digest[:8]}"
            _value_input(column, key, cells[column.name], partial(store, column.name), disabled)


def _value_input(
    column: Column, key: str, value: Any, store: Callable[[Any], None], disabled: bool
) -> None:
    label = display.plain(": ".join(filter(None, [column.name, column.meaning])))
    show = partial(
        widgets.bound, label=label, name=key, store=store, placeholder="missing", disabled=disabled
    )
    if column.categories:
        place = find_name(str(value), column.categories) if value is not None else None
        current = None if place is None else column.categories[place]
        show(st.selectbox, current=current, options=column.categories)
    else:
        # Always a box for decimals: one for whole numbers would turn a typed 2.7 into 2.
        number = float(value) if math.isfinite(value) else None
        show(st.number_input, current=number, step=1.0 if column.levels else 0.05, format="%g")
