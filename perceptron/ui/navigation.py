"""The pages, their controls and their menu."""

from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple

import streamlit as st

from perceptron.core.paths import APP_FOLDER
from perceptron.sharing import link
from perceptron.ui.state.state import State

_ALL = ("data", "recipe", "classes", "many", "eta", "seed", "learner", "preset", "more")


class Page(NamedTuple):
    title: str
    uses: tuple[str, ...] = _ALL  # controls
    up_front: tuple[str, ...] = ()  # those above the page; the others are in the sidebar


PAGES = {
    "train": Page("Train", up_front=("classes", "eta")),
    "steps": Page("Playground", up_front=("data", "learner", "eta")),
    "lessons": Page("Lessons", ()),
    "check": Page("Check my work", ()),
    "compare": Page("Compare"),
    "classify": Page("Classify"),
    "bayes": Page("Naive Bayes"),
    "alphabet": Page("Alphabet"),
    "data": Page("Data", ("data", "recipe")),
}
_IN_THE_BAR = 4  # The other pages are under Explore.
# What the playground opens on, where nothing else is chosen. This seed gives 29 updates to watch.
PLAYGROUND = {"data": "separable", "seed": "19"}
_DECLARED, _PAGES, _PATH = "declared pages", "pages", "path"


def _declared() -> tuple[dict[str, st.Page], st.Page]:
    def page(name: str, **details: Any) -> st.Page:
        return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=PAGES[name].title, **details)

    pages = {name: page(name) for name in PAGES}
    # Train is at / and at /train. A server that has just started knows the first as "app".
    return pages | {"train": page("train", url_path="app", default=True)}, pages["train"]


def current_page() -> tuple[str, st.Page]:
    if _DECLARED not in st.session_state:  # Each page looks for its file, which takes a while.
        st.session_state[_DECLARED] = _declared()
    declared, alias = st.session_state[_DECLARED]
    # Streamlit marks the page that may run, and an interrupted run may still be under way.
    pages, alias = {name: copy(page) for name, page in declared.items()}, copy(alias)
    current = st.navigation([*pages.values(), alias], position="hidden")
    if current is alias:
        pages["train"] = alias
    st.session_state.update({_PAGES: pages, _PATH: current.url_path})
    return current.url_path or "train", current


def menu(state: State, current: str) -> None:
    """Streamlit's own menu drops the query, which is all that outlasts a restart."""
    query, names = state.short, list(PAGES)
    untouched = query.keys() == {"v"}
    for name in names[:_IN_THE_BAR]:
        link_to(
            name,
            PLAYGROUND if untouched and name == "steps" != current else query,
            PAGES[name].title,
        )
    label = f"Explore: {PAGES[current].title}" if current in names[_IN_THE_BAR:] else "Explore"
    with st.popover(label, type="tertiary", key=f"explore {current}"):  # A new key closes it.
        for name in names[_IN_THE_BAR:]:
            link_to(name, query, PAGES[name].title, width="stretch")


def link_to(name: str, query: Mapping[str, str], label: str, **details: Any) -> None:
    """A query with no `v` is opened. Any other stands for the state as it is."""
    st.page_link(st.session_state[_PAGES][name], label=label, query_params=query, **details)


def go_to(name: str, state: State) -> None:
    st.switch_page(st.session_state[_PAGES][name], query_params=state.short)


def address(state: State) -> str:
    """Just after a turn of the page, the browser still reports the page before."""
    url = st.context.url or "/"
    site, _, last = url.rpartition("/")
    site = site if last in PAGES else url.rstrip("/")
    return link.address(f"{site}/{st.session_state[_PATH]}", state.query)
