"""How a visitor's file was understood, and a widget to change each guess."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from perceptron.core.errors import InputError
from perceptron.core.table_options import GUESS, TableOptions
from perceptron.sharing.own_table import OwnTable, is_lab_table, why_no_table
from perceptron.sources.tables import headings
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
            st.error(display.plain(own.error))
        else:
            notes = list(own.data.notes) or ["Every row and column is used as it stands."]
            if is_lab_table(own.data) and state.preset == "lab":
                notes.append("It has the shape of the lab's Data.txt, so the lab preset is on.")
            st.markdown("\n".join(f"- {display.plain(note)}" for note in notes))

    def store(name: str, text: str) -> None:
        latest = state.own or own  # Two changes can arrive together.
        options = {key: each for key, each in latest.shown_options.items() if key != name}
        changed = {} if text == GUESS.to_text()[name] else {name: text}
        state.revise(OwnTable(latest.file, options | changed, latest.edits))

    names = [name for name in TableOptions.declared() if name != "exact"]
    controls("read", names, own.shown_options, store, own.data is None, partial(_headings, own))


def _headings(own: OwnTable) -> Sequence[str]:
    if own.unedited is not None:
        return own.unedited.headings
    with suppress(InputError):
        return headings(own.file.content, TableOptions.from_text(own.options))
    return ()


def controls(
    key: str,
    names: Iterable[str],
    chosen: dict[str, str],
    store: Callable[[str, str], None],
    needed: bool,
    find_columns: Callable[[], Sequence[str]] = tuple,
) -> None:
    """Folded away, until they are `needed` because the file could not be read."""
    if needed:
        st.session_state[key] = True
    folded = st.expander("Change how it is read", key=key, on_change="rerun")
    if not folded.open:
        return
    columns, texts = find_columns(), GUESS.to_text() | chosen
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
