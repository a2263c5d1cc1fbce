"""Boxes that take a file, uploaded or pasted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from perceptron.core.errors import InputError
from perceptron.sharing.files import LARGEST_IN_TAB, File
from perceptron.ui.display import plain
from perceptron.ui.state.binding import bind
from perceptron.ui.state.widgets import bound
from perceptron.ui.work.server import JOBS


def paste_box(
    label: str, name: str, file: File | None, store: Callable[[File | None], None], **details: Any
) -> None:
    """What is pasted becomes a file called `name`, and so stays out of the link."""
    current = file.content.decode(errors="replace") if file and file.name == name else ""

    def paste(new: str) -> None:
        if new.strip() or current:
            with _noting_refusal(name):
                store(File(name, new.encode(errors="replace")) if new.strip() else None)

    bound(st.text_area, label, name, current, paste, **details)
    _show_refusal(name)


@contextmanager
def _noting_refusal(name: str) -> Iterator[None]:
    """Files are taken before the page is drawn, so the message has to wait for its place."""
    try:
        yield
    except InputError as error:
        st.session_state[f"{name} refused"] = f"The file was not taken. {error}"


def _show_refusal(name: str) -> None:
    if refusal := st.session_state.pop(f"{name} refused", None):
        st.error(plain(refusal))


def upload_limit(most_mb: int) -> int:
    return min(most_mb, int(st.get_option("server.maxUploadSize")))


def uploader(
    label: str,
    name: str,
    file: File | None,
    store: Callable[[File | None], None],
    most_mb: int = 200,
) -> None:
    """Streamlit's box cannot be filled from here, so it only takes files. `file` is in use."""

    def take(upload: UploadedFile | None) -> None:
        if upload is None:
            return
        with _noting_refusal(name):
            if upload.size > LARGEST_IN_TAB:
                JOBS.make_room(3 * upload.size)  # or keeping it would only crowd out others
            store(File(upload.name, upload.getvalue()))
        context = get_script_run_ctx()  # Streamlit would keep its copy until the visitor leaves.
        if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)

    def read(report: Any, _: None) -> UploadedFile | None:
        return report if isinstance(report, UploadedFile) else None

    box = partial(st.file_uploader, label, max_upload_size=upload_limit(most_mb))
    bind(name, None, lambda key, _: box(key=key), take, read)
    _show_refusal(name)
    if file:
        remove = plain(f"Remove {file.name}")
        st.button(remove, f"remove {name}", on_click=store, args=(None,), icon=":material/close:")
