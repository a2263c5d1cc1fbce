"""Weights and rows as pictures, where a table's columns are pixels."""

import base64
import io
from html import escape

import numpy as np
from PIL import Image, ImageColor

from perceptron.charts.base import CLASS_COLOURS
from perceptron.core.arrays import Floats, Ints
from perceptron.experiment.result import Result

MOST_PICTURES = 60
_POSITIVE, _NEGATIVE = (np.array(ImageColor.getrgb(colour)) for colour in CLASS_COLOURS[:2])


def of_weights(result: Result) -> tuple[str, str] | None:
    """A sentence, and the pictures as HTML."""
    side, weights, classes = result.problem.data.picture_side, result.model.weights, result.classes
    if not side or weights is None or result.problem.expand != "none":
        return None
    meaning = "Ink on blue speaks for the class, and ink on orange against it."
    units, names = weights.outputs, list(classes)
    if weights.hidden is not None:
        units, names = weights.hidden, [f"unit {i + 1}" for i in range(len(weights.hidden))]
        meaning = "The hidden units. Ink on blue raises a unit, and ink on orange lowers it."
    elif weights.single is not None:
        names = [f"{classes[0]} against {classes[1]}"]
        meaning = f"Ink on blue speaks for {classes[0]}, and ink on orange for {classes[1]}."
    elif weights.pairs is not None:
        plus, minus = np.eye(len(classes))[weights.pairs.T]
        units = (plus - minus).T @ units
        meaning = f"Each is the sum of one class's pairs. {meaning}"
    pictures = []
    for unit in units[:MOST_PICTURES, :-1]:
        # Rare pixels get extreme weights, which would wash out the rest.
        strength = (unit / (np.quantile(np.abs(unit), 0.99) or 1)).clip(-1, 1)[:, None]
        pictures.append(
            255 + np.abs(strength) * (np.where(strength > 0, _POSITIVE, _NEGATIVE) - 255)
        )
    return meaning, _gallery(pictures, names, side)


def of_rows(result: Result, places: Ints) -> str | None:
    """Some of the scored rows, each with its class and its answer."""
    data, places, classes = result.problem.data, places[:MOST_PICTURES], result.classes
    if not data.picture_side or not len(places):
        return None
    x = np.nan_to_num(data.x[result.problem.scored.rows[places]])
    ink = (x - x.min()) / (np.ptp(x) or 1)
    answers = zip(result.score.truth[places], result.score.predicted[places], strict=True)
    names = [f"{classes[true]} as {classes[answer]}" for true, answer in answers]
    return _gallery(list(255 * (1 - ink[..., None]) * np.ones(3)), names, data.picture_side)


def _gallery(pictures: list[Floats], names: list[str], side: int) -> str:
    figures = []
    for colours, name in zip(pictures, map(escape, names), strict=False):
        file = io.BytesIO()
        Image.fromarray(colours.reshape(side, side, 3).astype(np.uint8)).save(file, "PNG")
        source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
        figures.append(
            f'<figure><img alt="" src="{source}"><figcaption>{name}</figcaption></figure>'
        )
    return f'<div class="gallery">{"".join(figures)}</div>'
