"""Classify: both models' answers for a row that is typed, pasted, drawn or photographed."""

import streamlit as st

from perceptron.charts.training import contribution_bars
from perceptron.core.arrays import Floats
from perceptron.core.formatting import number, percent
from perceptron.experiment.result import Result
from perceptron.report import remarks, words, worked
from perceptron.ui import display, frame
from perceptron.ui.panels import batch, drawing, photos, results, rows
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State

TITLES = {
    "row": "Type or paste",
    "draw": "Draw a letter",
    "photo": "Fruit photo",
    "table": "A whole table",
}


def draw(state: State) -> None:
    result = results.result_of(state)
    results.bayes_score(result)  # Naive Bayes is fitted here, in the queue if the table is large.
    display.title(f"Classify: {words.headline(result)}", words.setup(result))
    letters = result.data.preset == "letters"
    titles = {name: title for name, title in TITLES.items() if letters or name != "draw"}
    view = widgets.view(state, "classify_view", titles)
    if view == "table":
        batch.show(state, result)
        return

    # Each view answers its own input, or nothing.
    with st.container():
        if view == "row":
            rows.sample_buttons(state, result, "the perceptron", result.score)
            rows.paste_box(state, result)
            row: rows.Row | None = rows.chosen_row(state, result)
        else:
            row = (drawing if view == "draw" else photos).show(state, result.data)
    if row is None:
        return
    answer_place, values_place, reasons_place = st.container(), st.container(), st.container()
    with values_place:
        display.heading("The values, each from 0 to 15" if letters else "The values")
        rows.value_inputs(state, row, result.problem.data, disabled=view != "row")
        if view != "row":
            st.button("Change these values", on_click=take_over, args=(state, row))
    with answer_place, frame.guarded(state):
        x = row.inputs(result)
        answers(result, row, x)
        with reasons_place:
            reasons(result, x)


def take_over(state: State, row: rows.Row) -> None:
    rows.enter(state, row.cells)
    state.change(classify_view="")


def answers(result: Result, row: rows.Row, x: Floats) -> None:
    display.heading(f"Answers for {row.origin}")
    answer, bayes_answer = result.answer(x)[0], result.bayes_answer(x)[0]
    found = {"Perceptron": result.classes[answer], "Naive Bayes": result.classes[bayes_answer]}
    display.figures(found | ({} if row.truth is None else {"True class": row.truth}))
    for remark in (
        remarks.outside(result, x[0]),
        remarks.tie(result, "the perceptron", result.standings(x)[0], answer),
        remarks.tie(result, "Naive Bayes", result.bayes_scores(x)[0], bayes_answer),
    ):
        if remark:
            st.warning(display.plain(remark))
    if len(result.classes) == 2:
        display.say(
            f"These models know only {result.classes[0]} and {result.classes[1]}, "
            "so they answer one of the two whatever they are shown."
        )
    elif len(result.classes) < len(result.data.classes):
        display.say(
            f"These models can only answer one of the {len(result.classes)} chosen classes."
        )


def reasons(result: Result, x: Floats) -> None:
    posteriors = result.bayes.posteriors(result.problem.scaling.filled(x))[0]
    display.heading("Why")
    if (weights := result.shown_weights) is None:
        left, right = display.side_by_side()
        for place, model, table in (
            (left, "Perceptron", worked.ranking(result, x)),
            (right, "Naive Bayes", worked.bayes_ranking(result, posteriors)),
        ):
            with place:
                st.markdown(f"**{model}**")
                display.small_table(table)
        return
    answer = result.answer(x)[0]
    display.say(
        f"The perceptron's sum is {number(result.standings(x)[0, 0])}, which gives "
        f"{'−1' if answer else '+1'}: {result.classes[answer]}. Naive Bayes gives "
        f"{result.classes[posteriors.argmax()]} a probability of {percent(posteriors.max())}."
    )
    display.draw(contribution_bars(result, worked.contributions(result, weights, x)))


frame.show(draw)
