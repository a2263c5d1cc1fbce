"""A column's spellings, gathered into classes or categories."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Ints
from perceptron.core.dataset import MAX_CLASSES, MAX_INPUTS, class_order, name_key
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.formatting import counted
from perceptron.core.numbers import BLANKS, NA_WORDS
from perceptron.sources.tables.fields import Field
from perceptron.sources.tables.limits import MAX_CELL_LENGTH
from perceptron.sources.tables.record import Record

_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})  # typed in either case, with one meaning


class Categories(NamedTuple):
    names: tuple[str, ...]
    codes: Ints  # each row's place in `names`, or -1


def unlabelled_rows(label: Field, record: Record) -> Flags:
    """NA may be R's missing value or North America. It is a class if as common as one."""
    blank, na = label.spelled(BLANKS), label.spelled(NA_WORDS)
    if record.options.na == "auto":
        others = np.bincount(label.spellings.places[~blank & ~na])
        smallest = others[others > 0].min(initial=len(label))
        common = not label.is_numeric and na.sum() >= max(2, smallest / 2)
        record.settle(na="class" if common else "missing")
        if na.any():
            role = "a class" if common else "missing"
            record.note(
                f"The label {quoted(label.cell(int(na.argmax())))} ({counted(na.sum(), 'row')}) "
                f"was read as {role}. Set na to {'missing' if common else 'class'} to change this."
            )
    if record.options.na == "class":
        return blank
    return np.isnan(label.numbers) & ~label.words if label.is_numeric else blank | na


def read_classes(label: Field, record: Record) -> Categories:
    count = len(label.values)
    if label.is_numeric and np.isinf(label.known).any():
        raise InputError(f"The label {quoted(label.name)} has an infinite value. Replace it.")
    fractions = label.is_numeric and not label.is_whole
    if count > MAX_CLASSES or (fractions and count > max(2, min(20, len(label) / 2))):
        looks = "looks continuous, but a perceptron predicts classes"
        fault = looks if label.is_numeric else f"the limit is {MAX_CLASSES} classes"
        raise InputError(
            f"The label {quoted(label.name)} has {count:,} different values and {fault}. "
            "Set label to another column, or group the values."
        )
    classes, case = _gather(label, np.zeros(len(label), bool), record.options.case, record)
    if len(classes.names) == 1:
        raise InputError(
            f"The label {quoted(label.name)} has only one class, {quoted(classes.names[0])}, and a "
            "perceptron needs two. Set label to another column, or add rows of another class."
        )
    record.settle(case=case)
    return classes


def read_categories(field: Field, record: Record) -> Categories:
    return _gather(field, field.spelled(BLANKS + NA_WORDS), "auto", record)[0]


def _gather(field: Field, missing: Flags, case: str, record: Record) -> tuple[Categories, bool]:
    """The categories, and whether letter case told them apart."""
    values, places = field.spellings
    if len(values) > 10 * MAX_INPUTS:
        raise InputError(
            f"{quoted(field.name)} has {len(values):,} different values; the limit is "
            f"{MAX_INPUTS:,}. Name it in ignore."
        )
    sizes = np.bincount(places[~missing], minlength=len(values))
    used = np.flatnonzero(sizes)
    numbers = np.empty(len(values))
    numbers[places] = field.numbers
    written = [" ".join(text.split()) for text in values.take(used).to_pylist()]
    if max(map(len, written), default=0) > MAX_CELL_LENGTH:
        raise InputError(f"{quoted(field.name)} has too long a cell. Name it in ignore.")
    spelled = [
        _spell(number) if abs(number) < 2**53 and not field.unit else text
        for text, number in zip(written, numbers[used], strict=True)
    ]
    counts: Counter[str] = Counter()
    for spelling, size in zip(spelled, sizes[used], strict=True):
        counts[spelling] += size
    by_case = case == "yes" or (case == "auto" and _case_matters(counts))
    if by_case and case == "auto":
        record.note(f"Letter case tells the values of {quoted(field.name)} apart.")

    def key(spelling: str) -> str:
        return "".join((spelling if by_case else spelling.casefold()).split())

    commonest = {key(spelling): spelling for spelling, _ in reversed(counts.most_common())}
    names = class_order(commonest.values())
    place_of = {key(name): i for i, name in enumerate(names)}
    codes = np.full(len(values), -1)
    codes[used] = [place_of[key(spelling)] for spelling in spelled]
    merged: defaultdict[str, set[str]] = defaultdict(set)
    for text, code in zip(written, codes[used], strict=True):
        merged[names[code]].add(text)
    for name, texts in merged.items():
        if len(texts) > 1:
            record.note(
                f"In {quoted(field.name)}, the spellings {listed(sorted(texts))} "
                f"were all read as {quoted(name)}."
            )
    return Categories(names, codes[places]), by_case


def _spell(number: float) -> str:
    return str(int(number)) if number.is_integer() else repr(float(number))


def _case_matters(counts: Counter[str]) -> bool:
    """Only for short codes used steadily both ways (A, a, B, b), or if one class would be left."""
    groups: defaultdict[str | float, Counter[str]] = defaultdict(Counter)
    for spelling, count in counts.items():
        groups[name_key(spelling)]["".join(spelling.split())] += count
    pairs = {key: sizes.most_common(2) for key, sizes in groups.items() if len(sizes) > 1}
    steady = [
        key for key, (top, next_) in pairs.items() if len(top[0]) <= 2 and next_[1] >= top[1] / 3
    ]
    if len(groups) == 1:
        return bool(steady)
    often = [key for key in steady if pairs[key][1][1] >= 2]
    return len(often) >= max(1, len(pairs) / 2) and set(groups) not in _INITIALS
