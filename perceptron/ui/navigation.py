"""The pages and their menu."""

import streamlit as st

from perceptron.core.paths import APP_FOLDER

TITLES = {
    "train": "Train",
    "compare": "Compare",
    "classify": "Classify",
    "steps": "Step by step",
    "bayes": "Naive Bayes",
    "check": "Check my work",
    "alphabet": "Alphabet",
    "data": "Data",
    "lessons": "Lessons",
}
_NAVIGATED = "navigated"


def page(name: str) -> st.Page:
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=TITLES[name], default=name == "train")


def navigate() -> st.Page:
    st.session_state[_NAVIGATED] = True
    return st.navigation([page(name) for name in TITLES], position="top")


def ensure_menu() -> None:
    """When a server's first request is for a page, Streamlit runs that page without app.py."""
    if _NAVIGATED not in st.session_state:
        navigate()
        st.rerun()
