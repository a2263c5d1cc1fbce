"""Lessons: ready-made experiments to open, project or share."""

import streamlit as st

from perceptron.sharing.lessons import LESSONS
from perceptron.ui import display, frame, navigation
from perceptron.ui.state.state import State


def draw(_: State) -> None:
    display.title(
        "Lessons", "Each link opens an experiment. Change anything, then share your own link."
    )
    grid = st.grid(2, min_column_width=340, gap="medium")
    for lesson in LESSONS:
        with grid.container(border=True, height="stretch"):
            display.heading(lesson.title)
            display.say(lesson.look_for)
            with st.container(horizontal=True):
                for stop in lesson.stops:
                    navigation.link_to(
                        stop.page, stop.query, stop.label, icon=":material/arrow_forward:"
                    )


frame.show(draw)
