"""What a visitor brought that no link can hold. The link names each by a hash of its content."""

import hashlib
import re
import uuid
from collections.abc import Collection

from perceptron.sharing import link

REFERENCE = re.compile(r"@[0-9a-f]{20}")
_SPARE_BYTES = 10 * 2**20  # of files that only Back would bring into use again
_MOST_IN_TAB = 1_000_000  # characters; browsers give a tab about 5 million
LARGEST_IN_TAB = 4 * 2**20


class File:
    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        digest = hashlib.sha256(ascii(name).encode())
        digest.update(content)
        self.reference = f"@{digest.hexdigest()[:20]}"
        packed = link.pack(content) if len(content) <= LARGEST_IN_TAB else ""
        self.for_tab = packed if len(packed) <= _MOST_IN_TAB else ""


class Files(dict[str, File]):
    """By reference, the latest last."""

    def __init__(self) -> None:
        self.name = uuid.uuid4().hex  # tells a browser tab whether it has handed its files to these

    def add(self, file: File) -> str:
        self.pop(file.reference, None)
        self[file.reference] = file
        return file.reference

    def text(self, value: str) -> str:
        """A parameter's value, or the text that it refers to."""
        if not REFERENCE.fullmatch(value):
            return value
        return self[value].content.decode(errors="replace") if value in self else ""

    def forget_old(self, in_use: Collection[str]) -> None:
        spare = 0
        for reference in [each for each in reversed(self) if each not in in_use]:
            spare += len(self[reference].content)
            if spare > _SPARE_BYTES:
                del self[reference]
