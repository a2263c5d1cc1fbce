"""From one sheet of an xlsx, xls or ods workbook to its cells, with their types."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.names import find_name
from perceptron.core.progress import CancelledError
from perceptron.sources.tables.cells import Cells, Grid, Record, check_extent

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_WORKBOOK_CELLS = 5_000_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# The address of an xlsx cell that holds something; one that is only formatted closes with "/>".
_FILLED = rb"""\sr=["']%s["'][^<>/]*><(?:\w+:)?(?:v|is|f)\b"""
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?/?>")

Range = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, as row and column


def is_workbook(content: bytes) -> bool:
    if content.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
            names = {name.lower() for name in zipfile.ZipFile(io.BytesIO(content)).namelist()}
            return "xl/workbook.xml" in names or {"content.xml", "mimetype"} <= names
    return content.startswith(_OLD_EXCEL)


def read_workbook(content: bytes, record: Record) -> Grid | str:
    """Text, if it is a CSV file that a spreadsheet opened without splitting its lines."""
    try:
        ods = None if content.startswith(_OLD_EXCEL) else _inspect(content, record)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _choose_sheet(book, record, with_merged=ods is None)
        record.progress.expect(nbytes=120 * sheet.height * sheet.width)
        rows = sheet.to_python(skip_empty_area=False)
        merged = (
            sheet.merged_cell_ranges if ods is None else ods[book.sheet_names.index(sheet.name)]
        )
    except (InputError, CancelledError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine's panics are not Exceptions
        raise InputError(
            "This workbook is damaged or locked. Save it again as xlsx or CSV."
        ) from error
    if sheet.width <= 1:
        return "\n".join(str(row[-1]) for row in rows)
    check_extent(len(rows), width := len(rows[0]))
    cells = np.array(rows, object)
    for (top, left), (bottom, right) in merged:
        if top < len(rows) and left < width:
            # Words across columns are a title, which must stay as narrow as it was.
            right = left if isinstance(cells[top, left], str) else right
            cells[top : bottom + 1, left : right + 1] = cells[top, left]
    return Grid(list(map(_column, cells.T)), np.arange(len(rows)) + 1, np.full(len(rows), width))


def _column(cells: Any) -> Cells:
    places: dict[float | str, int] = {}
    codes = np.array([places.setdefault(_value(cell), len(places)) for cell in cells])
    return Cells.of(list(places), codes)


def _value(cell: object) -> float | str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return float(cell) if isinstance(cell, int | float) else str(cell)


def _inspect(content: bytes, record: Record) -> list[list[Range]] | None:
    """calamine allocates the whole rectangle that a sheet spans, and aborts if it cannot.

    Returns each sheet's merged cells if this is ods, where calamine does not report them.
    """
    archive = zipfile.ZipFile(io.BytesIO(content))
    too_large = InputError(
        f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. "
        "Save the sheet as CSV."
    )
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise too_large
    record.progress.expect(size / 10e6, 3 * size)
    area, shared_cells, longest_shared, merged = 0, 0, 0, None
    for part in archive.infolist():
        xml = archive.open(part).read(part.file_size)
        if part.filename == "content.xml":
            sheets = list(_ods_sheets(xml))
            area, merged = area + sum(each[0] for each in sheets), [each[1] for each in sheets]
        elif b"sheetData" in xml:
            area, shared_cells = area + _xlsx_area(xml), shared_cells + xml.count(b't="s"')
        elif "sharedstrings" in part.filename.lower():
            longest_shared = max(map(len, xml.split(b"si>")))
    if shared_cells * longest_shared > 20 * MAX_UNPACKED_BYTES:  # each cell gets its own copy
        raise too_large
    if area > MAX_WORKBOOK_CELLS:
        raise InputError(
            f"The workbook spans {area:,} cells; the limit is {MAX_WORKBOOK_CELLS:,}. "
            "Delete any stray cell far from the table, or save the sheet as CSV."
        )
    record.progress.expect(nbytes=150 * area + shared_cells * longest_shared)
    return merged


def _xlsx_area(xml: bytes) -> int:
    rows = set(re.findall(_FILLED % rb"[A-Za-z]+(\d+)", xml))
    columns = set(re.findall(_FILLED % rb"([A-Za-z]{1,8})\d+", xml))
    width = max(
        (sum(c % 32 * 26**i for i, c in enumerate(name[::-1])) for name in columns), default=0
    )
    if re.search(rb"""<c(?![^>]*\sr=)[ >]""", xml):  # addresses are optional
        rows.update(re.findall(rb"""row\s[^<>]*?\br=["'](\d+)""", xml), [xml.count(b"<row")])
        width += max(row.count(b"<c") for row in xml.split(b"<row"))
    return max(map(int, rows), default=0) * width


def _ods_sheets(xml: bytes) -> Iterator[tuple[int, list[Range]]]:
    for sheet in re.split(rb"<table:table[\s>]", xml)[1:]:
        row = next_row = column = height = width = 0
        merged = []
        for tag, details in (found.groups(b"") for found in _ODS_TAG.finditer(sheet)):
            counts = {name: int(n) for name, n in re.findall(rb'number-(\S+)="(\d+)"', details)}
            if tag == b"table-row":
                row, next_row, column = next_row, next_row + counts.get(b"rows-repeated", 1), 0
                continue
            down, across = counts.get(b"rows-spanned", 1), counts.get(b"columns-spanned", 1)
            if down * across > 1:
                merged.append(((row, column), (row + down - 1, column + across - 1)))
            column += counts.get(b"columns-repeated", 1)
            if b"value" in details:
                height, width = next_row, max(width, column)
        yield height * width, merged


def _choose_sheet(book: CalamineWorkbook, record: Record, with_merged: bool) -> CalamineSheet:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    chosen = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible] or names
    if wanted := record.options.sheet:
        numbers = [str(i + 1) for i in range(len(names))]
        places = [
            place for each in (names, numbers) if (place := find_name(wanted, each)) is not None
        ]
        if not places:
            raise InputError(f"The workbook has no sheet {quoted(wanted)}. It has {listed(names)}.")
        chosen = [names[places[0]]]
    loaded = (book.get_sheet_by_name(name, load_merged_cells=with_merged) for name in chosen)
    sheet = max(loaded, key=lambda each: each.height * each.width)
    if not wanted and (others := [name for name in names if name != sheet.name]):
        record.note(
            f"Read the largest sheet, {quoted(sheet.name)}. The other sheets: {listed(others)}."
        )
    record.settle(sheet=sheet.name)
    return sheet
