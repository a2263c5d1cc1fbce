"""How a visitor's file was understood, and a widget to change each guess."""

from dataclasses import replace
from typing import Any

import streamlit as st

from perceptron.core.errors import InputError
from perceptron.core.table_options import TableOptions
from perceptron.sources.tables import CANONICAL, Table, headings
from perceptron.ui import display
from perceptron.ui.state.visit import OwnFile, Visit, is_lab_table
from perceptron.ui.state.widgets import bound, option_widget

_COLUMN_LISTS = ("ignore", "use", "categorical", "numeric")
_MISTYPED = "mistyped reading option"


def show(visit: Visit) -> None:
    own = visit.own
    if visit.needed is not None or own is None:
        st.info(display.plain(visit.why_no_table))
        return
    table = None if isinstance(own.outcome, str) else own.outcome
    display.heading(f"How {own.name} was read")
    if table is None:
        st.error(display.plain(str(own.outcome)))
    else:
        st.markdown("\n".join(f"- {display.plain(note)}" for note in _understood(visit, table)))
    if own.options == CANONICAL:
        return  # it came in a link, already read
    folded = st.expander(
        "Change how it is read",
        expanded=table is None,
        key=f"reading {table is None}",
        on_change="rerun",
    )
    if not folded.open:
        return
    with folded:
        names = table.headings if table else headings(own.content, own.options)
        with st.grid(4, min_column_width=190):
            for name in TableOptions.declared():
                if name != "exact":
                    _guess_widget(visit, own, name, names)
        if _MISTYPED in visit.kept:
            st.error(display.plain(visit.kept[_MISTYPED][2]))


def _understood(visit: Visit, table: Table) -> list[str]:
    notes = list(table.dataset.notes) or ["Every row and column is used as it stands."]
    if is_lab_table(table.dataset) and visit.preset == "lab":
        notes.append("It has the shape of the lab's Data.txt, so the lab preset is on.")
    return notes


def _guess_widget(visit: Visit, own: OwnFile, name: str, columns: tuple[str, ...]) -> None:
    def store(value: Any) -> None:
        visit.kept.pop(_MISTYPED, None)
        try:
            visit.revise(replace(own, options=replace(own.options, **{name: value})))
        except InputError as error:
            visit.kept[_MISTYPED] = name, value, str(error)

    option, key = TableOptions.declared()[name], f"read {name}"
    mistyped, typed, _ = visit.kept.get(_MISTYPED, (None, None, None))
    current = typed if mistyped == name else getattr(own.options, name)
    if name == "label":
        choices = list(dict.fromkeys(["", *columns, current]))
        bound(
            st.selectbox,
            option.label,
            key,
            current,
            store,
            options=choices,
            help=option.help,
            format_func=lambda each: each or "auto",
        )
    else:
        option_widget(
            option, key, current, store, **({"options": columns} if name in _COLUMN_LISTS else {})
        )
