"""Step by step: every update, drawn and written out."""

import streamlit as st

from perceptron.analysis.steps import Paging
from perceptron.experiment.result import Result
from perceptron.report import words
from perceptron.ui import components, display, frame
from perceptron.ui.components import Cue
from perceptron.ui.panels import results, sidebar
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import bound, setting_widget

TERMS = {
    "Novikoff's bound": "The most mistakes that training can make on these rows from these "
    "starting weights, in any order. From zero weights it is (radius / margin)².",
    "Margin": "The widest gap that a boundary can leave to the nearest row, "
    "counting the bias input.",
    "Radius": "The length of the longest row, counting the bias input.",
}


def draw(visit: Visit) -> None:
    data = visit.data
    display.title("Step by step")
    player_place, ending_place, inputs_place = st.container(), st.container(), st.container()
    with inputs_place:
        left, right = display.side_by_side()
        with left:
            setting_widget(
                visit, "weights", "typed weights", placeholder="w1, w2, b. Empty: drawn by the seed"
            )
        if len(data.features) > 2:
            with right:
                sidebar.features_widget(
                    visit, data, "plane features", label="Features: pick two to see the plane"
                )
    with player_place:
        if results.needs_two_classes(visit, "This page follows"):
            return
        if visit.settings.learner == "kernel":
            st.info(
                "A kernel perceptron has no weights to follow. Train draws its curved boundary."
            )
            st.button(
                "Use the classic learner",
                on_click=visit.change,
                kwargs={"learner": "classic"},
                type="primary",
            )
            return
        result = results.result_of(visit)
        averaged = " It answers with the mean of the weights shown here." * (
            result.settings.learner == "averaged"
        )
        display.caption(f"{words.headline(result)}. {words.setup(result)}{averaged}")
        play(visit, result)
    with ending_place:
        why_it_ended(result)


def play(visit: Visit, result: Result) -> None:
    run, paging = (result.data.digest, result.settings), Paging.of(result)
    cued_run, cue = visit.kept.get("cue", (None, Cue()))
    cue = cue if cued_run == run else Cue()

    def move(position: int, playing: bool = False) -> None:
        visit.kept["cue"] = run, Cue(position, playing, cue.serial + 1)

    components.player(result, cue, move)
    if paging.pages > 1:
        bound(
            st.number_input,
            f"Go to epoch (1 to {paging.epochs:,})",
            "epoch",
            paging.epoch_of(cue.position),
            lambda epoch: move(paging.start_of(epoch)),
            step=1,
            width=240,
        )


def why_it_ended(result: Result) -> None:
    display.heading("Why it ended")
    display.say(words.why_it_stopped(result))
    separator = results.separator_of(result)
    display.say(words.separability(result, separator))
    if separator is not None:
        display.figures(words.mistake_bound(result, separator), TERMS)


frame.show(draw)
