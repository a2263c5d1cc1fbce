"""What the reader has understood so far, and what it will tell the user."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron.core.arrays import Ints
from perceptron.core.errors import listed
from perceptron.core.table_options import TableOptions


@dataclass
class Record:
    """`options` starts as the user's, and each step replaces an "auto" with what it found."""

    options: TableOptions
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
