"""Guided lessons. Each is a TOML file in data/lessons; its README gives the format."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl

from perceptron.core.errors import InputError, quoted
from perceptron.core.paths import APP_FOLDER, DATA_FOLDER

FOLDER = DATA_FOLDER / "lessons"


class Part(NamedTuple):
    page: str
    link: str
    predict: str
    do: str
    why: str
    done: str = ""  # what the link gains once that has been done
    before: list[str] = []  # noqa: RUF012  The claims that the tests hold the run to.
    after: list[str] = []  # noqa: RUF012


class Lesson(NamedTuple):
    name: str
    title: str
    summary: str
    minutes: int
    parts: list[Part]

    def query(self, place: int, done: bool = False) -> dict[str, str]:
        part = self.parts[place]
        given = dict(parse_qsl(f"{part.link}&{part.done if done else ''}", keep_blank_values=True))
        given.pop("v", None)  # so that a copied address is opened too
        return given | {"lesson": self.name, "part": str(place + 1)}


def lesson_files() -> dict[str, Path]:
    """In order, by name: a file's name less its leading number."""
    return {re.sub(r"^\d+-", "", path.stem): path for path in sorted(FOLDER.glob("*.toml"))}


def read_lesson(name: str) -> Lesson:
    if (path := lesson_files().get(name)) is None:
        raise InputError(f"There is no lesson {quoted(name)}.")
    return _parsed(name, path, path.read_bytes())


@lru_cache(100)
def _parsed(name: str, path: Path, content: bytes) -> Lesson:
    try:
        fields = tomllib.loads(content.decode("utf-8-sig"))
        parts = [Part(**part) for part in fields.pop("part", [])]
        lesson = Lesson(name, **fields, parts=parts)
        texts = [lesson.title, lesson.summary, *(text for part in parts for text in part[:6])]
        if not (
            parts
            and isinstance(lesson.minutes, int)
            and all(isinstance(each, str) for each in texts)
        ):
            raise ValueError("it needs a [[part]], whole minutes, and its texts in quotes")
        pages = [page.stem for page in (APP_FOLDER / "pages").glob("*.py")]
        if unknown := [part.page for part in parts if part.page not in pages]:
            raise ValueError(f"there is no page {quoted(unknown[0])}")
    except (ValueError, TypeError) as error:
        cause = re.sub(r"^\S+\(\) ", "", str(error))
        raise InputError(f"The lesson file {quoted(path.name)} cannot be used: {cause}.") from None
    return lesson
