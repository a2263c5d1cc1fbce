"""How numbers are written, the same in pages, charts, reports and the command line."""

import math
from collections.abc import Callable, Iterable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

import numpy as np

from perceptron.core.arrays import Floats

_MOST_DECIMALS = 4  # enough for one row in a million
_ROUNDING_NOISE = 1e-11
_FLOAT_DIGITS = 17


def percent_decimals(fraction: float) -> int:
    """One, or as many as keep "nearly all" from reading as 100% and "a few" as 0%."""
    short = round(100 * min(fraction, 1 - fraction), 10)
    decimals = 1
    while short and decimals <= _MOST_DECIMALS and short <= 0.5 * 10**-decimals:
        decimals += 1
    return decimals


def percent(fraction: float | None) -> str:
    if fraction is None or math.isnan(fraction):
        return "–"
    if (decimals := percent_decimals(fraction)) > _MOST_DECIMALS:
        return "over 99.9999%" if fraction > 0.5 else "under 0.0001%"
    return f"{fraction:.{decimals}%}"


class Percents(list[str]):
    """Fractions as text, which remember their values so that a table can sort by them.

    Charts get the text, because a browser rounds 98.25 up where Python rounds it down.
    """

    def __init__(self, fractions: Floats) -> None:
        distinct, places = np.unique(fractions, return_inverse=True)
        texts = [percent(fraction) for fraction in distinct.tolist()]
        super().__init__(texts[place] for place in places.tolist())
        self.fractions = fractions


def number(value: float) -> str:
    """Up to five decimals, or an exponent where that would say too little."""
    if value and not 1e-3 <= abs(value) < 1e9:
        return f"{value:.4g}"
    return f"{value + 0.0:.5f}".rstrip("0").rstrip(".")


def numbers(values: Floats) -> list[str]:
    return [number(value) for value in values.tolist()]


def without_noise(values: Floats, steps: Floats | float) -> Floats:
    """0 where adding and taking away steps of that size has left only a rounding error."""
    return np.where(np.abs(values) < _ROUNDING_NOISE * np.abs(steps), 0.0, values)


def arithmetic(digits: int = 40) -> Context:
    """Decimals, because a product of many probabilities is too small for a float."""
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])


def significant(value: float | Decimal, digits: int) -> str:
    rounded = arithmetic(digits).normalize(Decimal(value))
    return f"{rounded:f}" if -5 < rounded.adjusted() < digits else f"{rounded:e}"


def rounds_to(value: Decimal | int, printed: str) -> bool:
    """`printed` is from `significant`, with four digits or more before its zeros were dropped."""
    digits = max(len(Decimal(printed).as_tuple().digits), 4)
    return arithmetic(digits).plus(Decimal(value)) == Decimal(printed)


def enough_digits(
    operands: Iterable[float | Decimal], checks: Callable[[list[str]], bool], least: int = 5
) -> list[str]:
    """The operands, with the fewest digits at which a calculator gives the printed result."""
    operands = list(operands)
    for digits in range(least, _FLOAT_DIGITS + 1):
        texts = [significant(value, digits) for value in operands]
        if checks(texts):
            break
    return texts


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
