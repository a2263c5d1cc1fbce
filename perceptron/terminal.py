"""A line of progress for long commands. Pipes and files get none."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perceptron.core.progress import Progress

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.2
_WIDTH = 60


@contextmanager
def showing(doing: str) -> Iterator["Progress"]:
    from perceptron.core.progress import Progress  # It needs NumPy, which --help does not.

    progress, finished, start = Progress(), threading.Event(), time.monotonic()

    def draw() -> None:
        if not sys.stderr.isatty() or finished.wait(_QUIET_SECONDS):
            return
        while not finished.is_set():
            share = f" {progress.done:.0%}" if progress.done else ""
            line = f"{doing}...{share} ({time.monotonic() - start:.0f} s)"
            print(f"\r{line:{_WIDTH}}", end="", file=sys.stderr, flush=True)
            finished.wait(_REDRAW_SECONDS)
        print(f"\r{'':{_WIDTH}}\r", end="", file=sys.stderr, flush=True)

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield progress
    finally:
        finished.set()
        drawer.join()
