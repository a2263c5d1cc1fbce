"""The parts that run in the browser. Their HTML, CSS and JavaScript are in `web/`."""

import base64
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from perceptron.analysis.boundaries import window
from perceptron.analysis.steps import Paging, steps_of
from perceptron.charts.base import CLASS_COLOURS
from perceptron.core.errors import InputError
from perceptron.experiment.result import Result
from perceptron.learners.linear import Knobs, Rule
from perceptron.sharing import link
from perceptron.sharing.files import LARGEST_IN_TAB, REFERENCE, File
from perceptron.ui.state.binding import bind
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import compute

WEB = Path(__file__).parent / "web"


@cache
def _text(name: str) -> str:
    return (WEB / name).read_text("utf-8")


def _control(name: str, current: Any, data: dict[str, Any], store: Callable[[Any], None]) -> None:
    """A component that shows `current`, and reports a change as its `value`."""
    component = st.components.v2.component(
        name,
        html=_text(f"{name}.html"),
        css=_text("controls.css") + _text(f"{name}.css"),
        js=_text(f"{name}.js"),
    )
    bind(
        name,
        current,
        lambda key, _: component(key=key, data=data, on_value_change=lambda: None),
        store,
        lambda report, first: first if report.get("value") is None else report["value"],
    )


def canvas(strokes: list[Any], store: Callable[[list[Any]], None]) -> None:
    _control("canvas", strokes, {"strokes": strokes}, store)


def _packed(values: np.ndarray) -> dict[str, Any]:
    """Writing thousands of numbers as JSON would take longer than the rest of the page."""
    return {
        "width": values.shape[1:],
        "doubles": base64.b64encode(values.astype("<f8").data).decode(),
    }


def player(state: State, result: Result, rule: Rule, position: int) -> None:
    """`position` is the number of steps done."""
    paging, settings = Paging.of(result), result.settings
    span, knobs = paging.span(position), Knobs.of(settings)
    key = (result.data.digest, settings, span)
    steps = compute("Replaying", key, lambda _: steps_of(result, span))
    flat = result.problem.input_count == 2
    data = {
        "id": str(hash((result.data.digest, settings))),
        "position": position,
        "address": urlencode(link.in_order(state.query | {"position": "HERE"})),
        "first": steps.first,
        "total": paging.steps,
        "epochRows": paging.rows,
        "eta": settings.eta,
        "zeroIsPositive": knobs.output_at_zero > 0,
        "mistakeDriven": rule.mistake_driven,
        "margin": knobs.margin,
        "biasInput": knobs.bias_input,
        "rule": dict(zip(("when", "error"), rule.in_words(knobs), strict=True)),
        "inputs": result.problem.inputs,
        "classes": result.classes,
        "colours": CLASS_COLOURS[:2],
        "scaled": settings.scale != "none",
        "window": result.seen(np.array(window(result))).tolist() if flat else None,
        "arrays": {
            name: _packed(values) for name, values in vars(steps).items() if name != "first"
        },
    }
    _control("player", position, data, lambda new: state.change(position=str(new)))


def download_button(label: str, name: str, make: Callable[[], bytes], **details: Any) -> None:
    """Streamlit's own would hand out the file of the run before a value that was just typed."""
    if st.button(label, name, icon=":material/download:", **details):
        content = make()
        saving = st.components.v2.component(
            name.replace(".", "-"), html=f'<a download="{name}"></a>', js=_text("download.js")
        )
        saving(key=uuid.uuid4().hex, data=content, width="content")


def keep_files_in_tab(state: State) -> None:
    """The tab keeps a copy of the link's files, and hands them back after a reload or a restart."""
    named = [text for text in state.query.values() if REFERENCE.fullmatch(text)]
    held = [state.files[each] for each in named if each in state.files]
    data = {
        "visit": st.session_state.setdefault("visit", uuid.uuid4().hex),
        "keep": {file.reference: [file.name, file.for_tab] for file in held if file.for_tab},
        "wanted": [each for each in named if each not in state.files],
    }
    storage = st.components.v2.component("storage", js=_text("storage.js"))
    for name, packed in storage(key="storage", data=data, on_found_change=lambda: None).found or ():
        with suppress(InputError):
            state.files.add(File(name, link.unpack(packed, LARGEST_IN_TAB)))
