"""Alphabet: every pair of classes, and all classes at once."""

import streamlit as st

from perceptron.analysis.studies import pair_accuracies, with_many_classes
from perceptron.charts.grids import pair_map
from perceptron.core.errors import listed
from perceptron.core.formatting import percent
from perceptron.core.settings import Settings
from perceptron.report import tables, words
from perceptron.report.catalogue import CHARTS
from perceptron.ui import display, frame, navigation
from perceptron.ui.panels import results
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import study, trained


def draw(state: State) -> None:
    data = state.data
    settings = with_many_classes(data, state.settings)
    classes = settings.classes
    if len(classes) < len(data.classes):
        left_out = [name for name in data.classes if name not in classes]
        why = "not chosen" if len(state.settings.classes) > 2 else "too few rows for this split"
        display.title(f"{len(classes)} classes", f"Left out ({why}): {listed(left_out)}.")
    else:
        letters = data.preset == "letters"
        display.title("The whole alphabet" if letters else f"All {len(classes)} classes")
    titles = {"pairs": "Every pair", "all": "All at once"}
    views = {"pairs": every_pair, "all": all_at_once}
    if len(classes) == 2:
        st.info("Two classes have no map of pairs. The letters have 325 pairs.")
        st.button("Use the letters", on_click=state.choose_source, args=("letters",))
    else:
        views[widgets.view(state, "alphabet_view", titles)](state, settings)


def every_pair(state: State, settings: Settings) -> None:
    data = state.data
    found = study("Training every pair", pair_accuracies, data, settings, None)
    hardest = " and ".join(tables.labels(found.classes, found.pairs[found.accuracies.argmin()]))
    display.figures(
        {
            "Mean accuracy": percent(found.accuracies.mean()),
            f"Hardest pair: {hardest}": percent(found.accuracies.min()),
        }
    )
    display.caption(
        f"Each square is one run of the {settings.learner} learner, "
        "trained on its two classes with the sidebar's "
        "settings. By keyboard, pick the pair in the sidebar and go to Train."
    )

    def open_pair(pair: tuple[str, ...]) -> None:
        state.choose_pair(*pair)
        navigation.go_to("train", state)

    with display.room_for(len(found.classes), "pairs"):
        display.draw_grid(pair_map(found), "pairs", (), open_pair)


def all_at_once(state: State, settings: Settings) -> None:
    result = trained(state.data, settings)
    display.caption(words.setup(result))
    results.accuracies(result)
    display.say(words.why_it_stopped(result))
    results.confusion(state, result)
    results.listed_rows(state, result)
    left, right = display.side_by_side()
    with left:
        display.draw(CHARTS["class_accuracy"](result))
    with right:
        st.markdown("**The most confused pairs**")
        display.small_table(tables.most_confused(result.score, result.classes))


frame.show(draw)
