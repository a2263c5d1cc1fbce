"""The report: one HTML file that needs no network."""

import base64
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from jinja2 import Environment, PackageLoader

from perceptron.charts.base import Chart
from perceptron.core.arrays import Columns
from perceptron.core.errors import listed
from perceptron.core.formatting import counted, numbers, percent
from perceptron.experiment.result import Result
from perceptron.report import pictures, tables, words
from perceptron.report.catalogue import CHARTS

_MOST_ROWS = 60
NO_CHARTS = (
    "The charts are left out: the program that draws them was stopped, as happens when memory is "
    "short or the address space is limited (ulimit -v)."
)


class Section(NamedTuple):
    heading: str
    sentences: Sequence[str]
    charts: Sequence[str] = ()
    tables: Sequence[Columns] = ()
    gallery: str = ""  # HTML


def charts_of(result: Result) -> dict[str, Chart]:
    """By file name."""
    history = result.history
    wanted = {
        "confusion": True,
        "confusion_naive_bayes": True,
        "comparison": True,
        "accuracy_by_epoch": history is not None,
        "loss_by_epoch": history is not None and history.loss is not None,
        "boundaries": len(result.problem.data.inputs) == 2,
        "weights": result.weights is not None,
    }
    drawers = CHARTS | {"boundaries": partial(CHARTS["boundaries"], bayes=True)}
    return {name: drawers[name](result) for name in wanted if wanted[name]}


def report(result: Result, link: str, charts: dict[str, Chart], svgs: dict[str, bytes]) -> bytes:
    sections = [
        each._replace(charts=[name for name in each.charts if name in svgs])
        for each in _sections(result)
    ]
    templates = Environment(
        loader=PackageLoader("perceptron.report"), autoescape=True, trim_blocks=True
    )
    page = templates.get_template("report.html.j2").render(
        headline=words.headline(result),
        warning="" if svgs else NO_CHARTS,
        sections=sections,
        charts=charts,
        images={name: base64.b64encode(svg).decode() for name, svg in svgs.items()},
        as_html=tables.as_html,
        link=link,
    )
    return page.encode()


def _sections(result: Result) -> list[Section]:
    data, tested = result.data, result.test_accuracy is not None
    training = (
        f"Training accuracy: {percent(result.train_accuracy)} "
        f"({words.right_out_of(result.train_score)})."
    )
    testing = (
        f"Test accuracy: {percent(result.test_accuracy)} ({words.right_out_of(result.score)})."
    )
    shape = (
        f"{data.name}: {counted(len(data.y), 'row')}. Features: {listed(data.features)}. "
        f"Label: {data.label}, with the classes {listed(data.classes)}."
    )
    settings = {
        name: text for name, text in result.settings.to_text().items() if result.settings.uses(name)
    }
    progress = tables.epochs(result) if result.history else tables.pairs(result)
    fits = 0 < len(progress.get("Training accuracy", ())) <= _MOST_ROWS
    return [
        Section(
            "Result", [words.setup(result), training, testing if tested else words.NO_TEST_ROWS]
        ),
        Section(
            "Training",
            [words.why_it_stopped(result)],
            ["accuracy_by_epoch", "loss_by_epoch", "boundaries"],
            [progress] if fits else [],
        ),
        Section("Confusion matrices", [], ["confusion", "confusion_naive_bayes"]),
        Section(
            "Perceptron and Naive Bayes",
            [words.difference(result.score, result.bayes_score, tested)],
            ["comparison"],
            [tables.comparison(result.score, result.bayes_score, result.classes)],
        ),
        _weights(result),
        *_pictures(result),
        Section("Data", [shape, *data.notes, *filter(None, [data.credit])]),
        Section(
            "Settings",
            [],
            [],
            [{"Setting": list(settings), "Value": [text or "–" for text in settings.values()]}],
        ),
    ]


def _weights(result: Result) -> Section:
    table = tables.weights(result)
    if not table:
        return Section("Weights", ["This model is not made of weighted sums, so it has none."])
    if result.weights is None and (len(table) > 10 or len(table["bias"]) > _MOST_ROWS):
        return Section("Weights", ["There are too many to print. See tables/weights.csv."])
    if result.weights is not None:
        table["weight"] = result.shown_weights
    shown = {
        name: cells if isinstance(cells, list) else numbers(cells) for name, cells in table.items()
    }
    scaled = f"They apply after {result.settings.scale} scaling, which model/predict.py spells out."
    return Section(
        "Weights", [] if result.problem.scale == "none" else [scaled], ["weights"], [shown]
    )


def _pictures(result: Result) -> Iterator[Section]:
    if found := pictures.of_weights(result):
        yield Section("The weights as pictures", [found[0]], gallery=found[1])
    if gallery := pictures.of_rows(result, result.rows_where()):
        yield Section(
            "Wrong rows", [f"The first {pictures.MOST_PICTURES} at most."], gallery=gallery
        )
