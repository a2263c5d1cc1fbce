"""How a visitor's file was understood, and a widget to change each guess."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st

from perceptron.core.table_options import GUESS, TableOptions
from perceptron.sharing.own_table import is_lab_table, why_no_table
from perceptron.ui import display
from perceptron.ui.state.state import State
from perceptron.ui.state.widgets import bound, option_widget

_COLUMN_LISTS = ("ignore", "use", "categorical", "numeric")


def show(state: State) -> None:
    own = state.own
    if own is None:
        st.info(display.plain(why_no_table(state.query, state.files)))
        return
    display.heading(f"How {own.file.name} was read")
    with st.container():
        if own.data is None:
            refusal(state)
        else:
            notes = list(own.data.notes) or ["Every row and column is used as it stands."]
            if is_lab_table(own.data) and state.preset == "lab":
                notes.append("It has the shape of the lab's Data.txt, so the lab preset is on.")
            st.markdown("\n".join(f"- {display.plain(note)}" for note in notes))

    names = [name for name in TableOptions.declared() if name != "exact"]
    columns = own.unedited.headings if own.unedited else own.refusal.columns if own.refusal else ()
    needed = own.refusal is not None and not (own.refusal.labels or own.refusal.passing)
    controls("read", names, own.shown_options, state.read_with, needed, columns)


def refusal(state: State) -> None:
    """Why the table was not read and, where one click would mend that, the click."""
    if (own := state.own) is None or (refused := own.refusal) is None:
        return
    if not refused.labels:
        st.error(display.plain(refused.message))
        if refused.passing and st.button("Try again"):
            state.try_again()
            st.rerun()
        return
    st.info(f"Which column of {display.plain(own.file.name)} holds the classes to predict?")
    with st.container(horizontal=True):
        for name in refused.labels:
            if st.button(display.plain(name), f"label is {name}"):
                state.read_with("label", name)
                st.rerun()


def controls(
    key: str,
    names: Iterable[str],
    chosen: dict[str, str],
    store: Callable[[str, str], None],
    needed: bool,
    columns: Sequence[str] = (),
) -> None:
    """Folded away, until they are `needed` because the file could not be read."""
    if needed:
        st.session_state[key] = True
    folded = st.expander("Change how it is read", key=key, on_change="rerun")
    if not folded.open:
        return
    texts = GUESS.to_text() | chosen
    with folded, st.grid(4, min_column_width=190):
        for name in names:
            option, change = TableOptions.declared()[name], partial(store, name)
            if name == "label":
                bound(
                    st.selectbox,
                    option.label,
                    f"{key} {name}",
                    texts[name],
                    change,
                    options=list(dict.fromkeys(["", *columns, texts[name]])),
                    help=option.help,
                    format_func=lambda each: each or "auto",
                )
            else:
                details = {"options": columns} if name in _COLUMN_LISTS else {}
                option_widget(option, f"{key} {name}", texts[name], change, **details)
