"""Runs work through the shared jobs, with a progress bar if it takes a while."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import streamlit as st

from perceptron.core.dataset import Dataset
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.result import Result
from perceptron.experiment.run import run
from perceptron.ui.work.jobs import Jobs
from perceptron.ui.work.turns import queueing, step_aside

T = TypeVar("T")

JOBS = Jobs(cache_bytes=64 * 2**20)
_QUIET_SECONDS = 0.35
_TOO_LARGE_TO_SHARE = "large result"


def compute(doing: str, key: Hashable, work: Callable[[Progress], T]) -> T:
    """`key` must cover everything that the result depends on."""
    key = (doing, key)
    bar = st.empty()  # also when nothing waits, so that later elements keep their places
    held_key, held = st.session_state.get(_TOO_LARGE_TO_SHARE, (None, None))
    if held_key == key:
        return cast(T, held)

    shown = False

    def waiting(seconds: float, done: float) -> None:
        nonlocal shown
        step_aside()
        # Either line lets Streamlit stop this script when the visitor has moved on.
        st.session_state.get(_TOO_LARGE_TO_SHARE)
        if shown := seconds > _QUIET_SECONDS:
            bar.progress(done, f"{doing}…")

    value = JOBS.get(key, work, waiting)
    if shown:
        bar.empty()
    if not JOBS.fits(value):
        st.session_state[_TOO_LARGE_TO_SHARE] = key, value
    return value


def study(doing: str, work: Callable[..., T], data: Dataset, *arguments: Any) -> T:
    """`work(data, *arguments, progress)`, shared by all who ask the same of the same data."""
    return compute(
        doing, (data.digest, arguments), lambda progress: work(data, *arguments, progress)
    )


def queued(work: Callable[..., T]) -> Callable[..., T]:
    """A study's `work`, done for one visitor after another."""

    def in_turn(*arguments: Any) -> T:
        with queueing(arguments[-1]):
            return work(*arguments)

    return in_turn


def trained(data: Dataset, settings: Settings) -> Result:
    return study("Training", run, data, settings)
