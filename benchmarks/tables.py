"""Reading a user's table, beside a bare `pandas.read_csv` of the same bytes."""

import io
import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.timing import Row, timed
from perceptron.sources.tables import read_table

ROWS = 200_000
FEATURES = 16


def rows() -> Iterator[Row]:
    random = np.random.default_rng(0)
    decimals = random.normal(size=(ROWS, FEATURES)).round(4)
    gaps = np.where(random.random(decimals.shape) < 0.01, np.nan, decimals)
    labels = random.choice(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), ROWS)
    for kind, values, separator, decimal in (
        ("whole numbers", random.integers(16, size=decimals.shape), ",", "."),
        ("decimals", decimals, ",", "."),
        ("decimals, 1% missing", gaps, ",", "."),
        ("decimal commas", decimals, ";", ","),
    ):
        frame = pd.DataFrame(values).add_prefix("x").assign(label=labels)
        content = frame.to_csv(index=False, sep=separator, decimal=decimal).encode()
        tenth = b"".join(content.splitlines(keepends=True)[: ROWS // 10 + 1])
        seconds, tenth_seconds = (
            timed(partial(read_table, c, "t.csv"), 15) for c in (content, tenth)
        )
        memory_growth = _peak_bytes(content) / _peak_bytes(tenth)
        yield Row(
            "Read a table",
            "library",
            f"{ROWS:,} x {FEATURES} CSV, {kind}",
            seconds,
            "pandas.read_csv",
            timed(partial(_read_with_pandas, content, separator, decimal), 15),
            f"{seconds / tenth_seconds:.1f} times the time and "
            f"{memory_growth:.1f} times the memory of {ROWS // 10:,} rows",
        )


def _read_with_pandas(content: bytes, separator: str, decimal: str) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(content), sep=separator, decimal=decimal)


def _peak_bytes(content: bytes) -> int:
    """Python's and NumPy's peak, plus Arrow's, which tracemalloc does not see."""
    usual = pa.default_memory_pool()
    counting = pa.proxy_memory_pool(usual)
    pa.set_memory_pool(counting)
    tracemalloc.start()
    try:
        read_table(content, "t.csv")
        return tracemalloc.get_traced_memory()[1] + int(counting.max_memory())
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(usual)
        _POOLS.append(counting)


_POOLS: list[object] = []  # Arrow crashes if a pool is freed before its buffers.
