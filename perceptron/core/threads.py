"""Uses the other cores for work that is long enough to be worth it."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

CORES = min(os.cpu_count() or 1, 8)
_PRODUCTS_FOR_A_THREAD = 3 * 10**6  # With less work in a part, threads only wait for each other.
_worker = threading.local()


def in_parallel(work: Callable[[T], U], parts: Sequence[T], products_each: float) -> list[U]:
    if products_each < _PRODUCTS_FOR_A_THREAD or len(parts) < 2 or hasattr(_worker, "busy"):
        return list(map(work, parts))
    with ThreadPoolExecutor(CORES, initializer=lambda: setattr(_worker, "busy", True)) as pool:
        return list(pool.map(work, parts))


def by_rows(work: Callable[[slice], U], rows: int, products: float) -> list[U]:
    """A share of the rows for each core."""
    if products < CORES * _PRODUCTS_FOR_A_THREAD:
        return [work(slice(None))]
    share = -(-rows // CORES)
    return in_parallel(
        work, [slice(first, first + share) for first in range(0, rows, share)], products
    )
