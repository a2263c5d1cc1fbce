"""How numbers are written, the same in pages, charts, reports and the command line."""

import math

import numpy as np

from perceptron.core.arrays import Floats


def percent(fraction: float | None) -> str:
    return "–" if fraction is None or math.isnan(fraction) else f"{fraction:.1%}"


def percents(fractions: Floats) -> list[str]:
    """Charts get these as text, because a browser rounds 98.25 up where Python rounds it down."""
    distinct, places = np.unique(fractions, return_inverse=True)
    texts = [percent(fraction) for fraction in distinct.tolist()]
    return [texts[place] for place in places.tolist()]


def number(value: float) -> str:
    """Up to five decimals, or an exponent where that would say too little."""
    if value and not 1e-3 <= abs(value) < 1e9:
        return f"{value:.4g}"
    return f"{value + 0.0:.5f}".rstrip("0").rstrip(".")


def numbers(values: Floats) -> list[str]:
    return [number(value) for value in values.tolist()]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
