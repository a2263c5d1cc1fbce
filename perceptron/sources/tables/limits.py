"""Limits that are checked before a table is built. The data set has its own as well."""

from perceptron.core.dataset import MAX_CELLS, MAX_INPUTS, MAX_ROWS, check_size
from perceptron.core.errors import InputError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_WORKBOOK_CELLS = 5_000_000
MAX_COLUMNS = 2 * MAX_INPUTS
MAX_CELL_LENGTH = 100_000  # below the csv module's own limit


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file is over the limit of {MAX_BYTES >> 20} MB. Keep fewer rows or columns."
        )


def check_extent(lines: int, width: int) -> None:
    """Twice the data set's limits, as blank lines and unused columns still count here."""
    if lines > 2 * MAX_ROWS + 100 or width > MAX_COLUMNS or lines * width > 2 * MAX_CELLS:
        check_size(lines, width)
