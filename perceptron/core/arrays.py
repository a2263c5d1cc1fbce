"""The array and table types that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Columns = dict[str, Any]  # a table: equally long lists or arrays, by heading


def records(table: Columns) -> list[dict[str, Any]]:
    """The table a row at a time, in plain values."""
    columns = (np.asarray(cells).tolist() for cells in table.values())
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
