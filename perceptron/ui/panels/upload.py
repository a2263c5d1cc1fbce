"""The ways to bring a table: upload, paste, or photograph."""

import streamlit as st

from perceptron.core.errors import InputError, quoted
from perceptron.sharing.files import File
from perceptron.sharing.own_table import EXACT, OwnTable
from perceptron.sources.tables import to_csv
from perceptron.sources.tables.canonical import from_rows
from perceptron.ui import display
from perceptron.ui.panels import file_input, photos
from perceptron.ui.state.state import State


def uploader(state: State) -> None:
    label = "A table: CSV or other text, xlsx, xls, ods or ARFF, also zipped"
    file_input.uploader(label, "table file", own.file if (own := state.own) else None, state.bring)
    if other := state.file("offered"):
        leave = display.plain(f"Leave the link's experiment, and use {other.name}")
        st.button(leave, on_click=lambda: state.start_with(OwnTable(other, {})))


def paste_box(state: State) -> None:
    file_input.paste_box(
        "Paste a table, then press Ctrl+Enter or click outside the box",
        "pasted table",
        state.file("upload") or state.file("offered"),
        state.bring,
        placeholder="0.22,0.82,1\n0.15,0.77,-1",
        height=170,
    )


def photo_set(state: State) -> None:
    st.caption("Give photos of two kinds of fruit. Each photo's hue and roundness become one row.")
    groups = []
    for place, name in zip(display.side_by_side(), ("apple", "pear"), strict=True):
        label = place.text_input("Label", name, key=f"label {name}").strip() or name
        files = place.file_uploader("Its photos", accept_multiple_files=True, key=f"photos {name}")
        groups.append((label, files))
    if not st.button(
        "Measure them and use the table",
        type="primary",
        disabled=not all(files for _, files in groups),
    ):
        return
    rows = []
    for label, files in groups:
        for file in files:
            try:
                rows.append([*photos.features(photos.measured(file.getvalue())), label])
            except InputError as error:
                raise InputError(f"{quoted(file.name)}: {error}") from None
    data = from_rows("measured photos", ["hue", "roundness", "fruit"], rows)
    state.start_with(OwnTable(File(data.name, to_csv(data)), EXACT))
    state.choose_preset("lab")
    st.rerun()


def test_uploader(state: State) -> None:
    label = "A separate test table, if you have one. All of the first table then trains"
    file_input.uploader(label, "test file", state.file("test_upload"), state.bring_test)
    if "test" in state.query and state.file("test_upload") is None:
        st.button("Go on without the test table", on_click=state.bring_test, args=(None,))
