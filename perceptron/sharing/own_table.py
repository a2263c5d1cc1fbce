"""A visitor's table: a file, the options it is read with, and the edits made to it."""

from collections.abc import Mapping
from dataclasses import replace

from perceptron.core.dataset import Dataset, Notation
from perceptron.core.errors import InputError, quoted
from perceptron.core.table_options import TableOptions
from perceptron.sharing import link
from perceptron.sharing.files import File, Files
from perceptron.sources.tables import CANONICAL, Table, read_table
from perceptron.sources.tables.edits import apply_edits

_LAB_ROWS = 1000
EXACT = {"exact": "yes"}


class OwnTable:
    def __init__(self, file: File, options: dict[str, str], edits: str = "") -> None:
        """The options and edits are as a link writes them. `error` says why there is no `data`."""
        self.file, self.options, self.edits = file, options, edits
        self.unedited: Table | None = None
        self.data: Dataset | None = None
        self.error = ""
        try:
            table = self.unedited = _read(file, TableOptions.from_text(options))
            self.data = apply_edits(table, link.unpack_edits(edits)) if edits else table.dataset
        except InputError as error:
            self.error = str(error)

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

    `last` is returned if it is that table, since reading one can take seconds.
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


def awaited_table(query: Mapping[str, str], files: Files, file: File) -> OwnTable | None:
    """If `file` is the link's, a copy saved another way, or its edited table as downloaded."""
    for edits in dict.fromkeys([files.text(query.get("edits", "")), ""]):
        for options in (_chosen(query), link.guessed(query) | _chosen(query), {}):
            own = OwnTable(file, options, edits)
            if own.data is not None and own.data.fingerprint == query["fingerprint"]:
                return own
    return None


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


def _read(file: File, options: TableOptions) -> Table:
    if options.exact == "no":
        return read_table(file.content, file.name, options)
    # Its numbers are settled, but new rows are still read as the original file was.
    table = read_table(file.content, file.name, CANONICAL)
    notation = Notation(options.decimal, options.missing)
    return replace(table, dataset=replace(table.dataset, notation=notation))
