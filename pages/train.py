"""Train: how the perceptron learned, and how well."""

from contextlib import suppress

import streamlit as st

from perceptron.analysis.studies import MAX_LEAVE_ONE_OUT_ROWS
from perceptron.charts.points import decision_plane
from perceptron.charts.training import accuracy_by_epoch, weight_bars
from perceptron.core.errors import InputError
from perceptron.report import tables, words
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
        if result.test_accuracy is None:
            small = result.score.rows <= MAX_LEAVE_ONE_OUT_ROWS
            display.caption(words.NO_TEST_ROWS + " Compare offers a leave-one-out test." * small)
        display.say(words.why_it_stopped(result))
        flat = len(result.problem.data.inputs) == 2
        if (
            flat
            and result.weights is not None
            and result.train_accuracy < 1
            and result.train_score.rows <= SMALL_TABLE
        ):
            with suppress(InputError):  # Step by step says so, where it cannot be decided.
                display.say(words.separability(result, results.separator_of(result)))

    with display.chart_grid(len(result.classes)):
        if flat:
            display.draw(decision_plane(result))
        if result.history is not None:
            display.draw(accuracy_by_epoch(result))
        with st.container():
            results.confusion_with_rows(state, result)
        if (weights := result.shown_weights) is not None:
            display.draw(weight_bars(result, weights))
        with st.container():
            st.markdown("**Every epoch**" if result.history else "**Every pair**")
            display.long_table(tables.epochs(result) if result.history else tables.pairs(result))


frame.show(draw)
