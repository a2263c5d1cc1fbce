"""Visitors' pages are drawn one at a time.

Python runs one thread at a time anyway. In a full hall, letting all of them compete starves the
thread that sends the messages, and every page finishes late.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_TURN = 0.5  # seconds
_LONGEST_PAUSE = 0.05
_turn = threading.Lock()
_mine = threading.local()
_began = 0.0  # the latest turn


@contextmanager
def taking_turn() -> Iterator[None]:
    """A page goes out of turn only past one that is stuck, as in compiling.

    If a long wait were enough, a rush would set them all competing, and it would never clear.
    """
    global _began
    while not (held := _turn.acquire(timeout=_LONGEST_TURN)):
        if time.monotonic() - _began > _LONGEST_TURN:
            break
    _mine.held = held
    if held:
        _began = time.monotonic()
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
