"""A table of labelled rows, as numbers."""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.caching import cached_property
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.formatting import counted
from perceptron.core.names import class_order, find_name, name_key
from perceptron.core.numbers import LARGEST_NUMBER, NO_NUMBER, find_decimal, to_number
from perceptron.core.table_options import GUESS, TableOptions

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 1_000_000
MAX_INPUTS = 1_000
MAX_CLASSES = 100
MAX_CELLS = 100_000_000
_SMALLEST_PICTURE, _MNIST_SIDE = 8, 28


def check_size(rows: int, inputs: int, classes: int = 0) -> None:
    """Refuse a table past the limits. Readers call this before they build one."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (inputs, MAX_INPUTS, "features (each value of a text column counts as one)"),
        (classes, MAX_CLASSES, "classes"),
        (rows * inputs, MAX_CELLS, "values (rows x features)"),
    ):
        if count > limit:
            raise InputError(f"The table has {count:,} {what}; the limit is {limit:,}.")


@dataclass(frozen=True)
class Column:
    """One feature. A text feature becomes a 0-or-1 input for each of its categories."""

    name: str
    categories: tuple[str, ...] = ()
    levels: int = 0  # if set, every value is a whole number from 0 to levels - 1
    meaning: str = ""

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={each}" for each in self.categories) or (self.name,)

    def allows(self, numbers: Floats) -> Flags:
        if self.levels:
            return np.asarray(numbers == np.rint(numbers).clip(0, self.levels - 1))
        return np.abs(numbers) <= LARGEST_NUMBER

    def refusal(self, cell: object) -> str:
        rule = f"a whole number from 0 to {self.levels - 1}" if self.levels else "a finite number"
        return f"{quoted(self.name)} must be {rule}, not {quoted(cell)}."


class Notation(NamedTuple):
    """How a table was written. New rows for its models are read the same way."""

    decimal: str = "auto"  # point or comma, if the table showed which
    missing: tuple[str, ...] = ()  # the user's own marks for a missing cell, such as -999
    encoding: str = "auto"  # if it was not Unicode

    def read(self, cell: Any) -> float:
        """NaN if the cell is missing, and infinity if it holds no number."""
        marks = (*NO_NUMBER, *(mark.lower() for mark in self.missing))
        if cell is None or (isinstance(cell, str) and cell.strip().lower() in marks):
            return math.nan
        try:
            return to_number(cell, self.decimal)
        except (TypeError, ValueError, OverflowError):
            return math.inf

    def marked_missing(self, numbers: Floats) -> Flags:
        marks = [key for key in map(name_key, self.missing) if isinstance(key, float)]
        return np.asarray((numbers[:, None] == marks).any(axis=1))


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    columns: tuple[Column, ...]
    x: Floats  # rows by inputs; NaN where a number is missing
    y: Ints  # each row's place in `classes`
    classes: tuple[str, ...]
    label: str = "label"
    notes: tuple[str, ...] = ()  # what was left out or assumed, and why
    preset: str = "table"
    credit: str = ""  # only built-in data has one
    recipe: tuple[tuple[str, str], ...] = ()  # of generated data: its unusual options
    notation: Notation = field(default_factory=Notation)
    read_with: TableOptions = GUESS  # the user's own options, which hold for a test file too
    test_name: str = ""  # of a separate test table
    test_rows: int = 0  # how many of the last rows are that table's

    def __post_init__(self) -> None:
        check_size(len(self.x), len(self.inputs), len(self.classes))
        if len(self.classes) < 2:
            raise InputError(
                f"The label {quoted(self.label)} has only one class, {listed(self.classes)}. "
                "A perceptron needs two. Set label to another column, or add rows of another class."
            )
        for name, dtype in (("x", np.float64), ("y", np.int64)):
            # Results are cached by digest, so the arrays must never change.
            frozen = np.ascontiguousarray(getattr(self, name), dtype).view()
            frozen.flags.writeable = False
            object.__setattr__(self, name, frozen)
        if self.largest > LARGEST_NUMBER:
            row, place = np.argwhere(np.abs(self.x) > LARGEST_NUMBER)[0]
            raise InputError(
                f"Row {row + 1} of {quoted(self.inputs[place])} is infinite or too large "
                f"({self.x[row, place]:g}). Replace it, or leave the cell empty."
            )

    @classmethod
    def from_labels(
        cls, name: str, columns: Sequence[Column], x: Any, labels: Sequence[str], **details: Any
    ) -> Self:
        classes = class_order(set(labels))
        place = {label: i for i, label in enumerate(classes)}
        y = np.array([place[label] for label in labels])
        return cls(name, tuple(columns), np.array(x, np.float64), y, classes, **details)

    @cached_property
    def _range(self) -> tuple[float, float]:
        """NaN if any value is missing."""
        return float(self.x.min()), float(self.x.max())

    @cached_property
    def largest(self) -> float:
        """How far from 0 the furthest value is."""
        low, high = (
            self._range
            if self.complete
            else (np.fmin.reduce(self.x, None), np.fmax.reduce(self.x, None))
        )
        return float(max(high, -low))

    @property
    def complete(self) -> bool:
        return not math.isnan(self._range[0])

    @property
    def built_in(self) -> bool:
        return bool(self.credit)

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names of the columns of `x`: the features, with text ones one-hot encoded."""
        return tuple(name for column in self.columns for name in column.inputs)

    @cached_property
    def picture_side(self) -> int:
        """If the columns are the pixels of a square picture, row by row, its side; or else 0."""
        side = math.isqrt(len(self.inputs))
        if side < _SMALLEST_PICTURE or side**2 != len(self.inputs) or self.inputs != self.features:
            return 0
        sample = self.x[:1000]
        grey_levels = np.isin(sample, np.arange(256)).all() and (sample == 0).mean() > 0.25
        named = all(re.search(r"(?i)pix|^px|^\d+x\d+$", name) for name in self.inputs)
        return side if named or grey_levels or side == _MNIST_SIDE else 0

    @cached_property
    def class_rows(self) -> tuple[Ints, ...]:
        counts = np.bincount(self.y, minlength=len(self.classes))
        return tuple(np.split(np.argsort(self.y, kind="stable"), counts.cumsum()[:-1]))

    @cached_property
    def fingerprint(self) -> str:
        """Of the numbers and classes alone. Links carry it, so its recipe must not change."""
        digest = hashlib.sha256(ascii((self.x.shape, self.classes)).encode())
        for block in self.blocks(np.arange(len(self.y))):
            digest.update(np.where(np.isnan(block), np.inf, block).data)  # NaN has many forms
        digest.update(self.y.data)
        return digest.hexdigest()[:32]

    @cached_property
    def digest(self) -> str:
        """Covers names and notes too, so a cached result never shows another visitor's words."""
        words = (self.fingerprint, self.name, self.columns, self.label, self.notes, self.credit)
        more = (self.notation, self.test_name, self.test_rows)
        return hashlib.sha256(ascii((words, more)).encode()).hexdigest()

    def blocks(self, rows: Ints) -> Iterator[Floats]:
        """Those rows of `x`, a few at a time, so that a large table is never copied whole."""
        step = 2**18 // self.x.shape[1]
        return (self.x.take(rows[top : top + step], axis=0) for top in range(0, len(rows), step))

    def with_test(self, name: str, x: Floats, y: Ints, notes: Iterable[str]) -> Self:
        own = self.without_test()
        check_size(len(own.y) + len(y), len(self.inputs))
        return replace(
            own,
            x=np.vstack([own.x, x]),
            y=np.append(own.y, y),
            notes=(*own.notes, *(f"{note.removesuffix('.')} (test file)." for note in notes)),
            test_name=name,
            test_rows=len(y),
        )

    def without_test(self) -> Self:
        return self.with_rows(slice(-self.test_rows)) if self.test_rows else self

    def with_rows(self, rows: Ints | slice) -> Self:
        return replace(self, x=self.x[rows], y=self.y[rows], test_name="", test_rows=0)

    def to_frame(self) -> "pd.DataFrame":
        """The features, text as text, and then the label."""
        import pandas as pd

        cells = [*self.decode(self.x), np.array(self.classes, object)[self.y]]
        return pd.DataFrame(dict(enumerate(cells))).set_axis([*self.features, self.label], axis=1)

    def __repr__(self) -> str:
        tested = f" ({self.test_rows:,} from {self.test_name})" if self.test_rows else ""
        lines = (
            f"{self.name}: {len(self.y):,} rows{tested}",
            f"{counted(len(self.features), 'feature')}: {listed(self.features, 8)}",
            f"Label {quoted(self.label)}, {len(self.classes)} classes: {listed(self.classes, 10)}",
        )
        return "\n".join([*lines, *self.left_out[:5]])

    @property
    def left_out(self) -> list[str]:
        return [note for note in self.notes if note.startswith("Left out")]

    def find_classes(self, names: Sequence[str]) -> list[int]:
        return self._find(names, self.classes, "class")

    def with_features(self, names: Sequence[str]) -> Self:
        """Only the named features, in that order. No names: all of them."""
        if not names:
            return self
        chosen = self._find(names, self.features, "feature")
        owner = np.repeat(range(len(self.columns)), [len(each.inputs) for each in self.columns])
        places = np.concatenate([np.flatnonzero(owner == i) for i in chosen])
        return replace(self, columns=tuple(self.columns[i] for i in chosen), x=self.x[:, places])

    def _find(self, names: Sequence[str], known: tuple[str, ...], kind: str) -> list[int]:
        places: list[int] = []
        for name in names:
            place = find_name(name, known)
            if place is None:
                raise InputError(f"This data has no {kind} {quoted(name)}. It has {listed(known)}.")
            if place in places:
                raise InputError(f"The same {kind}, {quoted(name)}, is chosen twice. Pick another.")
            places.append(place)
        return places or list(range(len(known)))

    def encode(self, rows: Any) -> Floats:
        """New rows, with one cell for each feature, as inputs like those in `x`."""
        if hasattr(rows, "columns"):
            rows = self._cells_of(rows)
        cells = np.asarray(rows, dtype=getattr(rows, "dtype", object))
        width = len(self.columns)
        if cells.shape[:1] == (0,):
            return np.empty((0, len(self.inputs)))
        if cells.ndim != 2:
            raise InputError(f"Give a list of rows, each with {width} values.")
        if cells.shape[1] != width:
            raise InputError(
                f"A row needs {width} values ({listed(self.features)}), not {cells.shape[1]}."
            )
        numeric = cells[:, [not column.categories for column in self.columns]]
        texts = (
            (cell for cell in numeric.flat if isinstance(cell, str))
            if cells.dtype.kind in "OU"
            else ()
        )
        notation = self.notation._replace(decimal=find_decimal(texts, self.notation.decimal))
        return np.column_stack(
            [
                _one_hot(column, values)
                if column.categories
                else self._numbers(column, values, notation)
                for column, values in zip(self.columns, cells.T, strict=True)
            ]
        )

    def _cells_of(self, frame: "pd.DataFrame") -> Any:
        """Columns go by name, unless they have only pandas' own numbering."""
        names = [str(name) for name in frame.columns]
        places = [find_name(feature, names) for feature in self.features]
        if absent := [
            name for name, place in zip(self.features, places, strict=True) if place is None
        ]:
            if names != list(map(str, range(len(names)))):
                raise InputError(
                    f"The rows lack the columns {listed(absent)}. They have {listed(names)}."
                )
        else:
            frame = frame.iloc[:, np.array(places)]
        numeric = all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in frame.dtypes)
        return (
            frame.to_numpy()
            if numeric
            else frame.astype(object).where(frame.notna(), None).to_numpy()
        )

    def _numbers(self, column: Column, cells: Any, notation: Notation) -> Floats:
        read = cells if cells.dtype.kind in "biuf" else [notation.read(cell) for cell in cells]
        numbers = np.array(read, np.float64)
        numbers[notation.marked_missing(numbers)] = np.nan
        sound = column.allows(numbers) | (np.isnan(numbers) & (not self.built_in))
        if not sound.all():
            raise InputError(column.refusal(cells[sound.argmin()]))
        return numbers

    def decode(self, x: Floats) -> list[Any]:
        """The inverse of `encode`, a column at a time. Missing text is None."""
        start, cells = 0, []
        for column in self.columns:
            inputs = x[:, start : start + len(column.inputs)]
            start += inputs.shape[1]
            if column.categories:
                codes = np.where(inputs.any(axis=1), inputs.argmax(axis=1), -1)
                cells.append(np.array([*column.categories, None])[codes])
            else:
                cells.append(inputs[:, 0].astype(np.int64) if column.levels else inputs[:, 0])
        return cells


def _one_hot(column: Column, cells: Any) -> Floats:
    """Unknown or missing text sets no input."""
    texts = ["" if cell is None else str(cell).strip() for cell in cells]
    found = {text: find_name(text, column.categories) for text in set(texts)}
    places = np.array([found[text] for text in texts], np.float64)
    return np.asarray(places[:, None] == np.arange(len(column.categories)), np.float64)
