"""Visitors' pages are drawn one at a time.

Python runs one thread at a time anyway. In a full hall, letting all of them compete starves the
thread that sends the messages, and every page finishes late.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT = 0.5  # seconds; after that a page is drawn out of turn
_LONGEST_PAUSE = 0.05
_turn = threading.Lock()
_mine = threading.local()


@contextmanager
def taking_turn() -> Iterator[None]:
    _mine.held = _turn.acquire(timeout=_LONGEST_WAIT)
    try:
        yield
    finally:
        step_aside()


def step_aside() -> None:
    """For a page that has to wait for something."""
    if getattr(_mine, "held", False):
        _mine.held = False
        _turn.release()


def let_pages_pass() -> None:
    """For queued work, which in a full hall should get the time that pages leave over."""
    if _turn.acquire(timeout=_LONGEST_PAUSE):
        _turn.release()
