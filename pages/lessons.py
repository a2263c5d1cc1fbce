"""Lessons: short guided sequences that together carry a lecture."""

from html import escape

import streamlit as st

from perceptron.sharing.lessons import lesson_files, read_lesson
from perceptron.ui import display, frame
from perceptron.ui.panels import lesson as panel
from perceptron.ui.state.state import State


def draw(state: State) -> None:
    display.title(
        "Lessons",
        "Predict first, try it, then see why. In order they make a 90-minute lecture, "
        "and every step has its own link. To project one, open it and choose Share, then Present.",
    )
    grid = st.grid(4, min_column_width=270, gap="small")
    for number, name in enumerate(lesson_files(), 1):
        with (
            grid.container(
                border=True, height="stretch", gap="xsmall", vertical_alignment="distribute"
            ),
            frame.guarded(state),
        ):
            lesson = read_lesson(name)
            title, summary = escape(lesson.title), escape(lesson.summary)
            st.html(f'<div class="card"><b>{number}. {title}</b><p>{summary}</p></div>')
            panel.link_to(state, lesson, 0, f"Start · {lesson.minutes} min", "play_arrow")


frame.show(draw)
