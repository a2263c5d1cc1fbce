"""A verdict, and a class's verdicts, as sentences and tables."""

from perceptron.checking.batch import Marked, Marks
from perceptron.checking.slips import SLIPS
from perceptron.checking.verdict import RIGHT, UNCLEAR, UNREADABLE, WRONG, Verdict
from perceptron.core.arrays import Columns
from perceptron.core.errors import listed
from perceptron.core.formatting import counted
from perceptron.report import worked

CANNOT_PROVE = (
    "No code was run. A check shows that these numbers are those of a right program, "
    "not who wrote it, nor that it is right on other data."
)
_MOST_LINES = 2000
_SUSPICIONS = {
    "errors-cancel": "It ends just where an epoch's errors add up to 0. If your program stopped "
    "there by itself, add up their absolute values instead.",
    "eta-forgotten": "A program that leaves eta out of its update would print the same numbers. "
    "If you meant another eta, look for that.",
}


def suspicions(verdict: Verdict) -> list[str]:
    same = "This slip would print the same numbers, so look for it: "
    return [_SUSPICIONS.get(name, same + SLIPS[name].sentence) for name in verdict.suspected]


def as_text(verdict: Verdict, address: str) -> str:
    lines = [repr(verdict), *suspicions(verdict)]
    if step := verdict.step:
        lines += [f"At {step.place}:", *(f"  {each}" for each in worked.step_sentences(step))]
        lines += [f"  {name}: {values}" for name, values in worked.outcomes(step).items()]
    for slip in map(SLIPS.__getitem__, verdict.slips):
        lines += [f"Python: {slip.python}", f"MATLAB: {slip.matlab}"]
    if verdict.print_line:
        lines += ["Add this to your program, and check again:", verdict.print_line]
    return "\n".join([*lines, *([f"Your run: {address}"] if address else [])])


def lines_as_read(text: str, verdict: Verdict, skipped: frozenset[int]) -> Columns:
    """The first lines that are not blank."""
    lines = [(place, line) for place, line in enumerate(text.splitlines(), 1) if line.strip()]
    lines = lines[:_MOST_LINES]
    return {
        "Line": [place for place, _ in lines],
        "Printed": [line.strip()[:200] for _, line in lines],
        "Read as": [
            "Left out" if place in skipped else verdict.roles.get(place, "Not used")
            for place, _ in lines
        ],
    }


def class_summary(marks: Marks) -> str:
    found = [row.verdict.verdict if row.verdict else UNREADABLE for row in marks.rows]
    kinds = [kind for kind in (RIGHT, WRONG, UNCLEAR, UNREADABLE) if kind in found]
    counts = ", ".join(f"{found.count(kind):,} {kind}" for kind in kinds)
    return f"{counted(len(found), 'file')}: {counts}."


def class_table(marks: Marks) -> Columns:
    rows = [_class_row(row) for row in marks.rows]
    return {name: [row[name] for row in rows] for name in rows[0]}


def class_text(marks: Marks) -> str:
    """The table in columns, with a reason only where a file could not be read."""
    table = class_table(marks)
    reasons = [row.problem for row in marks.rows]
    columns = [[name, *cells] for name, cells in (table | {"reason": reasons}).items()]
    columns = [["".join(filter(str.isprintable, cell)) for cell in cells] for cells in columns]
    padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
    lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    return "\n".join([*lines, class_summary(marks)])


def _class_row(row: Marked) -> dict[str, str]:
    verdict = row.verdict or Verdict(UNREADABLE, row.problem)
    line = f"line {verdict.wrong_line:,}" if verdict.wrong_line else ""
    known = verdict.verdict in (RIGHT, WRONG)
    return {
        "file": row.name,
        "verdict": verdict.verdict,
        "finished": ("yes" if verdict.finished else "no") if known else "",
        "conventions": ", ".join(each.name for each in verdict.conventions),
        "slips": ", ".join([*verdict.slips, *(f"perhaps {name}" for name in verdict.suspected)]),
        "first wrong step": verdict.step.place if verdict.step else line,
        "identical to": listed(row.identical_to, 5),
        "reason": verdict.summary,
    }
