"""One way in for built-in data, files, DataFrames and arrays."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, quoted
from perceptron.core.progress import Progress
from perceptron.core.table_options import TableOptions
from perceptron.sources.built_in import is_built_in, load_built_in


def load(source: Any, *, progress: Progress | None = None, **options: Any) -> Dataset:
    """A name of built-in data, a path, a DataFrame, or arrays as (x, y).

    `options` replace the reader's guesses, or shape generated data.
    """
    if isinstance(source, str) and _means_built_in(source):
        return load_built_in(source, **options)
    from perceptron.sources.tables import read_table  # Built-in data need not wait for Arrow.

    TableOptions.check_names(options)
    table, name = _table_of(source)
    chosen = TableOptions(**options)
    if isinstance(source, tuple):  # The caller has chosen the columns, so nothing is guessed.
        numbered = [f"column {i + 1}" for i in range(table.shape[1])]
        options = {"label": numbered[-1], "use": numbered, "case": "yes", "na": "class"} | options
    data = read_table(table, name, TableOptions(**options), progress).dataset
    return replace(data, read_with=chosen) if isinstance(source, tuple) else data


def with_test(data: Dataset, test: Any, progress: Progress | None = None) -> Dataset:
    """`data` and, set apart for testing, the rows of a data set or of anything that loads."""
    from perceptron.sources.tables import read_test

    if isinstance(test, str) and _means_built_in(test):
        test = load_built_in(test)
    table, name = _table_of(test)
    if (
        isinstance(test, tuple)
        and not hasattr(test[0], "columns")
        and table.shape[1] == len(data.features) + 1
    ):
        table.columns = [*data.features, data.label]
    return read_test(table, name, data, progress)


def _means_built_in(text: str) -> bool:
    """A plain word that names no file is a misspelled name, and the message lists the names."""
    return is_built_in(text) or (text.isalpha() and not Path(text).exists())


def _table_of(source: Any) -> tuple[Any, str]:
    """A file's bytes or a DataFrame, and what to call it."""
    if isinstance(source, str | os.PathLike):
        return read_file(Path(source)), Path(source).name
    import pandas as pd

    if isinstance(source, Dataset):
        return source.to_frame(), source.name
    if isinstance(source, pd.DataFrame):
        return source, "DataFrame"
    if not (isinstance(source, tuple) and len(source) == 2):
        raise InputError(
            f"Cannot load a {type(source).__name__}. "
            "Give a name, a path, a DataFrame, or arrays as (x, y)."
        )
    x, y = (each.toarray() if hasattr(each, "toarray") else each for each in source)
    try:
        frame, labels = pd.DataFrame(x), np.asarray(y, object).ravel()
    except (TypeError, ValueError):
        raise InputError(
            "x must have a row for each example, and a column for each feature."
        ) from None
    if len(frame) != len(labels):
        raise InputError(f"x has {len(frame):,} rows, but y has {len(labels):,} labels.")
    if not isinstance(x, pd.DataFrame):
        frame.columns = pd.Index([f"x{i + 1}" for i in range(frame.shape[1])])
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(bool), float))
    label = pd.Series(labels, frame.index, name=getattr(y, "name", None) or "label")
    return pd.concat([frame, label.infer_objects()], axis=1), "arrays"


def read_file(path: Path) -> bytes:
    from perceptron.sources.tables.cells import MAX_BYTES

    try:
        with path.expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)  # enough to tell that it is too large
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "Not a file name"
        raise InputError(f"Cannot read {quoted(path, 200)}: {reason.lower()}.") from None
