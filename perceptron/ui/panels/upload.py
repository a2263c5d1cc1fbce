"""The ways to bring a table: upload, paste, edit, or photograph."""

import numpy as np
import pandas as pd
import streamlit as st

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, quoted
from perceptron.core.table_options import TableOptions
from perceptron.report.tables import table_rows
from perceptron.sharing.link import OWN
from perceptron.sources.built_in import load_built_in
from perceptron.ui import display
from perceptron.ui.panels import photos
from perceptron.ui.state.visit import OwnFile, Visit
from perceptron.ui.state.widgets import kept

_MOST_EDITED_CELLS = 5000


def uploader(visit: Visit) -> None:
    key = "table file"

    def bring() -> None:
        if file := st.session_state[key]:
            with st.spinner("Reading the table…"):
                visit.bring(file.name, file.getvalue())

    st.file_uploader(
        "A table: delimited text under any name, xlsx or ARFF", key=key, on_change=bring
    )
    if visit.needed is not None and visit.own is not None:
        label = display.plain(f"Leave the link's experiment, and use {visit.own.name}")
        st.button(label, on_click=visit.choose_source, args=(OWN,))


def paste_box(visit: Visit) -> None:
    def bring(text: str) -> None:
        if text.strip():
            visit.bring("pasted table", text.encode())

    # Text left over from before a restart must not replace the link's table and settings.
    st.session_state.setdefault("pasted table", "")
    example = "0.22,0.82,1\n0.15,0.77,-1"
    label = "Paste a table, then press Ctrl+Enter or click outside the box"
    kept(
        visit, st.text_area, label, "pasted table", "", then=bring, placeholder=example, height=170
    )


def point_editor(visit: Visit) -> None:
    # The editor keeps its edits relative to one table, which must stay put while they are made.
    start, made = visit.kept.get("edited", (None, None))
    continuing = (
        start is not None
        and _editor_key(start) in st.session_state
        and visit.source == OWN
        and visit.own is made
    )
    data = visit.data_if_any
    if not continuing:
        start = (
            data
            if data is not None and data.x.size <= _MOST_EDITED_CELLS
            else load_built_in("fruit")
        )
    stand_in = not continuing and start is not data

    _, label, *features = table_rows(start, np.arange(len(start.y))).items()
    frame = pd.DataFrame(dict([*features, label]))
    st.caption(
        "Only a small table can be edited, so this starts from the apples and pears. " * stand_in
        + "Change a cell, add a row at the bottom, or select a row and press Delete."
    )
    edited = st.data_editor(
        frame.astype(dict.fromkeys(frame.select_dtypes("number"), float)),
        num_rows="dynamic",
        key=_editor_key(start),
        on_change=lambda: visit.kept.update(edit_made=True),
        height=300,
    )
    if visit.kept.pop("edit_made", False):
        if stand_in:
            visit.choose_source(start.name)
        visit.revise(_as_file(edited, "edited table"))
        visit.kept["edited"] = start, visit.own
        st.rerun()


def _editor_key(data: Dataset) -> str:
    return f"editor {data.digest}"


def _as_file(frame: pd.DataFrame, name: str) -> OwnFile:
    *features, label = map(str, frame.columns)
    options = TableOptions(
        header="yes",
        label=label,
        use=tuple(features),
        separator="comma",
        decimal="point",
        encoding="utf-8",
    )
    return OwnFile(name, frame.to_csv(index=False).encode(), options)


def photo_set(visit: Visit) -> None:
    st.caption("Give photos of two kinds of fruit. Each photo's hue and roundness become one row.")
    groups = []
    for place, name in zip(display.side_by_side(), ("apple", "pear"), strict=True):
        label = kept(visit, place.text_input, "Label", f"label {name}", name)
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
                fruit = photos.measured(file.getvalue())
            except InputError as error:
                raise InputError(f"{quoted(file.name)}: {error}") from None
            rows.append((round(fruit.hue, 5), round(fruit.roundness, 5), label))
    own = _as_file(pd.DataFrame(rows, columns=["hue", "roundness", "fruit"]), "measured photos")
    visit.bring(own.name, own.content, own.options)
    visit.choose_preset("lab")
    st.rerun()
