"""Classify a whole table of unlabelled rows."""

from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from perceptron.core.arrays import Columns
from perceptron.core.errors import InputError
from perceptron.core.formatting import counted
from perceptron.core.progress import Progress
from perceptron.core.table_options import TableOptions
from perceptron.experiment.result import Result
from perceptron.report import remarks, tables
from perceptron.report.spreadsheet import to_csv
from perceptron.sharing.files import File
from perceptron.sharing.link import NEW_ROWS_OPTIONS
from perceptron.sources.tables import read_unlabelled
from perceptron.ui import components, display
from perceptron.ui.panels import file_input, reading
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import about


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
    options = {name: text for name in NEW_ROWS_OPTIONS if (text := state.get(f"new_{name}"))}
    answered = None
    with st.container():
        try:
            chosen = TableOptions.from_text(options)
            work = partial(_answer, file, chosen, result)
            answered = about("Classifying", result, work, file.reference, chosen)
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


def _show_answers(answered: Answered) -> None:
    table = answered.table
    display.say(answered.summary)
    components.download_button("Download them as CSV", "predictions.csv", lambda: to_csv(table))
    shown = len(display.first_rows(next(iter(table.values()))))
    display.long_table({name: list(cells[:shown]) for name, cells in table.items()})


def _answer(file: File, options: TableOptions, result: Result, progress: Progress) -> Answered:
    found = read_unlabelled(
        file.content, result.problem.data, result.data.features, options, progress
    )
    progress.expect(nbytes=3 * found.x.nbytes + 40 * len(found.x) * len(result.classes))
    sound = found.faults == ""
    answers = {name: np.full(len(sound), "", object) for name in ("perceptron", "naive_bayes")}
    for name, labels in tables.answers(result, found.x).items():
        answers[name][sound] = labels
    remark = found.faults.copy()
    remark[sound] = remarks.in_short(result, found.x)
    table = tables.joined(found.given, answers, {"remark": remark} if any(remark) else {})
    summary = [f"{counted(len(found.x), 'row')} classified; the answers follow your columns."]
    if not sound.all():
        summary.append(f"{counted(int((~sound).sum()), 'row')} could not be; the remark says why.")
    size = 40 * len(sound) * len(table)
    return Answered(table, " ".join([*summary, *found.notes]), size)
