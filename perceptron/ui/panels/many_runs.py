"""The views of Compare that take many runs."""

import numpy as np
import streamlit as st

from perceptron.analysis import studies
from perceptron.analysis.all_learners import PUBLISHED_FOR_LETTERS, shared_by_all, try_all_learners
from perceptron.charts.comparison import accuracy_dots, eta_sweep, spread_bars
from perceptron.core.formatting import percent
from perceptron.core.options import Option, Whole
from perceptron.experiment.limits import expected_seconds
from perceptron.experiment.result import Result
from perceptron.report import tables, words
from perceptron.ui import display
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import study

_RUNS = Option("runs", Whole(2, studies.MAX_REPEATS), "Runs", "Each has the next seed.")
_FIRST_RUNS = 100
_QUICK_SECONDS = 20  # as estimated, which is on the safe side


def sweep(_: State, result: Result) -> None:
    if not result.settings.uses("eta"):
        st.info(f"{result.settings.method.title} has no eta to sweep.")
        return
    found = study("Trying other etas", studies.sweep_eta, result.data, result.settings)
    display.say(words.best_eta(found, result.problem.scored_on))
    display.draw(eta_sweep(found, result.problem.scored_on))
    st.caption(
        "Within one seed, every eta starts from the same weights and sees the rows in the same "
        "order. A lead counts as more than noise if a paired t-test over the seeds says so at 5%, "
        "allowing for the number of etas. An eta picked by test accuracy flatters that figure."
    )


def repeat(state: State, result: Result) -> None:
    affordable = int(_QUICK_SECONDS / expected_seconds(result.problem))
    text = state.get("runs") or str(min(max(affordable, 2), _FIRST_RUNS))
    widgets.option_widget(_RUNS, "runs", text, lambda new: state.change(runs=new), width=200)
    found = study("Repeating", studies.repeat, result.data, result.settings, _RUNS.read(text))
    on, counts = result.problem.scored_on, not np.isnan(found.updates).any()
    figures = {f"Mean {on} error": percent(found.errors.mean())}
    if counts:
        figures["Mean updates"] = f"{found.updates.mean():,.1f}"
        figures["Median updates"] = f"{np.median(found.updates):,.1f}".removesuffix(".0")
        figures["Fewest to most"] = f"{found.updates.min():,.0f} to {found.updates.max():,.0f}"
    display.figures(figures)
    display.say(words.spread(found, on))
    with display.chart_grid():
        if counts:
            display.draw(spread_bars(found.updates, "Updates", "Updates in a run", False))
        display.draw(spread_bars(found.errors, f"{on.capitalize()} error", "Rows wrong", True))


def all_learners(state: State, result: Result) -> None:
    on = result.problem.scored_on
    display.caption(
        "Each learner gets the same training and test rows, scaled, with settings that suit it. "
        "Times are this server's, for training and scoring."
    )
    for entry in study(
        "Trying every learner", try_all_learners, result.data, shared_by_all(result.settings)
    ):
        settings = entry.settings
        with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
            st.metric(
                settings.method.title,
                percent(entry.accuracy),
                width=190,
                help=f"Its {on} accuracy.",
            )
            time = "–" if entry.accuracy is None else f"{entry.seconds * 1000:,.1f} ms"
            st.metric("Time", time, width=150)
            with st.container(width=330):
                display.caption(entry.remark or settings.method.sentence)
            st.button(
                "Use it",
                f"use {settings.learner}",
                on_click=state.change,
                kwargs=settings.to_text(),
            )
    if result.data.preset == "letters" and len(result.classes) == len(result.data.classes):
        display.heading("Published by others, on 16,000 training rows")
        display.small_table(PUBLISHED_FOR_LETTERS)


def against_others(_: State, result: Result) -> None:
    first, on = result.classes[0], result.problem.scored_on
    settings = studies.with_many_classes(result.data, result.settings)
    found = study(
        "Training against each class", studies.pair_accuracies, result.data, settings, first
    )
    display.figures(
        {
            f"Mean {on} accuracy": percent(found.accuracies.mean()),
            "Worst": percent(found.accuracies.min()),
        }
    )
    names = tables.labels(found.classes, found.pairs[:, 1])
    title = f"{on.capitalize()} accuracy of {first} against each other class"
    display.draw(
        accuracy_dots(names, found.accuracies, title, "Your settings, the hardest first", "Against")
    )
