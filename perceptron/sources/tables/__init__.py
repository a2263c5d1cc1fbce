"""Users' tables: bytes -> text -> a grid of cells -> typed fields -> a data set."""

from perceptron.sources.tables.canonical import CANONICAL, to_csv
from perceptron.sources.tables.limits import MAX_BYTES
from perceptron.sources.tables.reading import Table, headings, read_file, read_table
from perceptron.sources.tables.unlabelled import Unlabelled, read_unlabelled

__all__ = [
    "CANONICAL",
    "MAX_BYTES",
    "Table",
    "Unlabelled",
    "headings",
    "read_file",
    "read_table",
    "read_unlabelled",
    "to_csv",
]
