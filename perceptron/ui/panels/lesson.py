"""The open lesson's text, which stays above whatever page is shown."""

from contextlib import suppress

import streamlit as st

from perceptron.core.errors import InputError
from perceptron.sharing.lessons import Lesson, lesson_files, read_lesson
from perceptron.ui import navigation
from perceptron.ui.display import plain
from perceptron.ui.state.state import State


def link_to(
    state: State, lesson: Lesson, place: int, label: str, icon: str, done: bool = False
) -> None:
    view = {name: state.query[name] for name in ("present", "controls") if name in state.query}
    query = view | lesson.query(place, done)
    navigation.link_to(lesson.parts[place].page, query, label, icon=f":material/{icon}:")


def show(state: State) -> None:
    lesson, text = read_lesson(state.get("lesson")), state.get("part")[:3]
    place = min(max(int(text), 1), len(lesson.parts)) - 1 if text.isdecimal() else 0
    part = lesson.parts[place]
    with st.container(key="lesson", gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"**{plain(lesson.title)}** · {place + 1} of {len(lesson.parts)}")
            if place:
                link_to(state, lesson, place - 1, "Back", "arrow_back")
            _onward(state, lesson, place)
            leave = {"lesson": "", "part": ""}
            st.button(
                "Leave",
                on_click=state.change,
                kwargs=leave,
                type="tertiary",
                icon=":material/close:",
            )
        st.markdown(f"**Predict.** {plain(part.predict)} **Try.** {plain(part.do)}")
        with st.container(horizontal=True, gap="xsmall"):
            with st.expander("See why", key=f"why {lesson.name} {place}", type="compact"):
                st.markdown(plain(part.why))
            if part.done:
                link_to(state, lesson, place, "Do it for me", "auto_fix_high", done=True)


def _onward(state: State, lesson: Lesson, place: int) -> None:
    names = list(lesson_files())
    if place + 1 < len(lesson.parts):
        link_to(state, lesson, place + 1, "Next", "arrow_forward")
    elif later := names[names.index(lesson.name) + 1 :]:
        with suppress(InputError):  # The Lessons page says what is wrong with it.
            link_to(state, read_lesson(later[0]), 0, "Next lesson", "arrow_forward")
