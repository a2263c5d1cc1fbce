"""Compare: against Naive Bayes, against other etas, and against the other classes."""

import streamlit as st

from perceptron.analysis import studies
from perceptron.charts.comparison import MODELS, accuracy_intervals
from perceptron.charts.grids import confusion_matrix
from perceptron.core.formatting import percent
from perceptron.experiment.metrics import Score
from perceptron.experiment.result import Result
from perceptron.report import tables, words
from perceptron.ui import display, frame
from perceptron.ui.panels import many_runs, results
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import study


def draw(state: State) -> None:
    result = results.result_of(state)
    display.title(f"Compare: {words.headline(result)}", words.setup(result))
    titles = {
        "bayes": "Against Naive Bayes",
        "learners": "All learners",
        "sweep": "Eta sweep",
        "repeat": "Repeat",
    }
    if len(result.data.classes) > 2:
        titles["others"] = "Against each other class"
    views = {
        "bayes": against_bayes,
        "learners": many_runs.all_learners,
        "sweep": many_runs.sweep,
        "repeat": many_runs.repeat,
        "others": many_runs.against_others,
    }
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

    with display.chart_grid(len(result.classes)):
        for model, score in zip(MODELS, scores, strict=True):
            with display.room_for(len(result.classes), model):
                display.draw(
                    confusion_matrix(
                        score,
                        result.classes,
                        f"{model}: confusion matrix",
                        f"{on.capitalize()} rows",
                    )
                )
    folded = st.expander(
        "Precision, recall and confidence intervals", key="statistics", on_change="rerun"
    )
    if folded.open:
        with folded:
            statistics(scores, result.classes, on)


def statistics(scores: tuple[Score, Score], classes: tuple[str, ...], on: str) -> None:
    left, right = display.side_by_side()
    with left:
        display.small_table(tables.comparison(*scores, classes))
    with right:
        display.draw(accuracy_intervals(*scores, on))
        st.caption(
            "**Precision**: of the rows answered as a class, the share that belong to it. "
            "**Recall**: of a class's rows, the share found. **F1**: their harmonic mean. "
            "The **interval** (Wilson's) is where the accuracy on endless new rows likely lies. "
            "**p** is how often chance alone would split the disputed rows this unevenly."
        )


frame.show(draw)
