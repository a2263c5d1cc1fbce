"""The front door: what this is, and the ways in."""

import base64

import streamlit as st

from perceptron.ui import navigation
from perceptron.ui.state.state import State

MARK = (
    '<svg viewBox="0 0 32 32" xmlns="http://www.w3.org/2000/svg" stroke-linecap="round">'
    '<path d="M4 6L18 16" stroke="#0072B2" stroke-width="4.5"/>'
    '<path d="M4 16H18" stroke="#0072B2" stroke-width="2"/>'
    '<path d="M4 26L18 16" stroke="#E69F00" stroke-width="3.5"/>'
    '<path d="M18 16H30" stroke="#14997a" stroke-width="2.5"/>'
    '<circle cx="18" cy="16" r="6.5" fill="#14997a"/></svg>'
)
_MARK_SOURCE = f"data:image/svg+xml;base64,{base64.b64encode(MARK.encode()).decode()}"


def name() -> None:
    st.html(
        f'<div class="brand"><img alt="" src="{_MARK_SOURCE}">Perceptron Lab</div>', width="content"
    )


def show(state: State) -> None:
    what = (
        "two letters" if state.query["data"] == "letters" and not state.many_classes else "classes"
    )
    with st.container(key="welcome"):
        st.markdown(
            f"A **perceptron** is the simplest learning machine: this one learns to tell {what} "
            "apart by nudging its weights at each mistake."
        )
        with st.container(horizontal=True, gap="xsmall"):
            navigation.link_to(
                "steps", navigation.PLAYGROUND, "Learn by playing", icon=":material/touch_app:"
            )
            query = state.short
            navigation.link_to("check", query, "Check homework", icon=":material/fact_check:")
            navigation.link_to("lessons", query, "Teach a class", icon=":material/school:")
