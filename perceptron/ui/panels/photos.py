"""Fruit photos in the dashboard."""

import hashlib
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from perceptron.core.dataset import Dataset
from perceptron.core.formatting import number
from perceptron.ui import display
from perceptron.ui.panels import file_input
from perceptron.ui.panels.rows import Row
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import compute

if TYPE_CHECKING:
    from perceptron.sources.fruit import Fruit


def measured(photo: bytes) -> "Fruit":
    from perceptron.sources.fruit import examine_fruit  # loads SciPy's and Pillow's image code

    return compute(
        "Measuring the photo", hashlib.sha256(photo).digest(), partial(examine_fruit, photo)
    )


def features(fruit: "Fruit") -> tuple[float, float]:
    """As the lab's table has them."""
    return round(fruit.hue, 5), round(fruit.roundness, 5)


def _suit(state: State, data: Dataset) -> bool:
    """Whether the data could be hue and roundness. If not, offers data that is."""
    if data.name == "fruit" if data.built_in else len(data.columns) == len(data.inputs) == 2:
        return True
    st.info(
        "A photo gives two numbers, hue and roundness, so it needs models trained on those two."
    )
    st.button(
        "Use the apples and pears", on_click=state.choose_source, args=("fruit",), type="primary"
    )
    return False


def show(state: State, data: Dataset) -> Row | None:
    if not _suit(state, data):
        return None
    photo = state.file("photo")
    label = "A photo of one fruit on a light background"
    file_input.uploader(label, "photo", photo, lambda new: state.change(photo=new or ""))
    if photo is None:
        return None
    fruit = measured(photo.content)
    if fruit.others:
        st.warning(f"This photo has {fruit.others + 1} fruits. Only the largest was measured.")
    with st.container(horizontal=True):
        st.image(fruit.photo, "The photo", width=200, output_format="JPEG")
        st.image(
            fruit.mask.astype(np.uint8) * 255,
            "Its mask: white is fruit",
            width=200,
            output_format="PNG",
        )
        display.figures({"Hue": number(fruit.hue), "Roundness": number(fruit.roundness)})
    st.caption(
        "Hue is the mean colour over the mask, "
        "on a circle from 0 to 1 that starts and ends at red, "
        "so a red apple can average anywhere between. Roundness is 4π × area / perimeter²."
    )
    names = data.features[::-1] if data.features[1].casefold() == "hue" else data.features
    return Row(dict(zip(names, features(fruit), strict=True)), "the photo")
