"""One visitor's experiment: their data, their settings as entered, and the link that holds both."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, quoted
from perceptron.core.settings import PRESETS, Settings
from perceptron.core.table_options import TableOptions
from perceptron.sharing import link
from perceptron.sources.built_in import load_built_in
from perceptron.sources.tables import CANONICAL, Table, read_table

_LAB_ROWS = 1000
_FREE = (
    "classes",
    "features",
    "eta",
    "seed",
    "weights",
    "bayes",
)  # a preset still holds when these change


class NoTableError(InputError):
    """The visitor has yet to bring the table."""


@dataclass(frozen=True)
class OwnFile:
    name: str
    content: bytes
    options: TableOptions

    @cached_property
    def outcome(self) -> Table | str:
        """The table, or why there is none."""
        try:
            return read_table(self.content, self.name, self.options)
        except InputError as error:
            return str(error)

    @property
    def table(self) -> Table:
        if isinstance(self.outcome, str):
            raise InputError(self.outcome)
        return self.outcome

    @property
    def fingerprint(self) -> str | None:
        return None if isinstance(self.outcome, str) else self.outcome.dataset.fingerprint

    @cached_property
    def link_parameters(self) -> dict[str, str]:
        return link.data_parameters(self.table.dataset, self.table.understood)


@dataclass
class Visit:
    source: str = "letters"  # a built-in name, or link.OWN
    own: OwnFile | None = None
    needed: link.NeededFile | None = None  # what the link asks for, until it is brought
    entered: dict[str, Any] = field(default_factory=dict)  # each setting, valid or not
    many_classes: bool = False
    link_problems: list[str] = field(default_factory=list)
    written: dict[str, str] | None = None  # the query last put in the address bar
    addresses: list[tuple[Any, ...]] = field(default_factory=list)  # the last few on this page
    kept: dict[Any, Any] = field(default_factory=dict)  # pages' own inputs
    _last_readable: Dataset | None = None  # an edit may pass through a table that cannot be used

    @property
    def data(self) -> Dataset:
        if self.source != link.OWN:
            return load_built_in(self.source)
        if self.needed is not None or self.own is None:
            raise NoTableError(self.why_no_table)
        return self.own.table.dataset

    @property
    def why_no_table(self) -> str:
        if self.needed is None or not self.needed.fingerprint:
            return "Bring a table to begin."
        wrong = f" {quoted(self.own.name)} holds other data." if self.own else ""
        return (
            f"This experiment needs the file {quoted(self.needed.name)}, "
            "which is too big for a link. "
            f"Upload it to see the results.{wrong}"
        )

    @property
    def data_if_any(self) -> Dataset | None:
        try:
            return self.data
        except InputError:
            return None

    @property
    def settings(self) -> Settings:
        return Settings(**self.entered)

    @property
    def about_data(self) -> dict[str, str]:
        """The part of a link that says which data."""
        if self.source != link.OWN:
            return link.data_parameters(self.data)
        if self.needed is not None:
            return link.needed_parameters(self.needed)
        if self.own is not None and self.own.fingerprint:
            return self.own.link_parameters
        return {"data": link.OWN}

    def query(self) -> dict[str, str]:
        return link.parameters(self.about_data, self.settings)

    def open(self, query: Mapping[str, str]) -> None:
        opened = link.open_link(query)
        data, self.needed, self.link_problems = opened.data, opened.needed, opened.problems
        self.source = data.name if data is not None and data.built_in else link.OWN
        # The visitor's own file stays if it is the link's, since it knows more: how it was read.
        mine = self.own.link_parameters if self.own and self.own.fingerprint else {}
        if self.needed is not None and mine.get("fingerprint") == self.needed.fingerprint:
            self.needed = None
        elif (
            data is not None and opened.csv is not None and mine.get("table") != query.get("table")
        ):
            self.own = OwnFile(data.name, opened.csv, CANONICAL)
        self._adopt(opened.settings)

    def change(self, **values: Any) -> None:
        self.entered.update(values)
        self.link_problems = []

    def choose_pair(self, plus: str, minus: str) -> None:
        self.many_classes = False
        self.change(classes=(plus, minus))

    def choose_source(self, source: str) -> None:
        self.source, self.needed = source, None
        self._start_afresh()

    def bring(self, name: str, content: bytes, options: TableOptions | None = None) -> None:
        """A new table. If a link waits for it, the link's settings stay."""
        self.source = link.OWN
        if self.needed is None or not self.needed.fingerprint:
            self.own, self.needed = OwnFile(name, content, options or TableOptions()), None
            self._start_afresh()
            return
        for reading in (self.needed.options, TableOptions()):
            self.own = OwnFile(name, content, reading)
            if self.own.fingerprint == self.needed.fingerprint:
                self.needed = None
                break

    def revise(self, own: OwnFile) -> None:
        """The same table, edited or read another way. Settings stay where they still fit."""
        before = self._last_readable = self.data_if_any or self._last_readable
        self.source, self.own, self.needed = link.OWN, own, None
        after = self.data_if_any
        if before is None and after is not None:
            self._start_afresh()
        elif before is not None and after is not None:
            if before.classes != after.classes:
                self.change(classes=())
                self.many_classes = len(after.classes) > 2
            if before.inputs != after.inputs:
                self.change(features=(), weights=())

    @property
    def preset(self) -> str | None:
        """The preset that the settings still follow, if any."""
        for name, preset in PRESETS.items():
            wanted = {**_DEFAULTS, **preset.values}
            if all(self.entered[key] == wanted[key] for key in wanted if key not in _FREE):
                return name
        return None

    def choose_preset(self, name: str) -> None:
        """The seed stays. So do the classes, features and eta, where the preset leaves room."""
        data, before = self.data_if_any, self.preset
        settings = link.preset_for(data, name)
        keep = ["seed"]
        if data is None or data.preset != "letters" or (settings.classes and not self.many_classes):
            keep += ["classes", "features"]
        if before and Settings.preset(before).eta == settings.eta:
            keep.append("eta")
        self._adopt(settings, **{key: self.entered[key] for key in keep})
        self.link_problems = []

    def _start_afresh(self) -> None:
        data, self._last_readable = self.data_if_any, None
        preset = "table" if data is None else "lab" if is_lab_table(data) else data.preset
        self._adopt(link.preset_for(data, preset))
        self.link_problems = []

    def _adopt(self, settings: Settings, **entered: Any) -> None:
        self.entered = {**vars(settings), **entered}
        data = self.data_if_any
        self.many_classes = len(self.entered["classes"] or (data.classes if data else ())) != 2


_DEFAULTS = vars(Settings())


def is_lab_table(data: Dataset) -> bool:
    """Shaped like the lab's Data.txt: two numbers, and a label of 1 or -1."""
    return len(data.inputs) == 2 and data.classes == ("1", "-1") and len(data.y) <= _LAB_ROWS
