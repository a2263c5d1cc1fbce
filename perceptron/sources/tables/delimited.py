"""From delimited text to its cells. Python's and CleverCSV's sniffers are misled by titles."""

import csv
import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from perceptron.core.arrays import Flags, Ints
from perceptron.core.errors import InputError, quoted
from perceptron.core.numbers import is_number
from perceptron.core.table_options import SEPARATORS
from perceptron.core.threads import in_parallel
from perceptron.sources.tables.cells import Cells, Grid, Record, check_extent, matching

COMMENT = re.compile(r"\s*(#(?![A-Z/0]{3,}[!?]|N/A)|%|//)")  # but not Excel's #N/A or #DIV/0!
MAX_UNEVEN_CELLS = 5_000_000  # Rows of an unusual width are parsed in Python.
_UNSPLIT = re.compile(r'[\t;,|]|^"|^[-+\d.]+ +[-+\d.]+( |$)')  # The right separator would split it.
_QUOTED = re.compile(r'(?<![^\n\t;,| ])"[^"]*(""[^"]*)*"')
_COMMAS_BOTH_WAYS = re.compile(r"(-?0,\d{2,}, ?|-?\d+,\d+, ){2,}[^,]+")


class Dialect(NamedTuple):
    score: float
    separator: str
    width: int  # cells in a usual row
    used: int  # the same without the empty cells that end every row


def read_delimited(text: str, record: Record) -> Grid:
    if declared := re.match(r'(?i)"?sep=([\t;,| ])"?[\t;,]*(?=\n)', text):  # Excel's first line
        text = text[declared.end() :]
        if record.options.separator == "auto":
            record.settle(separator=next(n for n, m in SEPARATORS.items() if m == declared[1]))
    skipped = 0 if record.options.skip == "auto" else int(record.options.skip)
    text = "\n" * min(skipped, text.count("\n")) + text.split("\n", skipped)[-1]
    dialect = _find_dialect(text.lstrip("\n"), record.options.separator)
    record.settle(separator=dialect.separator)
    line_count = text.count("\n") + (not text.endswith("\n"))
    check_extent(line_count, dialect.width)
    record.progress.expect(nbytes=3 * len(text) + line_count * (8 * dialect.width + 60))
    columns, widths = _split(_tidy(text, dialect.separator), dialect, record)
    spans = np.ones(len(widths), np.int64)  # how many lines each row takes
    if len(spans) < line_count:
        for texts, codes, _ in columns:
            spans += np.from_dlpack(pc.count_substring(texts, "\n")).astype(int)[codes]
    grid = Grid(columns, 1 + spans.cumsum() - spans, widths)
    if (spans > 1).any():
        _check_quotes(grid, spans > 1, dialect)
    return grid


def _check_quotes(grid: Grid, several_lines: Flags, dialect: Dialect) -> None:
    """A stray quote makes one cell of whole rows, or leaves a row of the table too short."""
    fitting = grid.widths == dialect.width
    stray = several_lines & ~fitting & (fitting.cumsum() > 0)  # A title may be of any shape.
    mark, count = SEPARATORS[dialect.separator], min(dialect.width - 1, 5)
    a_row = rf"\n(.*\{mark}){{{count}}}" if count else r"\n."
    for texts, codes, _ in grid.columns:
        stray |= matching(texts, a_row)[codes]
    if stray.any():
        line = grid.lines[stray.argmax()]
        raise InputError(f'Line {line} opens a quote (") and does not close it. Remove it.')


def _find_dialect(text: str, separator: str) -> Dialect:
    """By the first lines."""
    head = text[:500_000]
    if any(line.count('"') % 2 for line in head.split("\n", 200)[:200]):  # cells of several lines
        head = _QUOTED.sub(lambda cell: cell[0].replace("\n", " "), head)
    lines = [line for line in head.split("\n", 2000)[:2000] if line.strip()]
    if len(text) > len(head) and len(lines) > 1:
        del lines[-1]  # It is cut short.
    lines = ([line for line in lines if not COMMENT.match(line)] or lines)[:100]
    if not lines:
        raise InputError("The file is empty. Give a table with one row for each example.")
    if separator != "auto":
        return _try(lines, separator)
    unclear = [line for line in lines if _COMMAS_BOTH_WAYS.fullmatch(line.strip())]
    dialect = max((_try(lines, each) for each in SEPARATORS), key=lambda tried: tried.score)
    if len(unclear) > 0.7 * len(lines):
        raise InputError(
            f"In {quoted(unclear[0])}, commas seem to mark both decimals and cells. "
            "Put semicolons between the cells, or set separator to comma."
        )
    return dialect


def _try(lines: list[str], separator: str) -> Dialect:
    """The right separator gives rows of one width, with nothing left to split."""
    rows = [_split_line(_tidy(line, separator), separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Of widths that are equally common, the later wins, as titles come first.
    width = max(reversed(widths), key=widths.__getitem__, default=1)
    if widths[width] <= 1 and any(len(row) == 1 and is_number(row[0]) for row in rows):
        width = 1
    usual = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in usual[-12:] for cell in row[:30]]
    whole = sum(is_number(cell) or not _UNSPLIT.search(cell) for cell in cells)
    score = len(usual) * (0.1 + whole / len(cells)) if width > 1 else 0
    return Dialect(score, separator, width, max(map(_filled_width, usual), default=0))


def _tidy(text: str, separator: str) -> str:
    """Without the padding that would be read as empty cells, or that would hide a quote."""
    if separator == "spaces":
        text = text.replace("\t", " ").replace("\xa0", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        return text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")
    padded = '"' in text and ' "' in text
    mark = SEPARATORS[separator]
    return re.sub(rf'([\n{mark}]) +"', r'\1"', text.lstrip(" ")) if padded else text


def _split_line(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=SEPARATORS[separator]), [])
    except csv.Error:
        return [line]  # It has too long a cell, so this is not its separator.


def _filled_width(cells: list[str]) -> int:
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def _split(text: str, dialect: Dialect, record: Record) -> tuple[list[Cells], Ints]:
    """Every row, cut or padded to the usual width, and the widths that they had."""
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip" if len(uneven) * (dialect.width + 10) <= MAX_UNEVEN_CELLS else "error"

    try:
        chunks = pa.csv.read_csv(
            pa.BufferReader((text if text.endswith("\n") else text + "\n").encode()),
            pa.csv.ReadOptions(  # Only on one thread can Arrow say which rows are uneven.
                use_threads=False,
                block_size=2**22,
                column_names=list(map(str, range(dialect.width))),
            ),
            pa.csv.ParseOptions(
                delimiter=SEPARATORS[dialect.separator],
                newlines_in_values='"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        ).columns
    except pa.ArrowInvalid:
        raise InputError(
            f"The rows do not all have {dialect.width} cells. Even them out, close any open "
            'quote ("), or set separator.'
        ) from None
    record.progress.advance(0.3)
    is_uneven = np.zeros(len(chunks[0]) + len(uneven), bool)
    is_uneven[list(uneven)] = True
    rows = [_evened(_split_line(row, dialect.separator), dialect) for row in uneven.values()]
    widths = np.full(len(is_uneven), dialect.width)
    widths[is_uneven] = list(map(len, rows))
    places = is_uneven.argsort(kind="stable").argsort() if rows else slice(None)

    def column(place: int) -> Cells:
        added = [pa.array([row[place] if place < len(row) else "" for row in rows])] if rows else []
        encoded = pa.concat_arrays(chunks[place].chunks + added).dictionary_encode()
        chunks[place] = None  # Its memory is free for the next.
        small = np.min_scalar_type(len(encoded.dictionary))
        record.progress.advance(0.4 / dialect.width)
        return Cells(encoded.dictionary, np.from_dlpack(encoded.indices).astype(small)[places])

    return in_parallel(column, range(dialect.width), 100 * len(widths)), widths


def _evened(cells: list[str], dialect: Dialect) -> list[str]:
    """A row that differs from the others only by empty cells is as wide as they are."""
    filled = [cell for cell in cells if cell.strip()]
    if dialect.separator == "tab" and len(filled) == dialect.used:  # tabs doubled to align
        cells = filled
    fits = len(cells) >= dialect.used and _filled_width(cells) <= dialect.width
    return (cells + [""] * dialect.width)[: dialect.width] if fits else cells
