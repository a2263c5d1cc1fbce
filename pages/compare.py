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
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import study


def draw(state: State) -> None:
    result = results.result_of(state)
    display.title(f"Compare: {words.headline(result)}", words.setup(result))
    titles = {"bayes": "Against Naive Bayes", "sweep": "Eta sweep"}
    if len(result.data.classes) > 2:
        titles["others"] = "Against each other class"
    views = {"bayes": against_bayes, "sweep": sweep, "others": against_others}
    views[widgets.view(state, "compare_view", titles)](state, result)


def against_bayes(state: State, result: Result) -> None:
    scores, on = (result.score, results.bayes_score(result)), result.problem.scored_on
    with st.container():
        if result.test_accuracy is None:
            display.caption(words.NO_TEST_ROWS)
        if result.test_accuracy is None and result.score.rows <= studies.MAX_LEAVE_ONE_OUT_ROWS:
            label = "Leave one out: test each row on models trained on all the other rows"
            if widgets.toggle(state, "leave_one_out", label):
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


def sweep(_: State, result: Result) -> None:
    found = study("Trying other etas", studies.sweep_eta, result.data, result.settings)
    display.say(words.best_eta(found, result.problem.scored_on))
    display.draw(eta_sweep(found, result.problem.scored_on))
    st.caption(
        "Within one seed, every eta starts from the same weights and sees the rows in the same "
        "order. A lead counts as more than noise if a paired t-test over the seeds says so at 5%, "
        "allowing for the number of etas. An eta picked by test accuracy flatters that figure."
    )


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


frame.show(draw)
