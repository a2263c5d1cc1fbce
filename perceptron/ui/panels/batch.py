"""Classify a whole table of unlabelled rows."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from perceptron.core.arrays import Columns
from perceptron.core.errors import InputError
from perceptron.core.formatting import counted
from perceptron.core.table_options import GUESS, TableOptions
from perceptron.experiment.result import Result
from perceptron.report import remarks, tables
from perceptron.report.spreadsheet import to_csv
from perceptron.sharing.files import File
from perceptron.sharing.link import NEW_ROWS_OPTIONS
from perceptron.sources.tables import read_unlabelled
from perceptron.ui import components, display
from perceptron.ui.panels import file_input, reading
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import compute


class Answered(NamedTuple):
    table: Columns
    summary: str
    nbytes: int


def show(state: State, result: Result) -> None:
    def store(file: File | None) -> None:
        state.change(new_rows=file or "", **{f"new_{name}": "" for name in NEW_ROWS_OPTIONS})

    st.caption("Columns are matched by name where they have names, and otherwise by position.")
    file = state.file("new_rows")
    left, right = display.side_by_side()
    with left:
        file_input.uploader("A table of rows to classify", "new rows", file, store)
    with right:
        file_input.paste_box("Or paste one", "pasted rows", file, store)
    if file is None:
        return
    options, answered = _options(state), None
    with st.container():
        try:
            chosen = TableOptions.from_text(options)
            key = (result.data.digest, result.settings, file.reference, chosen)
            answered = compute("Classifying", key, lambda _: _answer(file, chosen, result))
        except InputError as error:
            st.error(display.plain(str(error)))
        else:
            _show_answers(answered)
    reading.controls(
        "read new",
        NEW_ROWS_OPTIONS,
        options,
        lambda name, text: state.change(**{f"new_{name}": text}),
        needed=answered is None,
    )


def _options(state: State) -> dict[str, str]:
    """A file that is not UTF-8 starts with the encoding that was chosen for the training table."""
    given = {name: text for name in NEW_ROWS_OPTIONS if (text := state.get(f"new_{name}"))}
    file, encoding = state.file("new_rows"), state.query.get("encoding", GUESS.encoding)
    is_utf8 = file and file.content.decode(errors="ignore").encode() == file.content
    return given if is_utf8 else {"encoding": encoding} | given


def _show_answers(answered: Answered) -> None:
    table = answered.table
    display.say(answered.summary)
    components.download_button("Download them as CSV", "predictions.csv", lambda: to_csv(table))
    shown = len(display.first_rows(next(iter(table.values()))))
    display.long_table({name: list(cells[:shown]) for name, cells in table.items()})


def _answer(file: File, options: TableOptions, result: Result) -> Answered:
    found = read_unlabelled(file.content, result.problem.data, result.data.features, options)
    frame, sound = found.frame, found.faults == ""
    answers = {name: np.full(len(frame), "", object) for name in ("perceptron", "naive_bayes")}
    for name, labels in tables.answers(result, found.x).items():
        answers[name][sound] = labels
    remark = found.faults.copy()
    remark[sound] = remarks.in_short(result, found.x)
    given = {str(name): frame[name].array for name in frame}
    table = tables.joined(given, answers, {"remark": remark} if any(remark) else {})
    summary = [f"{counted(len(found.x), 'row')} classified; the answers follow your columns."]
    if not sound.all():
        summary.append(f"{counted(int((~sound).sum()), 'row')} could not be; the remark says why.")
    size = int(frame.memory_usage(deep=True).sum()) + 24 * len(frame)
    return Answered(table, " ".join([*summary, *found.notes]), size)
