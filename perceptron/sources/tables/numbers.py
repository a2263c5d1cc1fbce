"""Text cells as numbers, however people and spreadsheets spell them."""

import re
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.errors import InputError, quoted

Cells: TypeAlias = Any  # an Arrow array of strings

BLANKS = ("", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
NA_WORDS = ("na", "n/a", "nan", "null", "<na>", "\\n")
# Among text these are values like any other; among numbers they can only mean "missing".
_NO_NUMBER = (
    *BLANKS,
    *NA_WORDS,
    "none",
    "nil",
    "missing",
    "unknown",
    "n.a.",
    ".",
    "-",
    "--",
    "–",
    "—",
)

_NO_NUMBERS = pa.array(_NO_NUMBER)

_PLAIN = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
_SPACE = " \xa0\u202f'’"  # what may stand between thousands, whatever the decimal mark
_DIGITS = rf"[-+−–]?(?:\d{{1,3}}(?:[{_SPACE}.,]\d{{3}})+|\d*)(?:\d[.,]?|[.,]\d+)?(?:[eE][-+−]?\d+)?"
_NUMBER = re.compile(rf"(?=[-+−–]?[.,]?\d){_DIGITS}", re.ASCII)
_WITH_UNIT = re.compile(rf"([$€£] ?)?{_NUMBER.pattern}( ?(?:[%$€£]|°?[^\W\d]{{0,4}}))", re.ASCII)


class Parsed(NamedTuple):
    numbers: Floats  # NaN where there is none
    words: Flags  # neither a number nor missing
    unit: str = ""


def flags(mask: Any) -> Flags:
    return np.asarray(mask.to_numpy(zero_copy_only=False), bool)


def text_bytes(cells: Cells) -> NDArray[np.uint8]:
    """All the text behind the cells, perhaps with their neighbours': quick to rule things out."""
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)


def is_number(cell: str) -> bool:
    return len(cell) < 400 and bool(_NUMBER.fullmatch(cell) or re.match(_PLAIN, cell))


def is_word(cell: str) -> bool:
    return cell.lower() not in _NO_NUMBER and not is_number(cell)


def trim(cells: Cells) -> Cells:
    """Without the spaces and the single quotes around them."""
    cells = pc.utf8_trim_whitespace(cells)
    if pc.any(pc.starts_with(cells, "'")).as_py():
        return pc.replace_substring_regex(cells, r"^'\s*(.*?)\s*'$", r"\1")
    return cells


def find_decimal(columns: list[Cells], lines: Ints, separator: str) -> str:
    """The decimal mark that the cells prove. 1,234 alone proves nothing, and is refused."""
    cells = trim(pa.concat_arrays(columns))

    def find(pattern: str) -> Flags:
        return flags(pc.match_substring_regex(cells, rf"^[-+−$€£]?({pattern}) ?[%€]?$"))

    proof, doubt = {}, {}
    for name, mark, other in (("point", r"\.", ","), ("comma", ",", r"\.")):
        doubt[name] = find(rf"[1-9]\d{{0,2}}{mark}\d{{3}}")
        decimals = find(rf"[\d{other}{_SPACE}]*{mark}\d+([eE][-+]?\d+)?")
        thousands = find(rf"\d{{1,3}}({other}\d{{3}}){{2,}}")
        proof[name] = np.sum((decimals & ~doubt[name]) | thousands)
    decimal, other = ("comma", "point") if proof["comma"] > proof["point"] else ("point", "comma")
    unclear = doubt[other] & (proof[other] > 0 or not proof[decimal])
    if separator == "semicolon" and not proof[decimal]:  # where 1.234 is often a thousand
        unclear |= doubt["point"]
    if unclear.any():
        place = int(unclear.argmax())
        raise InputError(
            f"{quoted(cells[place])} on line {lines[place % len(lines)]} could have decimals or "
            "thousands. Set decimal to point or comma."
        )
    return decimal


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
    cells = pc.replace_substring_regex(cells, "[−–]", "-")
    gap = f"[{_SPACE},]" if decimal == "point" else f"[{_SPACE}.]"
    grouped = pc.match_substring_regex(cells, rf"^[-+]?[1-9]\d{{0,2}}({gap}\d{{3}})+([.,]\d*)?$")
    if pc.any(grouped).as_py():
        cells = pc.if_else(grouped, pc.replace_substring_regex(cells, gap, ""), cells)
    cells = pc.replace_substring(cells, ",", ".")
    plain = pc.match_substring_regex(cells, _PLAIN).fill_null(False)
    numbers = pc.if_else(plain, cells, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return Parsed(numbers, ~flags(plain) & ~flags(missing), unit)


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
    unit = (found[1] or found[2]).strip() if found else ""
    return unit if unit and flags(pc.match_substring(cells, unit)).mean() >= 0.5 else ""
