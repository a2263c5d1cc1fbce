"""Two runs side by side: the one that was pinned, and the one on screen."""

import streamlit as st

from perceptron.charts.training import two_curves, weight_bars
from perceptron.core.errors import InputError
from perceptron.experiment.result import Result
from perceptron.report import tables, words
from perceptron.ui import display
from perceptron.ui.panels import results
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import trained


def button(state: State) -> None:
    label = "Pin this run instead" if state.get("pinned") else "Pin this run"
    hint = "Then change anything, and see the two runs side by side."
    st.button(label, "pin", hint, state.pin, icon=":material/push_pin:")


def side_by_side(state: State, now: Result) -> None:
    with st.container():
        if (other := state.pinned) is None:
            return
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                display.heading("Pinned and now")
                st.button("Unpin", on_click=state.change, kwargs={"pinned": ""}, type="tertiary")
            try:
                _compare(trained(other.data, other.settings), now)
            except InputError as error:
                st.warning(display.plain(f"The pinned run cannot be shown. {error}"))


def _compare(then: Result, now: Result) -> None:
    display.say(words.what_differs(then, now))
    runs = {"Pinned": then, "Now": now}
    left, right = display.side_by_side()
    with left:
        display.small_table(tables.side_by_side(runs))
    with right:
        if any(each.history for each in runs.values()):
            display.draw(two_curves(runs))
    for place, (name, result) in zip(display.side_by_side(), runs.items(), strict=True):
        with place:
            if len(result.problem.data.inputs) == 2:
                display.draw(results.plane(result).titled(f"{name}: its boundary"))
            elif (weights := result.shown_weights) is not None:
                display.draw(weight_bars(result, weights).titled(f"{name}: its weights"))
