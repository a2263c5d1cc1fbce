"""A table's cells, column by column, and the record of how they were read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.dataset import MAX_CELLS, MAX_INPUTS, MAX_ROWS, check_size
from perceptron.core.errors import InputError, listed
from perceptron.core.progress import Progress
from perceptron.core.table_options import TableOptions

MAX_BYTES = 200 * 2**20


class Cells(NamedTuple):
    """One column. Each different cell is held, and later parsed, only once."""

    texts: Any  # an Arrow array of strings
    codes: Ints  # each row's place among the texts, or after them among the typed numbers
    typed: Floats = np.empty(0)  # only a workbook and a DataFrame know that a cell is a number

    @classmethod
    def of(cls, values: Sequence[Any], codes: Ints) -> "Cells":
        """From the different values, of which floats are numbers and all others text."""
        is_typed = np.array([isinstance(value, float) for value in values], bool)
        texts = [str(value) for value in values if not isinstance(value, float)]
        places = is_typed.argsort(kind="stable").argsort()
        typed = np.array([value for value in values if isinstance(value, float)])
        return cls(pa.array(texts, pa.string()), places[codes], typed)


class Grid(NamedTuple):
    columns: list[Cells]
    lines: Ints  # each row's, in the file
    widths: Ints  # how many cells each row had, before it was cut or padded to fit


@dataclass
class Record:
    """`options` starts as the user's, and each step replaces an "auto" with what it found."""

    options: TableOptions
    progress: Progress = field(default_factory=Progress)
    notes: list[str] = field(default_factory=list)

    def settle(self, **found: Any) -> None:
        self.options = replace(self.options, **found)

    def note(self, sentence: str) -> None:
        self.notes.append(sentence)

    def leave_out(self, lines: Ints | Sequence[int], reason: str) -> None:
        if len(lines):
            self.note(f"Left out {on_lines(lines)}: {reason}.")


def on_lines(lines: Ints | Sequence[int]) -> str:
    """As in "line 3" or "lines 3, 5, 8 and 20 more"."""
    shown = listed([str(line) for line in lines[:20]])
    more = f" and {len(lines) - 20:,} more" if len(lines) > 20 else ""
    return f"line {shown}" if len(lines) == 1 else f"lines {shown}{more}"


def matching(texts: Any, pattern: str) -> Flags:
    # Arrow's own to_numpy imports pandas, which takes longer than most tables do.
    return np.from_dlpack(pc.match_substring_regex(texts, pattern).cast(pa.uint8())) > 0


def where(texts: Any, flags: Flags) -> Any:
    bits = pa.py_buffer(np.packbits(flags, bitorder="little"))  # pa.array would import pandas too.
    return texts.filter(pa.Array.from_buffers(pa.bool_(), len(flags), [None, bits]))


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file is over the limit of {MAX_BYTES >> 20} MB. Keep fewer rows or columns."
        )


def check_extent(lines: int, width: int) -> None:
    """Twice the data set's limits, as blank lines and unused columns still count here."""
    if lines > 2 * MAX_ROWS + 100 or width > 2 * MAX_INPUTS or lines * width > 2 * MAX_CELLS:
        check_size(lines, width)
