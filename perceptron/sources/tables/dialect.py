"""What separates the cells of a text, and how many a row has, judged by its first lines."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from perceptron.core.errors import InputError, quoted
from perceptron.core.numbers import is_number
from perceptron.core.table_options import SEPARATORS

COMMENT = re.compile(r"\s*(#(?![A-Z/0]{3,}[!?]|N/A)|%|//)")  # but not Excel's #N/A or #DIV/0!
# A cell that the right separator would have split.
_UNSPLIT = re.compile(r'[\t;,|]|^"|^[-+\d.]+ +[-+\d.]+( |$)')
_QUOTED = re.compile(r'(?<![^\n\t;,| ])"[^"]*(""[^"]*)*"')
_COMMAS_BOTH_WAYS = re.compile(r"(-?0,\d{2,}, ?|-?\d+,\d+, ){2,}[^,]+")


class Dialect(NamedTuple):
    separator: str
    width: int  # cells in a usual row
    used: int  # the same without the empty cells that end every row


def tidy(text: str, separator: str) -> str:
    """Remove the padding that would be read as empty cells, or that would hide a quote."""
    mark = SEPARATORS[separator]
    if separator == "spaces":
        text = text.replace("\t", " ").replace("\xa0", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        return text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")
    if '"' in text and ' "' in text:
        return re.sub(rf'([\n{mark}]) +"', r'\1"', text.lstrip(" "))
    return text


def split_line(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=SEPARATORS[separator]), [])
    except csv.Error:
        raise InputError(f"The line that starts {quoted(line, 20)} has too long a cell.") from None


def filled_width(cells: list[str]) -> int:
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def find_dialect(text: str, separator: str) -> Dialect:
    lines = [line for line in _head(text) if line.strip()]
    lines = ([line for line in lines if not COMMENT.match(line)] or lines)[:100]
    if not lines:
        raise InputError("The file is empty. Give a table with one row for each example.")
    if separator != "auto":
        return _try(lines, separator)[1]
    _, dialect = max((_try(lines, each) for each in SEPARATORS), key=lambda tried: tried[0])
    unclear = [line for line in lines if _COMMAS_BOTH_WAYS.fullmatch(line.strip())]
    if len(unclear) > 0.7 * len(lines):
        raise InputError(
            f"In {quoted(unclear[0])}, commas seem to mark both decimals and cells. "
            "Put semicolons between the cells, or set separator to comma."
        )
    return dialect


def _head(text: str) -> list[str]:
    """The first lines, without one that is cut short."""
    head = text[:500_000]
    if any(line.count('"') % 2 for line in head.split("\n", 200)[:200]):  # cells of several lines
        head = _QUOTED.sub(lambda cell: cell[0].replace("\n", " "), head)
    lines = head.split("\n", 2000)
    return lines[:-1] if len(lines) > 2000 or (len(text) > 500_000 and len(lines) > 1) else lines


def _try(lines: list[str], separator: str) -> tuple[float, Dialect]:
    """Score a separator: the right one gives rows of one width, with nothing left to split."""
    rows = [split_line(tidy(line, separator), separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Of widths that are equally common, the later wins, as titles come first.
    width = max(reversed(widths), key=widths.__getitem__, default=1)
    if widths[width] <= 1 and sum(len(row) == 1 and is_number(row[0]) for row in rows) > 0:
        width = 1
    usual = [row for row in rows if len(row) == width]
    used = max(map(filled_width, usual), default=0)
    cells = [cell.strip() for row in usual[-12:] for cell in row[:30]]
    whole = sum(is_number(cell) or not _UNSPLIT.search(cell) for cell in cells)
    score = len(usual) * (0.1 + whole / len(cells)) if width > 1 else 0
    return score, Dialect(separator, width, used)
