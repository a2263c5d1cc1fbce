"""The one reader of numbers, for settings, typed rows, `predict` and the cells of tables."""

import re
from collections import Counter
from collections.abc import Iterable

from perceptron.core.errors import InputError, quoted

LARGEST_NUMBER = 1e100  # Products of two such numbers still fit a float.

BLANKS = ("", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
NA_WORDS = ("na", "n/a", "nan", "null", "<na>", "\\n")
# Among text the last ones are values like any other; among numbers they can only mean "missing".
NO_NUMBER = (
    *BLANKS,
    *NA_WORDS,
    *("none", "nil", "missing", "unknown", "n.a.", ".", "-", "--", "–", "—"),
)

_SPACE = " \xa0\u202f'’"  # what may stand between thousands, whatever the decimal mark
_MARKS = {"point": (r"\.", ","), "comma": (",", r"\.")}  # for decimals, and for thousands
_PLAIN = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|infinity)", re.ASCII | re.I)


def _for_each_mark(pattern: str) -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile(pattern.replace("MARK", mark).replace("OTHER", other))
        for name, (mark, other) in _MARKS.items()
    }


_GAP = _for_each_mark(f"[{_SPACE}OTHER]")
_GROUPED = _for_each_mark(rf"[-+]?[1-9]\d{{0,2}}([{_SPACE}OTHER]\d{{3}})+([.,]\d*)?")
_COULD_BE_EITHER = _for_each_mark(r"[1-9]\d{0,2}MARK\d{3}")
_PROVES = _for_each_mark(rf"[\dOTHER{_SPACE}]*MARK\d+([eE][-+]?\d+)?|\d{{1,3}}(OTHER\d{{3}}){{2,}}")


class AmbiguousNumberError(InputError):
    def __init__(self, text: str) -> None:
        super().__init__(
            f"{quoted(text)} could have decimals or thousands. "
            "Write decimals with a point, and thousands with no mark."
        )
        self.text = text


def find_decimal(cells: Iterable[str], assumed: str = "auto", doubt_points: bool = False) -> str:
    """The decimal mark that the cells prove, point or comma; or `assumed` if they prove none.

    1,234 proves nothing, and is refused unless something else decides it.
    """
    proofs: Counter[str] = Counter()
    doubtful: dict[str, str] = {}
    for cell in cells:
        if "." in cell or "," in cell:
            digits = cell.strip("-+−$€£% ")
            for mark in _MARKS:
                if _COULD_BE_EITHER[mark].fullmatch(digits):
                    doubtful.setdefault(mark, cell)
                elif _PROVES[mark].fullmatch(digits):
                    proofs[mark] += 1
    if proofs:
        decimal, other = sorted(_MARKS, key=lambda mark: -proofs[mark])
        unclear = [other] if proofs[other] else []
    else:
        decimal = assumed
        unclear = [] if assumed != "auto" else ["comma", "point"] if doubt_points else ["comma"]
    for mark in unclear:
        if mark in doubtful:
            raise AmbiguousNumberError(doubtful[mark])
    return decimal


def to_number(value: object, decimal: str = "auto") -> float:
    """A number as people write it: 0,5 and −3 and 1 250 too. Raises ValueError for other text."""
    if not isinstance(value, str):
        return float(value)  # type: ignore[arg-type]
    text = value.strip().replace("−", "-").replace("–", "-")
    if decimal == "auto":
        decimal = "comma" if find_decimal([text]) == "comma" else "point"
    if _GROUPED[decimal].fullmatch(text):
        text = _GAP[decimal].sub("", text)
    text = text.replace(",", ".")
    if not _PLAIN.fullmatch(text):
        raise ValueError(value)
    return float(text)


def is_number(text: str) -> bool:
    """With either decimal mark."""
    for decimal in _MARKS:
        try:
            to_number(text, decimal)
        except ValueError:
            continue
        return True
    return False


def spell(number: float) -> str:
    """In the fewest digits that give it back, and a whole number without its ".0"."""
    return repr(float(number) + 0.0).removesuffix(".0")


def split_cells(line: str) -> list[str]:
    """The values in one typed row. Commas between digits are decimal if spaces or ; separate."""
    line = line.strip().strip("[]()").strip().rstrip(",;")
    if re.search(r"[;\t]", line):
        return [cell.strip() for cell in re.split(r"[;\t]", line)]
    words = line.split()
    if "," not in line or (len(words) > 1 and all(_WITH_DECIMAL_COMMA.fullmatch(w) for w in words)):
        return words
    return [cell.strip() for cell in line.split(",")]


_WITH_DECIMAL_COMMA = re.compile(r"[-+−]?\d+(,\d+)?([eE][-+]?\d+)?")
