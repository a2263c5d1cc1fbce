"""Train: how the perceptron learned, and how well."""

from contextlib import suppress

import streamlit as st

from perceptron.analysis.studies import MAX_LEAVE_ONE_OUT_ROWS
from perceptron.charts.points import decision_plane
from perceptron.charts.training import accuracy_by_epoch, loss_by_epoch, weight_bars
from perceptron.core.errors import InputError
from perceptron.experiment.result import Result
from perceptron.report import pictures, tables, words
from perceptron.ui import display, frame
from perceptron.ui.panels import results
from perceptron.ui.state.state import State

SMALL_TABLE = 1000


def draw(state: State) -> None:
    result = results.result_of(state)
    display.title(words.headline(result), words.setup(result))
    with results.accuracies(result):
        results.pack_button(state, result)
    with st.container():
        explain(state, result)
    with display.chart_grid(len(result.classes)):
        charts(state, result)
    results.source_code(result.settings)


def explain(state: State, result: Result) -> None:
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
        with suppress(InputError):  # Step by step says so, where it cannot be decided.
            display.say(words.separability(result, results.separator_of(result)))
    results.advice(state, result)


def charts(state: State, result: Result) -> None:
    history = result.history
    if len(result.problem.data.inputs) == 2:
        display.draw(decision_plane(result))
    if history is not None and history.last_epoch:
        display.draw(accuracy_by_epoch(result))
        if history.loss is not None:
            display.draw(loss_by_epoch(history))
    if found := pictures.of_weights(result):
        with st.container():
            st.markdown("**The weights as pictures**")
            display.caption(found[0])
            st.html(found[1])
    with st.container():
        results.confusion_with_rows(state, result)
    if not found and (weights := result.shown_weights) is not None:
        display.draw(weight_bars(result, weights))
    if table := tables.epochs(result) or tables.pairs(result):
        with st.container():
            st.markdown("**Every epoch**" if history else "**Every pair**")
            display.long_table(table)


frame.show(draw)
