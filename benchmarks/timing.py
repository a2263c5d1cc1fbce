"""What every benchmark shares: a clock and a row of the table."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str  # page, library or command line
    input: str
    seconds: float
    peer: str = ""
    peer_seconds: float = 0.0
    remark: str = ""


def timed(work: Callable[[], object], repeats: int = 5) -> float:
    """The median wall time in seconds, after one run to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)
