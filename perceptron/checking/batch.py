"""A class's printouts at once: files, folders and zips in, a row for each printout out."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from perceptron.checking.checker import GivenStart, check_against, read_start
from perceptron.checking.exercise import Exercise
from perceptron.checking.printout import MAX_CHARACTERS
from perceptron.checking.verdict import UNREADABLE, Verdict
from perceptron.core.errors import InputError, quoted
from perceptron.core.progress import Progress

MAX_FILES = 500
MAX_UNPACKED = 50 * 2**20
_MAX_FILE = 2 * MAX_CHARACTERS
_TOO_LARGE = f"It is over the limit of {_MAX_FILE:,} bytes for one printout."
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


class HandIn(NamedTuple):
    name: str
    content: bytes = b""
    problem: str = ""  # why it could not be read


class Marked(NamedTuple):
    name: str
    verdict: Verdict | None
    problem: str = ""
    identical_to: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        found = (self.verdict or Verdict(UNREADABLE, self.problem)).to_dict()
        return {"file": self.name, **found, "identical_to": list(self.identical_to)}


@dataclass(frozen=True)
class Marks:
    rows: list[Marked]

    @property
    def nbytes(self) -> int:
        return sum(row.verdict.nbytes if row.verdict else 500 for row in self.rows)


def check_all(
    exercise: Exercise,
    hand_ins: Sequence[HandIn],
    start: GivenStart = None,
    progress: Progress | None = None,
) -> Marks:
    read_start(exercise, start)  # A bad start is nobody's row.
    progress = progress or Progress()
    sizes = [len(each.content) for each in hand_ins]
    progress.expect(
        0.05 * len(sizes) + sum(sizes) / 1e6, 60 * max(sizes, default=0) + 8 * sum(sizes)
    )
    rows = []
    for name, content, problem in hand_ins:
        try:
            if problem:
                raise InputError(problem)
            rows.append(Marked(name, check_against(exercise, content, start)))
        except InputError as error:
            rows.append(Marked(name, None, str(error)))
        progress.advance(1 / len(hand_ins))
    alike: dict[str, list[Marked]] = {}
    for row in rows:
        if row.verdict is not None:
            alike.setdefault(row.verdict.signature, []).append(row)

    def twins(row: Marked) -> tuple[str, ...]:
        group = alike[row.verdict.signature] if row.verdict else []
        return tuple(other.name for other in group if other is not row)

    return Marks([row._replace(identical_to=twins(row)) for row in rows])


def from_paths(paths: Iterable[Path]) -> list[HandIn]:
    return unpacked(each for path in paths for each in _on_disk(path))


def unpacked(files: Iterable[HandIn]) -> list[HandIn]:
    """With each zip replaced by its files. Nothing is written to disk."""
    found, size = [], 0
    for file in files:
        is_zip = file.name.lower().endswith(".zip") and not file.problem
        for each in _in_zip(file) if is_zip else [file]:
            found.append(each)
            size += len(each.content)
            check_limits(len(found), size)
    if not found:
        raise InputError("There are no files to check.")
    return found


def check_limits(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise InputError(f"That is over the limit of {MAX_FILES} files. Check them in parts.")
    if size > MAX_UNPACKED:
        raise InputError(
            f"That is over the limit of {MAX_UNPACKED // 2**20} MB unpacked. Check it in parts."
        )


def _hidden(parts: Sequence[str]) -> bool:
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in parts)


def _on_disk(path: Path) -> Iterator[HandIn]:
    if not path.is_dir():
        yield _read(path, str(path))
        return
    inside = (each for each in path.rglob("*") if each.is_file())
    shown = (each for each in inside if not _hidden(each.relative_to(path).parts))
    for file in sorted(islice(shown, MAX_FILES + 1)):
        yield _read(file, file.relative_to(path).as_posix())


def _read(path: Path, name: str) -> HandIn:
    name = name.encode(errors="replace").decode()
    limit = MAX_UNPACKED if name.lower().endswith(".zip") else _MAX_FILE
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        return HandIn(name, problem=f"Cannot read {quoted(name)}: {error.strerror}.")
    check_limits(0, len(content))
    return HandIn(name, content) if len(content) <= limit else HandIn(name, problem=_TOO_LARGE)


def _in_zip(file: HandIn) -> Iterator[HandIn]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.content))
    except (*_DAMAGED, NotImplementedError):
        yield HandIn(file.name, problem="This zip is damaged.")
        return
    members = [
        each
        for each in archive.infolist()
        if not each.filename.endswith("/") and not _hidden(PurePosixPath(each.filename).parts)
    ]
    check_limits(len(members), sum(each.file_size for each in members))
    for member in sorted(members, key=lambda each: each.filename):
        if member.file_size > _MAX_FILE:
            yield HandIn(member.filename, problem=_TOO_LARGE)
            continue
        try:
            with archive.open(member) as packed:
                yield HandIn(member.filename, packed.read(_MAX_FILE))
        except (*_DAMAGED, RuntimeError):
            yield HandIn(member.filename, problem="It is damaged, or locked with a password.")
