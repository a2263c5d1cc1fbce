"""Every number in a program's output, with its label and how finely it was rounded."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.errors import InputError
from perceptron.core.numbers import LARGEST_NUMBER
from perceptron.core.text import decode

MAX_CHARACTERS = 2_000_000
MAX_NUMBERS = 300_000
_MOST_SLOTS = 1000

_PIECE = re.compile(
    r"(?P<number>[-+]?(?:(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d{1,3})?|(?:nan|inf)\b))"
    r"|(?P<word>[^\W\d]\w*)|(?P<open>[\[({])|(?P<close>[\])}])"
)
_DECORATION = re.compile(r"\x1b\[[\d;]*m|,? ?dtype=[\w.]+|\b(?:array|tensor|matrix)(?=\()")
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.\w{1,12}\(([^()\n]{1,40})\)")
# The 1 of "w[1] =" and of "coef 1:" is part of a name.
_INDEX = re.compile(r"(?<=[^\W\d]) ?(?:[\[(]\d{1,9}[\])](?= *[=:])|(?<= )\d{1,9}(?= *[=:]))")
_COLUMNS = re.compile(r"\s*columns?(?: \d+)?(?: (?:through|and|to)(?: \d+)?)?:?\s*")
_COMMON_FACTOR = re.compile(r"\s*1\.0+e([-+]\d{1,2})\s*\*\s*")
_LIST_COMMA = re.compile(r"\d,\d+,\d|\d,-\d")


class Slot(NamedTuple):
    """A place in the output that one print statement fills each time it runs."""

    label: str
    group: int  # which group of numbers since the label
    place: int  # in that group
    length: int  # of that group


@dataclass(frozen=True)
class Printout:
    """The arrays have an entry for each number, in the order printed."""

    text: str
    values: Floats
    decimals: Ints  # negative for 1.2e+05
    digits: Ints  # significant ones
    whole: Flags  # written with no point
    lines: Ints  # from 1
    groups: Ints  # numbers with no word or bracket between them share one
    slot_of: Ints
    slots: list[Slot]
    _labelled: dict[str, Flags] = field(default_factory=dict)

    def labelled(self, pattern: str) -> Flags:
        if pattern not in self._labelled:
            labels = {slot.label for slot in self.slots}
            fitting = set(filter(re.compile(pattern).fullmatch, labels))
            fits = np.array([slot.label in fitting for slot in self.slots], bool)
            self._labelled[pattern] = fits[self.slot_of]
        return self._labelled[pattern]

    def rounding(self, places: Ints) -> Floats:
        """Half a unit of each number's own last place, unless it only dropped its zeros."""
        decimals, digits = self.decimals[places], self.digits[places]
        finest = min(decimals.max(), 4)
        shortened = (digits < min(digits.max(), 3)) & (decimals < finest)
        # Weights that were rounded first may be printed with more zeros, as in 1.100e+00.
        values = np.nan_to_num(self.values[places])
        needed = next((n for n in range(7) if abs(values - values.round(n)).max() < 1e-12), 0)
        places_kept = np.where(shortened, finest, decimals).clip(-20, needed if needed > 2 else 20)
        return np.asarray(0.5 * 10.0**-places_kept)

    def by_slot(self, least: int) -> list[Ints]:
        """The places of each slot that was filled at least so many times."""
        counts = np.bincount(self.slot_of)
        order, ends = np.argsort(self.slot_of, kind="stable"), counts.cumsum()
        often = np.flatnonzero(counts >= least)[:_MOST_SLOTS]
        return [order[ends[slot] - counts[slot] : ends[slot]] for slot in often]


def to_text(content: bytes) -> str:
    if len(content) > 4 * MAX_CHARACTERS:
        raise _too_long("The printout")
    with suppress(InputError):
        if "\0" not in (text := decode(content)) and not text.startswith(("%PDF", "{\\rtf")):
            return text
    raise InputError("This is not plain text. Save the program's output as a .txt file.")


def read_printout(text: str, what: str, skipped: frozenset[int] = frozenset()) -> Printout:
    """`skipped` are the numbers of lines to pass over."""
    if len(text) > MAX_CHARACTERS:
        raise _too_long(what)
    scanner, text_lines = _Scanner(), _tidy(text).splitlines()
    if len(text_lines) > MAX_NUMBERS:
        raise _too_long(what)
    for line_number, line in enumerate(text_lines, 1):
        if not line.strip():
            scanner.end_block()
        elif line_number not in skipped:
            scanner.read_line(line, line_number)
    if not scanner.numbers:
        raise InputError(f"{what} has no numbers. Give what the program printed.")
    texts, powers, lines, groups = zip(*scanner.numbers, strict=True)
    written = np.array([float(each) for each in texts]).clip(-1e200, 1e200)
    values = written * 10.0 ** np.array(powers)
    values[np.abs(values) > LARGEST_NUMBER] = np.nan
    decimals, digits, whole = np.array([_precision(each) for each in texts]).T
    slots: dict[Slot, int] = {}
    slot_of = [
        slots.setdefault(Slot(label, ordinal, place, length), len(slots))
        for (label, ordinal), length in zip(
            scanner.names, np.bincount(groups).tolist(), strict=True
        )
        for place in range(length)
    ]
    return Printout(
        text,
        values,
        decimals - np.array(powers),
        digits,
        whole.astype(bool),
        np.array(lines),
        np.array(groups),
        np.array(slot_of),
        list(slots),
    )


def _too_long(what: str) -> InputError:
    return InputError(
        f"{what} is over the limit of {MAX_CHARACTERS:,} characters, or {MAX_NUMBERS:,} lines or "
        "numbers. Give the first part of the run."
    )


def _tidy(text: str) -> str:
    text = text.lower().replace("−", "-").replace("–", "-").replace("\xa0", " ")
    text = text.replace("learning rate", "learning_rate")  # A label is one word.
    text = _INDEX.sub("", _NUMPY_SCALAR.sub(r"\1", _DECORATION.sub("", text)))
    commas, points = (len(re.findall(rf"\d{mark}\d", text)) for mark in (",", r"\."))
    if commas > 4 * points and not _LIST_COMMA.search(text):
        return re.sub(r"(?<=\d),(?=\d)", ".", text)
    return text


def _precision(number: str) -> tuple[int, int, bool]:
    mantissa, _, exponent = number.lstrip("+-").partition("e")
    before, point, after = mantissa.partition(".")
    return len(after) - int(exponent or 0), len((before + after).lstrip("0")), not point + exponent


class _Scanner:
    """Splits lines into groups of numbers. A wrapped array is one group."""

    def __init__(self) -> None:
        self.numbers: list[tuple[str, int, int, int]] = []  # text, power of ten, line, group
        self.names: list[tuple[str, int]] = []  # each group's label, and its count since that
        self.heading = ""  # as in "w =", which labels the bare lines below it
        self.label, self.ordinal, self.power = "", 0, 0
        self.in_group = self.in_brackets = self.continued = False
        self.is_assignment = self.value_read = False

    def end_block(self) -> None:
        """In Octave and MATLAB, a blank line ends the value that follows "w ="."""
        if self.value_read:
            self.heading, self.value_read = "", False

    def read_line(self, line: str, line_number: int) -> None:
        if _COLUMNS.fullmatch(line):
            self.continued = not re.match(r"\s*columns? 1\b", line)
            return
        if factor := _COMMON_FACTOR.fullmatch(line):
            self.power = int(factor[1])
            return
        if not (self.in_brackets or self.continued):
            self.label, self.ordinal, self.in_group = self.heading, 0, False
        self.continued = worded = False
        for piece in _PIECE.finditer(line):
            if piece.lastgroup == "number":
                self._add(piece[0], line_number)
                continue
            self.in_group, self.in_brackets = False, piece.lastgroup == "open"
            if piece.lastgroup == "word":
                self.label, self.ordinal, self.power, worded = piece[0], 0, 0, True
        if worded:
            self.heading = self.label if line.rstrip().endswith(("=", ":")) else ""
            self.is_assignment = line.rstrip().endswith("=")
        self.value_read = self.is_assignment and not worded

    def _add(self, number: str, line_number: int) -> None:
        if not self.in_group:
            self.names.append((self.label, min(self.ordinal, 3)))
            self.in_group, self.ordinal = True, self.ordinal + 1
        self.numbers.append((number, self.power, line_number, len(self.names) - 1))
        if len(self.numbers) > MAX_NUMBERS:
            raise _too_long("The printout")
