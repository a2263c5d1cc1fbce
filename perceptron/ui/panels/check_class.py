"""A whole class's printouts, as one table."""

import io
import zipfile
from contextlib import suppress
from typing import Any

import streamlit as st

from perceptron.checking import batch
from perceptron.checking.exercise import Exercise
from perceptron.report import check_words
from perceptron.report.check_documents import class_files
from perceptron.report.pack import zipped
from perceptron.report.spreadsheet import to_csv
from perceptron.sharing.files import File
from perceptron.ui import components, display
from perceptron.ui.panels.check_one import site
from perceptron.ui.panels.file_input import upload_limit
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import compute


def show(state: State, exercise: Exercise) -> None:
    _take_files(state)
    if not (bundle := state.file("printouts")):
        return
    st.button(
        "Remove these files", on_click=lambda: state.change(printouts=""), icon=":material/close:"
    )
    start = state.get("start")
    marks = compute(
        "Checking",
        (*exercise.key, bundle.reference, start),
        lambda progress: batch.check_all(
            exercise, batch.unpacked(_unbundled(bundle)), start, progress
        ),
    )
    display.heading(check_words.class_summary(marks))
    table = check_words.class_table(marks)
    first = {name: table[name] for name in ("file", "verdict", "slips")}  # without scrolling
    display.long_table(first | table, 15)
    with st.container(horizontal=True):
        components.download_button("The table as CSV", "class.csv", lambda: to_csv(table))
        components.download_button(
            "A page of feedback for each student",
            "feedback.zip",
            lambda: zipped(class_files(exercise, marks, site(state))),
        )
    display.caption(
        f"{check_words.CANNOT_PROVE} Students who start from the same weights get identical runs."
    )


def _take_files(state: State) -> None:
    """A form, since a browser sends many files one at a time."""
    with st.form("class files", clear_on_submit=True):
        files = st.file_uploader(
            f"A printout for each student, or a zip of them: up to {batch.MAX_FILES} files "
            f"and {batch.MAX_UNPACKED // 2**20} MB unpacked. You can drop a folder here.",
            accept_multiple_files=True,
            max_upload_size=upload_limit(batch.MAX_UNPACKED // 2**20),
        )
        if st.form_submit_button("Check them", type="primary") and files:
            state.change(printouts=_bundled(files))
            st.rerun()


def _bundled(files: list[Any]) -> File:
    """As one file, which the link can name."""
    batch.check_limits(len(files), sum(file.size for file in files))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for place, file in enumerate(files):
            archive.writestr(zipfile.ZipInfo(f"{place}/{file.name}"), file.getvalue())
    return File("printouts", content.getvalue())


def _unbundled(bundle: File) -> list[batch.HandIn]:
    # An edited link may name some other file here.
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(bundle.content)) as archive:
        members = archive.infolist()
        batch.check_limits(len(members), sum(each.file_size for each in members))
        return [
            batch.HandIn(each.filename.partition("/")[2], archive.read(each)) for each in members
        ]
    return []
