"""What surrounds every page: the address, the menu, the sidebar, and the catching of InputError."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from perceptron.core.errors import BusyError, InputError
from perceptron.report.web import text_of
from perceptron.ui import components, navigation
from perceptron.ui.display import plain
from perceptron.ui.panels import controls, lesson, reading, share, upload, welcome
from perceptron.ui.state.binding import hear_changes
from perceptron.ui.state.state import NoTableError, NoTestError, State, UnreadError
from perceptron.ui.work import server
from perceptron.ui.work.compute import STATUS_LINE
from perceptron.ui.work.turns import taking_turn

_framed: ContextVar[State | None] = ContextVar("framed", default=None)

server.start()


def run() -> None:
    st.set_option("client.showErrorDetails", "none")  # Community Cloud overrides config.toml.
    with taking_turn():
        st.set_page_config(page_title="Perceptron Lab", page_icon=welcome.MARK, layout="wide")
        if "state" not in st.session_state:
            st.session_state["state"] = State()
        state: State = st.session_state["state"]
        if context := get_script_run_ctx():
            server.JOBS.visitors.seen(context.session_id, state.release)
        STATUS_LINE.set(st.empty())
        hear_changes()
        _follow_address(state)  # before the page turns, so that a turn is one step for Back
        name, page = navigation.current_page()
        styles = ["page.css", "present.css"] if state.presenting else ["page.css"]
        st.html(f"<style>{''.join(map(text_of, styles))}</style>")
        with st.container(key="unseen"):
            _rerun_on_reconnecting()
            components.keep_files_in_tab(state)
        _surround(state, name)
        _framed.set(state)
        try:
            page.run()
        finally:
            _framed.set(None)


def _surround(state: State, name: str) -> None:
    """The same containers on every page, so that what is in them is not drawn afresh."""
    page = navigation.PAGES[name]
    with st.container(key="menu", horizontal=True, gap="xxsmall", vertical_alignment="center"):
        if state.presenting:
            st.button(
                "Stop presenting", on_click=state.change, kwargs={"present": ""}, type="tertiary"
            )
        else:
            welcome.name()
            navigation.menu(state, name)
            share.show(state, name)
    with st.container(key="above"), guarded(state):
        if state.problems:
            causes = "".join(f"\n- {plain(problem)}" for problem in state.problems)
            st.warning(f"Part of this link could not be used. The rest applies.\n{causes}")
        if state.get("lesson") and name != "lessons":
            lesson.show(state)
        elif name == "train" and not state.presenting:
            welcome.show(state)
    up_front = share.kept_controls(state, name) if state.presenting else page.up_front
    with st.container(key="up-front", horizontal=True, vertical_alignment="bottom"):
        controls.show(state, up_front)
    if page.uses and not state.presenting:
        with st.sidebar:
            controls.show(state, (each for each in page.uses if each not in up_front))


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
        navigation.link_to("data", state.short, "Or paste, edit or photograph one on the Data page")
    except UnreadError:
        reading.refusal(state)
        navigation.link_to("data", state.short, "Change how it is read, on the Data page")
    except InputError as error:
        st.error(plain(str(error)))
        if isinstance(error, NoTestError):
            upload.test_uploader(state)
        if isinstance(error, BusyError):
            st.button("Try again")


def _follow_address(state: State) -> None:
    """The address is read on arrival, after Back or Forward, and from a link that has no `v`.

    Any other address is one that we wrote, which a quick click may send back out of date.
    """
    query, context = st.query_params.to_dict(), get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    if not state.query or went_back or (query and "v" not in query):
        bare_playground = not query and (st.context.url or "").endswith("/steps")
        state.open(navigation.PLAYGROUND if bare_playground else query)
    if query != (short := state.short):
        st.query_params.from_dict(short)


@st.fragment(run_every=24 * 3600)
def _rerun_on_reconnecting() -> None:
    """A page with a timed fragment reruns when its connection returns. Others stay dead."""
