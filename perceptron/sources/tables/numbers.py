"""Whole columns of text cells as numbers, without their units and marks for missing cells."""

import re
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from perceptron.core.arrays import Flags, Floats
from perceptron.core.numbers import NO_NUMBER, is_number, to_number

Cells: TypeAlias = Any  # an Arrow array of strings

_NO_NUMBERS = pa.array(NO_NUMBER)
_WITH_UNIT = re.compile(r"([$€£] ?)?([-+−–\d.,'’\s]*\d[.,]?)( ?(?:[%$€£]|°?[A-Za-z]{0,4}))")


class Parsed(NamedTuple):
    numbers: Floats  # NaN where there is none
    words: Flags  # neither a number nor missing
    unit: str = ""


def flags(mask: Any) -> Flags:
    return np.asarray(mask.to_numpy(zero_copy_only=False), bool)


def text_bytes(cells: Cells) -> NDArray[np.uint8]:
    """All the text behind the cells, perhaps with their neighbours': quick to rule things out."""
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not is_number(cell)


def trim(cells: Cells) -> Cells:
    """Without the spaces and the single quotes around them."""
    cells = pc.utf8_trim_whitespace(cells)
    if pc.any(pc.starts_with(cells, "'")).as_py():
        return pc.replace_substring_regex(cells, r"^'\s*(.*?)\s*'$", r"\1")
    return cells


def parse_numbers(cells: Cells, decimal: str) -> Parsed:
    """Clean the cells only as far as they need: most columns stop at the first step."""
    head = cells[:1000]
    if (numbers := _cast(_marks_as_nulls(cells, head), decimal)) is not None:
        return Parsed(numbers, np.zeros(len(cells), bool))
    if len(cells) > len(head) and len(pc.unique(head)) < len(head) / 4:  # clean each value once
        encoded = cells.dictionary_encode()
        numbers, words, unit = _clean_and_parse(encoded.dictionary, decimal)
        places = encoded.indices.to_numpy()
        return Parsed(numbers[places], words[places], unit)
    return _clean_and_parse(cells, decimal)


def _marks_as_nulls(cells: Cells, head: Cells) -> Cells:
    """Only the marks of missing cells that the first rows use, as each costs a pass."""
    for mark in pc.unique(head.filter(pc.is_in(pc.ascii_lower(head), _NO_NUMBERS))):
        cells = _with_nulls(cells, pc.equal(cells, mark))
    return cells


def _with_nulls(cells: Cells, missing: Any) -> Cells:
    """As pc.if_else(missing, None, cells), but sharing the text."""
    valid = np.packbits(
        np.append(np.zeros(cells.offset, bool), ~flags(missing.fill_null(True))), bitorder="little"
    )
    buffers = [pa.py_buffer(valid), *cells.buffers()[1:]]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def _clean_and_parse(cells: Cells, decimal: str) -> Parsed:
    cells = trim(cells)
    missing = pc.is_in(pc.ascii_lower(cells), _NO_NUMBERS)
    cells = _with_nulls(cells, missing)
    if (numbers := _cast(cells, decimal)) is not None:
        return Parsed(numbers, np.zeros(len(cells), bool))
    if unit := _common_unit(cells.drop_null()):
        cells = pc.utf8_trim_whitespace(pc.replace_substring(cells, unit, ""))
    # Arrow takes the plain numbers, so that only the unusual ones cost a Python call each.
    mark = "," if decimal == "comma" else r"\."
    plain = pc.match_substring_regex(cells, rf"^[-+]?\d+({mark}\d+)?$").fill_null(False)
    pointed = pc.replace_substring(pc.if_else(plain, cells, None), ",", ".")
    numbers = pointed.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    unusual = pc.match_substring_regex(cells, r"(?i)^[-+−–]?([.,]?\d|inf)").fill_null(False)
    rows = np.flatnonzero(flags(unusual) & ~flags(plain))
    numbers[rows] = [_number_or_nan(cell, decimal) for cell in cells.take(rows).to_pylist()]
    return Parsed(numbers, np.isnan(numbers) & ~flags(missing), unit)


def _number_or_nan(cell: str, decimal: str) -> float:
    try:
        return to_number(cell, "comma" if decimal == "comma" else "point")
    except ValueError:
        return np.nan


def _cast(cells: Cells, decimal: str) -> Floats | None:
    """The numbers, if every cell is a plain one."""
    if decimal == "comma":  # Swapping the two marks in the raw bytes is far faster than by cell.
        valid, offsets, text = cells.buffers()
        swapped = pa.py_buffer(bytes(text or b"").translate(bytes.maketrans(b",.", b".,")))
        cells = pa.Array.from_buffers(
            cells.type, len(cells), [valid, offsets, swapped], offset=cells.offset
        )
    try:
        cells[:50].cast(pa.float64())  # a cast is slow to fail on a long column of text
        text = text_bytes(cells)
        if text.min(initial=255) >= ord("0") and text.max(initial=0) <= ord("9"):
            with suppress(pa.ArrowInvalid):  # Bare digits parse faster as integers, if they fit.
                cells = cells.cast(pa.uint32())
        return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


def _common_unit(cells: Cells) -> str:
    """The currency, per cent sign or unit that nearly all the cells carry."""
    found = _WITH_UNIT.fullmatch(cells[len(cells) // 2].as_py()[:50]) if len(cells) else None
    unit = (found[1] or found[3]).strip() if found and is_number(found[2]) else ""
    return unit if unit and flags(pc.match_substring(cells, unit)).mean() >= 0.5 else ""
