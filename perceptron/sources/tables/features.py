"""Fields as the inputs of a data set: numbers as they are, text one-hot encoded."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.dataset import MAX_INPUTS, Column, check_size
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.formatting import counted
from perceptron.core.numbers import LARGEST_NUMBER
from perceptron.sources.tables.categories import Categories, read_categories
from perceptron.sources.tables.fields import Field
from perceptron.sources.tables.ids import has_many_words
from perceptron.sources.tables.record import Record, on_lines

FEW_VALUES = 10

Feature = Floats | Categories


def read_feature(field: Field, lines: Ints, kind: str, record: Record) -> Feature:
    """`kind` is what the user asked for: "numeric", "categorical" or ""."""
    if kind == "categorical" or (not kind and _is_text(field, lines)):
        categories = read_categories(field, record)
        record.note(
            f"{quoted(field.name)} is text, so each of its values is an input: "
            f"{listed(categories.names, 10)}."
        )
        _note_missing(field, categories.codes < 0, lines, "none of its inputs is set", record)
        return categories
    check_finite(field, lines)
    if field.unit:
        record.note(f"{quoted(field.name)} was read as numbers, without its {quoted(field.unit)}.")
    if len(field.known) < len(field):
        gaps = np.isnan(field.numbers)
        _note_missing(field, gaps, lines, "filled in from the training rows", record)
    return field.numbers


def check_finite(field: Field, lines: Ints) -> None:
    if len(field.known) and max(field.known.max(), -field.known.min()) > LARGEST_NUMBER:
        row = int(np.argmax(np.abs(field.numbers) > LARGEST_NUMBER))
        raise InputError(
            f"{quoted(field.cell(row))} in {quoted(field.name)} on line {lines[row]} is infinite "
            "or too large. Replace it, or leave the cell empty."
        )


def _is_text(field: Field, lines: Ints) -> bool:
    """Words among numbers are categories if they recur among few values (2, 4, more)."""
    if field.unit.isalpha() and len(field.spellings.values) <= FEW_VALUES:  # 1 min, 15 min
        return True
    if not field.words.any():
        return not field.is_numeric
    numbers = len(np.unique(field.known))
    if has_many_words(field) or (not field.is_numeric and numbers <= FEW_VALUES):
        return True
    rarest = pc.min(pc.value_counts(field.cells.filter(field.words)).field("counts")).as_py()
    if field.is_whole and numbers <= FEW_VALUES and rarest >= max(3, len(field) / 50):
        return True
    row = int(field.words.argmax())
    raise InputError(
        f"{quoted(field.cell(row))} on line {lines[row]} is not a number, unlike other cells of "
        f"{quoted(field.name)}. Correct it, or name the column in numeric (such cells are then "
        "missing) or in categorical."
    )


def _note_missing(field: Field, gaps: Flags, lines: Ints, remedy: str, record: Record) -> None:
    if gaps.any():
        marks = [
            mark.strip() or "empty"
            for mark in pc.unique(field.written.take(np.flatnonzero(gaps)))[:5].to_pylist()
        ]
        record.note(
            f"{quoted(field.name)} has {counted(gaps.sum(), 'missing cell')} ({listed(marks)}) "
            f"on {on_lines(lines[gaps])}: {remedy}."
        )


def to_inputs(
    names: Sequence[str], features: Sequence[Feature], rows: int
) -> tuple[tuple[Column, ...], Floats]:
    columns = tuple(
        Column(name, each.names if isinstance(each, Categories) else ())
        for name, each in zip(names, features, strict=True)
    )
    widths = [len(column.inputs) for column in columns]
    if sum(widths) > MAX_INPUTS >= len(widths):
        raise InputError(
            f"The table has {sum(widths):,} features, counting each value of a text column; the "
            f"limit is {MAX_INPUTS:,}. Name {quoted(names[widths.index(max(widths))])} in ignore."
        )
    check_size(rows, sum(widths))
    x = np.empty((rows, sum(widths)))
    # A block of rows at a time stays in the processor's cache while its columns are written.
    for top in range(0, rows, 4096):
        block = slice(top, top + 4096)
        for each, width, end in zip(features, widths, np.cumsum(widths), strict=True):
            if isinstance(each, Categories):
                x[block, end - width : end] = each.codes[block, None] == np.arange(width)
            else:
                x[block, end - 1] = each[block]
    return columns, x
