"""Share the link, as text and as a QR code, or present it."""

import segno
import streamlit as st

from perceptron.core.options import Names
from perceptron.sharing import link
from perceptron.sharing.files import REFERENCE
from perceptron.ui import navigation
from perceptron.ui.panels import controls
from perceptron.ui.state.state import State
from perceptron.ui.state.widgets import bound

_LONGEST_IN_A_CODE = 1200  # characters; a phone cannot read a denser code off a projector
NO_CONTROLS = "none"


def kept_controls(state: State, page: str) -> list[str]:
    """In the presenting view: those that the link names, or else the page's own."""
    named = state.names("controls") or navigation.PAGES[page].up_front
    return [name for name in dict.fromkeys(named) if name in controls.titles()]


def show(state: State, page: str) -> None:
    sharing = st.popover("Share", icon=":material/share:", key="share", on_change="rerun")
    if not sharing.open:
        return
    address, query = navigation.address(state), state.query
    with sharing, st.container(key="sharing", width=330):
        st.code(address, language=None, wrap_lines=len(address) < 70)
        if len(address) <= _LONGEST_IN_A_CODE:
            code = segno.make(address, error="l").png_data_uri(scale=8, border=3)
            st.html(f'<img class="qr" alt="The link as a QR code" src="{code}">')
        else:
            st.caption("This link is too long for a QR code.")
        if "table" in query:
            st.caption("Your table is inside the link: whoever has the link has the table.")
        elif "fingerprint" in query:
            st.caption("Your table is too big for a link, so send its file along with it.")
        if "test" in query:
            st.caption("The test table does not travel, so send its file along with the link.")
        if any(
            REFERENCE.fullmatch(query.get(name, "")) for name in (*link.INPUTS, "pinned", "edits")
        ):
            st.caption("Photos, printouts and long inputs stay in this tab, and do not travel.")
        titles = controls.titles()
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            bound(
                st.multiselect,
                "Controls to keep when presenting",
                "controls",
                kept_controls(state, page),
                lambda names: state.change(controls=Names().write(names) or NO_CONTROLS),
                options=list(titles),
                format_func=titles.get,
            )
            st.button(
                "Present",
                on_click=state.change,
                kwargs={"present": "yes"},
                help="Large, with no menu or sidebar. Its address also suits an iframe.",
            )
