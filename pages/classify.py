"""Classify: both models' answers for a row that is typed, pasted, drawn or photographed."""

import streamlit as st

from perceptron.charts.training import contribution_bars
from perceptron.core.arrays import Floats
from perceptron.core.formatting import number, percent
from perceptron.experiment.result import Result
from perceptron.learners.scaling import filled
from perceptron.report import words, worked
from perceptron.ui import display, frame
from perceptron.ui.panels import batch, drawing, photos, results, rows
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import tabs

ONE_ROW, DRAW, PHOTO, TABLE = "Type or paste", "Draw a letter", "Fruit photo", "A whole table"


def draw(visit: Visit) -> None:
    result = results.result_of(visit)
    display.title(f"Classify: {words.headline(result)}", words.setup(result))
    letters = result.data.preset == "letters"
    view = tabs(visit, "classify view", [ONE_ROW, *[DRAW] * letters, PHOTO, TABLE])
    if view == TABLE:
        batch.show(visit, result)
        return
    row = rows.current_row(visit, result)
    if view == PHOTO and not photos.suit(visit, result.data):
        return

    with st.container(), frame.guarded(visit):
        if view == DRAW:
            drawing.show(visit, row, result.data)
        elif view == PHOTO:
            photos.show(visit, row, result.data)
        else:
            rows.sample_buttons(row, result)
            rows.paste_box(visit, row, result)
    answer_place, values_place, reasons_place = st.container(), st.container(), st.container()
    with values_place:
        display.heading("The values" + ", each from 0 to 15" * letters)
        rows.value_inputs(row, result.problem.data)
    with answer_place, frame.guarded(visit):
        x = row.inputs(result)
        answers(result, row, x)
        with reasons_place:
            reasons(result, x)


def answers(result: Result, row: rows.Row, x: Floats) -> None:
    display.heading(f"Answers for {row.origin}")
    found = {
        "Perceptron": result.classes[result.answer(x)[0]],
        "Naive Bayes": result.classes[result.bayes_answer(x)[0]],
    }
    display.figures(found | ({} if row.truth is None else {"True class": row.truth}))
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
    posteriors = result.bayes.posteriors(filled(x, result.problem.scaling))[0]
    display.heading("Why")
    if result.weights is None:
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
    display.draw(contribution_bars(result, worked.contributions(result, result.weights, x)))


frame.show(draw)
