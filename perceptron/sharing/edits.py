"""Changes made to a table by hand. They are kept apart from its file, so a link can carry them."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.core.formatting import counted
from perceptron.core.names import find_name
from perceptron.sources.tables.canonical import from_rows, rows_of
from perceptron.sources.tables.reading import Table

MAX_EDITED_CELLS = 50_000

# New cells by heading, or None for a deleted row. Rows go by their line in the file, which stays
# the same however the file is read. Added rows are -1, -2 and so on.
Edits = dict[int, dict[str, Any] | None]


def can_edit(data: Dataset) -> bool:
    return len(data.y) * len(data.columns) <= MAX_EDITED_CELLS


def read_edits(text: bytes) -> Edits:
    try:
        rows = json.loads(text).items()
        return {int(line): None if cells is None else dict(cells) for line, cells in rows}
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise InputError("The link's edits are damaged. Copy the whole link again.") from None


def edited_rows(table: Table, edits: Edits) -> dict[int, list[Any]]:
    """By line, the label last. Text is a str, a number a float, and a missing cell is None."""
    data = table.dataset
    if not can_edit(data):
        raise InputError(f"Only tables of up to {MAX_EDITED_CELLS:,} values can be edited.")
    known = {column.name: list(column.categories) for column in data.columns}
    known[data.label] = list(data.classes)
    rows = dict(zip(table.lines.tolist(), rows_of(data, np.arange(len(data.y))), strict=True))
    rows |= {line: [None] * len(known) for line in sorted(edits, reverse=True) if line < 0}
    for line in (line for line in edits if line in rows):
        if (cells := edits[line]) is None:
            del rows[line]
            continue
        for place, (name, spellings) in enumerate(known.items()):
            if name in cells:
                new = cells[name]
                rows[line][place] = _text(new, spellings) if spellings else data.notation.read(new)
    return rows


def _text(cell: Any, spellings: list[str]) -> str | None:
    """Spelled as it already is in its column. A new value joins the `spellings`."""
    if not (text := "" if cell is None else " ".join(str(cell).split())):
        return None
    if (place := find_name(text, spellings)) is not None:
        return spellings[place]
    spellings.append(text)
    return text


def apply_edits(table: Table, edits: Edits) -> Dataset:
    data, rows = table.dataset, edited_rows(table, edits).values()
    labelled = [row for row in rows if row[-1] is not None]
    if not labelled:
        raise InputError("The edited table has no row with a label. Add some.")
    notes = [*data.notes, f"Edited by hand: {counted(len(edits), 'row')}."]
    if len(labelled) < len(rows):
        notes.append(f"Left out for want of a label: {counted(len(rows) - len(labelled), 'row')}.")
    edited = from_rows(
        f"{data.name} (edited)" if data.built_in else data.name,
        [*data.features, data.label],
        labelled,
    )
    return replace(edited, notes=tuple(notes), notation=data.notation, preset=data.preset)
