"""Where the table stands in the file: below its titles and header, around comments and totals."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from perceptron.core.arrays import Flags, Ints
from perceptron.core.dataset import MAX_ROWS, Notation, check_size
from perceptron.core.errors import InputError, quoted
from perceptron.core.formatting import counted
from perceptron.core.numbers import AmbiguousNumberError, find_decimal
from perceptron.core.threads import in_parallel
from perceptron.sources.tables.cells import Cells, Grid, Record, check_extent, matching
from perceptron.sources.tables.delimited import COMMENT
from perceptron.sources.tables.fields import EMPTY, NUMBER, WORD, Cell, Field, read_field
from perceptron.sources.tables.files import read_grid
from perceptron.sources.tables.roles import is_header

_SUMMARY = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|sum|summe|suma|mean|average|avg|median|std|stdev|sd|min|max"
    r"|count|gesamt|(iš )?viso|vidurkis):?|(grand )?total\b.{0,20}"
)


class Layout(NamedTuple):
    fields: list[Field]  # every column, the empty ones too
    lines: Ints
    widths: Ints

    @property
    def non_empty(self) -> list[Field]:
        return [field for field in self.fields if any(field.tally[EMPTY + 1 :])]

    @property
    def fitting(self) -> Flags:
        return np.asarray(self.widths == len(self.fields))

    def row(self, place: int) -> list[Cell]:
        return [field.cell(place) for field in self.fields]

    def without(self, rows: Any) -> "Layout":
        kept = np.ones(len(self.lines), bool)
        kept[rows] = False
        if kept.all():
            return self
        fields = [replace(field, codes=field.codes[kept]) for field in self.fields]
        return Layout(fields, self.lines[kept], self.widths[kept])

    def rows_where(self, test: Callable[[Field], Flags], fields: Sequence[Field] = ()) -> Ints:
        """The rows in which every cell passes. `test` judges a field's different cells."""
        rows = np.arange(len(self.lines))
        for field in fields or self.fields:
            rows = rows[test(field)[field.codes[rows]]]
        return rows

    def named(self, headings: Sequence[str]) -> "Layout":
        fields: dict[str, Field] = {}
        for field, heading in zip(self.fields, headings, strict=True):
            name = heading[:200].strip() or field.name
            while name in fields:
                name += f" ({field.number})"
            fields[name] = replace(field, name=name, heading=heading if any(headings) else None)
        return self._replace(fields=list(fields.values()))


HeaderTest = Callable[[list[Cell], list[Field]], bool]


@np.errstate(over="ignore", invalid="ignore")  # Huge numbers are refused later, by line.
def read_layout(
    source: Any, record: Record, usual: Notation, header_test: HeaderTest = is_header
) -> Layout:
    """Every row below the header, of a file's bytes or a DataFrame, but for the blank ones."""
    is_file = isinstance(source, bytes)
    grid = read_grid(source, record, usual.encoding) if is_file else _grid_of(source)
    if record.options.decimal == "auto":
        record.settle(decimal=_decimal_mark(grid, record.options.separator, usual.decimal))
    different = sum(len(cells.texts) for cells in grid.columns)
    record.progress.expect(
        nbytes=50 * different + 2 * sum(each.codes.nbytes for each in grid.columns)
    )
    notation = Notation(record.options.decimal, record.options.missing)
    fields = in_parallel(
        lambda i: read_field(i + 1, grid.columns[i], notation),
        range(len(grid.columns)),
        400 * different / len(grid.columns),
    )
    layout = Layout(fields, grid.lines, grid.widths)
    record.progress.advance(0.1)
    if not is_file:
        return layout.named([" ".join(str(name).split()) for name in source.columns])
    skip = 0 if record.options.skip == "auto" else int(record.options.skip)
    record.leave_out(range(1, skip + 1), "skipped as asked")
    blank = layout.rows_where(lambda field: field.kinds == EMPTY)
    layout = layout.without(np.append(blank, np.flatnonzero(layout.lines <= skip)))
    if not layout.fitting.any():
        raise InputError(f"The file has no rows{' after those skipped' if skip else ''}. Add some.")
    if len(layout.lines) > MAX_ROWS + 100:  # Titles and the header are still among the rows.
        check_size(len(layout.lines), 0)
    layout = _below_header(layout, record, header_test)
    if not len(layout.lines):
        raise InputError("The table has no rows below its header. Add some, or set header to no.")
    return layout


def _grid_of(frame: Any) -> Grid:
    if frame.empty:
        raise InputError("The DataFrame is empty. Give one row for each example.")
    check_extent(*frame.shape)
    columns = []
    for _, series in frame.items():
        try:
            codes, values = series.factorize()
        except TypeError:
            raise InputError(f"{quoted(series.name)} holds lists or the like. Drop it.") from None
        if values.dtype.kind in "iuf":
            columns.append(Cells(pa.array([""]), codes + 1, values.to_numpy(float)))
        else:
            columns.append(Cells.of(["", *values], codes + 1))
    return Grid(columns, np.arange(len(frame)) + 1, np.full(len(frame), len(columns)))


def _decimal_mark(grid: Grid, separator: str, usual: str) -> str:
    sample: dict[str, tuple[Ints, int]] = {}
    for texts, codes, _ in grid.columns:
        marked = np.flatnonzero(matching(texts, "[.,]"))
        spread = marked[:: 1 + len(marked) * len(grid.columns) // 5000].tolist()
        sample |= {texts[code].as_py().strip(): (codes, code) for code in spread}
    try:
        # Between semicolons, 1.234 is often a thousand.
        return find_decimal(sample, usual, doubt_points=separator == "semicolon")
    except AmbiguousNumberError as error:
        codes, code = sample[error.text]
        raise InputError(
            f"{quoted(error.text)} on line {grid.lines[np.argmax(codes == code)]} could have "
            "decimals or thousands. Set decimal to point or comma."
        ) from None


def _below_header(layout: Layout, record: Record, header_test: HeaderTest) -> Layout:
    asked, fitting = record.options, np.flatnonzero(layout.fitting)
    titles = _count_titles(layout, fitting[:40]) if asked.skip == "auto" else 0
    top = int(fitting[titles])
    # Copies of the first row may be a repeated header, which must not vouch for itself.
    copies = layout.rows_where(lambda field: np.arange(len(field.kinds)) == field.codes[top])
    below = layout.without(np.r_[:top, copies, np.flatnonzero(~layout.fitting)]).fields
    header = [cell.text for cell in layout.row(top)]
    found = asked.header != "no" and header_test(layout.row(top), below)
    if not found and asked.header != "no" and top and not layout.fitting[top - 1]:
        above = layout.row(top - 1)[: layout.widths[top - 1]]
        if _lacks_row_names(above, below):
            top, found, copies = top - 1, True, copies[:0]
            header = ["", *(cell.text for cell in layout.row(top))][:-1]
        elif asked.header == "yes" and asked.skip != "auto" and not COMMENT.match(above[0].text):
            raise InputError(
                f"The header on line {layout.lines[top - 1]} has "
                f"{counted(layout.widths[top - 1], 'cell')}, but the rows have {len(header)}. "
                "Correct it, or raise skip."
            )
    found = found or asked.header == "yes"
    # Without a header, a short line of numbers above the others is a damaged row.
    numbered = np.any([field.kinds[field.codes[:top]] == NUMBER for field in layout.fields], axis=0)
    left_out = np.flatnonzero((found | layout.fitting[:top] | ~numbered) & (asked.skip == "auto"))
    record.leave_out(layout.lines[left_out], "above the table (set skip to change this)")
    if asked.skip == "auto":
        record.settle(skip=layout.lines[top] - 1)
    if asked.header == "auto":
        role = "the header" if found else "data, not as a header"
        record.note(f"Line {layout.lines[top]} was read as {role}. Set header to change this.")
    record.settle(header=found)
    if not found:
        return layout.without(left_out)
    record.leave_out(layout.lines[copies[copies > top]], "the header again")
    header[0] = header[0].removeprefix("# ")  # as NumPy writes it
    return layout.without(np.r_[left_out, top, copies]).named(header)


def _count_titles(layout: Layout, first: Ints) -> int:
    """Titles that are as wide as the table, as in a spreadsheet, where empty cells pad them."""
    kinds = np.array([field.kinds[field.codes[first]] for field in layout.fields]).T
    filled, lines = (kinds != EMPTY).sum(axis=1), layout.lines
    ends = kinds.shape[1] - (kinds != EMPTY)[:, ::-1].argmax(axis=1)
    all_words = [*((filled > 1) & ((kinds == WORD).sum(axis=1) == filled)), True]
    usual, width = np.sort(filled)[len(first) * 3 // 4], np.sort(ends)[len(first) // 2]
    for i, (row, following) in enumerate(pairwise(first)):
        leading = next(cell for cell in layout.row(row) if cell.kind != EMPTY)
        sparse = filled[i] <= max(1, usual / 2) < usual and ends[i] < width
        headed = all_words[i + 1] and not all_words[i + 2]
        apart = lines[following] - lines[row] > lines[-1] / len(lines)
        if not (
            (sparse and (headed or leading.kind != NUMBER))
            or (headed and (apart or COMMENT.match(leading.text) or filled[i] < filled[i + 1]))
        ):
            return i
    return len(first) - 1


def _lacks_row_names(cells: list[Cell], below: list[Field]) -> bool:
    """R's write.table gives the column of row names no heading."""
    first, width = below[0], max((field.number for field in below if field.filled), default=0)
    return (
        len(cells) == width - 1
        and all(cell.kind == WORD for cell in cells)
        and not COMMENT.match(cells[0].text)
        and (not first.is_numeric or (first.is_whole and len(first.values) == first.filled))
    )


def examples_only(layout: Layout, record: Record) -> Layout:
    """Without comments, damaged rows, totals and remarks. Each is left out with a note."""
    for find in (_comments, _misfits, _totals, _remarks):
        rows, reason = find(layout, record)
        record.leave_out(layout.lines[rows], reason)
        layout = layout.without(rows)
    if not len(layout.lines):
        raise InputError("The table has no rows below its header. Add some, or set header to no.")
    return layout


def _comments(layout: Layout, _: Record) -> tuple[Any, str]:
    """ "#1" among text is a value, though."""
    first = layout.fields[0]
    starts = np.flatnonzero(matching(first.texts, "^(#|%|//)")).tolist()
    marked = [code for code in starts if COMMENT.match(first.text(code))]
    spaced = [code for code in marked if first.is_numeric or first.text(code)[1:2] in " /#%"]
    wide = np.isin(first.codes, spaced)
    uneven = np.isin(first.codes, marked) & ~layout.fitting
    return uneven | (wide & (wide.sum() <= len(wide) / 2)), "a comment"


def _misfits(layout: Layout, _: Record) -> tuple[Any, str]:
    rows, width = np.flatnonzero(~layout.fitting), len(layout.fields)
    damaged = rows[layout.widths[rows] > width / 2]
    if len(damaged) > max(1, (len(layout.lines) - len(rows)) / 20):
        raise InputError(
            f"Line {layout.lines[damaged[0]]} has {layout.widths[damaged[0]]} cells where others "
            f"have {width}, and {len(damaged):,} lines differ. Correct them, or set separator."
        )
    example = " ".join(cell.text for row in rows[:1] for cell in layout.row(row))
    return rows, f"not {counted(width, 'cell')} like the other rows ({quoted(example, 40)})"


def _totals(layout: Layout, record: Record) -> tuple[Any, str]:
    """The last rows, if they say so at one end. A class called "average" occurs more than once."""
    found: dict[int, str] = {}
    rows, ends = len(layout.lines), layout.non_empty[:1] + layout.non_empty[-1:]
    for row in range(rows - 1, max(rows - 10, 2), -1) if record.options.totals == "auto" else ():
        for field in ends:
            if (
                _SUMMARY.fullmatch(text := field.cell(row).text)
                and field.counts[field.codes[row]] == 1
            ):
                found[row] = text.lower()
        if row not in found and all(field.cell(row).text for field in ends):
            break
    only_names = set(found.values()) <= {"max", "min"}  # Max is a name too
    totals = [] if only_names else sorted(found)
    return totals, "a total or other summary (set totals to change this)"


def _remarks(layout: Layout, _: Record) -> tuple[Any, str]:
    numeric = [field for field in layout.fields if field.is_numeric]
    rows = layout.rows_where(lambda field: field.kinds != NUMBER, numeric)
    worded = np.any([field.kinds[field.codes[rows]] == WORD for field in numeric], axis=0)
    few = len(numeric) > 1 and worded.sum() <= max(3, len(layout.lines) / 20)  # More are values.
    return rows[worded] if few else [], "words where the numbers belong"
