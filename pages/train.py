"""Train: how the perceptron learned, and how well."""

from contextlib import suppress

import streamlit as st

from perceptron.analysis.studies import MAX_LEAVE_ONE_OUT_ROWS
from perceptron.charts.training import accuracy_by_epoch, loss_by_epoch, pulling_apart, weight_bars
from perceptron.core.errors import InputError
from perceptron.experiment.result import Result
from perceptron.report import pictures, playback, tables, words
from perceptron.ui import components, display, frame
from perceptron.ui.panels import pinned, results
from perceptron.ui.state.state import State

SMALL_TABLE = 1000
MOST_WIRES = 21


def draw(state: State) -> None:
    result = results.result_of(state)
    display.title(words.headline(result), f"{words.setup(result)} {words.how_read(result.data)}")
    with results.accuracies(result), st.container(horizontal=True, width="content"):
        if not state.presenting:
            pinned.button(state)
            results.pack_button(state, result)
    pinned.side_by_side(state, result)
    with st.container():
        results.advice(state, result)
    with display.chart_grid():
        the_model(result, with_plane=state.pinned is None)  # Beside a pinned run it is shown above.
    with st.container():
        explain(result)
    with display.chart_grid(len(result.classes)):
        the_run(state, result)
    results.listed_rows(state, result)
    details(result)
    results.source_code(result.settings)


def explain(result: Result) -> None:
    if result.test_accuracy is None:
        small = result.score.rows <= MAX_LEAVE_ONE_OUT_ROWS
        offer = " Compare offers a leave-one-out test." if small else ""
        display.caption(words.NO_TEST_ROWS + offer)
    display.say(words.why_it_stopped(result))
    if (
        result.problem.input_count == 2
        and result.weights is not None
        and result.train_accuracy < 1
        and result.train_score.rows <= SMALL_TABLE
    ):
        with suppress(InputError):  # The playground says so, where it cannot be decided.
            display.say(words.separability(result, results.separator_of(result)))


def the_model(result: Result, with_plane: bool) -> None:
    weights, flat = result.shown_weights, len(result.problem.data.inputs) == 2
    if found := pictures.of_weights(result):
        with st.container():
            st.markdown("**The weights as pictures**")
            display.caption(found[0])
            st.html(found[1])
    elif weights is not None and len(weights) <= MOST_WIRES:
        components.picture("flow", playback.rows_flowing(result, weights))
    elif weights is not None:
        display.draw(weight_bars(result, weights))
    if flat and with_plane:
        display.draw(results.plane(result))
    elif weights is not None:
        display.draw(pulling_apart(result, weights))


def the_run(state: State, result: Result) -> None:
    history = result.history
    if history is not None and history.last_epoch:
        display.draw(accuracy_by_epoch(result))
        if history.loss is not None:
            display.draw(loss_by_epoch(history))
    results.confusion(state, result)


def details(result: Result) -> None:
    table = tables.epochs(result) or tables.pairs(result)
    label = "Every epoch, and the weights" if result.history else "Every pair"
    if table and (folded := st.expander(label, key="details", on_change="rerun")).open:
        with folded, display.chart_grid():
            display.long_table(table)
            if (weights := result.shown_weights) is not None:
                display.draw(weight_bars(result, weights))


frame.show(draw)
