"""The two parts that run in the browser: the step player and the drawing canvas."""

import base64
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from perceptron.analysis.boundaries import window
from perceptron.analysis.steps import Paging, steps_of
from perceptron.charts.base import CLASS_COLOURS
from perceptron.experiment.result import Result

_WEB = Path(__file__).parent / "web"


class Cue(NamedTuple):
    position: int = 0  # steps done
    playing: bool = False
    serial: int = 0  # tells a new wish from the same wish again


@cache
def _files(name: str) -> dict[str, Any]:
    shared = (_WEB / "controls.css").read_text("utf-8")
    html, css, js = ((_WEB / f"{name}.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    return {"html": html, "css": shared + css, "js": js}


def canvas(strokes: list[Any], store: Callable[[list[Any]], None]) -> None:
    def drawn() -> None:
        if drawing := st.session_state["canvas"]["drawn"]:
            store(drawing["strokes"])

    st.components.v2.component("canvas", **_files("canvas"))(
        key="canvas", data={"strokes": strokes}, on_drawn_change=drawn
    )


def _packed(values: np.ndarray) -> dict[str, Any]:
    """Writing thousands of numbers as JSON would take longer than the rest of the page."""
    return {
        "width": values.shape[1:],
        "doubles": base64.b64encode(values.astype("<f8").data).decode(),
    }


def player(result: Result, cue: Cue, move: Callable[[int, bool], None]) -> None:
    """`move` is called with a position and whether to play, when the player leaves its page."""
    position, playing, _ = cue
    paging = Paging.of(result)
    span = paging.span(position)
    steps, settings, flat = (
        steps_of(result, span),
        result.settings,
        len(result.problem.data.inputs) == 2,
    )
    data = {
        "id": str(hash((result.data.digest, settings, cue))),
        "position": min(position, span.stop),
        "playing": playing,
        "first": steps.first,
        "total": paging.steps,
        "epochRows": paging.rows,
        "eta": settings.eta,
        "zeroIsPositive": settings.zero == "positive",
        "inputs": result.problem.data.inputs,
        "classes": result.classes,
        "colours": CLASS_COLOURS[:2],
        "scaled": settings.scale != "none",
        "window": [result.seen(corner[None])[0].tolist() for corner in window(result)]
        if flat
        else None,
        "arrays": {
            name: _packed(values) for name, values in vars(steps).items() if name != "first"
        },
    }

    def leave() -> None:
        if wish := st.session_state["player"]["leave"]:
            move(int(wish["position"]), bool(wish["playing"]))

    st.components.v2.component("player", **_files("player"))(
        key="player", data=data, on_leave_change=leave
    )
