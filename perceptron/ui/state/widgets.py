"""Streamlit's widgets, bound to the state."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from perceptron.core.dataset import Notation
from perceptron.core.options import Choice, Names, Option, Real, Whole
from perceptron.core.settings import Settings
from perceptron.ui.state.binding import bind
from perceptron.ui.state.state import State


def bound(
    widget: Callable[..., Any],
    label: str,
    name: str,
    current: Any,
    store: Callable[[Any], None],
    **details: Any,
) -> None:
    # The default is always the current value: it is what a browser shows when it redraws a widget.
    if widget.__name__ == "selectbox":
        details["index"] = None if current is None else list(details["options"]).index(current)
    elif widget.__name__ in ("multiselect", "pills", "segmented_control"):
        details["default"] = current
    else:
        details["value"] = current
    bind(name, current, lambda key, _: widget(label, key=key, **details), store)


def option_widget(
    option: Option, name: str, text: str, store: Callable[[str], None], **details: Any
) -> None:
    """The widget that suits a declared option. Ranges are left to the option's own message."""
    kind = option.kind
    widget: Callable[..., Any] = st.text_input
    current: Any = text
    if isinstance(kind, Choice):
        widget, details = st.selectbox, {"options": list(kind.values), **details}
    elif isinstance(kind, Whole | Real):
        # A box for whole numbers would turn a typed 2.7 into 2 without a word.
        step = 1.0 if isinstance(kind, Whole) else 0.05
        widget, current = st.number_input, _number(text)
        details = {"step": step, "format": "%g", **details}
    elif isinstance(kind, Names) and "options" in details:
        # A name that the data lacks is listed too, so that it can be taken out.
        widget, current = st.multiselect, list(dict.fromkeys(kind.read(text)))
        details["options"] = list(dict.fromkeys([*details["options"], *current]))
    label = details.pop("label", option.label)
    bound(
        widget,
        label,
        name,
        current,
        lambda new: store(option.write(new)),
        help=option.help,
        **details,
    )


def _number(text: str) -> float | None:
    number = Notation("point").read(text)
    return number if math.isfinite(number) else None


def setting(state: State, name: str, key: str = "", **details: Any) -> None:
    option = Settings.declared()[name]
    option_widget(option, key or name, state.query[name], _storing(state, name), **details)


def _storing(state: State, name: str) -> Callable[[Any], None]:
    return lambda value: state.change(**{name: value})


def choice(state: State, name: str, label: str, options: Sequence[str], default: str) -> str:
    current = state.get(name) if state.get(name) in options else default
    bound(st.selectbox, label, name, current, _storing(state, name), options=options)
    return current


def toggle(state: State, name: str, label: str) -> bool:
    current = state.get(name) == "yes"
    bound(st.toggle, label, name, current, lambda on: state.change(**{name: "yes" if on else ""}))
    return current


def text(state: State, name: str, label: str, **details: Any) -> str:
    bound(st.text_input, label, name, state.get(name), _storing(state, name), **details)
    return state.get(name)


def view(state: State, name: str, titles: Mapping[str, str]) -> str:
    """The open one of several views. Only it is then drawn, so the others cost nothing."""
    current = state.get(name) if state.get(name) in titles else next(iter(titles))
    bound(
        st.segmented_control,
        "View",
        name,
        current,
        _storing(state, name),
        options=list(titles),
        format_func=titles.get,
        required=True,
        label_visibility="collapsed",
    )
    return current
