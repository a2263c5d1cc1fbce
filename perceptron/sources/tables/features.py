"""From columns to a data set's classes and inputs: numbers as they are, text one-hot encoded."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import MAX_CLASSES, MAX_INPUTS, Column, check_size
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.formatting import counted
from perceptron.core.names import class_order, folded
from perceptron.core.numbers import LARGEST_NUMBER, spell
from perceptron.core.progress import Progress
from perceptron.core.threads import in_parallel
from perceptron.sources.tables.cells import Record, on_lines
from perceptron.sources.tables.fields import NA, NIL, NUMBER, WORD, Field
from perceptron.sources.tables.roles import has_many_words

_FEW_VALUES = 10
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})  # typed in either case, with one meaning


class Feature(NamedTuple):
    column: Column
    values: Any  # for each different cell: its number, or its place among the categories, or -1
    codes: Ints


def read_classes(label: Field, record: Record) -> Feature:
    count = len(label.values) if len(label.values) <= MAX_CLASSES else len(label.held(NIL))
    if label.is_numeric and np.isinf(label.values).any():
        raise InputError(f"The label {quoted(label.name)} has an infinite value. Replace it.")
    fractions = label.is_numeric and not label.is_whole
    if count > MAX_CLASSES or (fractions and count > max(2, min(20, label.filled / 2))):
        looks = "looks continuous, but a perceptron predicts classes"
        fault = looks if label.is_numeric else f"the limit is {MAX_CLASSES} classes"
        raise InputError(
            f"The label {quoted(label.name)} has {count:,} different values and {fault}. "
            "Set label to another column, or group the values."
        )
    return _gather(label, NA, record.options.case, record)


def read_feature(field: Field, lines: Ints, asked: str, record: Record) -> Feature:
    """`asked` is "numeric", "categorical" or ""."""
    if asked == "categorical" or (not asked and _is_text(field, lines)):
        feature = _gather(field, NIL, "auto", record)
        names = listed(feature.column.categories, 10)
        record.note(f"{quoted(field.name)} is text, so each of its values is an input: {names}.")
        gaps, remedy = field.held(0, NA), "none of its inputs is set"
    else:
        if (huge := np.abs(field.numbers) > LARGEST_NUMBER)[field.counts > 0].any():
            row = int(huge[field.codes].argmax())
            raise InputError(
                f"{quoted(field.cell(row).text)} in {quoted(field.name)} on line {lines[row]} is "
                "infinite or too large. Replace it, or leave the cell empty."
            )
        if field.unit:
            record.note(
                f"{quoted(field.name)} was read as numbers, without its {quoted(field.unit)}."
            )
        feature = Feature(Column(field.name), field.numbers, field.codes)
        gaps, remedy = field.held(0, WORD), "filled in from the training rows"
    if len(gaps):
        where = lines[np.isin(field.codes, gaps)]
        marks = listed([field.text(code) or "empty" for code in gaps[:5]])
        record.note(
            f"{quoted(field.name)} has {counted(len(where), 'missing cell')} ({marks}) "
            f"on {on_lines(where)}: {remedy}."
        )
    return feature


def _is_text(field: Field, lines: Ints) -> bool:
    """Words among numbers are categories if they recur among few values (2, 4, more)."""
    words, few = field.held(WORD, WORD), len(field.held(NUMBER)) <= _FEW_VALUES
    if not len(words):
        return not field.is_numeric or (few and field.unit.isalpha())  # 1 min, 15 min
    recurring = field.is_whole and field.counts[words].min() >= max(3, len(lines) / 50)
    if has_many_words(field) or (
        few and (recurring or not field.is_numeric or field.unit.isalpha())
    ):
        return True
    row = int(np.argmax(field.kinds[field.codes] == WORD))
    raise InputError(
        f"{quoted(field.cell(row).text)} on line {lines[row]} is not a number, unlike other cells "
        f"of {quoted(field.name)}. Correct it, or name the column in numeric (such cells are then "
        "missing) or in categorical."
    )


def _gather(field: Field, lowest_kind: int, case: str, record: Record) -> Feature:
    """Spellings that differ only in case, spaces or Unicode form become the commonest of them."""
    used = field.held(lowest_kind)
    if len(used) > 10 * MAX_INPUTS or any(len(field.text(code)) > 100_000 for code in used):
        raise InputError(
            f"{quoted(field.name)} has too many values, or too long a one. Name it in ignore."
        )
    spelled, counts = {}, Counter[str]()
    for code in used:
        exact = abs(field.numbers[code]) < 2**53 and not field.unit
        spelled[code] = spell(field.numbers[code]) if exact else field.text(code)
        counts[spelled[code]] += field.counts[code]
    by_case = case == "yes" or (case == "auto" and _case_matters(counts))
    if by_case and case == "auto":
        record.note(f"Letter case tells the values of {quoted(field.name)} apart.")
    commonest = {folded(name, case=by_case): name for name, _ in reversed(counts.most_common())}
    names = class_order(commonest.values())
    place_of = {folded(name, case=by_case): i for i, name in enumerate(names)}
    places, merged = np.full(len(field.kinds), -1), defaultdict(set)
    for code, name in spelled.items():
        places[code] = place_of[folded(name, case=by_case)]
        merged[names[places[code]]].add(field.text(code))
    for name, texts in merged.items():
        if len(texts) > 1:
            record.note(
                f"In {quoted(field.name)}, the spellings {listed(sorted(texts))} "
                f"were all read as {quoted(name)}."
            )
    return Feature(Column(field.name, names), places, field.codes)


def _case_matters(counts: Counter[str]) -> bool:
    """Only for short codes used steadily both ways (A, a, B, b), or if one class would be left."""
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for spelling, count in counts.items():
        groups[folded(spelling)][folded(spelling, case=True)] += count
    pairs = [sizes.most_common(2) for sizes in groups.values() if len(sizes) > 1]
    steady = [
        second for (name, first), (_, second) in pairs if len(name) <= 2 and second >= first / 3
    ]
    if len(groups) == 1:
        return bool(steady)
    return (
        sum(count >= 2 for count in steady) >= max(1, len(pairs) / 2)
        and set(groups) not in _INITIALS
    )


def to_inputs(features: Sequence[Feature], rows: int, progress: Progress) -> Floats:
    widths = [len(each.column.inputs) for each in features]
    if sum(widths) > MAX_INPUTS >= len(widths):
        widest = features[widths.index(max(widths))].column.name
        raise InputError(
            f"The table has {sum(widths):,} features, counting each value of a text column; the "
            f"limit is {MAX_INPUTS:,}. Name {quoted(widest)} in ignore."
        )
    check_size(rows, sum(widths))
    progress.expect(nbytes=8 * rows * (sum(widths) + 4))
    x, block = np.empty((rows, sum(widths))), 2**20 // (sum(widths) + 16)

    def fill(top: int) -> None:
        """A block of rows at a time stays in the processor's cache while it is turned upright."""
        inputs = []
        for column, values, codes in features:
            cells = values.take(codes[top : top + block])
            inputs += [cells == i for i in range(len(column.categories))] or [cells]
        x[top : top + block] = np.array(inputs).T

    in_parallel(fill, range(0, rows, block), 10 * block * x.shape[1])
    return x
