"""CSV files that a spreadsheet opens safely."""

import re

import pandas as pd

from perceptron.core.arrays import Columns

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+](\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def to_csv(table: Columns) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs to read it as such."""
    frame = pd.DataFrame(table)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map({cell: _as_text(cell) for cell in frame[name].unique()})
    return frame.to_csv(index=False, header=[_as_text(name) for name in table]).encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running text as a formula."""
    risky = (
        isinstance(cell, str)
        and _FORMULA.match(cell)
        and not _SIGNED_NUMBER.fullmatch(cell.strip())
    )
    return f"'{cell}" if risky else cell
