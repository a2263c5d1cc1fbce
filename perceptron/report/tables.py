"""A result as tables, for pages, the report and CSV files alike."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from perceptron.core.arrays import Columns, Floats, Ints
from perceptron.core.dataset import Dataset
from perceptron.core.formatting import Percents, percent
from perceptron.experiment.metrics import Score
from perceptron.experiment.result import Result
from perceptron.experiment.split import Part


def joined(*tables: Columns) -> Columns:
    """Side by side. A heading that is taken gets a mark, since users name columns too."""
    whole: Columns = {}
    for table in tables:
        for heading, cells in table.items():
            while heading in whole:
                heading += "'"
            whole[heading] = cells
    return whole


def labels(classes: Sequence[str], places: Ints) -> list[str]:
    return [classes[place] for place in places.tolist()]


def updates_by_epoch(result: Result) -> list[int | None]:
    """Epoch 0 is only the starting point, so it has no count."""
    return [None, *result.epochs()["mistakes"][1:].tolist()]


def epochs(result: Result) -> Columns:
    if result.history is None:
        return {}
    found, history = result.epochs(), result.history
    table = {
        "Epoch": found["epoch"],
        "Mistakes" if result.settings.uses("zero") else "Updates": updates_by_epoch(result),
        "Training accuracy": Percents(found["train_accuracy"]),
    }
    if result.test_accuracy is not None:
        table["Test accuracy"] = Percents(found["test_accuracy"])
    if history.loss is not None:
        table[history.loss_name] = np.array([float(f"{loss:.5g}") for loss in history.loss])
    return table


def pairs(result: Result) -> Columns:
    if (figures := result.pair_figures) is None:
        return {}
    plus, minus = figures.pairs.T
    return {
        "+1": labels(result.classes, plus),
        "-1": labels(result.classes, minus),
        "Epochs": figures.epochs,
        "Stopped by": figures.stop,
        "Training accuracy": Percents(figures.train_accuracy),
        "Test accuracy": Percents(figures.test_accuracy),
    }


def weights(result: Result) -> Columns:
    """A row for each input of one perceptron, or else for each unit. Empty if there are none."""
    inputs, found = result.problem.inputs, result.model.weights
    if found is None:
        return {}
    if found.single is not None:
        start = result.problem.starting_weights()
        return {"input": [*inputs, "bias"], "start": start, "weight": found.single}
    names: Columns = {"class": list(result.classes)}
    if found.pairs is not None:
        plus, minus = (labels(result.classes, side) for side in found.pairs.T)
        names = {"plus class": plus, "minus class": minus}
    if found.hidden is not None:
        inputs = tuple(hidden_weights(result)["unit"])
    return _units(names, inputs, found.outputs)


def hidden_weights(result: Result) -> Columns:
    if (found := result.model.weights) is None or found.hidden is None:
        return {}
    names = [f"unit {place + 1}" for place in range(len(found.hidden))]
    return _units({"unit": names}, result.problem.inputs, found.hidden)


def _units(names: Columns, inputs: Sequence[str], units: Floats) -> Columns:
    *slopes, bias = units.T
    return joined(
        names, *({name: each} for name, each in zip(inputs, slopes, strict=True)), {"bias": bias}
    )


def confusion(score: Score, classes: Sequence[str]) -> Columns:
    return joined({"true class": list(classes)}, dict(zip(classes, score.confusion.T, strict=True)))


def comparison(perceptron: Score, bayes: Score, classes: Sequence[str]) -> Columns:
    """Precision, recall and F1 are given for each of two classes, or as means over more."""
    means = len(classes) > 2
    kinds = ("Precision", "Recall", "F1")
    measures = (
        [f"{kind}, mean of classes" for kind in kinds]
        if means
        else [f"{kind}, {name}" for name in classes for kind in kinds]
    )

    def figures(score: Score) -> list[str]:
        by_class = np.array([score.precision, score.recall, score.f1])
        # As in scikit-learn: absent classes are left out, and other undefined figures are 0.
        values = (
            np.nan_to_num(by_class[:, ~np.isnan(score.f1)]).mean(axis=1)
            if means
            else by_class.T.ravel()
        )
        interval = " to ".join(map(percent, score.interval))
        return [
            percent(score.accuracy),
            interval,
            f"{score.correct:,} of {score.rows:,}",
            *Percents(values),
        ]

    return {
        "": ["Accuracy", "95% interval", "Rows right", *measures],
        "Perceptron": figures(perceptron),
        "Naive Bayes": figures(bayes),
    }


def side_by_side(runs: Mapping[str, Result]) -> Columns:
    """Without the measures that none of them has."""

    def figures(result: Result) -> dict[str, str | None]:
        tested, history, updates = result.test_accuracy, result.history, result.updates
        return {
            "Test accuracy": None if tested is None else percent(tested),
            "Training accuracy": percent(result.train_accuracy),
            "Epochs": None if history is None else f"{history.last_epoch:,}",
            "Updates": None if updates is None else f"{updates:,}",
        }

    found = dict(zip(runs, map(figures, runs.values()), strict=True))
    measures = [
        name for name in next(iter(found.values())) if any(each[name] for each in found.values())
    ]
    return {"": measures, **{run: [each[name] for name in measures] for run, each in found.items()}}


def most_confused(score: Score, classes: Sequence[str], limit: int = 10) -> Columns:
    worst, counts = score.most_confused(limit), score.confusion
    return {
        "Pair": [f"{classes[a]} and {classes[b]}" for a, b in worst],
        "First taken for second": [counts[a, b] for a, b in worst],
        "Second for first": [counts[b, a] for a, b in worst],
    }


def table_rows(data: Dataset, rows: Ints) -> Columns:
    cells = dict(zip(data.features, data.decode(data.x[rows]), strict=True))
    return joined({"Row": rows + 1}, {data.label: labels(data.classes, data.y[rows])}, cells)


def answered_rows(result: Result, places: Ints) -> Columns:
    """Some of the scored rows, with the perceptron's answer beside the true class."""
    number, label, *cells = table_rows(
        result.problem.data, result.problem.scored.rows[places]
    ).items()
    answers = {"Answer": labels(result.classes, result.score.predicted[places])}
    return joined(dict([number, label]), answers, dict(cells))


def answers(result: Result, x: Floats) -> Columns:
    return {
        "perceptron": labels(result.classes, result.answer(x)),
        "naive_bayes": labels(result.classes, result.bayes_answer(x)),
    }


def predictions(result: Result) -> Columns:
    """Every row of the experiment, in table order."""
    train, test = result.problem.train, result.problem.test
    both = Part(np.append(train.rows, test.rows), np.append(train.y, test.y))
    order = np.argsort(both.rows)
    predicted = np.append(result.train_predicted, result.test_predicted)
    return {
        "row": both.rows[order] + 1,
        "set": labels(("train", "test"), (order >= len(train.rows)).astype(int)),
        "label": labels(result.classes, both.y[order]),
        "perceptron": labels(result.classes, predicted[order]),
        "naive_bayes": labels(result.classes, result.bayes_on(both).predicted[order]),
    }


def as_html(table: Columns) -> str:
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in table)
    rows = (
        "".join(f"<td>{escape('–' if cell is None else str(cell))}</td>" for cell in row)
        for row in zip(*table.values(), strict=True)
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    whole = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="figures">{whole}</div>'
