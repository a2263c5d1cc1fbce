"""One way in for built-in data and users' files."""

from pathlib import Path
from typing import Any

from perceptron.core.dataset import Dataset
from perceptron.sources.built_in import load_built_in


def load(source: str | Path, **options: Any) -> Dataset:
    """A str names built-in or generated data. A Path is a table; `options` replace guesses."""
    if isinstance(source, str):
        return load_built_in(source, **options)
    # Imported here so that built-in data does not wait for pandas.
    from perceptron.core.table_options import TableOptions
    from perceptron.sources.tables import read_file

    TableOptions.check_names(options)
    return read_file(Path(source), TableOptions(**options)).dataset
