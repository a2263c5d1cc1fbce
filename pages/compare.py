"""Compare: against Naive Bayes, against other etas, and against the other classes."""

import streamlit as st

from perceptron.analysis import studies
from perceptron.charts.comparison import MODELS, accuracy_dots, accuracy_intervals, eta_sweep
from perceptron.charts.grids import confusion_matrix
from perceptron.core.formatting import percent
from perceptron.experiment.result import Result
from perceptron.report import tables, words
from perceptron.ui import display, frame
from perceptron.ui.panels import results
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import kept, tabs
from perceptron.ui.work.compute import study


def draw(visit: Visit) -> None:
    result = results.result_of(visit)
    display.title(f"Compare: {words.headline(result)}", words.setup(result))
    views = {"Against Naive Bayes": against_bayes, "Eta sweep": sweep}
    if len(result.data.classes) > 2:
        views["Against each other class"] = against_others
    views[tabs(visit, "compare view", list(views))](visit, result)


def against_bayes(visit: Visit, result: Result) -> None:
    scores, on = (result.score, results.bayes_score(result)), result.problem.scored_on
    with st.container():
        if result.test_accuracy is None:
            display.caption(words.NO_TEST_ROWS)
        if result.test_accuracy is None and result.score.rows <= studies.MAX_LEAVE_ONE_OUT_ROWS:
            label = "Leave one out: test each row on models trained on all the other rows"
            if kept(visit, st.toggle, label, "leave one out", False, result.data.digest):
                scores = study(
                    "Leaving one out", studies.leave_one_out, result.data, result.settings
                )
                on = "leave-one-out"
    names = (f"Perceptron ({result.settings.learner})", f"Naive Bayes ({result.settings.bayes})")
    display.figures(
        {
            f"{name}, {on} accuracy": percent(score.accuracy)
            for name, score in zip(names, scores, strict=True)
        }
    )
    display.say(words.difference(*scores, held_out=on != "training"))

    left, right = display.side_by_side()
    with left:
        display.small_table(tables.comparison(*scores, result.classes))
    with right:
        display.draw(accuracy_intervals(*scores, on))
        st.caption(
            "**Precision**: of the rows answered as a class, the share that belong to it. "
            "**Recall**: of a class's rows, the share found. **F1**: their harmonic mean. "
            "The **interval** (Wilson's) is where the accuracy on endless new rows likely lies. "
            "**p** is how often chance alone would split the disputed rows this unevenly."
        )
    with display.chart_grid(len(result.classes)):
        for model, score in zip(MODELS, scores, strict=True):
            display.draw(
                confusion_matrix(
                    score, result.classes, f"{model}: confusion matrix", f"{on.capitalize()} rows"
                )
            )


def sweep(_: Visit, result: Result) -> None:
    st.markdown(
        "Within one seed, every eta starts from the same "
        "weights and sees the rows in the same order. "
        "Where the band is wider than the line's ups and downs, the seed matters more than eta."
    )
    found = study("Trying other etas", studies.sweep_eta, result.data, result.settings)
    display.draw(eta_sweep(found, result.problem.scored_on))


def against_others(_: Visit, result: Result) -> None:
    first, on = result.classes[0], result.problem.scored_on
    found = study(
        "Training against each class", studies.pair_accuracies, result.data, result.settings, first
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


frame.show(draw)
