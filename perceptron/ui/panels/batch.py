"""Classify a whole table of unlabelled rows."""

import hashlib
from typing import NamedTuple

import streamlit as st

from perceptron.core.arrays import Columns
from perceptron.core.formatting import counted
from perceptron.experiment.result import Result
from perceptron.report import tables
from perceptron.report.spreadsheet import to_csv
from perceptron.sources.tables import read_unlabelled
from perceptron.ui import display
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import kept, kept_upload
from perceptron.ui.work.compute import compute


class Answered(NamedTuple):
    table: Columns
    notes: tuple[str, ...]
    nbytes: int


def show(visit: Visit, result: Result) -> None:
    st.caption("Columns are matched by name where they have names, and otherwise by position.")
    left, right = display.side_by_side()
    with left:
        upload = kept_upload(visit, "A table of rows to classify", "unlabelled")
    pasted = kept(
        visit, right.text_area, "Or paste one", "unlabelled text", "", upload and upload.serial
    )
    content = pasted.encode() if pasted.strip() or upload is None else upload.content
    if not content.strip() and upload is None:
        return
    key = (result.data.digest, result.settings, hashlib.sha256(content).digest())
    table, notes, _ = compute("Classifying", key, lambda _: _answer(content, result))
    count = len(next(iter(table.values())))
    display.say(
        " ".join(
            [f"{counted(count, 'row')} classified; the answers are the last two columns.", *notes]
        )
    )
    st.download_button(
        "Download them as CSV",
        lambda: to_csv(table),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
    )
    shown = len(display.first_rows(range(count)))
    display.long_table({name: list(cells[:shown]) for name, cells in table.items()})


def _answer(content: bytes, result: Result) -> Answered:
    data = result.problem.data
    found = read_unlabelled(content, data, result.data.features)
    frame = found.frame
    given = {str(name): frame[name].array for name in frame}
    table = tables.joined(given, tables.answers(result, data.encode(found.rows)))
    return Answered(table, found.notes, int(frame.memory_usage(deep=True).sum()) + 16 * len(frame))
