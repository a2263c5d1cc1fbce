"""What surrounds every page: the address, the menu, the sidebar, and the catching of InputError."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from perceptron.core.errors import InputError
from perceptron.ui import components, navigation
from perceptron.ui.display import plain
from perceptron.ui.panels import sidebar, upload
from perceptron.ui.state.binding import hear_changes
from perceptron.ui.state.state import NoTableError, State
from perceptron.ui.work.turns import taking_turn

_STYLE = f"<style>{(components.WEB / 'page.css').read_text('utf-8')}</style>"
_framed: ContextVar[State | None] = ContextVar("framed", default=None)

# A rerun makes thousands of short-lived objects; by default Python would pause for every 700.
gc.set_threshold(20_000)


def run() -> None:
    with taking_turn():
        st.set_page_config(page_title="Perceptron Lab", page_icon="🧠", layout="wide")
        state: State = st.session_state.setdefault("state", State())
        hear_changes()
        _follow_address(state)  # before the page turns, so that a turn is one step for Back
        page = navigation.current_page()
        st.html(_STYLE)
        with st.container(key="unseen"):
            components.keep_files_in_tab(state)
            _rerun_on_reconnecting()
        navigation.menu(state)
        with st.sidebar:
            sidebar.show(state)
        notices = st.empty()
        if state.problems:
            causes = "".join(f"\n- {plain(problem)}" for problem in state.problems)
            notices.warning(f"Part of this link could not be used. The rest applies.\n{causes}")
        _framed.set(state)
        try:
            page.run()
        finally:
            _framed.set(None)


def show(draw: Callable[[State], None]) -> None:
    if (state := _framed.get()) is None:
        run()  # When a server's first request is for a page, Streamlit skips app.py.
        return
    with guarded(state):
        draw(state)


@contextmanager
def guarded(state: State) -> Iterator[None]:
    """Bad input ends this part of the page with its message."""
    try:
        yield
    except NoTableError as error:
        st.info(plain(str(error)))
        upload.uploader(state)
        navigation.link_to("data", state.query, "Or paste, edit or photograph one on the Data page")
    except InputError as error:
        st.error(plain(str(error)))


def _follow_address(state: State) -> None:
    """The address is read on arrival, after Back or Forward, and from a lesson's short link.

    Any other address is one that we wrote, which a quick click may send back out of date.
    """
    query, context = st.query_params.to_dict(), get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    if not state.query or went_back or (query and "v" not in query):
        state.open(query)
    if query != state.query:
        st.query_params.from_dict(state.query)


@st.fragment(run_every=24 * 3600)
def _rerun_on_reconnecting() -> None:
    """A page with a timed fragment reruns when its connection returns. Others stay dead."""
