"""The playground's player, live and as a file."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from jinja2 import Environment

from perceptron.analysis.steps import Paging
from perceptron.experiment.result import Result
from perceptron.report import playback, words
from perceptron.sharing import link
from perceptron.ui import components
from perceptron.ui.state.state import END, State
from perceptron.ui.state.widgets import bound
from perceptron.ui.work.compute import compute

_PAGES_IN_A_FILE = 25


def show(state: State, result: Result) -> None:
    table = state.editable_table
    table = table if playback.can_touch(result, table) else None
    edits = state.edits if table else {}
    stage = playback.Stage(result, table, edits) if playback.is_flat(result) else None
    text, paging = state.get("position")[:15], Paging.of(result)
    step = min(int(text), paging.steps) if text.isdecimal() else paging.steps if text == END else 0
    played = _played(result, stage, paging.span(step))
    value = {
        "position": min(int(text), played["total"])
        if text.isdecimal()
        else END
        if text == END
        else None,
        "edits": {str(line): cells for line, cells in edits.items()},
        "start": list(result.settings.weights),
    }

    def store(new: dict[str, Any]) -> None:
        if new["edits"] != value["edits"]:
            state.edit({int(line): cells for line, cells in new["edits"].items()})
        if new["start"] != value["start"]:
            state.change(weights=new["start"])
        state.change(position=str(new["position"]))
        value.update(new)

    address = urlencode(link.shortened(state.query | {"position": "HERE"}))
    components.control("player", dict(value), {**played, "value": value, "address": address}, store)
    if "frames" not in played and paging.pages > 1:
        bound(
            st.number_input,
            f"Go to epoch (1 to {paging.epochs:,})",
            "epoch",
            paging.epoch_of(step),
            lambda epoch: state.change(position=str(paging.start_of(epoch))),
            step=1,
            width=240,
        )


def _played(result: Result, stage: playback.Stage | None, span: range) -> dict[str, Any]:
    key = (result.data.digest, result.settings)
    if rule := playback.stepping_rule(result):
        run = compute("Replaying", (key, span), lambda _: playback.by_steps(result, rule, span))
    else:
        assert stage is not None
        view = (stage.lines.tobytes(), *(corner.tobytes() for corner in stage.corners))
        run = compute("Drawing the epochs", (key, view), stage.by_epochs)
    return {**playback.about(result), **run, "plane": stage and stage.plane()}


def save_button(result: Result) -> None:
    hint = "One HTML file that plays this run with no server and no network."
    components.download_button(
        "Save the player", "player.html", partial(_as_file, result), help=hint
    )


def _as_file(result: Result) -> bytes:
    paging = Paging.of(result)
    steps = min(paging.steps, _PAGES_IN_A_FILE * paging.size)
    stage = playback.Stage(result) if playback.is_flat(result) else None
    data: dict[str, Any] = _played(result, stage, range(steps)) | {
        "value": {"position": None, "edits": {}}
    }
    if "frames" not in data and steps < paging.steps:
        ending = f"This file holds the first {steps:,} of the run's {paging.steps:,} steps."
        data |= {"total": steps, "ending": ending, "kept": None}
    page = Environment(autoescape=True).from_string(components.text_of("offline.html"))
    parts = components.parts_of("player")
    parts["js"] = parts["js"].replace("export default ", "")
    return page.render(
        title=words.headline(result), setup=words.setup(result), data=data, **parts
    ).encode()
