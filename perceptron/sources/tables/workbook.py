"""One sheet of an xlsx workbook as CSV, a line for each of its rows."""

import csv
import io
import re
import zipfile
from functools import partial
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from perceptron.core.dataset import find_name
from perceptron.core.errors import InputError, listed, quoted
from perceptron.sources.tables.limits import MAX_UNPACKED_BYTES, MAX_WORKBOOK_CELLS
from perceptron.sources.tables.record import Record

# The address of a cell that holds something; a cell that is only formatted closes with "/>".
_FILLED = rb"""\sr=["']%s["'][^<>/]*><(?:\w+:)?(?:v|is|f)\b"""
_ROWS = re.compile(_FILLED % rb"[A-Za-z]+(\d+)")
_COLUMNS = re.compile(_FILLED % rb"([A-Za-z]+)\d+")


def workbook_to_csv(content: bytes, record: Record) -> str:
    try:
        _check_unpacked_size(content)
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(content)), record)
        rows = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine's panics are not Exceptions
        raise InputError("This workbook is damaged. Save it again as xlsx or CSV.") from error
    if sheet.width == 1:  # a CSV file that a spreadsheet opened without splitting its lines
        return "\n".join(row[-1] for row in rows)
    record.settle(separator="tab")
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal tells 1.234 from a typed thousand.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(cell).upper() if isinstance(cell, bool) else " ".join(str(cell).split())


def _check_unpacked_size(content: bytes) -> None:
    """calamine allocates the whole rectangle that a sheet spans, and aborts if it cannot."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
        raise InputError(
            "This is a zip archive or a document, not an xlsx workbook. "
            "Unpack it, or save the table as xlsx or CSV."
        )
    too_large = InputError(
        f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. "
        "Save the sheet as CSV."
    )
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise too_large
    area = shared_cells = longest_shared = 0
    for part in archive.infolist():
        xml = archive.open(part).read(part.file_size)
        if b"sheetData" in xml:
            area += _area(xml)
            shared_cells += xml.count(b't="s"')
        elif "sharedstrings" in part.filename.lower():
            longest_shared = max(map(len, xml.split(b"si>")))
    if shared_cells * longest_shared > 20 * MAX_UNPACKED_BYTES:  # each cell gets its own copy
        raise too_large
    if area > MAX_WORKBOOK_CELLS:
        raise InputError(
            f"The workbook spans {area:,} cells; the limit is {MAX_WORKBOOK_CELLS:,}. "
            "Delete any stray cell far from the table, or save the sheet as CSV."
        )


def _area(xml: bytes) -> int:
    rows, columns = set(_ROWS.findall(xml)), set(_COLUMNS.findall(xml))
    width = max(map(_column_number, columns), default=0)
    if re.search(rb"""<c(?![^>]*\sr=)[ >]""", xml):  # addresses are optional
        rows.update(re.findall(rb"""row\s[^<>]*?\br=["'](\d+)""", xml), [xml.count(b"<row")])
        width += max(row.count(b"<c") for row in xml.split(b"<row"))
    return max(map(int, rows), default=0) * width


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(letters.upper()[:-9:-1]))


def _choose_sheet(book: CalamineWorkbook, record: Record) -> CalamineSheet:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted := record.options.sheet:
        place = find_name(wanted, names)
        if place is None:
            place = find_name(wanted, [str(i + 1) for i in range(len(names))])
        if place is None:
            raise InputError(f"The workbook has no sheet {quoted(wanted)}. It has {listed(names)}.")
        sheet = load(names[place])
    else:
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        sheet = max(map(load, visible or names), key=lambda s: s.height * s.width)
        if others := [name for name in names if name != sheet.name]:
            record.note(
                f"Read the largest sheet, {quoted(sheet.name)}. "
                f"Set sheet to read another: {listed(others)}."
            )
    record.settle(sheet=sheet.name)
    return sheet
