"""Work that visitors share: cached by size, computed once, and stopped when nobody waits for it."""

import os
import sys
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from perceptron.core.progress import Progress

T = TypeVar("T")

_ENTRY_BYTES = 8_000  # the key and the small objects round the arrays
_FIRST_POLL_SECONDS, _POLL_SECONDS = 0.006, 0.1
_LONG_SECONDS = 0.25


def size_of(value: object) -> int:
    if isinstance(value, tuple | list) and not hasattr(value, "nbytes"):
        return sum(map(size_of, value))
    if isinstance(value, dict):
        return size_of(list(value.values()))
    return len(value) if isinstance(value, bytes | str) else int(getattr(value, "nbytes", 100))


def _give_way(worker: threading.Thread) -> None:
    """A long run yields the processor to everyone's quick ones. Only Linux ranks single threads."""
    if sys.platform == "linux" and worker.is_alive() and worker.native_id:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker.native_id, 10)


@dataclass
class _Job:
    progress: Progress = field(default_factory=Progress)
    outcome: Future[Any] = field(default_factory=Future)
    waiting: int = 0


class Jobs:
    def __init__(self, cache_bytes: int) -> None:
        self.cache: LRUCache[Hashable, Any] = LRUCache(
            cache_bytes, lambda value: size_of(value) + _ENTRY_BYTES
        )
        self._running: dict[Hashable, _Job] = {}
        self._lock = threading.Lock()

    def get(
        self, key: Hashable, work: Callable[[Progress], T], waiting: Callable[[float, float], None]
    ) -> T:
        """`waiting` gets the seconds waited and the share done. It gives up by raising."""
        with self._lock:
            if key in self.cache:
                return cast(T, self.cache[key])
            job = self._running.get(key)
            is_new = job is None
            job = self._running[key] = job or _Job()
            job.waiting += 1
        try:
            worker = threading.Thread(target=self._work, args=(key, job, work), daemon=True)
            if is_new:
                worker.start()
            start, patience = time.monotonic(), _FIRST_POLL_SECONDS
            while not wait([job.outcome], patience).done:
                patience = _POLL_SECONDS
                if time.monotonic() - start > _LONG_SECONDS:
                    _give_way(worker)
                waiting(time.monotonic() - start, job.progress.done)
            return cast(T, job.outcome.result())
        finally:
            with self._lock:
                job.waiting -= 1
                if not job.waiting:
                    job.progress.cancel()
                    del self._running[key]

    def fits(self, value: object) -> bool:
        """One huge result must not push out everyone else's."""
        return size_of(value) <= self.cache.maxsize // 4

    def _work(self, key: Hashable, job: _Job, work: Callable[[Progress], Any]) -> None:
        try:
            value = work(job.progress)
            with self._lock:
                job.progress.advance()  # raises if the work was cut off
                if self.fits(value):
                    self.cache[key] = value
        except Exception as error:
            job.outcome.set_exception(error)
        else:
            job.outcome.set_result(value)
