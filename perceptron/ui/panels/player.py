"""The playground's player, live and as a file."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from perceptron.analysis.steps import Paging
from perceptron.experiment.result import Result
from perceptron.report import playback
from perceptron.report.player_page import player_page
from perceptron.sharing import link
from perceptron.ui import components
from perceptron.ui.state.state import END, State
from perceptron.ui.state.widgets import bound
from perceptron.ui.work.compute import about


def show(state: State, result: Result) -> None:
    table = state.editable_table
    table = table if playback.can_touch(result, table) else None
    edits = state.edits if table else {}
    stage = playback.Stage(result, table, edits) if playback.is_flat(result) else None
    text, paging = state.get("position")[:15], Paging.of(result)
    position = int(text) if text.isdecimal() else paging.steps if text == END else 0
    step = min(position, paging.steps)
    played = _played(result, stage, paging.span(step))
    unnumbered = END if text == END else None
    value = {
        "position": min(position, played["total"]) if text.isdecimal() else unnumbered,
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
    work = partial(playback.run_of, result, stage, span)
    if stage is None or playback.stepping_rule(result):
        run = about("Replaying", result, work, span, passes=20)
    else:
        view = (stage.lines.tobytes(), *(corner.tobytes() for corner in stage.corners))
        run = about("Drawing the epochs", result, work, view, passes=20_000)
    return run | {"plane": stage and stage.plane()}


def save_button(result: Result) -> None:
    def make() -> bytes:
        work = partial(player_page, result)
        return about("Saving the player", result, work, passes=20_000).encode()

    hint = "One HTML file that plays this run with no server and no network."
    components.download_button("Save the player", "player.html", make, help=hint)
