"""Draw a letter, and see how it is read."""

from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.handwriting import METHOD, Reading, examine_drawing
from perceptron.ui import components, display
from perceptron.ui.panels.rows import Row
from perceptron.ui.state.visit import Visit

_SMALLEST = 12  # of the canvas's 300 units; anything smaller is a dot
_ZOOM = 4


def _read(strokes: list[Any]) -> Reading:
    return examine_drawing(strokes, smallest=_SMALLEST)


def show(visit: Visit, row: Row, data: Dataset) -> None:
    def store(strokes: list[Any]) -> None:
        visit.kept["strokes"] = strokes
        with suppress(InputError):  # the hint is shown below
            row.fill(
                dict(zip(data.features, _read(strokes).attributes, strict=True)),
                "the drawing's 16 values",
            )

    strokes = visit.kept.get("strokes", [])
    left, right = st.columns([2, 3])
    with left:
        components.canvas(strokes, store)
    with right:
        try:
            reading = _read(strokes)
        except InputError as hint:
            st.info(display.plain(str(hint)))
            return
        display.figures(
            dict(zip(("Best guess of all 26", "Second", "Third"), reading.letters, strict=False))
        )
        pixels = np.kron(~np.pad(reading.raster, 1), np.full((_ZOOM, _ZOOM), 255)).astype(np.uint8)
        st.image(pixels, output_format="PNG", alt="The drawing as pixels")
        display.caption(f"The 16 values below were measured on these pixels. {METHOD}")
