"""CSV files that a spreadsheet opens safely."""

import re

import pandas as pd

from perceptron.core.arrays import Columns

# Where a formula could start. A spreadsheet that splits at semicolons or tabs ignores our quotes.
_FORMULA = re.compile(
    r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])|^(?=[\t\r])"""
)
_SIGNED_NUMBER = re.compile(r"[-+](\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def to_csv(table: Columns) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs to read it as such."""
    # pd.array keeps whole numbers whole where some are missing.
    frame = pd.DataFrame(
        {
            name: pd.array(cells) if isinstance(cells, list) else cells
            for name, cells in table.items()
        }
    )
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map({cell: _as_text(cell) for cell in frame[name].unique()})
    return frame.to_csv(index=False, header=[_as_text(name) for name in table]).encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str) or _SIGNED_NUMBER.fullmatch(cell.strip()):
        return cell
    return _FORMULA.sub("'", cell)
