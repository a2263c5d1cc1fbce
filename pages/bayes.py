"""Naive Bayes, worked by hand."""

import streamlit as st

from perceptron.charts.features import likelihood_curves
from perceptron.charts.points import decision_plane
from perceptron.core.formatting import percent
from perceptron.learners.naive_bayes import GaussianBayes
from perceptron.learners.scaling import filled
from perceptron.report import words, worked
from perceptron.ui import display, frame
from perceptron.ui.panels import results, rows, sidebar
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import kept


def draw(visit: Visit) -> None:
    result = results.result_of(visit)
    data, bayes, on = result.problem.data, result.bayes, result.problem.scored_on
    display.title(
        f"Naive Bayes: {words.headline(result)}",
        "It learns how each feature is spread in each class, treats the features as independent "
        "(the naive part), and answers the class that makes a row likeliest.",
    )
    display.figures(
        {
            f"Naive Bayes, {on} accuracy": percent(results.bayes_score(result).accuracy),
            "Perceptron": percent(result.score.accuracy),
        }
    )
    row = rows.current_row(visit, result)
    pictures, learned = st.container(), st.container()
    display.heading(f"3. The calculation for {row.origin}")
    rows.sample_buttons(row, result)
    with st.container() if len(data.columns) <= 4 else st.expander("Change its values"):
        rows.value_inputs(row, data)
    point = filled(row.inputs(result), result.problem.scaling)[0]
    shown = worked.likeliest(result, point)
    display.small_table(worked.bayes_calculation(result, point, shown))
    display.say(
        "The largest product wins: "
        f"the answer is {result.classes[result.bayes_answer(point[None])[0]]}."
    )

    with pictures, display.chart_grid():
        if len(data.inputs) == 2:
            display.draw(decision_plane(result, point, with_bayes=True))
            with st.container():
                for place in (0, 1):
                    display.draw(likelihood_curves(result, place, point[place], height=270))
        else:
            with st.container():
                name = kept(
                    visit,
                    st.selectbox,
                    "Show the curves of",
                    "curve",
                    data.inputs[0],
                    data.inputs,
                    options=data.inputs,
                )
                place = data.inputs.index(name)
                display.draw(likelihood_curves(result, place, point[place]))
        if len(result.data.features) > 2:
            sidebar.features_widget(
                visit,
                result.data,
                "plane features",
                label="Features: pick two to see both boundaries",
            )

    with learned:
        if len(shown) < len(result.classes):
            st.caption(f"The tables show the {len(shown)} likeliest classes for the chosen point.")
        display.heading("1. Priors: each class's share of the training rows")
        display.small_table(worked.priors(result, shown))
        if isinstance(bayes, GaussianBayes):
            display.heading("2. Each class's means and variances")
            display.small_table(worked.means_and_variances(result, bayes, shown))
            st.latex(
                r"N(x;\ \mu,\ \sigma^2) = \frac{e^{-(x-\mu)^2 / 2\sigma^2}}{\sqrt{2\pi\sigma^2}}",
                width="content",
            )
            st.caption(
                "A variance divides by n, as scikit-learn does; MATLAB's var divides by n − 1. "
                "A billionth of the largest variance is added, so that none is 0."
            )
        else:
            display.heading("2. Each value's share of its class")
            st.markdown(
                "Likelihood = (the class's rows with this value + 1) / "
                "(the class's rows + the number of possible values). "
                "Features that are not small whole numbers are cut into 10 equal bins."
            )


frame.show(draw)
