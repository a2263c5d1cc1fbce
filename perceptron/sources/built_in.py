"""The data sets that ship with the project."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from perceptron.core.dataset import Column, Dataset
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.paths import DATA_FOLDER
from perceptron.core.recipe import Recipe
from perceptron.sources.generated import SHAPES, generate

LETTER_ATTRIBUTES = {
    "x-box": "How far right the letter's box sits",
    "y-box": "How high up the letter's box sits",
    "width": "Width of the box",
    "high": "Height of the box",
    "onpix": "Amount of ink",
    "x-bar": "Ink's balance, left to right",
    "y-bar": "Ink's balance, bottom to top",
    "x2bar": "How far the ink spreads sideways",
    "y2bar": "How far the ink spreads up and down",
    "xybar": "High if the ink slants up to the right",
    "x2ybr": "High if the letter is wider at the top",
    "xy2br": "High if the letter is taller at the right",
    "x-ege": "Strokes crossed going left to right",
    "xegvy": "High if those crossings are near the top",
    "y-ege": "Strokes crossed going bottom to top",
    "yegvx": "High if those crossings are at the right",
}


def _letters() -> Dataset:
    layout = np.dtype([("letter", "U1"), ("values", np.float64, len(LETTER_ATTRIBUTES))])
    table = np.loadtxt(DATA_FOLDER / "letter-recognition.data", layout, delimiter=",")
    return Dataset.from_labels(
        "letters",
        [Column(name, levels=16, meaning=meaning) for name, meaning in LETTER_ATTRIBUTES.items()],
        table["values"],
        table["letter"].tolist(),
        label="letter",
        preset="letters",
        credit="Letter Recognition by David Slate, 1991, UCI Machine Learning Repository, "
        "doi:10.24432/C5ZP40, CC BY 4.0.",
    )


def _from_csv(
    name: str, preset: str, credit: str, meanings: tuple[str, ...], levels: int = 0
) -> Dataset:
    cells = np.loadtxt(DATA_FOLDER / f"{name}.csv", str, delimiter=",")
    *features, label = cells[0].tolist()
    columns = [
        Column(each, levels=levels, meaning=meaning)
        for each, meaning in zip(features, meanings, strict=True)
    ]
    return Dataset.from_labels(
        name,
        columns,
        cells[1:, :-1],
        cells[1:, -1].tolist(),
        label=label,
        preset=preset,
        credit=credit,
    )


def _gate(name: str, fires: Callable[[int, int], int]) -> Dataset:
    rows = [(0, 0), (0, 1), (1, 0), (1, 1)]
    return Dataset.from_labels(
        name,
        [Column("x1", meaning="First input, 0 or 1"), Column("x2", meaning="Second input, 0 or 1")],
        rows,
        ["1" if fires(*row) else "-1" for row in rows],
        label="output",
        preset="lab",
        credit=(
            f"The truth table of {name.upper()}, with 1 for true and -1 for false as the output."
        ),
    )


class BuiltIn(NamedTuple):
    title: str
    make: Callable[[], Dataset]


BUILT_IN = {
    "letters": BuiltIn("Letters (UCI)", _letters),
    "fruit": BuiltIn(
        "Apples and pears",
        partial(
            _from_csv,
            "fruit",
            "lab",
            "Nine apples and four pears drawn by a script, "
            "labelled as drawn, and measured like photos.",
            (
                "Mean colour: 0 red, 0.17 yellow, 0.33 green, 1 red again",
                "1 for a circle, less for any other shape",
            ),
        ),
    ),
    "and": BuiltIn("AND gate", partial(_gate, "and", int.__and__)),
    "or": BuiltIn("OR gate", partial(_gate, "or", int.__or__)),
    "xor": BuiltIn("XOR gate", partial(_gate, "xor", int.__xor__)),
    "iris": BuiltIn(
        "Iris flowers",
        partial(
            _from_csv,
            "iris",
            "table",
            'R. A. Fisher, "The use of multiple measurements in taxonomic problems", 1936, '
            "as shipped with scikit-learn.",
            ("In centimetres",) * 4,
        ),
    ),
    "digits": BuiltIn(
        "Handwritten digits",
        partial(
            _from_csv,
            "digits",
            "table",
            "Optical Recognition of Handwritten Digits by E. Alpaydin and C. Kaynak, 1998, "
            "UCI Machine Learning Repository: its test set, as shipped with scikit-learn.",
            ("",) * 64,
            levels=17,
        ),
    ),
}


def is_built_in(name: str) -> bool:
    return name.strip().lower() in (*BUILT_IN, *SHAPES)


def load_built_in(name: str, **options: Any) -> Dataset:
    """Only generated data takes `options`."""
    key = name.strip().lower()
    if key in SHAPES:
        Recipe.check_names(options)
        return _generated(key, replace(SHAPES[key].usual, **options))
    if key not in BUILT_IN:
        raise InputError(
            f"There is no built-in data called {quoted(name)}. "
            f"Choose from {listed([*BUILT_IN, *SHAPES])}."
        )
    if options:
        raise InputError(
            f"The built-in {key} data takes no options such as {listed(list(options))}."
        )
    return _load(key)


_generated = lru_cache(16)(generate)


@cache
def _load(name: str) -> Dataset:
    return BUILT_IN[name].make()
