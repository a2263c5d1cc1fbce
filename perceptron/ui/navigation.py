"""The pages and their menu."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from perceptron.core.paths import APP_FOLDER
from perceptron.sharing import link
from perceptron.ui.state.state import State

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
_PAGES, _PATH = "pages", "path"


def current_page() -> st.Page:
    def page(name: str, **details: Any) -> st.Page:
        return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=TITLES[name], **details)

    pages = {name: page(name) for name in TITLES}
    # Train is at / and at /train. A server that has just started knows the first as "app".
    alias, pages["train"] = pages["train"], page("train", url_path="app", default=True)
    current = st.navigation([*pages.values(), alias], position="hidden")
    if current is alias:
        pages["train"] = alias
    st.session_state.update({_PAGES: pages, _PATH: current.url_path})
    return current


def menu(state: State) -> None:
    """Streamlit's own menu drops the query, which is all that outlasts a restart."""
    with st.container(key="menu", horizontal=True, gap="xxsmall"):
        for name, title in TITLES.items():
            link_to(name, state.query, title)


def link_to(name: str, query: Mapping[str, str], label: str, **details: Any) -> None:
    st.page_link(st.session_state[_PAGES][name], label=label, query_params=query, **details)


def go_to(name: str, state: State) -> None:
    st.switch_page(st.session_state[_PAGES][name], query_params=state.query)


def address(state: State) -> str:
    """Just after a turn of the page, the browser still reports the page before."""
    url = st.context.url or "/"
    site, _, last = url.rpartition("/")
    site = site if last in TITLES else url.rstrip("/")
    return link.address(f"{site}/{st.session_state[_PATH]}", state.query)
