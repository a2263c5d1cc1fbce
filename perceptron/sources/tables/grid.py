"""Delimited text as columns of text cells, with the line that each row came from."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from perceptron.core.arrays import Flags, Ints
from perceptron.core.errors import InputError
from perceptron.core.table_options import SEPARATORS
from perceptron.sources.tables.dialect import Dialect, filled_width, find_dialect, split_line, tidy
from perceptron.sources.tables.limits import check_extent
from perceptron.sources.tables.numbers import Cells, flags, text_bytes
from perceptron.sources.tables.record import Record

MAX_UNEVEN_ROWS = 100_000  # Each is parsed in Python.

Misfits = dict[int, list[str]]  # rows with too many or too few cells, by line


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    lines: Ints

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, place: int) -> list[str]:
        return [" ".join(column[place].as_py().split()) for column in self.columns]

    def after(self, rows: int) -> Self:
        return type(self)([column[rows:] for column in self.columns], self.lines[rows:])

    def take(self, rows: Ints) -> Self:
        return type(self)([column.take(rows) for column in self.columns], self.lines[rows])

    def without(self, rows: Flags) -> Self:
        kept = len(self) - np.count_nonzero(rows)
        if rows[:kept].any():
            return self.take(np.flatnonzero(~rows))
        return type(self)([column[:kept] for column in self.columns], self.lines[:kept])  # no copy

    def sample(self) -> Self:
        """The first rows, and others from all over the table: enough to base a guess on."""
        size = max(50, min(1000, 5_000 // len(self.columns)))
        spread = np.linspace(0, len(self) - 1, min(size, len(self)), dtype=np.int64)
        return self.take(np.union1d(np.arange(min(20, len(self))), spread))

    def equal_to(self, cells: list[str]) -> Flags:
        """Which rows hold just these cells."""
        rows = np.arange(len(self))
        for column, cell in zip(self.columns, cells, strict=True):
            left = column if len(rows) == len(self) else column.take(rows)
            if ord(" ") in text_bytes(left):  # trimming is the slow part
                left = pc.ascii_trim_whitespace(left)
            rows = rows[flags(pc.equal(left, cell))]
        found = np.zeros(len(self), bool)
        found[rows] = True
        return found


def read_grid(text: str, record: Record) -> tuple[Grid, Misfits]:
    """Every row that is not blank."""
    if declared := re.match(r'(?i)"?sep=([\t;,| ])"?[\t;,]*(?=\n)', text):  # Excel's first line
        text = text[declared.end() :]
        if record.options.separator == "auto":
            record.settle(separator=next(n for n, m in SEPARATORS.items() if m == declared[1]))
    skipped = 0 if record.options.skip == "auto" else int(record.options.skip)
    if skipped:
        *titles, text = text.split("\n", skipped)
        if len(titles) < skipped or not text.strip():
            raise InputError(f"Nothing is left after skipping {skipped:,} lines. Lower skip.")
        record.leave_out(range(1, skipped + 1), "skipped as asked")
    dialect = find_dialect(text, record.options.separator)
    record.settle(separator=dialect.separator)
    grid, uneven = _parse(text, dialect, skipped + 1)
    grid, misfits = _add_rows_that_fit(grid, uneven, dialect)
    return grid.without(grid.equal_to([""] * dialect.width)), misfits


def _parse(text: str, dialect: Dialect, first_line: int) -> tuple[Grid, dict[int, str]]:
    """The rows of the usual width, and the text of the others by line."""
    text = text if text.endswith("\n") else text + "\n"
    line_count = int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord("\n")))
    check_extent(line_count, dialect.width)
    columns, uneven = _split(tidy(text, dialect.separator), dialect)
    spans = np.ones(len(columns[0]) + len(uneven), np.int64)  # how many lines each row takes
    even = np.ones(len(spans), bool)
    even[list(uneven)] = False
    if len(spans) < line_count:
        suspect = ~even
        suspect[~even] = ["\n" in row.rstrip("\n") for row in uneven.values()]
        for column in columns:
            spans[even] += pc.count_substring(column, "\n").to_numpy()
            breaks = pc.count_substring(pc.utf8_rtrim(column, "\n"), "\n").to_numpy()
            marks = pc.count_substring(column, SEPARATORS[dialect.separator]).to_numpy()
            # A cell that holds whole rows comes from a stray quote.
            suspect[even] |= (breaks > 0) & (marks >= 0.8 * breaks * (dialect.width - 1))
        if suspect.any():
            line = first_line + spans[: suspect.argmax()].sum()
            raise InputError(f'Line {line} opens a quote (") and does not close it. Remove it.')
    lines = first_line + spans.cumsum() - spans
    return Grid(columns, lines[even]), {int(lines[i]): row for i, row in uneven.items()}


def _split(text: str, dialect: Dialect) -> tuple[list[Cells], dict[int, str]]:
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip" if len(uneven) <= MAX_UNEVEN_ROWS else "error"

    content = pa.scalar(text).as_buffer()  # from Arrow's pool, which is faster than new bytes
    names = [str(i) for i in range(dialect.width)]

    def read(on_uneven: Any = None, **how: Any) -> list[Cells]:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, **how),
            csv.ParseOptions(
                delimiter=SEPARATORS[dialect.separator],
                newlines_in_values='"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven,
            ),
            csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )
        return [column.combine_chunks() for column in table.columns]

    with suppress(pa.ArrowInvalid):
        return read(), {}
    try:  # Only on one thread can Arrow say which rows are uneven.
        return read(set_aside, use_threads=False, block_size=len(content) + 1), uneven
    except pa.ArrowInvalid:
        raise InputError(
            f"The rows do not all have {dialect.width} cells. Even them out, or set separator."
        ) from None


def _add_rows_that_fit(
    grid: Grid, uneven: dict[int, str], dialect: Dialect
) -> tuple[Grid, Misfits]:
    """Take back the rows that differ from the rest only by empty cells."""
    fitting, misfits = {}, {}
    for line, row in uneven.items():
        cells = split_line(row, dialect.separator)
        filled = [cell for cell in cells if cell.strip()]
        if dialect.separator == "tab" and len(filled) == dialect.used:  # tabs doubled to align
            cells = filled
        if len(cells) >= dialect.used and filled_width(cells) <= dialect.width:
            fitting[line] = (cells + [""] * dialect.width)[: dialect.width]
        elif filled:
            misfits[line] = cells
    if fitting:
        added = zip(grid.columns, zip(*fitting.values(), strict=True), strict=True)
        columns = [pa.concat_arrays([old, pa.array(new, pa.string())]) for old, new in added]
        lines = np.append(grid.lines, list(fitting))
        grid = Grid(columns, lines).take(lines.argsort())
    return grid, misfits
