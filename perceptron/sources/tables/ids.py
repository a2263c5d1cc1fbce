"""Columns that say which row this is, not what it is like. In a sorted file they leak the label."""

import re

import numpy as np
import pyarrow.compute as pc

from perceptron.sources.tables.fields import Field
from perceptron.sources.tables.numbers import flags

_ID_NAME = re.compile(r"(.* )?(id|uuid)|id .*|unnamed 0( \d)?|row ?(id|names?|num|number)")
_SERIAL_NAME = re.compile(
    r"(.* )?(#|no|nr|num|number|code)|n|i|idx|index|row|obs|case|sample|serial|record|(user|p)id"
)
_DATE = r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T].*)?$|^\d\d?:\d\d(:\d\d)?$"


def why_not_a_feature(field: Field, is_first: bool) -> str:
    """The reason to leave a column out, or "" if there is none."""
    if _ID_NAME.fullmatch(field.key) and (field.is_whole or not field.is_numeric):
        return "its name says that it is an id"
    if field.is_numeric and not has_many_words(field):
        return _why_not_a_measurement(field, is_first) if field.is_whole else ""
    if flags(pc.match_substring_regex(field.spellings.values[:100], _DATE)).mean() > 0.8:
        return "it holds dates or times"
    different = len(field.spellings.values) if field.is_numeric else len(field.values)
    filled = len(field) if field.is_numeric else field.filled
    if different > max(20, filled / 2) or different == filled >= (4 if is_first else 8):
        return "most of its values occur once, as names and codes do"
    return ""


def has_many_words(field: Field) -> bool:
    """More different words than typing slips explain, as among ticket numbers."""
    words = int(np.count_nonzero(field.words))
    return words > len(field) / 10 and len(pc.unique(field.cells.filter(field.words))) > 10


def _why_not_a_measurement(field: Field, is_first: bool) -> str:
    numbers, rows = field.known, len(field.known)
    if (
        rows < 3
        or len(np.unique(numbers[:50])) < min(rows, 50) * 0.6
        or np.abs(numbers).max() > 2**63
    ):
        return ""
    different = len(field.values) / rows
    if different == 1 and (_SERIAL_NAME.fullmatch(field.key) or (is_first and field.heading == "")):
        return "it numbers the rows"
    bare = is_first and not field.named
    # The less a column's place and name suggest an id, the more rows it takes to rule out chance.
    steps = np.diff(numbers)
    if rows >= (6 if bare else 10 if is_first else 20) and (steps == 1).all() and numbers[0] <= 1:
        return "it numbers the rows"
    if rows < 20:
        return ""
    if different == 1 and (np.ptp(numbers) == rows - 1 or (is_first and (steps > 0).all())):
        return "it numbers the rows"
    if (bare or _SERIAL_NAME.fullmatch(field.key)) and different > 0.85:
        long_or_dense = np.median(numbers) >= 100_000 or (
            different == 1 and np.ptp(numbers) < 2 * rows
        )
        return "it looks like an id" if long_or_dense else ""
    return ""
