"""Whether a row names the columns below it."""

from collections.abc import Sequence

import numpy as np

from perceptron.core.dataset import name_key
from perceptron.core.numbers import is_number
from perceptron.sources.tables.fields import Field
from perceptron.sources.tables.label import LABEL_NAMES, could_be_classes
from perceptron.sources.tables.numbers import is_word

MAX_HEADING_LENGTH = 200


def is_header(cells: list[str], below: Sequence[Field]) -> bool:
    """A header is a row that does not fit its columns."""
    pairs = [(cell, field) for cell, field in zip(cells, below, strict=True) if field.filled]
    if not pairs:
        return all(map(is_word, filter(None, cells)))
    over_numbers = [cell for cell, field in pairs if field.is_numeric]
    words = [cell for cell, field in pairs if field.is_numeric and _is_name(cell, field)]
    over_text = [(cell, field) for cell, field in pairs if cell and not field.is_numeric]
    new = [cell for cell, field in over_text if not _occurs(cell, field)]
    if not over_numbers:
        return len(new) > len(over_text) / 2 and _could_all_be_names(cells, below)
    if not any(map(is_number, over_numbers)):
        return bool(words) or (bool(new) and not any(over_numbers))
    if len(new) < len(over_text):
        return len(words) > len(over_numbers) / 2
    # Numbers over numbers: data, perhaps with a slip, unless something gives the row away.
    numbers = [key for cell in over_numbers if isinstance(key := name_key(cell), float)]
    steps = set(np.diff(numbers).round(6))
    return (
        len(words) >= len(over_numbers) / 2
        or any(cell.lower() in LABEL_NAMES for cell in words + new)
        or (bool(words) and len(numbers) > 2 and len(steps) == 1 and numbers[1] > numbers[0])
        or _numbers_the_columns(pairs)
    )


def _is_name(cell: str, field: Field) -> bool:
    like_the_rest = bool(field.unit) and is_number(cell.replace(field.unit, "").strip())
    return is_word(cell) and not like_the_rest and not _occurs(cell, field)


def _occurs(cell: str, field: Field) -> bool:
    return bool(field.spelled([cell.lower().strip("'")]).any())


def _could_all_be_names(cells: list[str], below: Sequence[Field]) -> bool:
    """In a tiny table a value may be new to its column, but seldom to all of them."""
    names = [cell for cell in cells if cell]
    return len(below[0]) > 20 or not all(any(_occurs(n, f) for f in below) for n in names)


def _numbers_the_columns(pairs: list[tuple[str, Field]]) -> bool:
    """As 0,1,2,3 and Letter,1,2,3 do, or evenly spaced years over quite other values."""
    numbered = [(key, f) for cell, f in pairs if isinstance(key := name_key(cell), float)]
    steps = set(np.diff([number for number, _ in numbered]))
    if len(steps) != 1 or min(steps) <= 0 or not all(n.is_integer() for n, _ in numbered):
        return False
    if steps != {1} or numbered[0][0] not in (0, 1, 2):
        return len(numbered) > 2 and all(
            len(f) >= 10 and not (f.is_numeric and f.values[0] <= n <= 2 * f.values[-1])
            for n, f in numbered
        )
    strangers = [
        not _occurs(cell, field)
        for cell, field in pairs
        if could_be_classes(field) and len(field) > 5
    ]
    fractions = [
        np.mean(f.known != np.floor(f.known)) > 0.9 for _, f in numbered if len(f.known) > 5
    ]
    return len(numbered) > 5 or any(strangers) or sum(fractions) > 1


def unique_headings(cells: list[str]) -> list[str]:
    headings: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        heading = cell[:MAX_HEADING_LENGTH].strip() or f"column {number}"
        while heading in headings:
            heading += f" ({number})"
        headings[heading] = None
    return list(headings)
