"""Rows to classify or to test on. They are read as the training table was, and teach it nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import MAX_CLASSES, Column, Dataset
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.formatting import counted
from perceptron.core.names import find_name, folded, name_key
from perceptron.core.progress import Progress
from perceptron.core.table_options import GUESS, TableOptions
from perceptron.sources.tables.cells import Record, on_lines
from perceptron.sources.tables.features import Feature, to_inputs
from perceptron.sources.tables.fields import NA, NIL, NUMBER, WORD, Cell, Field
from perceptron.sources.tables.layout import Layout, examples_only, read_layout
from perceptron.sources.tables.roles import is_header, why_an_id


class Unlabelled(NamedTuple):
    given: dict[str, NDArray[np.object_]]  # every row as it was written, by heading
    faults: NDArray[np.object_]  # for each row, why it cannot be answered, or ""
    x: Floats  # the inputs of the rows with no fault
    notes: tuple[str, ...]


def read_unlabelled(
    content: bytes,
    data: Dataset,
    all_features: Sequence[str] = (),
    options: TableOptions = GUESS,
    progress: Progress | None = None,
) -> Unlabelled:
    """`all_features` are those of the training table, if `data` has only some of them."""
    missing = (*data.notation.missing, *options.missing)
    record = Record(replace(options, missing=missing), progress or Progress())
    layout = read_layout(content, record, data.notation, partial(_is_header, data, all_features))
    fields = _by_name(layout, data) or _by_position(layout, data, all_features, record)
    faults = _faults(layout, fields, data)
    x = _inputs(layout.without(faults != ""), fields, data, record)
    shown = [f for f in layout.fields if f.heading or f.filled or f in fields]
    record.progress.expect(nbytes=sum(70 * len(f.kinds) + 24 * len(f.codes) for f in shown))
    given = {field.name: np.array(field.spellings, object)[field.codes] for field in shown}
    return Unlabelled(given, faults, x, tuple(record.notes))


def read_test(source: Any, name: str, data: Dataset, progress: Progress | None = None) -> Dataset:
    """`data` with a test table's rows after its own. `source` is bytes or a DataFrame."""
    options = replace(data.read_with, sheet="", missing=data.notation.missing, encoding="auto")
    record = Record(options, progress or Progress())
    try:
        x, y = _test_rows(source, data, record)
    except InputError as error:
        raise type(error)(f"The test table {quoted(name)}: {error}") from None
    record.progress.expect(nbytes=data.x.nbytes + x.nbytes)
    return data.with_test(name, x, y, record.notes)


def _test_rows(source: Any, data: Dataset, record: Record) -> tuple[Floats, Ints]:
    layout = read_layout(source, record, data.notation, partial(_is_header, data, ()))
    layout = examples_only(layout, record) if isinstance(source, bytes) else layout
    fields = _by_name(layout, data) or _by_position(layout, data, (), record)
    spare = [field for field in layout.non_empty if field not in fields]
    named = [field for field in spare if folded(field.name) == folded(data.label)]
    if len(labels := named or [field for field in spare if _is_label(field, data)]) != 1:
        raise InputError(f"It has no column {quoted(data.label)}, so it can only be classified.")
    (label,) = labels
    y = _places(label, data.classes, NA)[label.codes]
    unknown = listed([label.text(code) or "empty" for code in np.unique(label.codes[y < 0])[:6]], 5)
    if (y < 0).all():
        raise InputError(f"Its labels ({unknown}) are none of the classes {listed(data.classes)}.")
    record.leave_out(layout.lines[y < 0], f"no class that the training table has ({unknown})")
    faults = _faults(layout, fields, data)
    if len(faulty := np.flatnonzero((faults != "") & (y >= 0))):
        raise InputError(f"Line {layout.lines[faulty[0]]}: {faults[faulty[0]]}")
    return _inputs(layout.without(y < 0), fields, data, record), y[y >= 0]


def _is_header(
    data: Dataset, all_features: Sequence[str], cells: list[Cell], below: list[Field]
) -> bool:
    """There may be too few rows to judge by, but the training table says what data looks like."""
    values = [*data.classes, *(name for column in data.columns for name in column.categories)]
    texts, rows = [cell.text for cell in cells], len(below[0].codes)
    if all(find_name(name, texts) is not None for name in data.features):
        return any(cell.kind == WORD for cell in cells) or (rows > 0 and len(data.features) > 2)
    if all(cell.kind != NUMBER for cell in cells):
        words = [c.text for c in cells if c.kind == WORD and not re.match(r"[-+$€£]?\d", c.text)]
        strangers = sum(find_name(word, values) is None for word in words)
        headings = any(find_name(word, all_features) is not None for word in words)
        return headings or strangers > len(words) / 2
    return rows >= 10 and is_header(cells, below)


def _by_name(layout: Layout, data: Dataset) -> list[Field]:
    """Each feature's field. Empty if the tables share no names."""
    named = {field.name: field for field in layout.fields if field.heading}
    loose = {_letters(name): field for name, field in named.items() if name not in data.features}
    found = {name: named.get(name) or loose.pop(_letters(name), None) for name in data.features}
    if not any(found.values()):
        return []
    found |= {field.name: field for field in layout.fields if not field.heading}  # blank in both
    if absent := [name for name in data.features if not found[name]]:
        raise InputError(
            f"The table lacks the columns {listed(absent)}. It has {listed([*named])}."
        )
    return [field for name in data.features if (field := found[name])]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name)) or name


def _by_position(
    layout: Layout, data: Dataset, all_features: Sequence[str], record: Record
) -> list[Field]:
    orders = [*([all_features] if set(data.features) <= set(all_features) else []), data.features]
    for spare, order, fields in product(range(3), orders, (layout.non_empty, layout.fields)):
        if len(fields) == len(order) + spare and (kept := _peel(fields, order, data)):
            found = {name: kept[order.index(name)] for name in data.features}
            if pairs := [f"{name} from {f.name}" for name, f in found.items() if name != f.name]:
                record.note(f"Columns were matched by position: {listed(pairs, 8)}.")
            return list(found.values())
    numbered = {field.name: field for field in layout.fields}
    if {*data.features, data.label} <= numbered.keys():  # Neither table has a header.
        return [numbered[name] for name in data.features]
    widths = " or ".join(dict.fromkeys(str(len(order)) for order in orders))
    raise InputError(
        f"The rows have {counted(len(layout.non_empty), 'value')}, but the model needs {widths}: "
        f"{listed(list(orders[0]))}. Give just those, or add a header with these names."
    )


def _peel(fields: list[Field], names: Sequence[str], data: Dataset) -> list[Field]:
    """Without a label at an end, and an id in front. Empty if there is not just one way."""
    first, ways, rows = fields[0], [], len(fields[0].codes)
    counts_up = rows > 1 and np.array_equal(first.numbers[first.codes], np.arange(rows) + 1)
    names_rows = not first.is_numeric and len(first.values) == rows
    has_id = counts_up or names_rows or why_an_id(first, fields)
    for start in range(len(fields) - len(names) + 1):
        extra = fields[:start] + fields[start + len(names) :]
        if all(_is_label(field, data) or (field is first and has_id) for field in extra):
            ways.append(fields[start : start + len(names)])
    if len(ways) > 1:  # Training data with no header says where its features stood.
        ways = [way for way in ways if [f"column {f.number}" for f in way] == list(names)]
    return ways[0] if len(ways) == 1 else []


def _is_label(field: Field, data: Dataset) -> bool:
    few = len(held := field.held(NIL)) <= 3 * MAX_CLASSES
    return few and bool((_places(field, data.classes, NIL)[held] >= 0).all())


def _places(field: Field, names: Sequence[str], lowest_kind: int) -> Any:
    """Each different cell's place among the names, or -1. Some test files add a full stop."""
    places, exact = np.full(len(field.kinds), -1), {name: i for i, name in enumerate(names)}
    loose = {name_key(name): i for name, i in exact.items()}
    for code in field.held(lowest_kind):
        text = field.text(code)
        places[code] = exact.get(text, loose.get(name_key(text), exact.get(text.rstrip("."), -1)))
    return places


def _missing(field: Field, column: Column) -> Any:
    return field.kinds <= (NA if column.categories else NIL)


def _faults(layout: Layout, fields: list[Field], data: Dataset) -> NDArray[np.object_]:
    """Each row's first."""
    faults = np.full(len(layout.lines), "", object)
    columns = dict(zip(fields, data.columns, strict=True))
    for field, column in reversed(columns.items()):
        sound = column.allows(field.numbers) | (_missing(field, column) & (not data.built_in))
        if not column.categories and not sound[field.counts > 0].all():
            rows = np.flatnonzero(~sound[field.codes])
            faults[rows] = [column.refusal(field.text(code)) for code in field.codes[rows]]
    empty = layout.rows_where(lambda field: _missing(field, columns[field]), fields)
    faults[empty] = "It has no values."
    for row in np.flatnonzero(~layout.fitting):
        cells = counted(layout.widths[row], "cell")
        faults[row] = f"Line {layout.lines[row]} has {cells}, not {len(layout.fields)}."
    return faults


def _inputs(layout: Layout, fields: list[Field], data: Dataset, record: Record) -> Floats:
    features = []
    for number, column in zip((field.number for field in fields), data.columns, strict=True):
        field, name = layout.fields[number - 1], quoted(column.name)
        if (missing := _missing(field, column))[field.counts > 0].any():
            record.note(f"{name} is missing on {on_lines(layout.lines[missing[field.codes]])}.")
        values = _places(field, column.categories, NIL) if column.categories else field.numbers
        held = field.held(NIL)[:200] if column.categories else ()
        if new := listed([field.text(code) for code in held if values[code] < 0], 10):
            record.note(f"{name} has values that training did not, which count as missing: {new}.")
        features.append(Feature(column, values, field.codes))
    return to_inputs(features, len(layout.lines), record.progress)
