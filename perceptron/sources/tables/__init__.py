"""Users' tables, in a straight line: bytes, text, cells, columns, data set.

files       unpacks the bytes, and hands them to `delimited` (by way of `arff`) or `workbook`
cells       what those give: each column's different cells, and which row holds which
fields      reads each different cell as a number, a word or a gap
layout      finds the table among titles, comments and totals
roles       finds the label and the ids
features    gathers spellings into categories, and writes the inputs
reading     runs these steps for a training table, and `new_rows` for later ones
"""

from perceptron.sources.tables.canonical import CANONICAL, to_csv
from perceptron.sources.tables.cells import MAX_BYTES
from perceptron.sources.tables.new_rows import Unlabelled, read_test, read_unlabelled
from perceptron.sources.tables.reading import Table, read_table

__all__ = [
    "CANONICAL",
    "MAX_BYTES",
    "Table",
    "Unlabelled",
    "read_table",
    "read_test",
    "read_unlabelled",
    "to_csv",
]
