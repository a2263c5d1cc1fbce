"""Any file that we read, as delimited text whose lines are numbered like the file's."""

import re

from charset_normalizer import from_bytes

from perceptron.core.errors import InputError
from perceptron.sources.tables.arff import arff_to_csv, is_arff
from perceptron.sources.tables.limits import check_bytes
from perceptron.sources.tables.record import Record
from perceptron.sources.tables.workbook import workbook_to_csv

_SAVE_AS = "Save the table as CSV or xlsx."
_OTHER_FILES = {
    rb"\xd0\xcf\x11\xe0": "an old Excel (.xls) or password-protected file",
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|(?s:....)ftyp(hei|mif1|avif)": "a picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"MATLAB \d\.\d MAT": "a MATLAB .mat file",
}
_OTHER_TEXT = {
    r"(?m)^[-+]?[\d.]+([ \t]+\d+:[-+]?[\d.][-+\d.eE]*){2,}[ \t]*$": (
        "in libsvm's sparse format (index:value)"
    ),
    r'\A\s*(\[\s*[\[{]|\{\s*")': "JSON",
    r"(?i)\A\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    r"\A\{\\rtf": "rich text (RTF)",
    r"\x00": "binary data, or UTF-16 with no byte-order mark",
}


def to_text(content: bytes, record: Record) -> str:
    check_bytes(len(content))
    if content.startswith(b"PK\x03\x04"):
        return workbook_to_csv(content, record)
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, content):
            raise InputError(f"This is {what}, which cannot be read. {_SAVE_AS}")
    text = _decode(content, record).replace("\ufeff", "").removesuffix("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    for pattern, what in _OTHER_TEXT.items():
        if re.search(pattern, text[:10_000]):
            raise InputError(f"This file is {what}, which cannot be read. {_SAVE_AS}")
    return arff_to_csv(text, record) if is_arff(text) else text


def _decode(content: bytes, record: Record) -> str:
    chosen = record.options.encoding
    tried = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1257"] if chosen == "auto" else [chosen]
    # A table has too little prose to judge a language by, and judging it garbles good UTF-8.
    # With a sample of one byte, the first encoding that fits the whole file wins.
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=99, cp_isolation=tried, preemptive_behaviour=False
    ).best()
    if match is None:
        kind = "text" if chosen == "auto" else f"{chosen} text"
        raise InputError(f"This file is not {kind}. Set encoding, or save it as UTF-8 CSV or xlsx.")
    if chosen == "auto" and match.encoding.startswith("cp"):
        record.settle(encoding=match.encoding)
        record.note(
            f"The file is not UTF-8 and was read as {match.encoding}. If letters look wrong, "
            "set encoding (cp1257 for Baltic languages, cp1250 for Central European ones)."
        )
    return str(match)
