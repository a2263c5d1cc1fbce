"""Where the table stands in the file: below its titles and header, around comments and totals."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron.core.arrays import Flags, Ints
from perceptron.core.dataset import MAX_ROWS, check_size
from perceptron.core.errors import InputError, quoted
from perceptron.core.formatting import counted
from perceptron.core.numbers import AmbiguousNumberError, find_decimal, is_number
from perceptron.sources.tables.dialect import COMMENT, filled_width
from perceptron.sources.tables.fields import Field, read_field
from perceptron.sources.tables.formats import to_text
from perceptron.sources.tables.grid import Grid, Misfits, read_grid
from perceptron.sources.tables.header import is_header, unique_headings
from perceptron.sources.tables.numbers import flags, is_word, text_bytes, trim
from perceptron.sources.tables.record import Record

HeaderTest = Callable[[list[str], list[Field]], bool]

_SUMMARY = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|sum|summe|suma|mean|average|avg|median|std|stdev|sd|min|max"
    r"|count|gesamt|(iš )?viso|vidurkis):?|(grand )?total\b.{0,20}"
)


@dataclass(frozen=True)
class Layout:
    fields: list[Field]  # every column, the empty ones too
    lines: Ints

    def without(self, rows: Flags) -> "Layout":
        return Layout([field.without(rows) for field in self.fields], self.lines[~rows])

    @property
    def non_empty(self) -> list[Field]:
        return [
            f for f in self.fields if len(f.known) or f.words.any() or not f.spelled([""]).all()
        ]


def read_layout(content: bytes, record: Record) -> Layout:
    """The rows that can be examples. Each other line is left out, with a note."""
    header, grid, misfits = _read_rows(content, record, is_header)
    _report_misfits(misfits, grid, record)
    grid = _without_comments(grid, record)
    return _not_empty(_without_remarks(Layout(_fields(grid, header, record), grid.lines), record))


def read_every_row(
    content: bytes, record: Record, header_test: HeaderTest, usual_decimal: str
) -> tuple[Layout, Misfits]:
    """All below the header, with the lines that do not fit the columns beside it."""
    header, grid, misfits = _read_rows(content, record, header_test, usual_decimal)
    layout = Layout(_fields(grid, header, record), grid.lines)
    return layout if misfits else _not_empty(layout), misfits


def _not_empty(layout: Layout) -> Layout:
    if not len(layout.lines):
        raise InputError("The table has no rows below its header. Add some, or set header to no.")
    return layout


@np.errstate(over="ignore", invalid="ignore")  # Huge numbers are refused later, by line.
def _read_rows(
    content: bytes, record: Record, header_test: HeaderTest, usual_decimal: str = "auto"
) -> tuple[list[str], Grid, Misfits]:
    grid, misfits = read_grid(to_text(content, record), record)
    if not len(grid):
        raise InputError("The file has no rows. Give a table with one row for each example.")
    if len(grid) > MAX_ROWS + 100:  # titles and the header are still among the rows
        check_size(len(grid), 0)
    if record.options.decimal == "auto":
        record.settle(decimal=_decimal_mark(grid.sample(), record.options.separator, usual_decimal))
    header, grid = _take_header(grid, misfits, record, header_test)
    if any(header):
        repeats = grid.equal_to(header)
        record.leave_out(grid.lines[repeats], "the header again")
        grid = grid.without(repeats)
    return header, grid, misfits


def _decimal_mark(sample: Grid, separator: str, usual: str) -> str:
    cells = trim(pa.concat_arrays(sample.columns)).to_pylist()
    try:
        # Between semicolons, 1.234 is often a thousand.
        return find_decimal(cells, usual, doubt_points=separator == "semicolon")
    except AmbiguousNumberError as error:
        line = sample.lines[cells.index(error.text) % len(sample)]
        raise InputError(
            f"{quoted(error.text)} on line {line} could have decimals or thousands. "
            "Set decimal to point or comma."
        ) from None


def _fields(grid: Grid, header: list[str], record: Record) -> list[Field]:
    options = record.options
    read = partial(read_field, decimal=options.decimal, missing=options.missing)
    written = header if any(header) else [None] * len(header)
    columns = (unique_headings(header), count(1), written, grid.columns)
    if len(grid) < 10_000:
        return list(map(read, *columns))
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:  # Arrow releases the GIL
        return list(pool.map(read, *columns))


def _take_header(
    grid: Grid, misfits: Misfits, record: Record, header_test: HeaderTest
) -> tuple[list[str], Grid]:
    """The header's cells (blank if there is none) and the rows below. Titles leave `misfits`."""
    asked, blank = record.options, [""] * len(grid.columns)
    titles = _count_titles(grid) if asked.skip == "auto" else 0
    title_lines, grid = grid.lines[:titles].tolist(), grid.after(titles)
    header, start = grid.row(0), int(grid.lines[0])
    sample = grid.after(1).sample()
    copies = sample.equal_to(header)
    # Copies of the first row may be a repeated header, which must not vouch for itself.
    below = _fields(sample.without(copies), blank, record)
    found = asked.header != "no" and header_test(header, below)
    last_title = max(title_lines, default=0)
    above = max((line for line in misfits if last_title < line < start), default=0)
    if above and asked.header != "no" and not found and _lacks_row_names(misfits[above], below):
        found, start = True, above
        header = ["", *(" ".join(cell.split()) for cell in misfits.pop(above)), *blank][
            : len(blank)
        ]
    elif found or asked.header == "yes":
        if above and not found and asked.skip != "auto":
            _refuse_header(misfits[above], above, len(blank))
        found, grid = True, grid.after(1)
        header[0] = header[0].removeprefix("# ")  # as NumPy writes it
    if asked.skip == "auto":
        # Without a header, a short line of numbers above the others is a damaged row.
        titled = [
            n for n in misfits if n < start and (found or not any(map(is_number, misfits[n])))
        ]
        title_lines += [line for line in titled if misfits.pop(line)]
        record.leave_out(sorted(title_lines), "above the table (set skip to change this)")
        record.settle(skip=start - 1)
    if asked.header == "auto":
        role = "the header" if found else "data, not as a header"
        record.note(f"Line {start} was read as {role}. Set header to change this.")
    record.settle(header=found)
    return [re.sub(r"^'(.+)'$", r"\1", cell) for cell in header] if found else blank, grid


def _refuse_header(cells: list[str], line: int, width: int) -> None:
    if not COMMENT.match(cells[0]):
        raise InputError(
            f"The header on line {line} has {counted(len(cells), 'cell')}, but the rows have "
            f"{width}. Correct it, or raise skip."
        )


def _count_titles(grid: Grid) -> int:
    """Titles that are as wide as the table, as in a spreadsheet, where empty cells pad them."""
    rows = [grid.row(i) for i in range(min(len(grid), 40))]
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(rows) * 3 // 4]
    width = sorted(map(filled_width, rows))[len(rows) // 2]
    for place, (row, following) in enumerate(pairwise(rows)):
        sparse = filled[place] <= max(1, usual / 2) < usual and filled_width(row) < width
        leading = next(filter(None, row), "")
        headed = place + 2 < len(rows) and _all_words(following) and not _all_words(rows[place + 2])
        apart = grid.lines[place + 1] - grid.lines[place] > grid.lines[-1] / len(grid)
        if not (
            (sparse and (headed or not is_number(leading)))
            or (headed and (apart or COMMENT.match(leading) or filled[place] < filled[place + 1]))
        ):
            return place
    return len(rows) - 1


def _all_words(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1 and all(map(is_word, filter(None, row)))


def _lacks_row_names(cells: list[str], below: list[Field]) -> bool:
    """R's write.table gives the column of row names no heading."""
    first, width = below[0], max((f.number for f in below if f.filled), default=0)
    return (
        len(cells) == width - 1
        and all(map(is_word, cells))
        and not COMMENT.match(cells[0])
        and (not first.is_numeric or (first.is_whole and len(first.values) == len(first)))
    )


def _report_misfits(misfits: Misfits, grid: Grid, record: Record) -> None:
    comments = {line for line, cells in misfits.items() if COMMENT.match(cells[0])}
    record.leave_out(sorted(comments), "a comment")
    lines = sorted(misfits.keys() - comments)
    width = len(grid.columns)
    damaged = [line for line in lines if len(misfits[line]) > width / 2]
    if len(damaged) > max(1, len(grid) / 20):
        raise InputError(
            f"Line {damaged[0]} has {len(misfits[damaged[0]])} cells where others have {width}, "
            f"and {len(damaged):,} lines differ in all. Correct them, or set separator."
        )
    if lines:
        example = quoted(" ".join(misfits[lines[0]]), 40)
        record.leave_out(lines, f"not {counted(width, 'cell')} like the other rows ({example})")


def _without_comments(grid: Grid, record: Record) -> Grid:
    """Comments that happen to be as wide as the table. "#1" among text is a value, though."""
    first = grid.columns[0]
    marked = np.zeros(len(grid), bool)
    for mark in ("#", "%", "//"):
        if ord(mark[0]) in text_bytes(first):
            marked |= flags(pc.starts_with(first, mark))
    if not 0 < marked.sum() <= min(len(grid) / 2, 10_000):
        return grid
    among_numbers = is_number(first[int(marked.argmin())].as_py().strip())
    for row in np.flatnonzero(marked):
        cell = first[row].as_py()
        marked[row] = bool(COMMENT.match(cell)) and (among_numbers or cell[1:2] in " /#%")
    record.leave_out(grid.lines[marked], "a comment")
    return grid.without(marked)


def _without_remarks(layout: Layout, record: Record) -> Layout:
    """Without the totals at the end, and the rows that have words where all numbers belong."""
    totals = np.zeros(len(layout.lines), bool)
    if record.options.totals == "auto":
        totals[_rows_of_totals(layout.non_empty)] = True
    record.leave_out(layout.lines[totals], "a total or other summary (set totals to change this)")
    remarks = np.zeros_like(totals)
    numeric = [field for field in layout.fields if field.is_numeric]
    if len(numeric) > 1 and any(field.words.any() for field in numeric):
        worded = np.any([field.words for field in numeric], axis=0)
        remarks = worded & np.all([np.isnan(field.numbers) for field in numeric], axis=0) & ~totals
        if remarks.sum() > max(3, len(remarks) / 20):  # so many are values, not remarks
            remarks[:] = False
    record.leave_out(layout.lines[remarks], "words where the numbers belong")
    return layout.without(totals | remarks)


def _rows_of_totals(fields: list[Field]) -> list[int]:
    """The last rows, if they say so at one end. A class called "average" occurs more than once."""
    found: dict[int, str] = {}
    rows = len(fields[0]) if fields else 0
    for row in range(rows - 1, max(rows - 10, 2), -1):
        ends = [(field, field.cell(row).strip().lower()) for field in (fields[0], fields[-1])]
        for field, cell in ends:
            if _SUMMARY.fullmatch(cell) and field.spelled([cell]).sum() == 1:
                found[row] = cell
        if row not in found and all(cell for _, cell in ends):
            break
    return [] if set(found.values()) <= {"max", "min"} else list(found)  # Max is a name too
