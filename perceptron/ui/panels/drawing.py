"""Draw a letter, and see how it is read."""

from typing import Any

import numpy as np
import streamlit as st

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.handwriting import METHOD, examine_drawing
from perceptron.ui import components, display
from perceptron.ui.panels.rows import Row
from perceptron.ui.state.state import State

_SMALLEST = 12  # of the canvas's 300 units; anything smaller is a dot
_ZOOM = 4


def _written(strokes: list[Any]) -> str:
    """With marks that an address needs no escapes for."""
    return "_".join(".".join(str(each) for point in stroke for each in point) for stroke in strokes)


def _read(text: str) -> list[Any]:
    try:
        return [np.array(each.split("."), int).reshape(-1, 2).tolist() for each in text.split("_")]
    except (ValueError, OverflowError):
        return []


def show(state: State, data: Dataset) -> Row | None:
    strokes = _read(state.get("strokes"))
    left, right = st.columns([2, 3])
    with left:
        components.control(
            "canvas", strokes, {"strokes": strokes}, lambda new: state.change(strokes=_written(new))
        )
    with right:
        try:
            reading = examine_drawing(strokes, smallest=_SMALLEST)
        except InputError as hint:
            st.info(display.plain(str(hint)))
            return None
        display.figures(
            dict(zip(("Best guess of all 26", "Second", "Third"), reading.letters, strict=False))
        )
        pixels = np.kron(~np.pad(reading.raster, 1), np.full((_ZOOM, _ZOOM), 255)).astype(np.uint8)
        st.image(pixels, output_format="PNG", alt="The drawing as pixels")
        display.caption(f"The 16 values below were measured on these pixels. {METHOD}")
    return Row(dict(zip(data.features, reading.attributes, strict=True)), "the drawing's 16 values")
