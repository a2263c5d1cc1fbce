"""A labelled table as a data set: which column is the label, and which are features."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from perceptron.core.arrays import Ints
from perceptron.core.dataset import Dataset, Notation, check_size
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.table_options import GUESS, TableOptions
from perceptron.sources.tables.canonical import CANONICAL, read_canonical
from perceptron.sources.tables.categories import read_classes, unlabelled_rows
from perceptron.sources.tables.features import read_feature, to_inputs
from perceptron.sources.tables.fields import Field, find_field, find_fields
from perceptron.sources.tables.ids import why_not_a_feature
from perceptron.sources.tables.label import could_be_classes, guess_label
from perceptron.sources.tables.layout import read_layout
from perceptron.sources.tables.limits import MAX_BYTES, check_bytes
from perceptron.sources.tables.record import Record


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


def read_file(path: Path, options: TableOptions = GUESS) -> Table:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe reports no size
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "Not a file name"
        raise InputError(f"Cannot read {quoted(path, 200)}: {reason.lower()}.") from None
    return read_table(content, path.name, options)


def headings(content: bytes, options: TableOptions = GUESS) -> tuple[str, ...]:
    """The columns to choose from when `read_table` has refused. Empty if they are unknown too."""
    try:
        return tuple(field.name for field in read_layout(content, Record(options)).non_empty)
    except InputError:
        return ()


def read_table(content: bytes, name: str, options: TableOptions = GUESS) -> Table:
    if options == CANONICAL:
        return Table.of(read_canonical(content, name))
    if options.exact == "yes":
        raise InputError("A table read exactly takes no other option. Set exact to no.")
    record = Record(options)
    layout = read_layout(content, record)
    names = tuple(field.name for field in layout.non_empty)
    if len(names) < 2:
        raise InputError(
            "Only one column was found, but a table needs a feature and a label. "
            "Put commas, semicolons, tabs or spaces between the cells, or set separator."
        )
    label = _choose_label(layout.non_empty, layout.fields, record)
    unlabelled = unlabelled_rows(label, record)
    if unlabelled.all():
        raise InputError(f"The label {quoted(label.name)} is missing in every row. Set label.")
    record.leave_out(layout.lines[unlabelled], f"no label in {quoted(label.name)}")
    layout = layout.without(unlabelled)
    label = layout.fields[label.number - 1]
    classes = read_classes(label, record)

    fields = _choose_features(layout.fields, label, record)
    check_size(len(label), len(fields))
    kinds = dict.fromkeys(find_fields(record.options.categorical, layout.fields), "categorical")
    kinds |= dict.fromkeys(find_fields(options.numeric, layout.fields), "numeric")
    features = [read_feature(f, layout.lines, kinds.get(f.number, ""), record) for f in fields]
    columns, x = to_inputs([field.name for field in fields], features, len(label))
    data = Dataset(
        name,
        columns,
        x,
        classes.codes,
        classes.names,
        label.name,
        tuple(record.notes),
        notation=Notation(record.options.decimal, options.missing),
    )
    return Table(data, names, record.options, layout.lines)


def _choose_label(non_empty: list[Field], fields: list[Field], record: Record) -> Field:
    options = record.options
    if options.label.strip():
        label = find_field(options.label.strip(), fields)
        if label.name.isdecimal() and label.name != str(label.number):
            record.note(
                f"The label is the column named {quoted(label.name)}, column {label.number}."
            )
    else:
        ignored = find_fields(options.ignore, fields)
        kept = [field for field in non_empty if field.number not in ignored] or non_empty
        label = guess_label(_without_ids_at_the_ends(kept))
        record.note(f"The label was taken to be {quoted(label.name)}. Set label to change this.")
    record.settle(label=label.name)
    return label


def _without_ids_at_the_ends(fields: list[Field]) -> list[Field]:
    """A last column of classes stays, even if it is called "class id"."""
    while len(fields) > 2 and why_not_a_feature(fields[0], is_first=True):
        if "class" in fields[0].key and could_be_classes(fields[0]):
            break
        fields = fields[1:]
    while len(fields) > 2 and _is_an_aside(fields[-1]):
        fields = fields[:-1]
    return fields


def _is_an_aside(last: Field) -> bool:
    """An id, or a column of remarks beside the table."""
    if last.filled < len(last) / 4 or last.key.removesuffix("s") in ("note", "remark", "comment"):
        return True
    return not could_be_classes(last) and bool(why_not_a_feature(last, is_first=False))


def _choose_features(fields: list[Field], label: Field, record: Record) -> list[Field]:
    options = record.options
    use = find_fields(options.use, fields)
    ignored = find_fields(options.ignore, fields) - use
    use |= find_fields(options.numeric, fields)
    others = [field for field in fields if field is not label]
    first = next((field for field in fields if field.filled), None)
    empty = [field.name for field in others if not field.filled]
    asked = [field.name for field in others if field.filled and field.number in ignored]
    kept = [field for field in others if field.filled and field.number not in ignored]
    for names, reason in ((empty, "no values"), (asked, "as asked")):
        if names:
            record.note(f"Left out {listed(names)}: {reason}.")
    ids = {
        field.name: reason
        for field in kept
        if field.number not in use and (reason := why_not_a_feature(field, field is first))
    }
    for name, reason in ids.items():
        record.note(f"Left out {quoted(name)}: {reason}. Name it in use to keep it.")
    if len(ids) == len(kept):
        hint = f" Name {listed(list(ids), 5)} in use to keep what looks like an id." if ids else ""
        raise InputError(f"No feature is left beside the label {quoted(label.name)}.{hint}")
    record.settle(ignore=(*asked, *ids))
    return [field for field in kept if field.name not in ids]
