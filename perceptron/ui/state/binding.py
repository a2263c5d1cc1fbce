"""How a widget shows a part of the state, and changes it, without ever holding a copy.

A widget is made with the state's value. When the visitor changes it, the state takes the new
value before anything is drawn. When the value changes in any other way, the widget is replaced by
a new one, so what a slow or reconnected browser still says about the old one is never heard.
"""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

_BINDINGS = "bindings"


@dataclass
class Binding:
    key: str
    first: Any  # the value that the widget was made with
    value: Any  # the value that it shows now
    heard: Callable[[], Any]
    store: Callable[[Any], None]


def bind(
    name: str,
    current: Any,
    draw: Callable[[str, Any], object],
    store: Callable[[Any], None],
    read: Callable[[Any, Any], Any] = lambda report, first: report,
) -> None:
    """`draw` gets a key and the widget's first value. `read` turns its report into a value."""
    bindings: dict[str, Binding] = st.session_state.setdefault(_BINDINGS, {})
    key, first = name, current
    if before := bindings.get(name):
        key = before.key if before.value == current else f"{name}#{uuid.uuid4().hex[:8]}"
        first = before.first if key in st.session_state else current
    binding = Binding(key, first, current, lambda: read(st.session_state[key], first), store)
    bindings[name] = binding
    draw(key, first)
    # After a server restart, a tab's first change can arrive before its widget is known here.
    if before is None and binding.heard() != current:
        st.rerun()


def hear_changes() -> None:
    """Streamlit's own callbacks would lose a change when a second one interrupts them."""
    for binding in list(st.session_state.get(_BINDINGS, {}).values()):
        if binding.key in st.session_state and (value := binding.heard()) != binding.value:
            binding.store(value)
            binding.value = value
