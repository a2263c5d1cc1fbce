"""Parts that several pages show."""

from functools import partial
from typing import Any

import streamlit as st

from perceptron.analysis.separability import Separator, find_separator
from perceptron.charts.grids import confusion_matrix
from perceptron.core.formatting import counted, percent
from perceptron.experiment.metrics import Score
from perceptron.experiment.result import Result
from perceptron.report import tables
from perceptron.sharing import link
from perceptron.ui import display
from perceptron.ui.state.visit import Visit
from perceptron.ui.work.compute import compute, trained


def result_of(visit: Visit) -> Result:
    return trained(visit.data, visit.settings)


def bayes_score(result: Result) -> Score:
    return compute(
        "Scoring Naive Bayes", (result.data.digest, result.settings), lambda _: result.bayes_score
    )


def accuracies(result: Result) -> Any:
    scored = result.problem.scored_on
    values = {f"{scored.capitalize()} accuracy": percent(result.score.accuracy)}
    values[f"{scored.capitalize()} rows right"] = (
        f"{result.score.correct:,} of {result.score.rows:,}"
    )
    values["Training accuracy"] = percent(result.train_accuracy)
    if result.history is not None:
        values["Epochs"] = f"{result.history.last_epoch:,}"
    if result.tied is not None:
        values["Tied votes"] = f"{result.tied.sum():,}"
    return display.figures(
        values,
        {
            "Test accuracy": "The share right of the rows that training never saw.",
            "Epochs": "An epoch is one pass through the training rows.",
        },
    )


def clickable_confusion(result: Result) -> tuple[int, int] | None:
    hint = f"{result.problem.scored_on.capitalize()} rows. Click a cell to list them"
    chart = confusion_matrix(result.score, result.classes, "Confusion matrix", hint)
    return display.draw_grid(chart, f"confusion {hash((result.data.digest, result.classes))}")


def listed_rows(result: Result, cell: tuple[int, int] | None) -> None:
    """The rows of a clicked cell; or, also by keyboard, every wrong row."""
    with st.container():
        wrong = result.score.rows - result.score.correct
        if st.toggle(f"List every wrong row ({wrong:,})", key="list wrong rows"):
            cell = None
        elif cell is None:
            return
        places, which = result.rows_where(cell), "answered wrongly"
        if cell is not None:
            which = f"of class {result.classes[cell[0]]} answered as {result.classes[cell[1]]}"
        display.say(f"{counted(len(places), result.problem.scored_on + ' row')} {which}.")
        if len(places):
            display.long_table(tables.answered_rows(result, display.first_rows(places)), 7)


def separator_of(result: Result) -> Separator | None:
    settings = result.settings
    seed = settings.seed * settings.split.startswith("random")
    key = (
        result.data.digest,
        settings.classes,
        settings.features,
        settings.split,
        settings.scale,
        seed,
    )
    return compute("Solving the linear program", key, lambda _: find_separator(result.problem))


def needs_two_classes(visit: Visit, what: str) -> bool:
    """If more are chosen, says so and offers the first two."""
    classes = visit.settings.classes or visit.data.classes
    if len(classes) == 2:
        return False

    st.info(f"{what} one perceptron, which tells two classes apart, but {len(classes)} are chosen.")
    st.button(
        display.plain(f"Use {classes[0]} and {classes[1]}"),
        on_click=visit.choose_pair,
        args=classes[:2],
        type="primary",
    )
    return True


def pack_button(visit: Visit, result: Result) -> None:
    st.download_button(
        "Download the results pack",
        partial(_zipped_pack, result, link.address(st.context.url or "", visit.query())),
        "perceptron-results.zip",
        "application/zip",
        on_click="ignore",
        icon=":material/download:",
        help=(
            "A report to print or hand in, charts, CSV files, "
            "JSON, and the model as Python and MATLAB."
        ),
    )


def _zipped_pack(result: Result, address: str) -> bytes:
    from perceptron.report.pack import pack, zipped  # loads a JavaScript engine

    return zipped(pack(result, address))
