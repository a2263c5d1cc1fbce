"""Edit a table's cells by hand."""

from typing import Any

import pandas as pd
import streamlit as st

from perceptron.report import spreadsheet
from perceptron.sharing.edits import Edits, edited_rows
from perceptron.sources.built_in import load_built_in
from perceptron.sources.tables import Table
from perceptron.ui import components, display
from perceptron.ui.state.binding import bind
from perceptron.ui.state.state import State


def show(state: State) -> None:
    table, edits = state.editable_table, state.edits
    stand_in = table is None
    if table is None:
        table, edits = Table.of(load_built_in("fruit")), {}
        st.caption(
            "No table here is small enough to edit, so this starts from the apples and pears."
        )
    st.caption("Change a cell, add a row at the bottom, or select a row and press Delete.")

    def store(value: tuple[str, Edits]) -> None:
        if stand_in:
            state.choose_source("fruit")
        state.edit(value[1])

    def draw(key: str, first: tuple[str, Edits]) -> None:
        frame = _frame(table, first[1])
        formats = {str(name): display.ALL_DIGITS for name in frame.select_dtypes("number")}
        st.data_editor(frame, num_rows="dynamic", key=key, height=300, column_config=formats)

    def read(report: Any, first: tuple[str, Edits]) -> tuple[str, Edits]:
        return first[0], _merged(table, first[1], report)

    bind("editor", (table.dataset.digest, edits), draw, store, read)
    if edits:
        with st.container(horizontal=True):
            components.download_button(
                "Download the edited table",
                "edited-table.csv",
                lambda: spreadsheet.to_csv(_frame(table, edits).to_dict("series")),  # type: ignore[arg-type]
            )
            st.button("Undo all edits", on_click=state.edit, args=({},))


def _frame(table: Table, edits: Edits) -> pd.DataFrame:
    data = table.dataset
    kinds = {column.name: "str" if column.categories else "float" for column in data.columns}
    kinds[data.label] = "str"
    rows = list(edited_rows(table, edits).values())
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


def _merged(table: Table, earlier: Edits, report: Any) -> Edits:
    """The editor reports changes by position in the table that it was first given."""
    edits = dict(earlier)
    lines = list(edited_rows(table, edits))
    for place, cells in report["edited_rows"].items():
        edits[lines[place]] = (edits.get(lines[place]) or {}) | cells
    edits |= dict.fromkeys(lines[place] for place in report["deleted_rows"])
    for cells in report["added_rows"]:
        edits[min([0, *edits]) - 1] = cells
    return edits
