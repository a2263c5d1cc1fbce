"""The parts that run in the browser. Their HTML, CSS and JavaScript are in `web/`."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from perceptron.core.errors import InputError
from perceptron.report.web import parts_of, text_of
from perceptron.sharing import link
from perceptron.sharing.files import LARGEST_IN_TAB, REFERENCE, File
from perceptron.ui.state.binding import bind
from perceptron.ui.state.state import State


def picture(name: str, data: dict[str, Any]) -> None:
    st.components.v2.component(name, **parts_of(name))(key=name, data=data)


def control(name: str, current: Any, data: dict[str, Any], store: Callable[[Any], None]) -> None:
    """A component that shows `current`, and reports a change as its `value`."""
    component = st.components.v2.component(name, **parts_of(name))
    bind(
        name,
        current,
        lambda key, _: component(key=key, data=data, on_value_change=lambda: None),
        store,
        lambda report, first: first if report.get("value") is None else report["value"],
    )


def download_button(label: str, name: str, make: Callable[[], bytes], **details: Any) -> None:
    """Streamlit's own would hand out the file of the run before a value that was just typed."""
    if st.button(label, name, icon=":material/download:", **details):
        content = make()
        saving = st.components.v2.component(
            name.replace(".", "-"), html=f'<a download="{name}"></a>', js=text_of("download.js")
        )
        saving(key=uuid.uuid4().hex, data=content, width="content")


def keep_files_in_tab(state: State) -> None:
    """The tab keeps a copy of the link's files, and hands them back after a reload or a restart."""
    named = [text for text in state.query.values() if REFERENCE.fullmatch(text)]
    if not named:
        return
    held = [state.files[each] for each in named if each in state.files]
    data = {
        "visit": state.files.name,
        "keep": {file.reference: [file.name, file.for_tab] for file in held if file.for_tab},
        "wanted": [each for each in named if each not in state.files],
    }
    storage = st.components.v2.component("storage", js=text_of("storage.js"))
    for name, packed in storage(key="storage", data=data, on_found_change=lambda: None).found or ():
        with suppress(InputError):
            state.files.add(File(name, link.unpack(packed, LARGEST_IN_TAB)))
