"""An experiment as the query string of a link, and back."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, quoted
from perceptron.core.options import Options
from perceptron.core.settings import Settings
from perceptron.core.table_options import TableOptions
from perceptron.experiment.split import split_rows
from perceptron.sources.built_in import load_built_in

VERSION = "1"
OWN = "own"  # as `data`: the visitor's table
MAX_PACKED = 7000  # characters; web servers commonly refuse addresses over 8 KB
_MAX_UNPACKED = 2_000_000
_MAX_CELLS = 20_000
_OTHER_PARAMETERS = ("v", "data", "preset", "table", "file", "fingerprint")
_TRACKERS = ("utm_", "fbclid", "gclid")

Declared = TypeVar("Declared", bound=Options)


class NeededFile(NamedTuple):
    """A table that did not travel with its link. The name is only ever shown, never opened."""

    name: str
    fingerprint: str
    options: TableOptions


@dataclass
class Opened:
    settings: Settings
    data: Dataset | None = None
    csv: bytes | None = None  # the table that travelled, if one did
    needed: NeededFile | None = None
    problems: list[str] = field(default_factory=list)


def data_parameters(data: Dataset, reading: TableOptions | None = None) -> dict[str, str]:
    """The part of a link that says which data. A small table travels whole."""
    if data.built_in:
        return {"data": data.name}
    if len(data.y) * len(data.columns) <= _MAX_CELLS:
        from perceptron.sources.tables import to_csv  # needs pandas, which built-in data does not

        csv = to_csv(data)
        packed = base64.urlsafe_b64encode(zlib.compress(csv, 9)).decode().rstrip("=")
        if len(packed) <= MAX_PACKED and len(csv) <= _MAX_UNPACKED:
            return {"data": OWN, "file": data.name, "table": packed}
    return needed_parameters(NeededFile(data.name, data.fingerprint, reading or TableOptions()))


def needed_parameters(needed: NeededFile) -> dict[str, str]:
    guesses = TableOptions().to_text()
    chosen = {
        name: text for name, text in needed.options.to_text().items() if text != guesses[name]
    }
    return {"data": OWN, "file": needed.name, "fingerprint": needed.fingerprint, **chosen}


def parameters(about_data: Mapping[str, str], settings: Settings) -> dict[str, str]:
    """Every setting is written, so that a later change of defaults cannot change a link."""
    # The table comes last, so a link that is cut short never loses settings unnoticed.
    return {"v": VERSION, "data": about_data["data"], **settings.to_text(), **about_data}


def address(page: str, query: Mapping[str, str]) -> str:
    return f"{page}?{urlencode(query, safe=',:')}"


def open_link(query: Mapping[str, str]) -> Opened:
    """Whatever cannot be used is named in `problems`, and the rest applies."""
    query = {name.lower(): text for name, text in query.items() if not name.startswith(_TRACKERS)}
    opened = Opened(Settings())
    if query.get("v", VERSION) != VERSION:
        opened.problems.append(
            f"Its format is {quoted(query['v'])}, but this app reads format {VERSION}."
        )
    known = (*_OTHER_PARAMETERS, *Settings.declared(), *TableOptions.declared())
    opened.problems += [
        f"There is no setting {quoted(name)}." for name in query if name not in known
    ][:10]
    _open_data(query, opened)

    presets = [query["preset"]] if "preset" in query else []
    for preset in [*presets, opened.data.preset if opened.data else "table"]:
        try:
            opened.settings = preset_for(opened.data, preset)
            break
        except InputError as error:
            opened.problems.append(str(error))
    defaults = opened.settings
    opened.settings = _apply(query, defaults, opened.problems)
    if opened.data is not None:
        opened.settings = _fit(opened.settings, defaults, opened.data, opened.problems)
    return opened


def preset_for(data: Dataset | None, preset: str) -> Settings:
    """A preset, with all classes in place of letters that the data does not have."""
    settings = Settings.preset(preset)
    fits = data is not None and set(settings.classes) <= set(data.classes)
    return settings if fits else replace(settings, classes=())


def _open_data(query: Mapping[str, str], opened: Opened) -> None:
    name = query.get("file", "table")[:200]
    if "table" in query:
        from perceptron.sources.tables import CANONICAL, read_table

        try:
            opened.csv = _unpack(query["table"])
            opened.data = read_table(opened.csv, name, CANONICAL).dataset
            return
        except InputError as error:
            opened.problems.append(str(error))
    if query.get("data") == OWN or {"table", "file", "fingerprint"} & query.keys():
        options = _apply(query, TableOptions(), opened.problems)
        opened.csv, opened.needed = None, NeededFile(name, query.get("fingerprint", ""), options)
        return
    try:
        opened.data = load_built_in(query.get("data", "letters"))
    except InputError as error:
        opened.problems.append(str(error))
        opened.data = load_built_in("letters")


def _unpack(packed: str) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        csv = unpacker.decompress(base64.urlsafe_b64decode(packed + "==="), _MAX_UNPACKED)
    except (ValueError, zlib.error):
        csv = b""
    if not unpacker.eof:
        raise InputError("Its table is damaged or cut short. Copy the whole link again.")
    return csv


def _apply(query: Mapping[str, str], options: Declared, problems: list[str]) -> Declared:
    """`options` with each of the link's values that is sound in itself."""
    for name in options.declared():
        if name in query:
            try:
                options = replace(options, **{name: query[name]})
            except InputError as error:
                problems.append(str(error))
    return options


def _fit(settings: Settings, defaults: Settings, data: Dataset, problems: list[str]) -> Settings:
    """`settings` with the default for each value that does not suit the data."""
    fitted = replace(settings, classes=(), features=(), weights=(), split="none")
    for name in ("classes", "features", "weights", "split"):
        try:
            tried = replace(fitted, **{name: getattr(settings, name)})
            problem = split_rows(data, tried)
            problem.starting_weights()
            # Spelled as the data spells them, so that the dropdowns find them.
            fitted = replace(
                tried,
                classes=tried.classes and problem.classes,
                features=tried.features and problem.data.features,
            )
        except InputError as error:
            problems.append(f"{name}: {error}")
            fitted = replace(fitted, **{name: getattr(defaults, name)})
    return fitted
