"""From cells to columns: each different cell is read as a number, a word or a gap."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron.core.arrays import Floats, Ints
from perceptron.core.caching import cached_property
from perceptron.core.dataset import Notation
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.names import find_name, folded
from perceptron.core.numbers import BLANKS, NA_WORDS, NO_NUMBER, is_number, spell
from perceptron.sources.tables.cells import Cells, matching, where

# The kinds of cell. Up to NA they are missing among text, and up to NIL among numbers.
EMPTY, BLANK, NA, NIL, WORD, NUMBER = range(6)
_KINDS = dict.fromkeys(NO_NUMBER, NIL) | dict.fromkeys(NA_WORDS, NA) | dict.fromkeys(BLANKS, BLANK)
_MOST_WORDS = 20_000  # far more than classes or categories may be
_WITH_UNIT = re.compile(r"([$€£] ?)?([-+−–\d.,'’\s]*\d[.,]?)( ?(?:[%$€£]|°?[A-Za-z]{0,4}))")
_PLAIN = {
    decimal: rf"^-?\d+([{mark}]\d+)?([eE][-+]?\d\d?)?$"
    for decimal, mark in (("point", "."), ("comma", ","))
}
# A word that starts unlike a number, and is longer than any usual mark for a gap, is just a word.
_UNCLEAR = rf"(?i)^[^a-z]*(\d|inf)|^(\S\s*){{0,{max(map(len, NO_NUMBER)) + 2}}}$"
_NUMBER_LIKE = re.compile(r"(?i)[-+−–]?([.,]?\d|inf)")


class Cell(NamedTuple):
    text: str
    kind: int
    number: float


@dataclass(frozen=True, eq=False)
class Field:
    """`kinds` and `numbers` describe the different cells, and `codes` says which each row has."""

    name: str
    number: int  # its place in the file, from 1
    heading: str | None  # as written; None if the table has no header
    texts: Any
    codes: Ints
    kinds: Ints
    numbers: Floats  # NaN where there is none
    unit: str

    def text(self, code: int) -> str:
        if code < len(self.texts):
            return _cleaned(self.texts[int(code)].as_py())
        return spell(self.numbers[code])

    def cell(self, row: int) -> Cell:
        code = self.codes[row]
        return Cell(self.text(code), self.kinds[code], self.numbers[code])

    @cached_property
    def spellings(self) -> list[str]:
        typed = self.numbers[len(self.texts) :]
        return [*map(_cleaned, self.texts.to_pylist()), *map(spell, typed)]

    @cached_property
    def key(self) -> str:
        """The heading as lower-case words: "PassengerId" gives "passenger id"."""
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.heading or "")
        return " ".join(re.findall(r"[^\W_]+|#", folded(spaced, " ")))

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each different cell."""
        return np.bincount(self.codes, minlength=len(self.kinds))

    @cached_property
    def tally(self) -> list[int]:
        """How many rows hold each kind."""
        return list(map(int, np.bincount(self.kinds, self.counts, NUMBER + 1)))

    def held(self, low: int, high: int = NUMBER) -> Ints:
        """The codes of these kinds that some row has."""
        return np.flatnonzero((self.counts > 0) & (self.kinds >= low) & (self.kinds <= high))

    @property
    def is_numeric(self) -> bool:
        """Mostly numbers. Any other cells are judged when the column becomes a feature."""
        return self.tally[NUMBER] >= max(1, self.tally[WORD])

    @property
    def filled(self) -> int:
        return self.tally[NUMBER] if self.is_numeric else sum(self.tally[NIL:])

    @cached_property
    def values(self) -> Any:
        """The different numbers in order, or else the set of different words, up to a limit."""
        if self.is_numeric:
            return np.unique(self.numbers[self.held(NUMBER)])
        return {folded(self.text(code)) for code in self.held(NIL)[:_MOST_WORDS]}

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool(
            (self.values == np.floor(self.values).clip(-1e99, 1e99)).all()
        )

    def holds(self, cell: Cell) -> bool:
        if not self.is_numeric:
            return folded(cell.text) in self.values
        words = (folded(self.text(code)) for code in self.held(WORD, WORD)[:100])
        return cell.number in self.values or folded(cell.text) in words


def read_field(number: int, cells: Cells, notation: Notation) -> Field:
    """Arrow tells most cells apart, so that only the unclear ones cost a Python call each."""
    texts = pc.utf8_trim_whitespace(cells.texts)
    marked = Notation("comma" if notation.decimal == "comma" else "point")
    known = _KINDS | {each.lower(): BLANK for each in notation.missing} | {"": EMPTY}
    plain = matching(texts, _PLAIN[marked.decimal])
    pointed = where(texts, plain)
    if marked.decimal == "comma":
        pointed = pc.replace_substring(pointed, ",", ".")
    numbers = np.append(np.full(len(texts), np.nan), cells.typed)
    numbers[: len(texts)][plain] = np.from_dlpack(pointed.cast(pa.float64()))
    kinds = np.append(np.where(plain, NUMBER, WORD), np.full(len(cells.typed), NUMBER))
    others, codes = where(texts, ~plain), np.flatnonzero(~plain)
    unit = _common_unit(others) if 2 * len(others) > len(numbers) else ""
    unclear = matching(others, "" if notation.missing else _UNCLEAR)
    for code, cell in zip(codes[unclear].tolist(), where(others, unclear).to_pylist(), strict=True):
        text = _cleaned(cell)
        kinds[code], bare = known.get(text.lower(), WORD), text.replace(unit, "").strip()
        if text.lower() not in known and _NUMBER_LIKE.match(bare) and is_number(bare):
            kinds[code], numbers[code] = NUMBER, marked.read(bare)
    gaps = notation.marked_missing(numbers)
    kinds[gaps], numbers[gaps] = BLANK, np.nan
    return Field(f"column {number}", number, None, texts, cells.codes, kinds, numbers, unit)


def _cleaned(text: str) -> str:
    """Without line breaks, doubled spaces, or single quotes round it."""
    text = " ".join(text.split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == "'" else text


def _common_unit(others: Any) -> str:
    """The currency, per cent sign or unit that most of the different cells carry."""
    sample = [
        text for text in map(_cleaned, others[:200].to_pylist()) if text.lower() not in _KINDS
    ]
    found = (_WITH_UNIT.fullmatch(text[:50]) for text in sample)
    units = Counter((each[1] or each[3]).strip() for each in found if each and is_number(each[2]))
    unit, count = (units.most_common(1) or [("", 0)])[0]
    return unit if 2 * count >= len(sample) else ""


def find_field(name: str, fields: Sequence[Field]) -> Field:
    """By heading, or else by number: "3" or "column 3"."""
    headings = [field.name for field in fields]
    place = find_name(name, headings)
    if place is None:
        place = find_name(name.lower().removeprefix("column"), [str(f.number) for f in fields])
    if place is None:
        raise InputError(f"The table has no column {quoted(name)}. It has {listed(headings)}.")
    return fields[place]


def find_fields(names: Sequence[str], fields: Sequence[Field]) -> set[int]:
    return {find_field(name, fields).number for name in names}
