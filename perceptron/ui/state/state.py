"""The one state: a link's parameters. The address bar, every widget and every figure follow it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from perceptron.core.dataset import Dataset
from perceptron.core.errors import BusyError, InputError, quoted
from perceptron.core.options import Names
from perceptron.core.recipe import Recipe
from perceptron.core.settings import PRESETS, Settings
from perceptron.core.table_options import GUESS
from perceptron.sharing import link
from perceptron.sharing.edits import Edits, can_edit
from perceptron.sharing.files import LARGEST_IN_TAB, File, Files
from perceptron.sharing.own_table import (
    OwnTable,
    Refusal,
    is_lab_table,
    own_table,
    ways_to_read,
    why_no_table,
)
from perceptron.sources.generated import SHAPES, changes
from perceptron.sources.tables import Table
from perceptron.ui.state.reading import Tables, read

END = "end"  # as `position`: it stays at the end of whatever run comes
_FOR_ALL_LETTERS = ("all-pairs", "best", "network")
_OUTSIDE_PRESETS = ("classes", "features", "eta", "seed", "weights", "bayes")


_parsed = lru_cache(1000)(Settings)  # A rerun asks many times.


class NoTableError(InputError):
    """The visitor has yet to bring the table."""


class UnreadError(InputError):
    """The visitor's table was refused."""


class NoTestError(InputError):
    """The link's test table is not at hand, or cannot be used."""


class State:
    def __init__(self) -> None:
        self.query: dict[str, str] = {}  # as entered, valid or not
        self.problems: list[str] = []  # what could not be used of the link last opened
        self.files = Files()
        self.tables = Tables()
        self._own_before: dict[str, str] = {}  # for a return from built-in data
        self._short: tuple[dict[str, str], dict[str, str]] = {}, {}
        self._pinned: tuple[str, State] | None = None

    def release(self) -> bool:
        """For a visitor who has left. Says whether they had brought anything.

        If they come back, their tab hands back the smaller files.
        """
        brought = self.owner is not None
        self.files, self.tables, self._pinned = Files(), Tables(), None
        return brought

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
        if values.keys() & {*declared, *Recipe.declared()} and self.get("position") != END:
            values.setdefault("position", "")  # That was a step of another run.
        if values.get("expand", self.query["expand"]) != self.query["expand"]:
            values.setdefault("weights", "")  # There are now more or fewer inputs.
        for name, value in values.items():
            if isinstance(value, File):
                value = self.files.add(value)
            self.query[name] = declared[name].write(value) if name in declared else value
        self.query, self.problems = link.in_order(self.query), []
        while longest := link.too_long(self.query):
            self.query[longest] = self.files.add(File(longest, self.query[longest].encode()))
        self.files.forget_old([*self.query.values(), *self._own_before.values()])

    @property
    def short(self) -> dict[str, str]:
        """As the address bar and the menu's links have it."""
        if self._short[0] != self.query:
            self._short = dict(self.query), link.shortened(self.query)
        return self._short[1]

    @property
    def presenting(self) -> bool:
        return self.get("present") == "yes"

    def pin(self) -> None:
        run = link.parameters(link.about_data(self.query), self.settings)
        self.change(pinned=urlencode(link.shortened(run), safe=",:"))

    @property
    def pinned(self) -> "State | None":
        if not (text := self.get("pinned")):
            return None
        if self._pinned is None or self._pinned[0] != text:
            other = State()
            other.files, other.tables = self.files, replace(self.tables)
            other.open(dict(parse_qsl(text, keep_blank_values=True)))
            self._pinned = text, other
        return self._pinned[1]

    # The settings

    @property
    def learner(self) -> Settings:
        """Enough of the settings to tell which are used, even while another is invalid."""
        return _parsed(learner=self.query["learner"], kernel=self.query["kernel"])

    @property
    def settings(self) -> Settings:
        return _parsed(**{name: self.query[name] for name in Settings.declared()})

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
        return "pair" in self.query or len(self.names("classes") or self.training_data.classes) != 2

    @property
    def pair(self) -> tuple[str, str]:
        """The two chosen classes or, of more, the two to come back to."""
        known, chosen = self.training_data.classes, self.names("classes")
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
        if own := own_table(self.query, self.files, self.tables.own):
            return self.tables.take(own)
        self.tables.let_go()
        return None

    def try_again(self) -> None:
        if own := self.tables.own:
            self.revise(OwnTable(own.file, own.options, own.edits))

    @property
    def owner(self) -> object:
        """What is computed from a visitor's own things is kept only as long as this lives."""
        return self.tables.own or (self.files if self.files or self.query.get("edits") else None)

    @property
    def training_data(self) -> Dataset:
        if self.query["data"] != link.OWN:
            return link.built_in_data(self.query, self.get("edits"))
        if (own := self.own) is None:
            raise NoTableError(why_no_table(self.query, self.files))
        if own.data is None:
            raise UnreadError(own.error)
        return own.data

    @property
    def data(self) -> Dataset:
        data = self.training_data
        if "test" not in self.query:
            return data
        if (file := self.file("test_upload")) is None:
            name = quoted(self.query["test"])
            raise NoTestError(f"This experiment is tested on the file {name}. Upload it.")
        if isinstance(tested := self.tables.with_test(data, file), Refusal):
            raise NoTestError(tested.message)
        return tested

    def bring_test(self, file: File | None) -> None:
        self.change(test=file.name if file else "", test_upload=file or "", position="")

    @property
    def data_if_any(self) -> Dataset | None:
        with suppress(InputError):
            return self.training_data
        return None

    @property
    def recipe(self) -> Recipe:
        return Recipe.from_text(SHAPES[self.query["data"]].usual.to_text() | self.query)

    def change_recipe(self, name: str, value: float) -> None:
        changed = changes(self.query["data"], replace(self.recipe, **{name: value}))  # type: ignore[arg-type]
        self.change(**dict.fromkeys(Recipe.declared(), "") | changed, edits="")

    @property
    def editable_table(self) -> Table | None:
        """As it is before the edits."""
        if self.query["data"] == link.OWN:
            table = own.unedited if (own := self.own) else None
        else:
            table = Table.of(link.built_in_data(self.query))
        return table if table and can_edit(table.dataset) else None

    @property
    def edits(self) -> Edits:
        return link.unpack_edits(own.edits if (own := self.own) else self.get("edits"))

    def edit(self, edits: Edits) -> None:
        if own := self.own:
            self.revise(OwnTable(own.file, own.options, link.pack_edits(edits)))
        else:
            self.change(edits=link.pack_edits(edits), position="")
            self._keep_what_fits()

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
            own = self.tables.take(OwnTable(file, {}))
            if own.refusal and own.refusal.passing and len(file.content) > LARGEST_IN_TAB:
                raise BusyError(own.error)  # Keeping the file would only crowd out others.
            self.start_with(own)
        else:
            self._offer(file)

    def _offer(self, file: File) -> None:
        for own in map(read, ways_to_read(self.query, self.files, file)):
            waits = own.refusal is not None and own.refusal.passing
            if waits or (own.data and own.data.fingerprint == self.query["fingerprint"]):
                self._set_data(self._take(own) | self._test_file, position=self.get("position"))
                return
        self.change(offered=file)

    @property
    def _test_file(self) -> dict[str, str]:
        return {name: self.query[name] for name in link.TEST if name in self.query}

    def read_with(self, name: str, text: str) -> None:
        """Changes one reading option."""
        if own := self.own:
            options = {key: each for key, each in own.shown_options.items() if key != name}
            changed = {} if text == GUESS.to_text()[name] else {name: text}
            unread, own = OwnTable(own.file, options | changed, own.edits), None
            self.revise(unread)

    def start_with(self, own: OwnTable) -> None:
        self._start_afresh(self._take(own))

    def revise(self, own: OwnTable) -> None:
        """The same table, edited or read another way. Settings stay where they still fit."""
        untouched = self.data_if_any is None and self.preset == "table"
        self._set_data(self._take(own) | self._test_file)
        if untouched and (data := self.data_if_any) and is_lab_table(data):
            self.choose_preset("lab")
        self._keep_what_fits()

    def _keep_what_fits(self) -> None:
        if (data := self.data_if_any) is None:
            return
        if not set(self.names("classes")) <= set(data.classes):
            self.change(classes=(), pair="")
        if not set(self.names("features")) <= set(data.features):
            self.change(features=(), weights=())

    def _take(self, own: OwnTable) -> dict[str, str]:
        own = self.tables.take(own)
        self.files.add(own.file)
        return own.parameters()

    def _set_data(self, about: dict[str, str], position: str = "") -> None:
        self.change(**dict.fromkeys(link.about_data(self.query), "") | about, position=position)

    def _start_afresh(self, about: dict[str, str]) -> None:
        self._set_data(about)
        data = self.data_if_any
        preset = "table" if data is None else "lab" if is_lab_table(data) else data.preset
        self.change(**dict.fromkeys(link.INPUTS, ""), **link.preset_for(data, preset).to_text())
