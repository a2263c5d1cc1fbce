"""Step by step: every update, drawn and written out."""

import streamlit as st

from perceptron.analysis.steps import Paging
from perceptron.experiment.result import Result
from perceptron.learners.fitting import rule_of
from perceptron.learners.linear import Knobs, Rule
from perceptron.report import words
from perceptron.ui import components, display, frame
from perceptron.ui.panels import results, sidebar
from perceptron.ui.state.state import State
from perceptron.ui.state.widgets import bound, setting

TERMS = {
    "Novikoff's bound": "The most mistakes that training can make on these rows from these "
    "starting weights, in any order. From zero weights it is (radius / margin)².",
    "Margin": "The widest gap that a boundary can leave to the nearest row, "
    "counting the bias input.",
    "Radius": "The length of the longest row, counting the bias input.",
}


def draw(state: State) -> None:
    data = state.data
    display.title("Step by step")
    player_place, ending_place, inputs_place = st.container(), st.container(), st.container()
    with inputs_place:
        left, right = display.side_by_side()
        with left:
            setting(
                state, "weights", "typed weights", placeholder="w1, w2, b. Empty: drawn by the seed"
            )
        if len(data.features) > 2:
            with right:
                sidebar.features_widget(
                    state, data, "plane features", label="Features: pick two to see the plane"
                )
    with player_place:
        if results.needs_two_classes(state, "This page follows"):
            return
        result = results.result_of(state)
        if (rule := rule_of(result.settings)) is None:
            st.info(f"{result.settings.method.title} has no single line to follow.")
            st.button(
                "Use the classic learner",
                on_click=state.change,
                kwargs={"learner": "classic"},
                type="primary",
            )
            return
        if result.diverged:
            results.advice(state, result)
            if not result.updates:
                return
        averaged = (
            " It answers with the mean of the weights shown here."
            if rule.averages(result.settings)
            else ""
        )
        display.caption(f"{words.headline(result)}. {words.setup(result)}{averaged}")
        play(state, result, rule)
    with ending_place:
        why_it_ended(result, rule)
    results.source_code(result.settings)


def play(state: State, result: Result, rule: Rule) -> None:
    paging, text = Paging.of(result), state.get("position")[:15]
    position = min(int(text), paging.steps) if text.isdecimal() else 0
    components.player(state, result, rule, position)
    if paging.pages > 1:
        bound(
            st.number_input,
            f"Go to epoch (1 to {paging.epochs:,})",
            "epoch",
            paging.epoch_of(position),
            lambda epoch: state.change(position=str(paging.start_of(epoch))),
            step=1,
            width=240,
        )


def why_it_ended(result: Result, rule: Rule) -> None:
    display.heading("Why it ended")
    display.say(words.why_it_stopped(result))
    separator = results.separator_of(result)
    display.say(words.separability(result, separator))
    if separator is not None and rule.mistake_driven:
        knobs = Knobs.of(result.settings)
        display.figures(words.mistake_bound(result, separator, knobs.eta * knobs.error_size), TERMS)


frame.show(draw)
