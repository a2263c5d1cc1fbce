"""Declared options: one declaration gives validation, a flag, a link parameter and a widget.

Nothing here imports NumPy, so that `perceptron --help` answers at once.
"""

import csv
import io
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Self, TypeVar

from perceptron.core.errors import InputError, quoted
from perceptron.core.numbers import (
    LARGEST_NUMBER,
    AmbiguousNumberError,
    find_decimal,
    split_cells,
    to_number,
)

T = TypeVar("T")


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
    values: Collection[str]

    @property
    def rule(self) -> str:
        return "one of " + ", ".join(self.values)

    def read(self, value: Any) -> str:
        text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
        if (text := text.strip().lower()) not in self.values:
            raise ValueError(value)
        return text


@dataclass(frozen=True)
class Whole(Kind):
    low: int
    high: int

    @property
    def rule(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def read(self, value: Any) -> int:
        number = to_number(value)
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
        cells = list(cells)
        decimal = find_decimal(cell for cell in cells if isinstance(cell, str))
        numbers = tuple(to_number(cell, decimal) for cell in cells)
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
        except AmbiguousNumberError as error:
            raise InputError(f"{self.name}: {error}") from None
        except (ValueError, TypeError, OverflowError, csv.Error):
            raise InputError(
                f"{self.name} must be {self.kind.rule}, not {quoted(value)}."
            ) from None

    def accepts(self, value: object) -> bool:
        with suppress(InputError):
            self.read(value)
            return True
        return False

    def write(self, value: Any) -> str:
        """As text. A value that breaks the rule is written as it is, for its message to name."""
        with suppress(InputError):
            value = value if isinstance(value, str) else self.read(value)
        return value if isinstance(value, str) else self.kind.write(value)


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

    @classmethod
    def from_text(cls, texts: Mapping[str, str]) -> Self:
        """Any names that are not options are passed over."""
        return cls(**{name: texts[name] for name in cls.declared() if name in texts})

    def to_text(self) -> dict[str, str]:
        return {
            name: each.kind.write(getattr(self, name)) for name, each in self.declared().items()
        }

    def changed(self) -> dict[str, str]:
        """Those that differ from their defaults, as text."""
        defaults = type(self)().to_text()
        return {name: text for name, text in self.to_text().items() if text != defaults[name]}
