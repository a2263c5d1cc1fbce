"""Which column holds the classes."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from perceptron.core.dataset import MAX_CLASSES
from perceptron.core.errors import InputError, listed, quoted
from perceptron.sources.tables.fields import Field

_SURE_NAMES = {"label", "labels", "class", "classes", "target", "klasė", "klase", "klasse", "clase"}
_LIKELY_NAMES = {
    *("species", "variety", "cultivar", "letter", "lettr", "digit", "fruit", "quality"),
    *("diagnosis", "outcome", "survived", "churn", "result", "output", "response", "decision"),
}
LABEL_NAMES = _SURE_NAMES | _LIKELY_NAMES


def could_be_classes(field: Field) -> bool:
    """A few values that repeat: words, or numbers that look like codes."""
    count, rows = len(field.values), field.filled
    if not 2 <= count <= MAX_CLASSES:
        return False
    if not field.is_numeric:
        return count <= 3 or count <= 0.7 * rows
    if not field.is_whole:
        return count <= 3 and rows >= 3 * count
    consecutive = field.values[-1] < field.values[0] + 1.5 * count
    return count == 2 or (count < rows and consecutive) or (count <= 10 and rows >= 4 * count)


def guess_label(fields: Sequence[Field]) -> Field:
    """By its name, or else whichever end of the table looks more like classes."""
    first, last = fields[0], fields[-1]
    if named := _by_name(fields):
        return named
    if could_be_classes(last):
        return _better_end(first, last, fields[1:-1]) if could_be_classes(first) else last
    if not last.is_numeric and len(last.values) <= 1:
        return last  # to be refused for having one class
    # A header would have named a first column of codes if they were the classes.
    codes = first.is_numeric and _counts_from_one(first) and first.key in ("", "y", "type")
    if could_be_classes(first) and len(last.values) > 1 and (codes or not first.is_numeric):
        return first
    candidates = [field for field in fields if could_be_classes(field)]
    if len(last.values) == 1 or (not candidates and not last.is_numeric):
        return last
    hint = f" (it could be {listed([f.name for f in candidates], 5)})" if candidates else ""
    raise InputError(
        f"The last column, {quoted(last.name)}, has {len(last.values):,} different values and "
        f"looks continuous, but a perceptron predicts classes. Set label to another column{hint}."
    )


def _by_name(fields: Sequence[Field]) -> Field | None:
    ends = (fields[-1], fields[0])
    for names in (_SURE_NAMES, _LIKELY_NAMES):
        for field in ends:
            sure = field.key in _SURE_NAMES
            if field.key in names and (sure or not field.is_numeric or could_be_classes(field)):
                return field
    if not set(fields[-1].key.split()).isdisjoint({"y", *LABEL_NAMES}):
        return fields[-1] if could_be_classes(fields[-1]) else None
    inner = [f for f in fields[1:-1] if f.key in LABEL_NAMES and could_be_classes(f)]
    if len(inner) > 1 or (inner and could_be_classes(fields[-1]) and inner[0].key == "class"):
        _refuse_to_choose(inner[0], inner[1] if len(inner) > 1 else fields[-1])
    return inner[0] if inner else None


def _better_end(first: Field, last: Field, inner: Sequence[Field]) -> Field:
    """Last is the custom. A column with the same values as most others is a feature, though."""
    if first.is_numeric and not last.is_numeric:
        return last
    inner = inner[:: 1 + len(inner) // 30]
    first_twins, last_twins = (sum(_alike(end, f) for f in inner) for end in (first, last))
    last_is_ordinary = last_twins > max(1, len(inner) / 2)
    if first_twins > len(inner) / 2 or (first.is_numeric and not _counts_from_one(first)):
        return last
    if last_is_ordinary and (len(last.values) > 3 or not (first.is_numeric or first.named)):
        return first
    if first.is_numeric:
        unclear = len(first.values) < len(last.values) and not first_twins and not last.named
    elif last.is_numeric:
        unclear = len(last.values) > 2 and (not last.named or len(last.values) > 10)
    else:
        fewer = len(first.values) < len(last.values)
        unclear = not last.named and not first_twins and (fewer or last_twins > 0)
    if unclear:
        _refuse_to_choose(first, last)
    return last


def _counts_from_one(field: Field) -> bool:
    return len(field.values) <= 30 and field.values[0] in (-1, 0, 1)


def _alike(one: Field, other: Field) -> bool:
    if one.is_numeric != other.is_numeric or len(other.values) > 2 * len(one.values):
        return False
    ours, theirs = np.asarray(one.values), np.asarray(other.values)
    return len(np.intersect1d(ours, theirs)) >= 0.75 * len(np.union1d(ours, theirs))


def _refuse_to_choose(one: Field, other: Field) -> NoReturn:
    raise InputError(
        f"Either {quoted(one.name)} ({len(one.values)} values) or {quoted(other.name)} "
        f"({len(other.values)} values) could be the label. Set label to the column of classes."
    )
