"""One column of the file, seen both as numbers and as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.dataset import Notation, find_name
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.numbers import BLANKS, NA_WORDS
from perceptron.sources.tables.numbers import Cells, flags, parse_numbers, trim


class Spellings(NamedTuple):
    values: Cells  # each spelling once
    places: Ints  # each row's place in `values`


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    number: int  # its place in the file, from 1
    heading: str | None  # as written; None if the table has no header
    written: Cells
    cells: Cells  # the same, with the user's marks for a missing cell emptied
    numbers: Floats  # NaN where there is none
    words: Flags  # neither a number nor missing
    unit: str

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def named(self) -> bool:
        return bool(self.heading)

    def cell(self, row: int) -> str:
        return str(self.cells[row].as_py())

    def without(self, rows: Flags) -> Self:
        if not rows.any():
            return self
        return replace(
            self,
            written=self.written.filter(~rows),
            cells=self.cells.filter(~rows),
            numbers=self.numbers[~rows],
            words=self.words[~rows],
        )

    @cached_property
    def key(self) -> str:
        """The heading as lower-case words: "PassengerId" gives "passenger id"."""
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name if self.named else "")
        return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))

    @cached_property
    def spellings(self) -> Spellings:
        encoded = self.cells.dictionary_encode()
        return Spellings(trim(encoded.dictionary), encoded.indices.to_numpy().astype(np.int64))

    def spelled(self, words: Sequence[str]) -> Flags:
        """Which rows hold one of these lower-case words."""
        values, places = self.spellings
        return flags(pc.is_in(pc.utf8_lower(values), pa.array(words, pa.string())))[places]

    @cached_property
    def known(self) -> Floats:
        gaps = np.isnan(self.numbers)
        return self.numbers[~gaps] if gaps.any() else self.numbers

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers. Any other cells are judged when the column becomes a feature."""
        return len(self.known) >= max(1, int(np.count_nonzero(self.words)))

    @cached_property
    def is_whole(self) -> bool:
        parts = (self.known[:100], self.known)
        return self.is_numeric and all((part == np.floor(part)).all() for part in parts)

    @cached_property
    def values(self) -> Floats | Cells:
        """The different values, in order if they are numbers."""
        if self.is_numeric:
            return np.sort(pc.unique(pa.array(self.known + 0.0)).to_numpy())
        values = pc.unique(pc.utf8_lower(self.spellings.values))
        return values.filter(pc.invert(pc.is_in(values, pa.array(BLANKS + NA_WORDS))))

    @cached_property
    def filled(self) -> int:
        return len(self.known) if self.is_numeric else int(np.sum(~self.spelled(BLANKS + NA_WORDS)))


def read_field(
    name: str,
    number: int,
    heading: str | None,
    cells: Cells,
    decimal: str,
    missing: Sequence[str] = (),
) -> Field:
    field = Field(name, number, heading, cells, cells, *parse_numbers(cells, decimal))
    if not missing:
        return field
    marked = field.spelled([mark.lower() for mark in missing])
    marked |= Notation(decimal, tuple(missing)).marked_missing(field.numbers)
    emptied = pc.if_else(marked, "", cells)
    return Field(name, number, heading, cells, emptied, *parse_numbers(emptied, decimal))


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
