"""Every guess that the table reader makes, declared once so that a user can replace it."""

from dataclasses import dataclass

from perceptron.core.options import Choice, Kind, Names, Options, Whole, option

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "spaces": " "}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1257", "cp1250", "cp1251", "mac-roman")


class LineCount(Kind):
    @property
    def rule(self) -> str:
        return "auto or a number of lines"

    def read(self, value: object) -> str:
        text = str(value).strip().lower()
        return "auto" if text in ("", "auto") else str(Whole(0, 10**7).read(text))


@dataclass(frozen=True)
class TableOptions(Options):
    """How to read a table. Each default leaves the matter to the reader."""

    header: str = option(
        "auto", Choice(("auto", "yes", "no")), "Header", "Whether the first row names the columns."
    )
    label: str = option(
        "", Kind(), "Label column", "The column of classes: its name, or its number from 1."
    )
    ignore: tuple[str, ...] = option(
        (), Names(), "Leave out", "Columns that are not features, by name or number."
    )
    use: tuple[str, ...] = option(
        (), Names(), "Keep", "Columns to keep as features though they look like ids or names."
    )
    categorical: tuple[str, ...] = option(
        (), Names(), "Read as text", "Columns whose values are categories, even if numbers."
    )
    numeric: tuple[str, ...] = option(
        (), Names(), "Read as numbers", "Columns in which all that is not a number is missing."
    )
    missing: tuple[str, ...] = option(
        (), Names(), "Missing marks", "Further values that mean a missing cell, such as -999."
    )
    na: str = option(
        "auto",
        Choice(("auto", "missing", "class")),
        "A label of NA is",
        "Whether NA, NaN or null in the label column is a missing label or a class.",
    )
    case: str = option(
        "auto",
        Choice(("auto", "yes", "no")),
        "Case matters",
        "Whether labels that differ only in letter case are different classes.",
    )
    separator: str = option(
        "auto", Choice(("auto", *SEPARATORS)), "Separator", "What stands between the cells."
    )
    decimal: str = option(
        "auto", Choice(("auto", "point", "comma")), "Decimal mark", "Whether a half is 0.5 or 0,5."
    )
    skip: str = option(
        "auto", LineCount(), "Lines to skip", "How many title lines stand above the table."
    )
    totals: str = option(
        "auto",
        Choice(("auto", "keep")),
        "Rows of totals",
        "Last rows that say Total, Mean or the like are left out, unless this is keep.",
    )
    sheet: str = option(
        "",
        Kind(),
        "Sheet",
        "A workbook's sheet: its name, or its number from 1. Empty: the largest.",
    )
    encoding: str = option(
        "auto",
        Choice(("auto", *ENCODINGS)),
        "Encoding",
        "Set it if letters look wrong: cp1252 is Western, cp1257 Baltic, cp1250 Central European.",
    )
    exact: str = option(
        "no",
        Choice(("no", "yes")),
        "Exactly as written",
        "Guess nothing: UTF-8, commas, a header, all text in quotes, and the label last.",
    )


GUESS = TableOptions()
