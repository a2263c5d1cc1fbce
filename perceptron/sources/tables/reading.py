"""A labelled table as a data set."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron.core.arrays import Ints
from perceptron.core.dataset import Dataset, Notation
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.progress import Progress
from perceptron.core.table_options import GUESS, TableOptions
from perceptron.sources.tables.canonical import CANONICAL, read_canonical
from perceptron.sources.tables.cells import Record
from perceptron.sources.tables.features import read_classes, read_feature, to_inputs
from perceptron.sources.tables.fields import BLANK, NA, NIL, Field, find_field, find_fields
from perceptron.sources.tables.layout import Layout, examples_only, read_layout
from perceptron.sources.tables.roles import guess_label, why_an_id


@dataclass(frozen=True)
class Table:
    dataset: Dataset
    headings: tuple[str, ...]  # of every column that is not empty
    understood: TableOptions  # with each guess resolved
    lines: Ints  # each row's line in the file

    @classmethod
    def of(cls, data: Dataset) -> "Table":
        """As if it had been read from its exact form."""
        return cls(data, (*data.features, data.label), CANONICAL, np.arange(len(data.y)) + 2)


@np.errstate(over="ignore", invalid="ignore")  # Huge numbers are refused, by line.
def read_table(
    source: Any, name: str, options: TableOptions = GUESS, progress: Progress | None = None
) -> Table:
    """`source` is a file's bytes, or a DataFrame."""
    record = Record(options, progress or Progress())
    if options.exact == "yes":
        if options != CANONICAL or not isinstance(source, bytes):
            raise InputError("Only a file, with no other option, is read exactly. Set exact to no.")
        record.progress.expect(len(source) / 5e6, 30 * len(source))
        return Table.of(read_canonical(source, name))
    layout = read_layout(source, record, Notation())
    layout = examples_only(layout, record) if isinstance(source, bytes) else layout
    names = tuple(field.name for field in layout.non_empty)
    if len(names) < 2:
        raise InputError(
            "Only one column was found, but a table needs a feature and a label. "
            "Put commas, semicolons, tabs or spaces between the cells, or set separator."
        )
    try:
        data, lines = _data_set(layout, name, options, record)
    except InputError as error:
        error.columns = names  # so that a page can offer them
        raise
    return Table(data, names, record.options, lines)


def _data_set(
    layout: Layout, name: str, options: TableOptions, record: Record
) -> tuple[Dataset, Ints]:
    label = _choose_label(layout, record)
    layout = _labelled_only(layout, label, record)
    label = layout.fields[label.number - 1]
    classes = read_classes(label, record)
    asked = dict.fromkeys(find_fields(record.options.categorical, layout.fields), "categorical")
    asked |= dict.fromkeys(find_fields(options.numeric, layout.fields), "numeric")
    features = [
        read_feature(field, layout.lines, asked.get(field.number, ""), record)
        for field in _choose_features(layout, label, record)
    ]
    found = record.options
    data = Dataset(
        name,
        tuple(each.column for each in features),
        to_inputs(features, len(layout.lines), record.progress),
        classes.values[classes.codes],
        classes.column.categories,
        label.name,
        tuple(record.notes),
        notation=Notation(found.decimal, found.missing, found.encoding),
        read_with=options,
    )
    record.progress.advance(0.2)
    return data, layout.lines


def _choose_label(layout: Layout, record: Record) -> Field:
    if wanted := record.options.label.strip():
        label = find_field(wanted, layout.fields)
        if label.name.isdecimal() and label.name != str(label.number):
            record.note(f"The label is column {label.number}, which is named {quoted(label.name)}.")
    else:
        ignored = find_fields(record.options.ignore, layout.fields)
        kept = [field for field in layout.non_empty if field.number not in ignored]
        label = guess_label(kept or layout.fields)
        record.note(f"The label was taken to be {quoted(label.name)}. Set label to change this.")
    record.settle(label=label.name)
    return label


def _labelled_only(layout: Layout, label: Field, record: Record) -> Layout:
    """NA may be R's missing value or North America. It is a class if as common as one."""
    if record.options.na == "auto":
        smallest = label.counts[label.held(NIL)].min(initial=len(layout.lines))
        common = not label.is_numeric and label.tally[NA] >= max(2, smallest / 2)
        record.settle(na="class" if common else "missing")
        if label.tally[NA]:
            spelled, role = label.text(label.held(NA, NA)[0]), "a class" if common else "missing"
            record.note(f"The label {quoted(spelled)} was read as {role}. Set na to change this.")
    highest = BLANK if record.options.na == "class" else NIL if label.is_numeric else NA
    unlabelled = label.kinds[label.codes] <= highest
    if unlabelled.all():
        raise InputError(f"The label {quoted(label.name)} is missing in every row. Set label.")
    record.leave_out(layout.lines[unlabelled], f"no label in {quoted(label.name)}")
    return layout.without(unlabelled)


def _choose_features(layout: Layout, label: Field, record: Record) -> list[Field]:
    options, filled = record.options, [field for field in layout.fields if field.filled] or [label]
    use = find_fields(options.use, layout.fields)
    ignored = find_fields(options.ignore, layout.fields) - use
    use |= find_fields(options.numeric, layout.fields)
    others = [field for field in layout.fields if field is not label]
    asked = [field.name for field in others if field.filled and field.number in ignored]
    kept = [field for field in others if field.filled and field.number not in ignored]
    empty = [field.name for field in others if not field.filled]
    for names, reason in ((empty, "no values"), (asked, "as asked")):
        if names:
            record.note(f"Left out {listed(names)}: {reason}.")
    ids = {f.name: why for f in kept if f.number not in use and (why := why_an_id(f, filled))}
    for name, reason in ids.items():
        record.note(f"Left out {quoted(name)}: {reason}. Name it in use to keep it.")
    if len(ids) == len(kept):
        hint = f" Name {listed(list(ids), 5)} in use to keep what looks like an id." if ids else ""
        raise InputError(f"No feature is left beside the label {quoted(label.name)}.{hint}")
    record.settle(ignore=(*asked, *ids))
    return [field for field in kept if field.name not in ids]
