"""The one form of CSV that is read with no guessing. Shared links hold it, so it never changes.

UTF-8, commas, a header, the label last. Text is quoted, numbers are not, and empty is missing.
"""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from perceptron.core.arrays import Ints
from perceptron.core.dataset import Column, Dataset
from perceptron.core.errors import InputError
from perceptron.core.names import class_order
from perceptron.core.progress import Progress
from perceptron.core.table_options import TableOptions
from perceptron.sources.tables.cells import check_bytes, check_extent
from perceptron.sources.tables.features import Feature, to_inputs

CANONICAL = TableOptions(exact="yes")


def to_csv(data: Dataset) -> bytes:
    """What `read_table(..., CANONICAL)` reads back as the same columns, values and classes."""
    rows = [[*data.features, data.label], *rows_of(data, np.arange(len(data.y)))]
    return "".join(",".join(map(_write, row)) + "\n" for row in rows).encode(errors="replace")


def rows_of(data: Dataset, rows: Ints) -> list[list[Any]]:
    """Plain values, the label last."""
    columns = [cells.tolist() for cells in data.decode(data.x[rows])]
    labels = [data.classes[place] for place in data.y[rows]]
    return [list(row) for row in zip(*columns, labels, strict=True)]


def _write(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return '"' + cell.replace('"', '""') + '"'
    return "" if cell is None or math.isnan(cell) else repr(cell).removesuffix(".0")


def read_canonical(content: bytes, name: str) -> Dataset:
    check_bytes(len(content))
    check_extent(lines := content.count(b"\n"), content.count(b",") // max(lines, 1))
    try:
        text = io.StringIO(content.decode(), newline="")
        header, *rows = csv.reader(text, quoting=csv.QUOTE_NONNUMERIC, strict=True)
        return from_rows(name, header, rows)
    except InputError:
        raise
    except (ValueError, csv.Error):
        raise InputError(
            "This table is damaged, or not in the exact form: a header, rows of one length, "
            "and all text in quotes. Set exact to no."
        ) from None


def from_rows(name: str, header: Sequence[Any], rows: Sequence[Sequence[Any]]) -> Dataset:
    """Text must be a str and a number a float. Raises ValueError if a column has both."""
    *columns, labels = zip(*rows, strict=True)
    *names, label = header
    all_text = all(isinstance(cell, str) for cell in (*header, *labels))
    if not (all_text and 0 < len(columns) == len(names)):
        raise ValueError(header)
    features = [_feature(name, cells) for name, cells in zip(names, columns, strict=True)]
    x = to_inputs(features, len(rows), Progress())
    return Dataset.from_labels(name, [each.column for each in features], x, labels, label=label)


def _feature(name: str, cells: Sequence[Any]) -> Feature:
    names = class_order({cell for cell in cells if isinstance(cell, str) and cell})
    if names and any(isinstance(cell, float) for cell in cells):
        raise ValueError(cells)
    places = {"": math.nan, None: math.nan} | {name: i for i, name in enumerate(names)}
    values = np.array([places.get(cell, cell) for cell in cells], float)
    return Feature(Column(name, names), values, np.arange(len(cells)))
