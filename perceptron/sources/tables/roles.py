"""Which row is the header, which column the label, and which columns are ids."""

import re
from collections.abc import Sequence

import numpy as np

from perceptron.core.dataset import MAX_CLASSES
from perceptron.core.errors import InputError, quoted
from perceptron.sources.tables.fields import EMPTY, NIL, NUMBER, WORD, Cell, Field

_SURE_LABEL = re.compile(r"labels?|target")
_LIKELY_LABEL = re.compile(
    r"(.* )?(class(es)?|label|target)( id| name)?|klas(ė|e|se|a)|class?e|класс|species|variety"
    r"|cultivar|rūšis|diagnosis|outcome|survived|churn|result|output|response|decision"
    r"|kind|fruit|letters?|lettr|digit|quality|y|play( ?tennis)?|purchased|bought|passed|admitted"
)
_ID = re.compile(r"(.* )?(id|uuid)|id .*|unnamed 0( \d)?|row ?(id|names?|num|number)")
_SERIAL = re.compile(
    r"(.* )?(#|no|nr|num|number|code)|n|i|idx|index|row|obs(ervation)?|case|sample|serial|s ?no?|lp"
    r"|record|(user|p)id|student|patient|subject|participant|respondent|person|customer|item|entry"
)
_DATE = r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T].*)?$|^\d\d?:\d\d(:\d\d)?$"
_FEW = 3  # values


def is_header(cells: list[Cell], below: Sequence[Field]) -> bool:
    """A header is a row that does not fit its columns."""
    pairs = [(cell, field) for cell, field in zip(cells, below, strict=True) if field.filled]
    if not pairs:
        return all(cell.kind in (EMPTY, WORD) for cell in cells)
    over_numbers = [cell for cell, field in pairs if field.is_numeric]
    over_text = [(cell, field) for cell, field in pairs if cell.text and not field.is_numeric]
    words = [c for c, field in pairs if field.is_numeric and c.kind == WORD and not field.holds(c)]
    new = [cell for cell, field in over_text if not field.holds(cell)]
    if not over_numbers:  # In a tiny table a value may be new to its column, but seldom to all.
        strange = len(below[0].codes) > 20 or not all(any(f.holds(c) for f in below) for c in new)
        return len(new) > len(over_text) / 2 and strange
    numbers = [cell.number for cell in over_numbers if cell.kind == NUMBER]
    if not numbers:
        return bool(words) or (bool(new) and not any(cell.text for cell in over_numbers))
    if len(new) < len(over_text):
        return len(words) > len(over_numbers) / 2
    # Numbers over numbers: data, perhaps with a slip, unless something gives the row away.
    counts_up = len(set(np.diff(numbers).round(6))) == 1 and numbers[1] > numbers[0]
    return (
        len(words) >= len(over_numbers) / 2
        or any(len(c.text) > 1 and _LIKELY_LABEL.fullmatch(c.text.lower()) for c in words + new)
        or (counts_up and bool(words) and len(numbers) > 2)
        or _numbers_the_columns(pairs)
    )


def _numbers_the_columns(pairs: list[tuple[Cell, Field]]) -> bool:
    """As 0,1,2,3 and Letter,1,2,3 do, or evenly spaced years over quite other values."""
    numbered = [(cell.number, field) for cell, field in pairs if cell.kind == NUMBER]
    steps = set(np.diff([number for number, _ in numbered]))
    if len(steps) != 1 or min(steps) <= 0 or not all(n.is_integer() for n, _ in numbered):
        return False
    if steps != {1} or numbered[0][0] not in (0, 1, 2):
        return len(numbered) > 2 and all(
            f.filled >= 10 and not (f.is_numeric and f.values[0] <= n <= 2 * f.values[-1])
            for n, f in numbered
        )
    stranger = any(could_be_classes(f) and f.filled > 5 and not f.holds(c) for c, f in pairs)
    fractions = sum(f.is_numeric and np.mean(f.values % 1 > 0) > 0.9 for _, f in numbered)
    return len(numbered) > 5 or stranger or (fractions > 1 and pairs[0][1].filled > 5)


def could_be_classes(field: Field) -> bool:
    """A few values that repeat: words, or numbers that look like codes."""
    count, rows = len(field.values), field.filled
    if not 2 <= count <= MAX_CLASSES:
        return False
    if not field.is_numeric:
        return count <= max(_FEW, 0.7 * rows)
    if not field.is_whole:
        return count <= _FEW and rows >= 3 * count
    consecutive = -1 <= field.values[0] <= 1 and field.values[-1] < 1 + 1.5 * count
    return count == 2 or (rows >= 2 * count and consecutive) or (count <= 10 and rows >= 4 * count)


def guess_label(columns: Sequence[Field]) -> Field:
    """Names and values choose the column. Its place can only make us ask, by being an odd one."""
    if len(sure := [f for f in columns if _SURE_LABEL.fullmatch(f.key)]) == 1:
        return sure[0]
    fields = [field for field in columns if not _is_an_aside(field, columns)] or columns
    ends, codes = (fields[-1], fields[0]), list(filter(could_be_classes, fields))
    if not codes:
        lone = [quoted(f.name) for f in columns if not f.is_numeric and len(f.values) == 1]
        raise InputError(
            f"No column looks like a label. {f'{lone[-1]} has only one class. ' if lone else ''}"
            f"A label is not continuous, and has 2 to {MAX_CLASSES} classes. Set label, or add one."
        )
    coordinate = "y" if any(field.key == "x" for field in fields) else None
    named = [f for f in codes if _LIKELY_LABEL.fullmatch(f.key) and f.key != coordinate]
    rivals = named or _truth_table_output(fields) or _standing_out(codes, fields)
    if len(rivals) == 1:
        (only,) = rivals
        # A header would have said so if a first column such as "rooms" held the classes.
        doubtful = only is fields[0] and only.key and only.is_numeric and len(only.values) > _FEW
        if (named and only.key not in ("y", "class")) or (only in ends and (named or not doubtful)):
            return only
    offered = sorted(codes, key=lambda field: (field not in rivals, field not in ends))[:6]
    names = " or ".join(f"{quoted(f.name, 40)} ({len(f.values)} values)" for f in offered)
    message = f"The label could be {names}. Set label to the column of classes."
    raise InputError(message, labels=tuple(field.name for field in offered))


def _is_an_aside(field: Field, columns: Sequence[Field]) -> bool:
    """A constant, an id, or a column of remarks beside the table."""
    remarks = field.key.removesuffix("s") in ("note", "remark", "comment")
    thin = len(field.values) < 2 or field.filled < len(field.codes) / 4
    return not _LIKELY_LABEL.fullmatch(field.key) and bool(
        remarks or thin or why_an_id(field, columns)
    )


def _truth_table_output(fields: Sequence[Field]) -> list[Field]:
    """The other columns hold each combination once. For XOR, any gives the same table."""
    if len(fields[0].codes) != 2 ** (len(fields) - 1) or any(len(f.values) != 2 for f in fields):
        return []
    cells = np.array([field.codes for field in fields]).T
    rest = (np.unique(np.delete(cells, i, axis=1), axis=0) for i in range(len(fields)))
    return [field for field, rows in zip(fields, rest, strict=True) if len(rows) == len(cells)][-1:]


def _standing_out(codes: list[Field], fields: Sequence[Field]) -> list[Field]:
    """Not pixels that are mostly blank, nor one of many columns on the same scale."""
    sample = [field for field in fields[:: 1 + len(fields) // 40] if field.is_numeric]
    many = max(1, len(sample) / 3)
    if sum(f.is_whole and f.values[-1] > 9 and _zeros(f) > 0.2 for f in sample) > many:
        codes = [f for f in codes if _zeros(f) < (0.98 if len(f.values) == 2 else 0.6)]
    few = [f for f in codes if not f.is_numeric or len(f.values) <= _FEW]
    counts = [f for f in codes if f not in few and sum(_alike(f, g) for g in sample) <= many]
    # Beside words or yes-or-no, a column of counts is a rival only at an end of the table.
    return few + [field for field in counts if not few or field in (fields[0], fields[-1])]


def _zeros(field: Field) -> float:
    return float(field.counts[field.numbers == 0].sum() / field.filled)


def _alike(one: Field, other: Field) -> bool:
    if one is other or len(other.values) > 2 * len(one.values):
        return False
    shared = len(np.intersect1d(one.values, other.values))
    return shared >= 0.75 * (len(one.values) + len(other.values) - shared)


def why_an_id(field: Field, columns: Sequence[Field]) -> str:
    """Why a column says which row this is, or "". In a sorted file such a one leaks the label."""
    rows, at_an_end = field.filled, field in (columns[0], columns[-1])
    if not rows:
        return ""
    if _ID.fullmatch(field.key) and (field.is_whole or not field.is_numeric):
        return "its name says that it is an id"
    if not field.is_numeric or has_many_words(field):
        dated = [bool(re.match(_DATE, field.text(code))) for code in field.held(NIL)[:50]]
        if np.mean(dated) > 0.8:
            return "it holds dates or times"
        different, rows = len(field.held(WORD)), sum(field.tally[WORD:])
        seldom = different > max(20, rows / 2) or different == rows >= (4 if at_an_end else 8)
        return "most of its values occur once, as names and codes do" if seldom else ""
    serial = _SERIAL.fullmatch(field.key) or (at_an_end and field.heading == "")
    if not field.is_whole or rows < 3 or not (serial or (at_an_end and not field.key)):
        return ""  # A named measurement stays, however it is sorted.
    counts = field.values[0] in (0, 1) and np.ptp(field.values) == rows - 1 and rows >= 6
    if len(field.values) == rows and (serial or counts):
        return "it numbers the rows"
    long = np.median(field.values) >= 100_000 and np.mean(field.values % 10 > 0) > 0.5
    return "it looks like an id" if long and len(field.values) > max(19, 0.85 * rows) else ""


def has_many_words(field: Field) -> bool:
    """More different words than typing slips explain, as among ticket numbers."""
    return field.tally[WORD] > len(field.codes) / 10 and len(field.held(WORD, WORD)) > 10
