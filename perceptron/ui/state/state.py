"""The one state: a link's parameters. The address bar, every widget and every figure follow it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.core.options import Names
from perceptron.core.settings import PRESETS, Settings
from perceptron.sharing import link
from perceptron.sharing.files import File, Files
from perceptron.sharing.own_table import (
    OwnTable,
    awaited_table,
    is_lab_table,
    own_table,
    why_no_table,
)
from perceptron.sources.built_in import load_built_in

_FOR_ALL_LETTERS = ("all-pairs", "best", "network")
_OUTSIDE_PRESETS = ("classes", "features", "eta", "seed", "weights", "bayes")


class NoTableError(InputError):
    """The visitor has yet to bring the table."""


class State:
    def __init__(self) -> None:
        self.query: dict[str, str] = {}  # as entered, valid or not
        self.problems: list[str] = []  # what could not be used of the link last opened
        self.files = Files()
        self._own: OwnTable | None = None  # the last one read, so that it is read only once
        self._own_before: dict[str, str] = {}  # for a return from built-in data

    def open(self, query: Mapping[str, str]) -> None:
        opened = link.open_link(query)
        self.query, self.problems = opened.query, opened.problems

    def get(self, name: str) -> str:
        return self.files.text(self.query.get(name, ""))

    def names(self, name: str) -> tuple[str, ...]:
        return Names().read(" ".join(self.get(name).splitlines()))

    def file(self, name: str) -> File | None:
        return self.files.get(self.query.get(name, ""))

    def change(self, **values: Any) -> None:
        """An empty value takes its parameter out of the link, unless it is a setting."""
        declared = Settings.declared()
        if values.keys() & declared.keys():
            values.setdefault("position", "")  # that was a step of another run
        for name, value in values.items():
            if isinstance(value, File):
                value = self.files.add(value)
            self.query[name] = declared[name].write(value) if name in declared else value
        self.query, self.problems = link.in_order(self.query), []
        while longest := link.too_long(self.query):
            self.query[longest] = self.files.add(File(longest, self.query[longest].encode()))
        self.files.forget_old([*self.query.values(), *self._own_before.values()])

    # The settings

    @property
    def settings(self) -> Settings:
        return Settings.from_text(self.query)

    @property
    def preset(self) -> str | None:
        """The preset that the settings still follow, if any."""
        for name in PRESETS:
            wanted = link.preset_text(name)
            if all(self.query[key] == wanted[key] for key in wanted if key not in _OUTSIDE_PRESETS):
                return name
        return None

    def choose_preset(self, name: str) -> None:
        """The seed stays. So do the classes, features and eta, where the preset leaves room."""
        data, before = self.data_if_any, self.preset
        settings, keep = link.preset_for(data, name), ["seed"]
        if data is None or data.preset != "letters":
            keep += ["classes", "features"]
        elif name not in _FOR_ALL_LETTERS:
            self.choose_pair(*self.pair)
            keep += ["classes", "features"]
        else:
            self.widen()
        if before and Settings.preset(before).eta == settings.eta:
            keep.append("eta")
        self.change(**settings.to_text() | {key: self.query[key] for key in keep})

    @property
    def many_classes(self) -> bool:
        return "pair" in self.query or len(self.names("classes") or self.data.classes) != 2

    @property
    def pair(self) -> tuple[str, str]:
        """The two chosen classes or, of more, the two to come back to."""
        known, chosen = self.data.classes, self.names("classes")
        wanted = chosen if len(chosen) == 2 else self.names("pair") or chosen
        found = [name for name in wanted if name in known]
        plus, minus, *_ = [*found, *(name for name in known[:4] if name not in found)]
        return plus, minus

    def choose_pair(self, plus: str, minus: str) -> None:
        self.change(classes=(plus, minus), pair="")

    def widen(self) -> None:
        self.change(classes=(), pair=Names().write(self.pair))

    # The data

    @property
    def own(self) -> OwnTable | None:
        self._own = own_table(self.query, self.files, self._own)
        return self._own

    @property
    def data(self) -> Dataset:
        if self.query["data"] != link.OWN:
            return load_built_in(self.query["data"])
        if (own := self.own) is None:
            raise NoTableError(why_no_table(self.query, self.files))
        if own.data is None:
            raise InputError(own.error)
        return own.data

    @property
    def data_if_any(self) -> Dataset | None:
        with suppress(InputError):
            return self.data
        return None

    def choose_source(self, source: str) -> None:
        if self.query["data"] == link.OWN:
            self._own_before = link.about_data(self.query)
        self._start_afresh((source == link.OWN and self._own_before) or {"data": source})

    def bring(self, file: File | None) -> None:
        """If the link waits for this table, its settings stay. None takes the table away."""
        if file is None:
            self._start_afresh({"data": link.OWN})
        elif file.reference == self.query.get("upload"):
            self.files.add(file)
        elif self.own is not None or "fingerprint" not in self.query:
            self.start_with(OwnTable(file, {}))
        elif own := awaited_table(self.query, self.files, file):
            self._set_data(self._take(own), position=self.get("position"))
        else:
            self.change(offered=file)

    def start_with(self, own: OwnTable) -> None:
        self._start_afresh(self._take(own))

    def revise(self, own: OwnTable) -> None:
        """The same table, edited or read another way. Settings stay where they still fit."""
        untouched = self.data_if_any is None and self.preset == "table"
        self._set_data(self._take(own))
        if (data := own.data) is None:
            return
        if untouched and is_lab_table(data):
            self.choose_preset("lab")
        if not set(self.names("classes")) <= set(data.classes):
            self.change(classes=(), pair="")
        if not set(self.names("features")) <= set(data.features):
            self.change(features=(), weights=())

    def _take(self, own: OwnTable) -> dict[str, str]:
        self._own = own
        self.files.add(own.file)
        return own.parameters()

    def _set_data(self, about: dict[str, str], position: str = "") -> None:
        self.change(**dict.fromkeys(link.about_data(self.query), "") | about, position=position)

    def _start_afresh(self, about: dict[str, str]) -> None:
        self._set_data(about)
        data = self.data_if_any
        preset = "table" if data is None else "lab" if is_lab_table(data) else data.preset
        self.change(**dict.fromkeys(link.INPUTS, ""), **link.preset_for(data, preset).to_text())
