"""Alphabet: every pair of classes, all classes at once, and how far the idea goes."""

from dataclasses import replace

import streamlit as st

from perceptron.analysis.ladder import PUBLISHED_FOR_LETTERS, climb
from perceptron.analysis.studies import pair_accuracies
from perceptron.charts.comparison import accuracy_dots
from perceptron.charts.grids import pair_map
from perceptron.core.formatting import percent
from perceptron.core.settings import Settings
from perceptron.report import tables, words
from perceptron.sharing import link
from perceptron.ui import display, frame, navigation
from perceptron.ui.panels import results
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import tabs
from perceptron.ui.work.compute import study, trained


def draw(visit: Visit) -> None:
    data = visit.data
    display.title(
        "The whole alphabet" if data.preset == "letters" else f"All {len(data.classes)} classes"
    )
    views = {"Every pair": every_pair, "All at once": all_at_once, "The ladder": ladder}
    if len(data.classes) == 2:
        st.info(
            "This data has only two classes, so it has no map of pairs. The letters have 325 pairs."
        )
        st.button("Use the letters", on_click=visit.choose_source, args=("letters",))
        ladder(visit)
    else:
        views[tabs(visit, "alphabet view", list(views))](visit)


def every_pair(visit: Visit) -> None:
    data, settings = visit.data, replace(visit.settings, classes=())
    found = study("Training every pair", pair_accuracies, data, settings, None)
    hardest = " and ".join(tables.labels(found.classes, found.pairs[found.accuracies.argmin()]))
    display.figures(
        {
            "Mean accuracy": percent(found.accuracies.mean()),
            f"Hardest pair: {hardest}": percent(found.accuracies.min()),
        }
    )
    display.caption(
        f"Each square is one {settings.learner} perceptron, "
        "trained on its two classes with the sidebar's "
        "settings. By keyboard, pick the pair in the sidebar and go to Train."
    )
    cell = display.draw_grid(pair_map(found), f"pairs {data.digest}")
    if cell is not None:
        visit.choose_pair(found.classes[cell[0]], found.classes[cell[1]])
        st.switch_page(navigation.page("train"))


def all_at_once(visit: Visit) -> None:
    result = trained(visit.data, replace(visit.settings, classes=()))
    display.caption(words.setup(result))
    results.accuracies(result)
    display.say(words.why_it_stopped(result))
    results.listed_rows(result, results.clickable_confusion(result))
    left, right = display.side_by_side()
    with left:
        subtitle = f"The share of each class's {result.problem.scored_on} rows answered right"
        display.draw(
            accuracy_dots(
                result.classes, result.score.recall, "Accuracy by class", subtitle, "True class"
            )
        )
    with right:
        st.markdown("**The most confused pairs**")
        display.small_table(tables.most_confused(result.score, result.classes))


def ladder(visit: Visit) -> None:
    data = visit.data
    letters = data.preset == "letters"
    split = Settings.preset("best").split if letters else visit.settings.split
    rows = (
        "The first 16,000 rows train and the last 4,000 test"
        if letters
        else f"The split is {split}"
    )
    on = "Training" if split == "none" else "Test"
    display.caption(
        f"{rows}. Each rung has its own fixed settings. "
        "Times are this server's, for training and scoring."
    )
    for rung in study("Climbing the ladder", climb, data, split):
        with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
            st.metric(f"{rung.name}, {on.lower()} accuracy", percent(rung.accuracy), width=200)
            st.metric(
                "Time",
                "–" if rung.accuracy is None else f"{rung.seconds * 1000:,.0f} ms",
                width=130,
            )
            with st.container(gap="xxsmall", width=400):
                display.say(rung.adds)
                query = link.parameters(visit.about_data, rung.settings)
                page = "bayes" if rung.name == "Naive Bayes" else "train"
                st.page_link(
                    navigation.page(page),
                    label="Open it",
                    icon=":material/arrow_forward:",
                    query_params=query,
                )
    if letters:
        display.heading("Published by others, not measured here")
        methods, figures = zip(*PUBLISHED_FOR_LETTERS.values(), strict=True)
        display.small_table(
            {"Source": list(PUBLISHED_FOR_LETTERS), "Method": methods, "Accuracy": figures}
        )


frame.show(draw)
