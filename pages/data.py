"""Data: bring a table, see how it was understood, and look at it."""

import numpy as np
import streamlit as st

from perceptron.charts.features import class_counts, distribution
from perceptron.charts.points import scatter
from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, listed
from perceptron.core.formatting import counted
from perceptron.core.options import Names
from perceptron.report.tables import table_rows
from perceptron.sharing import link
from perceptron.ui import display, frame
from perceptron.ui.panels import editor, reading, upload
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State

MOST_CLASSES_AT_FIRST = 6
FIRST_ROWS = 200


def draw(state: State) -> None:
    display.title(
        "Data",
        "A table that you bring stays in your session and your browser tab. "
        "A small one also travels in your link.",
    )
    titles = {"upload": "Upload", "paste": "Paste", "edit": "Edit points", "photos": "From photos"}
    ways = {
        "upload": uploaders,
        "paste": upload.paste_box,
        "edit": editor.show,
        "photos": upload.photo_set,
    }
    way = widgets.view(state, "data_view", titles)
    with st.container(), frame.guarded(state):
        ways[way](state)
    with st.container():
        if state.query["data"] == link.OWN:
            reading.show(state)
    if data := state.data_if_any:
        describe(data)
        look(state, data)


def uploaders(state: State) -> None:
    left, right = display.side_by_side()
    with left:
        upload.uploader(state)
    if "test" in state.query or (state.own and state.data_if_any):
        with right:
            upload.test_uploader(state)
            try:
                data = state.data
            except InputError as error:
                st.error(display.plain(str(error)))
            else:
                if data.test_rows:
                    notes = data.notes[len(state.training_data.notes) :]
                    display.caption(
                        " ".join([f"{counted(data.test_rows, 'row')} to test on.", *notes])
                    )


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


def look(state: State, data: Dataset) -> None:
    # The experiment's classes come first, so that they keep the colours they have elsewhere.
    chosen = [name for name in dict.fromkeys(state.names("classes")) if name in data.classes]
    colour_order = [*chosen, *(name for name in data.classes if name not in chosen)]
    display.draw(class_counts(data, colour_order))

    first = (chosen or colour_order)[:MOST_CLASSES_AT_FIRST]
    shown = [name for name in dict.fromkeys(state.names("drawn")) if name in data.classes]
    widgets.bound(
        st.multiselect,
        "Classes to draw",
        "drawn",
        shown,
        lambda names: state.change(drawn=Names().write(names)),
        options=data.classes,
        placeholder=listed(first),
    )
    shown = sorted(shown or first, key=colour_order.index)
    numeric_first = sorted(data.inputs, key=lambda name: name not in data.features)
    left, right = display.side_by_side()
    with left:
        across = widgets.choice(state, "across", "Feature", data.inputs, numeric_first[0])
        display.draw(distribution(data, data.inputs.index(across), shown, colour_order))
    with right:
        up = widgets.choice(state, "up", "Against", data.inputs, numeric_first[:2][-1])
        display.draw(
            scatter(data, (data.inputs.index(across), data.inputs.index(up)), shown, colour_order)
        )


frame.show(draw)
