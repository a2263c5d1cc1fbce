"""From a file's bytes to its cells. The content decides the format, not the name."""

import gzip
import io
import re
import zipfile
import zlib
from typing import Any

from perceptron.core.errors import InputError, listed
from perceptron.core.text import decode, find_encoding
from perceptron.sources.tables.arff import arff_to_csv, is_arff
from perceptron.sources.tables.cells import Grid, Record, check_bytes
from perceptron.sources.tables.delimited import read_delimited
from perceptron.sources.tables.workbook import is_workbook, read_workbook

_BYTES_A_SECOND = 20e6
_OTHER_FILES = {
    rb"\A%PDF-": "a PDF",
    rb"\A(\x89PNG|\xff\xd8\xff|GIF8[79]a|(?s:....)ftyp(hei|mif1|avif))": "a picture",
    rb"\A(\x1f\x8b|PK\x03\x04|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ)|\0ustar": "an archive",
    rb"\AMATLAB \d\.\d MAT": "a MATLAB .mat file",
    rb"(?m)^[-+]?[\d.]+([ \t]+\d+:[-+]?[\d.][-+\d.eE]*){2,}\s*$": "in libsvm's sparse format",
    rb'\A(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")': "JSON",
    rb"(?i)\A(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    rb"\A\{\\rtf": "rich text (RTF)",
}


def read_grid(content: bytes, record: Record, likely_encoding: str = "auto") -> Grid:
    check_bytes(len(content))
    content = _unpacked(content, record)
    record.progress.expect(len(content) / _BYTES_A_SECOND, 4 * len(content))
    found = (
        read_workbook(content, record)
        if is_workbook(content)
        else _text(content, record, likely_encoding)
    )
    return found if isinstance(found, Grid) else read_delimited(found, record)


def _unpacked(content: bytes, record: Record) -> bytes:
    try:
        if content.startswith(b"\x1f\x8b"):
            content = _read(gzip.GzipFile(fileobj=io.BytesIO(content)), record)
        elif content.startswith(b"PK\x03\x04") and not is_workbook(content):
            archive = zipfile.ZipFile(io.BytesIO(content))
            names = [name for name in archive.namelist() if not re.search(r"(^|/)\.|/$", name)]
            if len(names) != 1:
                raise InputError(
                    f"This zip archive holds {len(names)} files ({listed(names, 5)}). "
                    "Unpack it, and give just the table."
                )
            content = _read(archive.open(names[0]), record)
    except (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, zipfile.BadZipFile):
        raise InputError("This file is damaged, or locked with a password.") from None
    return content


def _read(packed: Any, record: Record) -> bytes:
    """A piece at a time, since an archive need not tell its true size."""
    content = io.BytesIO()
    while content.write(packed.read(2**22)):
        check_bytes(content.tell())
        record.progress.expect(nbytes=content.tell())
    return content.getvalue()


def _text(content: bytes, record: Record, likely_encoding: str) -> str:
    for signature, what in _OTHER_FILES.items():
        if re.search(signature, content[:10_000]):
            raise InputError(
                f"This is {what}, which cannot be read. Save the table as CSV or xlsx."
            )
    if (encoding := record.options.encoding) == "auto":
        encoding = find_encoding(content, likely_encoding)
        if not encoding.startswith(("utf", "ascii")):
            record.settle(encoding=encoding)
            record.note(f"The file was read as {encoding}. If letters look wrong, set encoding.")
    text = decode(content, encoding).removesuffix("\x1a")
    if "\x00" in text[:10_000]:
        raise InputError("This is binary data, not text. Save the table as CSV or xlsx.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return arff_to_csv(text, record) if is_arff(text) else text
