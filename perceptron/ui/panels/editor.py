"""Edit a table's cells by hand."""

import json
from typing import Any

import pandas as pd
import streamlit as st

from perceptron.report import spreadsheet
from perceptron.sharing import link
from perceptron.sharing.files import File
from perceptron.sharing.own_table import EXACT, OwnTable
from perceptron.sources.built_in import load_built_in
from perceptron.sources.tables import Table, to_csv
from perceptron.sources.tables.edits import Edits, can_edit, edited_rows, read_edits
from perceptron.ui import components, display
from perceptron.ui.state.binding import bind
from perceptron.ui.state.state import State


def show(state: State) -> None:
    own, in_use = _table_to_edit(state)
    table = own.unedited
    assert table is not None
    if not in_use:
        st.caption(
            "There is no table small enough to edit, so this starts from the apples and pears."
        )
    st.caption("Change a cell, add a row at the bottom, or select a row and press Delete.")

    def store(value: tuple[str, str]) -> None:
        if not in_use:
            state.choose_source("fruit")
        state.revise(OwnTable(own.file, own.options, value[1]))

    def draw(key: str, first: tuple[str, str]) -> None:
        frame = _frame(table, first[1])
        formats = {str(name): display.ALL_DIGITS for name in frame.select_dtypes("number")}
        st.data_editor(frame, num_rows="dynamic", key=key, height=300, column_config=formats)

    def read(report: Any, first: tuple[str, str]) -> tuple[str, str]:
        return first[0], _merged(table, first[1], report)

    bind("editor", (table.dataset.digest, own.edits), draw, store, read)
    if own.edits:
        with st.container(horizontal=True):
            components.download_button(
                "Download the edited table",
                "edited-table.csv",
                lambda: spreadsheet.to_csv(_frame(table, own.edits).to_dict("series")),  # type: ignore[arg-type]
            )
            st.button("Undo all edits", on_click=store, args=(("", ""),))


def _table_to_edit(state: State) -> tuple[OwnTable, bool]:
    """And whether it is the experiment's own table."""
    own, data = state.own, state.data_if_any
    if own and own.unedited and can_edit(own.unedited.dataset):
        return own, True
    small = data if data is not None and can_edit(data) else load_built_in("fruit")
    return OwnTable(File(small.name, to_csv(small)), EXACT), small is data


def _unpacked(edits: str) -> Edits:
    return read_edits(link.unpack(edits)) if edits else {}


def _frame(table: Table, edits: str) -> pd.DataFrame:
    data = table.dataset
    kinds = {column.name: "str" if column.categories else "float" for column in data.columns}
    kinds[data.label] = "str"
    rows = list(edited_rows(table, _unpacked(edits)).values())
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


def _merged(table: Table, earlier: str, report: Any) -> str:
    """The editor reports changes by position in the table that it was first given."""
    if not any(report.values()):
        return earlier
    edits = _unpacked(earlier)
    lines = list(edited_rows(table, edits))
    for place, cells in report["edited_rows"].items():
        edits[lines[place]] = (edits.get(lines[place]) or {}) | cells
    edits |= dict.fromkeys(lines[place] for place in report["deleted_rows"])
    for cells in report["added_rows"]:
        edits[min([0, *edits]) - 1] = cells
    return link.pack(json.dumps(edits, separators=(",", ":")).encode())
