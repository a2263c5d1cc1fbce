"""Weka's ARFF as CSV. SciPy's reader is not used: it fails on strings and non-ASCII classes."""

import re

from perceptron.core.errors import InputError
from perceptron.sources.tables.cells import Record, check_extent

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)[ \t]*(.*)")
_QUOTED_OR_COMMENT = re.compile(rf"(?m)(?:^|(?<=[,\t ]))({_QUOTED})|%.*")
_WEIGHT = re.compile(r"(?m)[, \t]\{ *[\d.eE+-]+ *\}[ \t]*$")


def is_arff(text: str) -> bool:
    return bool(re.search(r"(?i)\n[ \t]*@(relation|attribute)\s", "\n" + text[:100_000]))


def arff_to_csv(text: str, record: Record) -> str:
    """The declarations become blank lines, and the @data line a header."""
    data = re.search(r"(?im)^[ \t]*@data\b.*", text)
    declarations = text[: data.start()] if data else ""
    attributes = _ATTRIBUTE.findall(declarations)
    if not data or not attributes:
        raise InputError("This ARFF file needs @attribute lines, then @data and its rows.")
    rows = text[data.end() :]
    check_extent(rows.count("\n"), len(attributes))
    if re.search(r"\n[ \t]*\{", rows):
        raise InputError("This is sparse ARFF, which cannot be read. Save it as plain ARFF or CSV.")
    if any(mark in rows for mark in "'\"%"):
        rows = _QUOTED_OR_COMMENT.sub(lambda found: _requoted(found[1]) if found[1] else "", rows)
    rows, weighted = _WEIGHT.subn("", rows) if "{" in rows else (rows, 0)
    if weighted:
        record.note("Left out the instance weights: every row counts once.")
    separator, mark = ("comma", ",") if "," in rows else ("spaces", " ")
    nominal = [f"column {i}" for i, (_, kind) in enumerate(attributes, 1) if kind.startswith("{")]
    record.settle(
        header="yes",
        skip="0",
        separator=separator,
        decimal="point",
        categorical=tuple(dict.fromkeys([*record.options.categorical, *nominal])),
    )
    header = mark.join(_requoted(name) for name, _ in attributes)
    return "\n" * declarations.count("\n") + header + rows


def _requoted(word: str) -> str:
    if word[0] in "'\"":
        word = re.sub(r"\\(.)", r"\1", word[1:-1])
    return '"' + word.replace('"', '""') + '"'
