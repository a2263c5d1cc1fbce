"""Declared options: one declaration gives validation, a flag, a link parameter and a widget.

Nothing here imports NumPy, so that `perceptron --help` answers at once.
"""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, TypeVar

from perceptron.core.errors import InputError, quoted

T = TypeVar("T")

LARGEST_NUMBER = 1e100  # Products of two such numbers still fit a float.


def to_number(value: object) -> float:
    """A number as people type it, with a decimal comma or a typographic minus too."""
    if isinstance(value, str):
        if "_" in value:  # float() would read 1_0 as 10
            raise ValueError(value)
        return float(value.replace(",", ".").replace("−", "-"))
    return float(value)  # type: ignore[arg-type]


def split_cells(line: str) -> list[str]:
    """The values in one typed row. Commas between digits are decimal if spaces or ; separate."""
    line = line.strip().strip("[]()").strip().rstrip(",;")
    if re.search(r"[;\t]", line):
        return [cell.strip() for cell in re.split(r"[;\t]", line)]
    words = line.split()
    if "," not in line or (len(words) > 1 and all(_WITH_DECIMAL_COMMA.fullmatch(w) for w in words)):
        return words
    return [cell.strip() for cell in line.split(",")]


_WITH_DECIMAL_COMMA = re.compile(r"[-+−]?\d+(,\d+)?([eE][-+]?\d+)?")


class Kind:
    """What an option may hold. `read` takes a value or its text, and raises if it cannot."""

    @property
    def rule(self) -> str:
        return "text"

    def read(self, value: Any) -> Any:
        return str(value)

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Choice(Kind):
    values: tuple[str, ...]

    @property
    def rule(self) -> str:
        return "one of " + ", ".join(self.values)

    def read(self, value: Any) -> str:
        text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
        return self.values[self.values.index(text.strip().lower())]


@dataclass(frozen=True)
class Whole(Kind):
    low: int
    high: int

    @property
    def rule(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def read(self, value: Any) -> int:
        # A comma is refused: 1,000 could be one or a thousand.
        number = float(value)
        if isinstance(value, bool) or not (number.is_integer() and self.low <= number <= self.high):
            raise ValueError(value)
        return int(number)


@dataclass(frozen=True)
class Real(Kind):
    high: float
    zero_allowed: bool = False

    @property
    def rule(self) -> str:
        return (
            f"a number {'from 0 to' if self.zero_allowed else 'above 0 and at most'} {self.high:g}"
        )

    def read(self, value: Any) -> float:
        number = to_number(value)
        if not (0 < number <= self.high or (number == 0 and self.zero_allowed)):
            raise ValueError(value)
        return number


class Names(Kind):
    """Names, written as one CSV row so that a name may hold a comma."""

    @property
    def rule(self) -> str:
        return "names separated by commas"

    def read(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, str):
            value = next(csv.reader([value], skipinitialspace=True), [])
        return tuple(name for item in value if (name := str(item).strip()))

    def write(self, value: Iterable[str]) -> str:
        row = io.StringIO()
        csv.writer(row).writerow(value)
        return row.getvalue().removesuffix("\r\n")


class Numbers(Kind):
    @property
    def rule(self) -> str:
        return "finite numbers separated by commas or spaces"

    def read(self, value: Any) -> tuple[float, ...]:
        if value is None:
            return ()
        cells = split_cells(" ".join(value.splitlines())) if isinstance(value, str) else value
        numbers = tuple(to_number(cell) for cell in cells)
        if not all(abs(number) <= LARGEST_NUMBER for number in numbers):
            raise ValueError(value)
        return numbers

    def write(self, value: Iterable[float]) -> str:
        return ",".join(map(repr, value))


@dataclass(frozen=True)
class Option:
    name: str
    kind: Kind
    label: str
    help: str

    def read(self, value: object) -> Any:
        try:
            return self.kind.read(value)
        except (ValueError, TypeError, OverflowError, csv.Error):
            raise InputError(
                f"{self.name} must be {self.kind.rule}, not {quoted(value)}."
            ) from None


def option(default: T, kind: Kind, label: str, help: str) -> T:
    """Declare a field of an `Options` dataclass."""
    return field(default=default, metadata={"kind": kind, "label": label, "help": help})


@dataclass(frozen=True)
class Options:
    """Values that are checked once, when made. Each may be given as a value or as its text."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.read(getattr(self, name)))

    @classmethod
    @cache
    def declared(cls) -> dict[str, Option]:
        return {each.name: Option(each.name, **each.metadata) for each in fields(cls)}

    @classmethod
    def check_names(cls, names: Iterable[str]) -> None:
        for name in names:
            if name not in cls.declared():
                known = ", ".join(cls.declared())
                raise InputError(f"There is no option {quoted(name)}. The options are {known}.")

    def to_text(self) -> dict[str, str]:
        return {
            name: each.kind.write(getattr(self, name)) for name, each in self.declared().items()
        }
