"""The playground's player, live and as a file."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from perceptron.analysis.steps import Paging
from perceptron.core.progress import Progress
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
    if rule := playback.stepping_rule(result):
        run = about(
            "Replaying", result, lambda _: playback.by_steps(result, rule, span), span, passes=20
        )
    else:
        assert stage is not None
        view = (stage.lines.tobytes(), *(corner.tobytes() for corner in stage.corners))

        def frames(progress: Progress) -> dict[str, Any]:
            progress.expect(0.1)  # A frame is a whole grid, however few the points are.
            return stage.by_epochs(progress)

        run = about("Drawing the epochs", result, frames, view, passes=20_000)
    return {**playback.about(result), **run, "plane": stage and stage.plane()}


def save_button(result: Result) -> None:
    def make() -> bytes:
        work = partial(player_page, result)
        return about("Saving the player", result, work, passes=20_000).encode()

    hint = "One HTML file that plays this run with no server and no network."
    components.download_button("Save the player", "player.html", make, help=hint)
