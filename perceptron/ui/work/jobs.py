"""Work that visitors share: cached, computed once, queued by weight, and stopped if unwanted.

Work starts in its visitor's own thread. If it then says, through `Progress.expect`, that it is more
than light, it starts again in a queue. So no caller has to know what its work will cost.
"""

import gc
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache

from perceptron.core.errors import BusyError
from perceptron.core.progress import CancelledError, Progress
from perceptron.ui.work.memory import MB, Memory, hand_back
from perceptron.ui.work.turns import let_pages_pass
from perceptron.ui.work.visitors import Visitors, is_connected

T = TypeVar("T")

MOST_QUEUED = 200  # in each queue
_ENTRY_BYTES = 8_000  # the key and the small objects round the arrays
_LARGEST_CACHE = 128 * MB
_POLL_SECONDS = 0.1
_LIGHT, _SHORT, _HEAVY = range(3)
_LIMITS = {_LIGHT: (0.02, 4 * MB), _SHORT: (1.5, 40 * MB)}  # seconds and bytes


class Status(NamedTuple):
    seconds: float  # waited so far
    ahead: int  # jobs before this one
    done: float


class _HeavierError(CancelledError):
    def __init__(self, weight: int) -> None:
        self.weight = weight


@dataclass(eq=False)
class _Job:
    progress: Progress
    outcome: Future[Any]
    waiting: int = 0


def size_of(value: object) -> int:
    if isinstance(value, tuple | list) and not hasattr(value, "nbytes"):
        return sum(map(size_of, value))
    if isinstance(value, dict):
        return size_of(list(value.values()))
    return len(value) if isinstance(value, bytes | str) else int(getattr(value, "nbytes", 100))


def _give_way() -> None:
    """Heavy work yields the processor to everyone's pages. Only Linux ranks single threads."""
    if sys.platform == "linux":
        os.nice(10)


class Jobs:
    def __init__(self, memory: Memory) -> None:
        self.memory, self.visitors = memory, Visitors(is_connected)
        self.cache: LRUCache[Hashable, Any] = LRUCache(
            min(memory.budget // 16, _LARGEST_CACHE), lambda value: size_of(value) + _ENTRY_BYTES
        )
        # With one heavy job at a time, the memory that is free when it asks stays free for it.
        self._workers = {
            _SHORT: ThreadPoolExecutor(1, "short"),
            _HEAVY: ThreadPoolExecutor(1, "heavy", _give_way),
        }
        self._queues: dict[int, dict[Hashable, _Job]] = {_SHORT: {}, _HEAVY: {}}
        self._owners: dict[Hashable, weakref.ref[Any]] = {}
        self._lock = threading.Lock()

    def get(
        self,
        key: Hashable,
        work: Callable[[Progress], T],
        waiting: Callable[[Status], None],
        owner: object = None,
        keep: bool = True,
    ) -> T:
        """`waiting` gives up by raising. A value stays cached only while its `owner` lives."""
        with self._lock:
            if key in self.cache:
                return cast(T, self.cache[key])
            weight = next((each for each, jobs in self._queues.items() if key in jobs), _LIGHT)
        while True:
            try:
                if weight == _LIGHT:
                    value = work(Progress(admit=partial(self._admit, _LIGHT)))
                else:
                    value = self._queued(weight, key, work, waiting)
                break
            except _HeavierError as heavier:
                weight = heavier.weight
        if keep and self.fits(value):
            with self._lock:
                self.cache[key] = value
                if owner is not None:
                    self._owners[key] = weakref.ref(owner)
        return value

    def fits(self, value: object) -> bool:
        """One huge result must not push out everyone else's."""
        return size_of(value) <= self.cache.maxsize // 4

    def _admit(self, weight: int, seconds: float, nbytes: float) -> None:
        fitting = (
            each for each, most in _LIMITS.items() if seconds <= most[0] and nbytes <= most[1]
        )
        if (needed := next(fitting, _HEAVY)) > weight:
            self.memory.check_could_fit(nbytes)
            raise _HeavierError(needed)
        if weight == _HEAVY and nbytes:
            self.make_room(nbytes)

    def make_room(self, nbytes: float) -> None:
        """Raises InputError if there is not that much."""
        self.memory.check_could_fit(nbytes)
        if nbytes > self.memory.free:
            self.visitors.release_departed(after_seconds=0)
            self.sweep()
            self.memory.check_fits_now(nbytes)

    def sweep(self) -> None:
        self.drop_orphans()
        gc.collect()
        hand_back()

    def drop_orphans(self) -> bool:
        """Reading an entry would count as using it, so the owners are kept apart."""
        with self._lock:
            self._owners = {key: owner for key, owner in self._owners.items() if key in self.cache}
            orphans = [key for key, owner in self._owners.items() if owner() is None]
            for key in orphans:
                del self.cache[key]
        return bool(orphans)

    def _queued(
        self,
        weight: int,
        key: Hashable,
        work: Callable[[Progress], T],
        waiting: Callable[[Status], None],
    ) -> T:
        queue, start = self._queues[weight], time.monotonic()
        with self._lock:
            if key not in queue:
                if len(queue) >= MOST_QUEUED:
                    raise BusyError(
                        f"{MOST_QUEUED} others are waiting for this server. Try again later."
                    )
                admit = partial(self._admit, weight)
                progress = Progress(admit=admit, between_steps=let_pages_pass)
                queue[key] = _Job(progress, self._workers[weight].submit(work, progress))
                if weight == _HEAVY:
                    self._workers[weight].submit(hand_back)
            job = queue[key]
            job.waiting += 1
        try:
            waiting(Status(0, 0, 0))
            while not wait([job.outcome], _POLL_SECONDS).done:
                with self._lock:
                    before = list(queue.values())[: list(queue).index(key)]
                ahead = sum(not each.outcome.done() for each in before)
                waiting(Status(time.monotonic() - start, ahead, job.progress.done))
            return cast(T, job.outcome.result())
        finally:
            with self._lock:
                job.waiting -= 1
                if not job.waiting:
                    job.outcome.cancel()
                    job.progress.cancel()
                    del queue[key]
