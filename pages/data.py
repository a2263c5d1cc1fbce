"""Data: bring a table, see how it was understood, and look at it."""

import numpy as np
import streamlit as st

from perceptron.charts.features import class_counts, distribution
from perceptron.charts.points import scatter
from perceptron.core.dataset import Dataset
from perceptron.core.errors import listed
from perceptron.report.tables import table_rows
from perceptron.sharing import link
from perceptron.ui import display, frame
from perceptron.ui.panels import reading, upload
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import kept, tabs

MOST_CLASSES_AT_FIRST = 6
FIRST_ROWS = 200


def draw(visit: Visit) -> None:
    display.title(
        "Data",
        "A table that you bring stays in your own session. A small one also travels in your link.",
    )
    ways = {
        "Upload": upload.uploader,
        "Paste": upload.paste_box,
        "Edit points": upload.point_editor,
        "From photos": upload.photo_set,
    }
    way = tabs(visit, "data view", list(ways))
    with st.container(), frame.guarded(visit):
        ways[way](visit)
    with st.container():
        if visit.source == link.OWN:
            reading.show(visit)
    if data := visit.data_if_any:
        describe(data)
        look(visit, data)


def describe(data: Dataset) -> None:
    display.heading(f"What is in {data.name}")
    display.figures(
        {
            "Rows": f"{len(data.y):,}",
            "Features": f"{len(data.features):,}",
            "Classes": f"{len(data.classes)}",
        }
    )
    display.say(
        f"Features: {listed(data.features)}. Label: {data.label}, "
        f"with the classes {listed(data.classes)}."
    )
    display.caption(data.credit)
    display.long_table(table_rows(data, np.arange(min(len(data.y), FIRST_ROWS))), 5)
    if len(data.y) > FIRST_ROWS:
        st.caption(f"These are the first {FIRST_ROWS} rows.")


def look(visit: Visit, data: Dataset) -> None:
    # The experiment's classes come first, so that they keep the colours they have elsewhere.
    chosen = [name for name in dict.fromkeys(visit.entered["classes"]) if name in data.classes]
    colour_order = [*chosen, *(name for name in data.classes if name not in chosen)]
    display.draw(class_counts(data, colour_order))

    first = (chosen or colour_order)[:MOST_CLASSES_AT_FIRST]
    shown = kept(
        visit,
        st.multiselect,
        "Classes to draw",
        "drawn",
        first,
        (data.classes, tuple(first)),
        options=data.classes,
    )
    shown = sorted(shown or first, key=colour_order.index)
    numeric_first = sorted(data.inputs, key=lambda name: name not in data.features)
    left, right = display.side_by_side()
    with left:
        across = kept(
            visit,
            st.selectbox,
            "Feature",
            "across",
            numeric_first[0],
            data.inputs,
            options=data.inputs,
        )
        display.draw(distribution(data, data.inputs.index(across), shown, colour_order))
    with right:
        up = kept(
            visit,
            st.selectbox,
            "Against",
            "up",
            numeric_first[:2][-1],
            data.inputs,
            options=data.inputs,
        )
        display.draw(
            scatter(data, (data.inputs.index(across), data.inputs.index(up)), shown, colour_order)
        )


frame.show(draw)
