"""The playground: touch the points and the line, and watch any learner follow."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from perceptron.analysis.studies import mistakes_by_gap
from perceptron.charts.comparison import gap_curves
from perceptron.core.errors import InputError
from perceptron.experiment.result import Result
from perceptron.learners.fitting import rule_of
from perceptron.learners.linear import Knobs
from perceptron.report import playback, words
from perceptron.ui import display, frame, navigation
from perceptron.ui.panels import controls, pinned, player, results
from perceptron.ui.state.state import State
from perceptron.ui.state.widgets import setting
from perceptron.ui.work.compute import compute

TERMS = {
    "Novikoff's bound": "The most mistakes that training can make on these rows from these "
    "starting weights, in any order. From zero weights it is (radius / margin)².",
    "Margin": "The widest gap that a boundary can leave to the nearest row, "
    "counting the bias input.",
    "Radius": "The length of the longest row, counting the bias input.",
}


def draw(state: State) -> None:
    with st.container(), frame.guarded(state):
        play(state, results.result_of(state))
    if state.presenting:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if state.learner.uses("weights"):
            hint = "w1, w2, b. Empty: drawn by the seed"
            setting(state, "weights", "typed weights", placeholder=hint)
        if len(state.data.features) > 2:
            label = "Features: pick two to see the plane"
            controls.features(state, "plane features", label=label)
    results.source_code(state.learner)


def play(state: State, result: Result) -> None:
    playable = playback.is_flat(result) or playback.stepping_rule(result)
    with st.container():
        if not playback.is_flat(result):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption("Only two features make a plane: pick two below.", width="content")
                navigation.link_to(
                    "steps",
                    navigation.PLAYGROUND,
                    "Or play with points",
                    icon=":material/touch_app:",
                )
        if result.diverged:
            results.advice(state, result)
        elif not playable and len(result.classes) > 2:
            results.needs_two_classes(state, "With more features, this page follows")
    if not playable or (result.diverged and not result.updates):
        display.title(words.headline(result), words.setup(result))
        return
    player.show(state, result)
    display.title(words.headline(result), words.setup(result))
    with st.container(horizontal=True):
        pinned.button(state)
        player.save_button(result)
    pinned.side_by_side(state, result)
    display.say(words.why_it_stopped(result))
    with st.container():
        if not result.diverged:
            results.advice(state, result)
    if result.weights is not None:
        with suppress(InputError) if state.presenting else frame.guarded(state):
            must_it_stop(state, result)


def must_it_stop(state: State, result: Result) -> None:
    separator, rule = results.separator_of(result), rule_of(result.settings)
    display.say(words.separability(result, separator))
    if separator is None or rule is None or not rule.mistake_driven:
        return
    knobs = Knobs.of(result.settings)
    display.figures(words.mistake_bound(result, separator, knobs.eta * knobs.error_size), TERMS)
    if result.data.name == "separable" and result.data.built_in:
        recipe = state.recipe
        found = compute(
            "Trying other gaps",
            (replace(recipe, gap=0), result.settings),
            partial(mistakes_by_gap, recipe, result.settings),
        )
        display.draw(gap_curves(found, recipe.gap))


frame.show(draw)
