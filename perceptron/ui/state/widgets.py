"""Widgets whose value lives in the visit, so that it outlasts page changes and follows links."""

import inspect
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from perceptron.core.options import Choice, Names, Numbers, Option, Real, Whole
from perceptron.core.settings import Settings
from perceptron.ui.display import caption
from perceptron.ui.state.visit import Visit

_MISSED = "missed changes"


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    current: Any,
    store: Callable[[Any], None],
    **details: Any,
) -> Any:
    """Shows `current`, and hands a change to `store` before the next run."""
    show = partial(
        widget, label, key=key, on_change=lambda: store(st.session_state[key]), **details
    )
    missed = st.session_state.get(_MISSED)
    if missed is not None and key not in st.session_state:
        if (value := show(**_starting_at(widget, current, details))) != current:
            missed.append(partial(store, value))
        return value
    # Written only when it differs: a write would pull back a slider that is being dragged.
    if key not in st.session_state or st.session_state[key] != current:
        st.session_state[key] = current
    return show()


def _starting_at(
    widget: Callable[..., Any], current: Any, details: dict[str, Any]
) -> dict[str, Any]:
    parameters = inspect.signature(widget).parameters
    if "index" in parameters:
        return {"index": None if current is None else list(details["options"]).index(current)}
    return {"default" if "default" in parameters else "value": current}


@contextmanager
def catching_up(new_session: bool) -> Iterator[None]:
    """After a server restart, an open tab's first change arrives with no callback to hear it."""
    missed: list[Callable[[], None]] = []
    st.session_state[_MISSED] = missed if new_session else None
    yield
    for store in missed:
        store()
    if missed:
        st.rerun()


def kept(
    visit: Visit,
    widget: Callable[..., Any],
    label: str,
    key: str,
    default: Any,
    about: Hashable = None,
    then: Callable[[Any], None] | None = None,
    **details: Any,
) -> Any:
    """A page's own input. It goes back to `default` when `about` changes. `then` hears a change."""

    def store(value: Any) -> None:
        visit.kept[key] = about, value
        if then is not None:
            then(value)

    if visit.kept.get(key, (object(),))[0] != about:
        visit.kept[key] = about, default
    return bound(widget, label, key, visit.kept[key][1], store, **details)


def option_widget(
    option: Option, key: str, current: Any, store: Callable[[Any], None], **details: Any
) -> None:
    """The widget that suits a declared option. Ranges are left to the option's own message."""
    kind = option.kind
    widget: Callable[..., Any] = st.text_input
    if isinstance(kind, Choice):
        widget, details = st.selectbox, {"options": kind.values, **details}
    elif isinstance(kind, Whole):
        widget, details = st.number_input, {"step": 1, **details}
    elif isinstance(kind, Real):
        widget, details = st.number_input, {"step": 0.05, "format": "%g", **details}
    elif isinstance(kind, Names) and "options" in details:
        widget, current = st.multiselect, [name for name in current if name in details["options"]]
    elif isinstance(kind, Names | Numbers) and not isinstance(current, str):
        current = kind.write(current)
    bound(
        widget, details.pop("label", option.label), key, current, store, help=option.help, **details
    )


def setting_widget(visit: Visit, name: str, key: str = "", **details: Any) -> None:
    def store(value: Any) -> None:
        visit.change(**{name: value})

    option_widget(Settings.declared()[name], key or name, visit.entered[name], store, **details)


class Upload(NamedTuple):
    name: str
    content: bytes
    serial: str


def kept_upload(visit: Visit, label: str, key: str) -> Upload | None:
    """A file that outlasts page changes, which Streamlit's uploader does not."""

    def store() -> None:
        file = st.session_state[key]
        visit.kept[key] = file and Upload(file.name, file.getvalue(), file.file_id)

    in_widget = st.file_uploader(label, key=key, on_change=store)
    upload: Upload | None = visit.kept.get(key)
    if upload and not in_widget:
        caption(f"Still using {upload.name}.")
    return upload


def tabs(visit: Visit, key: str, labels: list[str]) -> str:
    """The open tab's label. Only its content is then drawn, so the others cost nothing."""
    return str(
        kept(
            visit,
            st.segmented_control,
            "View",
            key,
            labels[0],
            tuple(labels),
            options=labels,
            required=True,
            label_visibility="collapsed",
        )
    )
