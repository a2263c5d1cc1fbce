"""Naive Bayes, worked by hand."""

import streamlit as st

from perceptron.charts.features import likelihood_curves
from perceptron.core.dataset import Dataset
from perceptron.core.formatting import percent
from perceptron.learners.naive_bayes import GaussianBayes
from perceptron.report import remarks, words
from perceptron.report.bayes import value_counts, working
from perceptron.ui import display, frame
from perceptron.ui.panels import controls, results, rows
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State


def draw(state: State) -> None:
    result = results.result_of(state)
    score = results.bayes_score(result)
    data, bayes, on = result.problem.data, result.bayes, result.problem.scored_on
    display.title(
        f"Naive Bayes: {words.headline(result)}",
        "It learns how each feature is spread in each class, treats the features as independent "
        "(the naive part), and answers the class that makes a row likeliest.",
    )
    display.figures(
        {
            f"Naive Bayes, {on} accuracy": percent(score.accuracy),
            "Perceptron": percent(result.score.accuracy),
        }
    )
    pictures, learned, heading = st.container(), st.container(), st.container()
    rows.sample_buttons(state, result, "Naive Bayes", score)
    with st.container():
        if state.get("pasted"):
            rows.paste_box(state, result)
    row = rows.chosen_row(state, result)
    with heading:
        display.heading(f"3. The calculation for {row.origin}")
    its_values(state, row, data)
    x = row.inputs(result)
    point, answer = result.problem.scaling.filled(x)[0], result.bayes_answer(x)[0]
    worked = working(result, point)
    display.small_table(worked.calculation)
    display.say(
        remarks.tie(result, "Naive Bayes", result.bayes_scores(x)[0], answer)
        or f"The largest product wins: the answer is {result.classes[answer]}."
    )
    if outside := remarks.outside(result, x[0]):
        st.warning(display.plain(outside))

    places = [0, 1]
    with pictures, display.chart_grid():
        if len(data.inputs) == 2:
            display.draw(results.plane(result, point))
            with st.container():
                for place in places:
                    display.draw(likelihood_curves(result, place, point[place], height=270))
        else:
            with st.container():
                name = widgets.choice(
                    state, "curve", "Show the curves of", data.inputs, data.inputs[0]
                )
                [place] = places = [data.inputs.index(name)]
                display.draw(likelihood_curves(result, place, point[place]))
        if len(result.data.features) > 2:
            controls.features(
                state,
                "plane features",
                label="Features: pick two to see both boundaries",
            )

    with learned:
        if len(worked.shown) < len(result.classes):
            st.caption(
                f"The tables show the {len(worked.shown)} likeliest classes for the chosen point."
            )
        display.heading("1. Priors: each class's share of the training rows")
        display.small_table(worked.priors)
        if isinstance(bayes, GaussianBayes):
            display.heading("2. Each class's means and variances")
            display.small_table(worked.parameters)
            st.latex(
                r"N(x;\ \mu,\ \sigma^2) = \frac{e^{-(x-\mu)^2 / 2\sigma^2}}{\sqrt{2\pi\sigma^2}}",
                width="content",
            )
            st.caption(
                "A variance divides by n, as scikit-learn does; MATLAB's var divides by n − 1. "
                "A billionth of the largest variance is added, so that none is 0. "
                "Each number has as many digits as the calculation below needs."
            )
        else:
            display.heading("2. Each class's count of each value")
            with display.chart_grid():
                for place in places:
                    display.small_table(value_counts(result, bayes, place, worked.shown))
            st.markdown(
                "Likelihood = (the class's rows with this value + 1) / "
                "(the class's rows + the number of possible values). "
                "Features that are not small whole numbers are cut into 10 equal bins."
            )


def its_values(state: State, row: rows.Row, data: Dataset) -> None:
    if len(data.columns) <= 4:
        rows.value_inputs(state, row, data)
    elif (folded := st.expander("Change its values", key="its values", on_change="rerun")).open:
        with folded:
            rows.value_inputs(state, row, data)


frame.show(draw)
