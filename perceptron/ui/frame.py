"""What surrounds every page: the link, the sidebar, and the one place that catches InputError."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from perceptron.core.errors import InputError
from perceptron.ui import navigation
from perceptron.ui.display import plain
from perceptron.ui.panels import sidebar, upload
from perceptron.ui.state.visit import NoTableError, Visit
from perceptron.ui.state.widgets import catching_up
from perceptron.ui.work.turns import taking_turn

_ADDRESSES_IN_FLIGHT = 20
_STYLE = f"<style>{(Path(__file__).parent / 'web' / 'page.css').read_text()}</style>"

# A rerun makes thousands of short-lived objects; by default Python would pause for every 700.
gc.set_threshold(20_000)


def show(draw: Callable[[Visit], None]) -> None:
    navigation.ensure_menu()
    with taking_turn(), catching_up("visit" not in st.session_state):
        _show(draw)


def _show(draw: Callable[[Visit], None]) -> None:
    st.set_page_config(page_title="Perceptron Lab", page_icon="🧠", layout="wide")
    st.html(_STYLE)
    visit: Visit = st.session_state.setdefault("visit", Visit())
    _follow_link(visit)
    with st.sidebar:
        sidebar.show(visit)
        if visit.written:
            sidebar.share(visit.written)

    notices = st.empty()
    if visit.link_problems:
        causes = "".join(f"\n- {plain(problem)}" for problem in visit.link_problems)
        notices.warning(f"Part of this link could not be used. The rest applies.\n{causes}")
    with guarded(visit):
        draw(visit)


@contextmanager
def guarded(visit: Visit) -> Iterator[None]:
    """Bad input ends this part of the page with its message."""
    try:
        yield
    except NoTableError as error:
        st.info(plain(str(error)))
        upload.uploader(visit)
        st.page_link(
            navigation.page("data"), label="Or paste, edit or photograph one on the Data page"
        )
    except InputError as error:
        st.error(plain(str(error)))


def _follow_link(visit: Visit) -> None:
    """A new address sets the experiment; otherwise the experiment sets the address."""
    query, page = st.query_params.to_dict(), st.context.url
    context = get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    # The menu's links carry no query, and a quick second click still carries the one before.
    is_new = query and (went_back or (page, query) not in visit.addresses)
    if not visit.entered or (is_new and query != visit.written):
        visit.open(query)
    with suppress(InputError):  # while a setting is invalid, the link stays the last valid one
        visit.written = visit.query()
    earlier = [each for each in visit.addresses[-_ADDRESSES_IN_FLIGHT:] if each[0] == page]
    visit.addresses = [*earlier, (page, query), (page, visit.written)]
    if visit.written and query != visit.written:
        st.query_params.from_dict(visit.written)
