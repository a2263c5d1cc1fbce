"""Bytes into text."""

import re

import chardet

from perceptron.core.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = ("cp1252", "cp1257", "cp1250", "cp1251")
_SAMPLE = 100_000  # bytes


def find_encoding(content: bytes, likely: str = "auto") -> str:
    """`likely` is that of a file from the same source, which a few lines may not reveal."""
    candidates = (*_UNICODE, *(_WINDOWS if likely == "auto" else [likely]))
    found = chardet.detect(
        _sample(content),
        include_encodings=candidates,
        compat_names=False,
        no_match_encoding=candidates[len(_UNICODE)],
    )
    return found["encoding"] or "utf-8"


def _sample(content: bytes) -> bytes:
    """The different words near the first accent. A table's numbers and repeats would drown them."""
    if content.isascii() or b"\0" in content[:1000]:  # UTF-16 has no words of single bytes.
        return content[:1000]
    start = max(next(re.finditer(rb"[\x80-\xff]", content)).start() - _SAMPLE // 2, 0)
    return b" ".join(
        dict.fromkeys(re.findall(rb"[A-Za-z\x80-\xff]+", content[start : start + _SAMPLE]))
    )


def decode(content: bytes, encoding: str = "") -> str:
    encoding = encoding or find_encoding(content)
    try:
        return content.decode(encoding).replace("\ufeff", "")
    except UnicodeError:
        raise InputError(
            f"This file is not {encoding} text. Save it with the encoding UTF-8."
        ) from None
