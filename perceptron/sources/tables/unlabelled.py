"""New rows to classify, matched to the features of a data set."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.dataset import MAX_CLASSES, Column, Dataset, check_size, find_name
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.formatting import counted
from perceptron.core.numbers import BLANKS, NA_WORDS, is_number
from perceptron.core.table_options import GUESS, TableOptions
from perceptron.sources.tables.fields import Field
from perceptron.sources.tables.header import is_header
from perceptron.sources.tables.ids import why_not_a_feature
from perceptron.sources.tables.layout import Layout, read_every_row
from perceptron.sources.tables.numbers import is_word
from perceptron.sources.tables.record import Record, on_lines


@dataclass(frozen=True, eq=False)
class Unlabelled:
    frame: pd.DataFrame  # every row as it was given, all of it text
    faults: NDArray[np.object_]  # for each row, why it cannot be answered, or ""
    x: Floats  # the inputs of the rows with no fault
    notes: tuple[str, ...]


def read_unlabelled(
    content: bytes, data: Dataset, ignorable: Sequence[str] = (), options: TableOptions = GUESS
) -> Unlabelled:
    """Numbers and missing cells are read as they were in `data`.

    `ignorable` is every feature of the training table, if `data` has only some of them.
    """
    record = Record(replace(options, missing=(*data.notation.missing, *options.missing)))
    header_test = partial(_is_header, data=data, ignorable=ignorable)
    layout, misfits = read_every_row(content, record, header_test, data.notation.decimal)
    check_size(len(layout.lines), len(data.inputs))
    fields = _by_name(layout.fields, data)
    if not fields:
        fields = _by_position(layout, data, ignorable)
        pairs = [
            f"{name} from column {f.number}" for name, f in zip(data.features, fields, strict=True)
        ]
        record.note(f"Columns were matched by position: {listed(pairs, 8)}.")
    faults = _faults(fields, data)
    sound = faults == ""
    cells = [
        _cells(field.without(~sound), column, layout.lines[sound], record)
        for field, column in zip(fields, data.columns, strict=True)
    ]
    shown = [f for f in layout.fields if f.named or f in {*layout.non_empty, *fields}]
    frame = pd.DataFrame({f.name: pd.Series(f.written, dtype="str") for f in shown})
    if misfits:
        width = len(layout.fields)
        uneven = [[(row + [""] * width)[f.number - 1] for f in shown] for row in misfits.values()]
        reasons = [
            f"Line {line} has {counted(len(row), 'cell')}, not {width}."
            for line, row in misfits.items()
        ]
        order = np.append(layout.lines, list(misfits)).argsort()
        frame = pd.concat([frame, pd.DataFrame(uneven, columns=frame.columns)]).iloc[order]
        faults = np.append(faults, reasons)[order]
    return Unlabelled(frame, faults, data.encode(np.column_stack(cells)), tuple(record.notes))


def _is_header(
    cells: list[str], below: list[Field], data: Dataset, ignorable: Sequence[str]
) -> bool:
    """There may be too few rows to judge by, but the training table says what data looks like."""
    values = [*data.classes, *(name for column in data.columns for name in column.categories)]
    numeric_names = all(map(is_number, data.features))
    if all(find_name(name, cells) is not None for name in data.features):
        return not numeric_names or (len(below[0]) > 0 and len(data.features) > 2)
    if not any(map(is_number, cells)):
        words = [cell for cell in cells if is_word(cell) and not re.match(r"[-+$€£]?\d", cell)]
        return bool(words) and (
            sum(find_name(word, values) is None for word in words) > len(words) / 2
            or any(find_name(word, ignorable) is not None for word in words)
        )
    return len(below[0]) >= 10 and is_header(cells, below)


def _by_name(fields: list[Field], data: Dataset) -> list[Field]:
    """Empty if the table shares no names with the features."""
    named = [field for field in fields if field.named]
    names = [field.name for field in named]
    loose = [_letters(name) for name in names]
    found: dict[str, Field] = {}
    for feature in data.features:
        place = find_name(feature, names)
        if place is None and loose.count(_letters(feature)) == 1:
            place = loose.index(_letters(feature))
        if place is not None and named[place] not in found.values():
            found[feature] = named[place]
    if not found:
        return []
    found |= {field.name: field for field in fields if not field.named}  # blank in both tables
    if absent := [feature for feature in data.features if feature not in found]:
        raise InputError(f"The table lacks the columns {listed(absent)}. It has {listed(names)}.")
    return [found[feature] for feature in data.features]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold() or name


def _by_position(layout: Layout, data: Dataset, ignorable: Sequence[str]) -> list[Field]:
    """Just the features, or the features with a label, an id or both at the ends."""
    orders = [list(data.features)]
    if set(data.features) <= set(ignorable):
        orders.insert(0, list(ignorable))
    for spare in range(3):
        for names in orders:
            for fields in (layout.non_empty, layout.fields):
                if len(fields) == len(names) + spare and (
                    found := _peel(fields, spare, names, data)
                ):
                    return [found[names.index(feature)] for feature in data.features]
    widths = " or ".join(dict.fromkeys(str(len(names)) for names in orders))
    raise InputError(
        f"The rows have {counted(len(layout.non_empty), 'value')}, but the model needs {widths}: "
        f"{listed(orders[0])}. Give just those, or add a header with these names."
    )


def _peel(fields: list[Field], spare: int, names: list[str], data: Dataset) -> list[Field]:
    """The fields without `spare` others at the ends. Empty if that cannot be done in one way."""
    ways = []
    for start in range(spare + 1):
        kept = fields[start : start + len(names)]
        extra = [field for field in fields if field not in kept]
        if all(_is_label(f, data) or (f is fields[0] and _is_id(f)) for f in extra):
            ways.append(kept)
    if len(ways) > 1:  # headerless training data says where its features stood
        ways = [way for way in ways if [f"column {f.number}" for f in way] == names]
    return ways[0] if len(ways) == 1 else []


def _is_label(field: Field, data: Dataset) -> bool:
    if len(field.values) > MAX_CLASSES:
        return False
    return all(find_name(str(value), data.classes) is not None for value in field.values) or (
        not field.is_numeric and set(map(str, field.values)) <= {c.lower() for c in data.classes}
    )


def _is_id(field: Field) -> bool:
    if not field.is_numeric:
        return len(field.values) == len(field)
    counts_up = len(field) > 1 and np.array_equal(field.numbers, np.arange(len(field)) + 1)
    return counts_up or bool(why_not_a_feature(field, is_first=True))


def _is_missing(field: Field, column: Column) -> Flags:
    if column.categories:
        return field.spelled(BLANKS + NA_WORDS)
    return np.isnan(field.numbers) & ~field.words


def _faults(fields: list[Field], data: Dataset) -> NDArray[np.object_]:
    """Each row's first."""
    faults, empty = np.full(len(fields[0]), "", object), np.ones(len(fields[0]), bool)
    for field, column in reversed(list(zip(fields, data.columns, strict=True))):
        missing = _is_missing(field, column)
        empty &= missing
        if not column.categories:
            rows = np.flatnonzero(~(column.allows(field.numbers) | (missing & (not data.built_in))))
            faults[rows] = [column.refusal(cell) for cell in field.cells.take(rows).to_pylist()]
    faults[empty] = "It has no values."
    return faults


def _cells(field: Field, column: Column, lines: Ints, record: Record) -> NDArray[Any]:
    missing = _is_missing(field, column)
    if missing.any():
        record.note(f"{quoted(column.name)} is missing on {on_lines(lines[missing])}.")
    if not column.categories:
        return field.numbers
    values, places = field.spellings
    seen = pc.unique(values.take(places[~missing]))[:200].to_pylist()
    if new := [value for value in seen if find_name(value, column.categories) is None]:
        record.note(
            f"{quoted(column.name)} has values that training did not, "
            f"which count as missing: {listed(new, 10)}."
        )
    return np.where(missing, np.nan, np.array(values.to_pylist(), object)[places])
