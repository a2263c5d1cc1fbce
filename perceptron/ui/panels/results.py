"""Parts that several pages show."""

import hashlib
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from perceptron.analysis.advice import advise, needs_advice
from perceptron.analysis.separability import Separator, find_separator
from perceptron.charts.base import Chart
from perceptron.charts.grids import confusion_matrix
from perceptron.charts.points import decision_plane
from perceptron.core.arrays import Floats
from perceptron.core.formatting import counted, percent
from perceptron.core.options import Names
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.memory import expected_bytes
from perceptron.experiment.metrics import Score
from perceptron.experiment.result import Result
from perceptron.learners import fitting
from perceptron.report import pictures, tables, words
from perceptron.ui import components, display, navigation
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import about, compute, trained
from perceptron.ui.work.memory import exporter_bytes_to_come

_SOLVING_SECONDS_A_VALUE = 1e-6


def result_of(state: State) -> Result:
    return trained(state.data, state.settings)


def bayes_score(result: Result) -> Score:
    return about("Scoring Naive Bayes", result, lambda _: result.bayes_score, passes=2)


def accuracies(result: Result) -> Any:
    scored = result.problem.scored_on
    values = {f"{scored.capitalize()} accuracy": percent(result.score.accuracy)}
    values[f"{scored.capitalize()} rows right"] = (
        f"{result.score.correct:,} of {result.score.rows:,}"
    )
    values["Training accuracy"] = percent(result.train_accuracy)
    if result.history is not None:
        values["Epochs"] = f"{result.history.last_epoch:,}"
    if result.updates is not None:
        values["Updates"] = f"{result.updates:,}"
    if result.tied is not None:
        values["Tied votes"] = f"{result.tied.sum():,}"
    return display.figures(
        values,
        {
            "Test accuracy": "The share right of the rows that training never saw.",
            "Epochs": "An epoch is one pass through the training rows.",
            "Updates": "How many times a row changed the weights.",
        },
    )


def plane(result: Result, point: Floats | None = None) -> Chart:
    """With a `point` to mark, it shows Naive Bayes' boundary too."""

    def draw(_: Progress) -> Chart:
        return decision_plane(result, point, with_bayes=point is not None)

    return about("Drawing the plane", result, draw, *(() if point is None else point), passes=50)


def _picked_cell(state: State, result: Result) -> tuple[int, int] | None:
    places = [result.classes.index(name) for name in state.names("cell") if name in result.classes]
    return (places[0], places[1]) if len(places) == 2 else None


def confusion(state: State, result: Result) -> None:
    hint = f"{result.problem.scored_on.capitalize()} rows. Click a cell to list them"
    chart = confusion_matrix(
        result.score, result.classes, "Confusion matrix", hint, _picked_cell(state, result)
    )
    with display.room_for(len(result.classes), "confusion"):
        display.draw_grid(
            chart,
            "cell",
            state.names("cell"),
            lambda names: state.change(cell=Names().write(names), wrong_rows=""),
        )


def listed_rows(state: State, result: Result) -> None:
    """The rows of a clicked cell; or, also by keyboard, every wrong row."""
    cell = _picked_cell(state, result)
    with st.container():
        wrong = result.score.rows - result.score.correct
        if widgets.toggle(state, "wrong_rows", f"List every wrong row ({wrong:,})"):
            cell = None
        elif cell is None:
            return
        places, which = result.rows_where(cell), "answered wrongly"
        if cell is not None:
            which = f"of class {result.classes[cell[0]]} answered as {result.classes[cell[1]]}"
        display.say(f"{counted(len(places), result.problem.scored_on + ' row')} {which}.")
        if gallery := pictures.of_rows(result, places):
            st.html(gallery)
        if len(places):
            display.long_table(tables.answered_rows(result, display.first_rows(places)), 7)


def advice(state: State, result: Result) -> None:
    if not needs_advice(result):
        return
    found = about("Looking for what would help", result, partial(advise, result), passes=500)
    st.warning(display.plain(words.little_better(result, found)))
    if found.changes:
        st.button(
            found.action, "advice", on_click=state.change, kwargs=found.changes, type="primary"
        )


def source_code(settings: Settings) -> None:
    folded = st.expander(
        f"{settings.method.title}: the code that runs", key="source code", on_change="rerun"
    )
    if folded.open:
        folded.caption(f"{settings.method.sentence} This is its real source, not a sketch.")
        for code in fitting.source_code(settings.learner):
            folded.code(code)


def separator_of(result: Result) -> Separator | None:
    problem = result.problem

    def solve(progress: Progress) -> Separator | None:
        values = len(problem.train.rows) * problem.input_count
        progress.expect(values * _SOLVING_SECONDS_A_VALUE, expected_bytes(problem))
        return find_separator(problem, result.weights)

    # It depends on the rows as the learner sees them, and not on how it learns.
    seen = (problem.classes, problem.inputs, problem.scale, result.settings.bias)
    rows = hashlib.sha256(np.sort(problem.train.rows).data).digest()
    return compute("Solving the linear program", (result.data.digest, seen, rows), solve)


def needs_two_classes(state: State, what: str) -> bool:
    """If more are chosen, says so and offers the first two."""
    classes = state.settings.classes or state.data.classes
    if len(classes) == 2:
        return False

    st.info(f"{what} one perceptron, which tells two classes apart, but {len(classes)} are chosen.")
    st.button(
        display.plain("Use {} and {}".format(*state.pair)),
        on_click=state.choose_pair,
        args=state.pair,
        type="primary",
    )
    return True


def pack_button(state: State, result: Result) -> None:
    def make() -> bytes:
        from perceptron.report.pack import pack, zipped

        address = navigation.address(state)

        def work(progress: Progress) -> bytes:
            rows = len(result.train_predicted) + len(result.test_predicted)
            progress.expect(2, exporter_bytes_to_come() + 400 * rows)
            return zipped(pack(result, address))

        return about("Packing", result, work, address)

    components.download_button(
        "Download the results pack",
        "perceptron-results.zip",
        make,
        help="A report to print or hand in, charts, CSV files, JSON, "
        "and the model as Python and MATLAB.",
    )
