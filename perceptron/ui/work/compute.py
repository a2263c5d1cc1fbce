"""Runs work through the shared jobs, showing its progress or its place in the queue."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import streamlit as st

from perceptron.core.dataset import Dataset
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.memory import expected_bytes
from perceptron.experiment.result import Result
from perceptron.experiment.run import run
from perceptron.ui.work.jobs import Status
from perceptron.ui.work.server import JOBS
from perceptron.ui.work.turns import step_aside

T = TypeVar("T")

STATUS_LINE: ContextVar[Any] = ContextVar("status line", default=None)
_QUIET_SECONDS = 0.35
_SECONDS_A_VALUE = 2e-9


def compute(doing: str, key: Hashable, work: Callable[[Progress], T], keep: bool = True) -> T:
    """`key` must cover everything that the result depends on."""
    state = st.session_state.get("state")
    # A result too large to share stays with its visitor, until they next ask for such a one.
    held = state.tables.held if state else {}
    if (latest := held.get(doing)) and latest[0] == key:
        return cast(T, latest[1])
    line, shown = STATUS_LINE.get(), False

    def waiting(status: Status) -> None:
        nonlocal shown
        step_aside()
        st.session_state.get("state")  # This lets Streamlit stop a script that is out of date.
        if shown := line is not None and status.seconds > _QUIET_SECONDS:
            place = f"Waiting for the server: you are number {status.ahead + 1} in the queue."
            line.progress(status.done, place if status.ahead else f"{doing}…")

    try:
        value = JOBS.get((doing, key), work, waiting, state and state.owner, keep)
    finally:
        if shown:
            line.empty()
    if keep and not JOBS.fits(value):
        held[doing] = key, value
    return value


def study(doing: str, work: Callable[..., T], data: Dataset, settings: Settings, *more: Any) -> T:
    """`work(data, settings, *more, progress)`, shared by all who ask the same of the same data."""
    key = (data.digest, settings, more)
    return compute(doing, key, lambda progress: work(data, settings, *more, progress))


def trained(data: Dataset, settings: Settings) -> Result:
    result = study("Training", run, data, effective := settings.effective)
    if effective is settings:
        return result
    return compute("Trained", (data.digest, settings), lambda _: result.with_settings(settings))


def about(
    doing: str, result: Result, work: Callable[[Progress], T], *key: Hashable, passes: float = 1
) -> T:
    """Work on a result that takes as long as so many passes through its rows, for each class."""

    def declared(progress: Progress) -> T:
        values = (
            len(result.train_predicted) + len(result.test_predicted)
        ) * result.problem.input_count
        progress.expect(
            passes * values * len(result.classes) * _SECONDS_A_VALUE, expected_bytes(result.problem)
        )
        return work(progress)

    return compute(doing, (result.data.digest, result.settings, key), declared)
