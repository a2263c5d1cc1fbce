"""A visitor's table: a file, the options it is read with, and the edits made to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from perceptron.core.dataset import Dataset, Notation
from perceptron.core.errors import BusyError, InputError, quoted
from perceptron.core.progress import Progress
from perceptron.core.table_options import TableOptions
from perceptron.sharing import link
from perceptron.sharing.edits import apply_edits
from perceptron.sharing.files import File, Files
from perceptron.sources.tables import CANONICAL, Table, read_table

_LAB_ROWS = 1000
EXACT = {"exact": "yes"}


class Refusal(NamedTuple):
    """An InputError without its traceback, which would keep a half-read table alive."""

    message: str
    labels: tuple[str, ...]
    columns: tuple[str, ...]
    passing: bool

    @classmethod
    def of(cls, error: InputError) -> "Refusal":
        return cls(str(error), error.labels, error.columns, isinstance(error, BusyError))


@dataclass(frozen=True, eq=False)
class OwnTable:
    """The options and edits are as a link writes them. `refusal` says why there is no `data`."""

    file: File
    options: dict[str, str]
    edits: str = ""
    unedited: Table | None = None
    data: Dataset | None = None
    refusal: Refusal | None = None

    def read(self, progress: Progress) -> "OwnTable":
        table = None
        try:
            table = _read(self.file, TableOptions.from_text(self.options), progress)
            data = (
                apply_edits(table, link.unpack_edits(self.edits)) if self.edits else table.dataset
            )
        except InputError as error:
            return replace(self, unedited=table, refusal=Refusal.of(error))
        _ = data.digest  # Hashing a large table is part of the work.
        return replace(self, unedited=table, data=data)

    @property
    def error(self) -> str:
        return self.refusal.message if self.refusal else ""

    def parameters(self) -> dict[str, str]:
        about = {"data": link.OWN, "file": self.file.name, "upload": self.file.reference}
        about |= self.options | ({"edits": self.edits} if self.edits else {})
        if self.data is None or self.unedited is None:
            return about
        return about | link.data_parameters(self.data, self.options, self.unedited.understood)

    @property
    def shown_options(self) -> dict[str, str]:
        """The exact form takes no options, so it is shown as the ordinary table that it also is."""
        if "exact" not in self.options or self.unedited is None:
            return self.options
        data = self.unedited.dataset
        return TableOptions(
            header="yes",
            label=data.label,
            categorical=tuple(column.name for column in data.columns if column.categories),
            missing=data.notation.missing,
            separator="comma",
            decimal="point",
            encoding="utf-8",
        ).changed()


def own_table(query: Mapping[str, str], files: Files, last: OwnTable | None) -> OwnTable | None:
    """From the visitor's file if it is at hand, or else from the table in the link.

    It is still to be read, unless it is `last`: reading one can take seconds.
    """
    options, edits = _chosen(query), files.text(query.get("edits", ""))
    if not (file := files.get(query.get("upload", ""))):
        if "table" not in query:
            return None
        file, edits = File(query["file"], link.unpack(query["table"])), ""
        known = link.guessed(query) | options
        options = EXACT | {name: known[name] for name in Notation._fields if name in known}
    if last and (last.file.reference, last.options, last.edits) == (file.reference, options, edits):
        return last
    return OwnTable(file, options, edits)


def ways_to_read(query: Mapping[str, str], files: Files, file: File) -> Iterator[OwnTable]:
    """`file` may be the link's, a copy saved another way, or its edited table as downloaded."""
    ways = [link.guessed(query) | _chosen(query), _chosen(query), {}]
    for edits in dict.fromkeys([files.text(query.get("edits", "")), ""]):
        yield from (OwnTable(file, way, edits) for i, way in enumerate(ways) if way not in ways[:i])


def why_no_table(query: Mapping[str, str], files: Files) -> str:
    if "fingerprint" not in query:
        return "Bring a table to begin."
    edits = " The link holds the edits made to it." if "edits" in query else ""
    offered = files.get(query.get("offered", ""))
    other = f" {quoted(offered.name)} holds other data." if offered else ""
    return (
        f"This experiment needs the file {quoted(query['file'])}, which is too big for a link."
        f"{edits} Upload it to see the results.{other}"
    )


def is_lab_table(data: Dataset) -> bool:
    """Shaped like the lab's Data.txt: two numbers, and a label of 1 or -1."""
    return len(data.inputs) == 2 and data.classes == ("1", "-1") and len(data.y) <= _LAB_ROWS


def _chosen(query: Mapping[str, str]) -> dict[str, str]:
    return {name: query[name] for name in TableOptions.declared() if name in query}


def _read(file: File, options: TableOptions, progress: Progress) -> Table:
    if options.exact == "no":
        return read_table(file.content, file.name, options, progress)
    # Its numbers are settled, but new rows are still read as the original file was.
    table = read_table(file.content, file.name, CANONICAL, progress)
    notation = Notation(options.decimal, options.missing, options.encoding)
    return replace(table, dataset=replace(table.dataset, notation=notation))
