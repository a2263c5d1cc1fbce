"""Reads weights as programs print them, and how finely they were rounded."""

import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from perceptron.core.arrays import Floats
from perceptron.core.errors import InputError, quoted
from perceptron.core.numbers import LARGEST_NUMBER

MAX_CHARACTERS = 2_000_000

_DIGITS = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(rf"[-+]{_DIGITS}|(?<![\w.]){_DIGITS}")  # not the 1 of w1
_INDEX = re.compile(r"\bw\w*[\[(]\d+[\])](?=\s*[=:])")
_OTHER_FIGURE = re.compile(
    r"\b(?:epoch|step|iter|update|row|sample|column|through)[a-z_]*\s*[:=#]?\s*"
    r"\d+(?:/\d+)?(?!\.?\d)"
    rf"|\b(?:err|mistake|wrong|acc|loss|eta|lr|rate)[a-z_]*\s*[:=]?\s*[-+]?{_DIGITS}(?:/\d+)?"
    rf"|\b[eydtink]\s*[=:]\s*[-+]?{_DIGITS}"
)
_DECIMAL_COMMAS = re.compile(r"(?!.*\d\.\d)(?!.*\d,\d+,\d).*\d,\d")


@dataclass(frozen=True)
class Printout:
    weights: Floats  # one row for each set of weights printed
    rounding: Floats  # how far each may be from the value it stands for
    line_numbers: list[int]
    decimals: int  # the most that any number has


def read_printout(text: str, size: int, what: str) -> Printout:
    """Sets of `size` numbers. A set may run over several lines, as NumPy and MATLAB print them."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{what}: over {MAX_CHARACTERS:,} characters. Paste the first part of the run."
        )
    sets: list[list[Decimal]] = []
    line_numbers: list[int] = []
    for line_number, line in enumerate(text.splitlines(), 1):
        if re.search(r"\b(nan|inf)\b", line, re.IGNORECASE):
            raise InputError(
                f"{what}: line {line_number} holds a value that is not a finite number."
            )
        if not (numbers := _numbers(line, size)):
            continue
        if not sets or len(sets[-1]) == size:
            sets.append([])
            line_numbers.append(line_number)
        if len(sets[-1]) + len(numbers) > size:
            raise _wrong_count(what, line_numbers[-1], len(sets[-1]) or len(numbers), size)
        sets[-1] += numbers
    if not sets:
        raise InputError(f"{what}: there are no numbers in {quoted(text)}.")
    if len(sets[-1]) < size:
        raise _wrong_count(what, line_numbers[-1], len(sets[-1]), size)
    weights = np.array(sets, np.float64)
    if np.abs(weights).max() > LARGEST_NUMBER:
        raise InputError(f"{what}: a value is larger than {LARGEST_NUMBER:g}.")

    # Trailing zeros are often dropped, so the finest number shows the format: so many decimals
    # (as in %.4f) or so many significant digits (as in %g).
    shapes = [number.as_tuple() for numbers in sets for number in numbers]
    decimals = max(-int(shape.exponent) for shape in shapes)
    digits = max(len(shape.digits) for shape in shapes)
    places = np.array(
        [[n.adjusted() + 1 - digits if n else -decimals for n in numbers] for numbers in sets]
    )
    return Printout(
        weights, 0.5 * 10.0 ** np.clip(places, min(-decimals, 0), 0), line_numbers, decimals
    )


def _numbers(line: str, size: int) -> list[Decimal]:
    line = line.lower().replace("−", "-")
    if _DECIMAL_COMMAS.match(line):
        line = re.sub(r"(?<=\d),(?=\d)", ".", line)
    found = _NUMBER.findall(_OTHER_FIGURE.sub(" ", _INDEX.sub(" ", line)))
    if len(found) == size + 1 and re.fullmatch(r"\d+\.?", found[0]):  # a counter in front
        found = found[1:]
    return [Decimal(number) for number in found]


def _wrong_count(what: str, line_number: int, count: int, size: int) -> InputError:
    return InputError(
        f"{what}: line {line_number} has {count} number{'s' * (count > 1)}, "
        f"but this data needs {size} ({size - 1} weights and the bias)."
    )
