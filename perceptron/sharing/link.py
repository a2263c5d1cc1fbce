"""An experiment as the query string of a link, and back."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import parse_qsl, urlencode

from perceptron.core.dataset import Dataset, Notation
from perceptron.core.errors import InputError, quoted
from perceptron.core.options import Options
from perceptron.core.recipe import Recipe
from perceptron.core.settings import PRESETS, Settings
from perceptron.core.table_options import GUESS, TableOptions
from perceptron.experiment.split import split_rows
from perceptron.sources.built_in import load_built_in
from perceptron.sources.generated import SHAPES

if TYPE_CHECKING:  # Reading tables needs Arrow, which built-in data does not.
    from perceptron.sharing.edits import Edits

VERSION = "2"  # Format 1 writes every setting. Format 2 writes those that differ from a preset.
OWN = "own"  # as `data`: the visitor's table
MAX_PACKED = 7000  # characters; web servers commonly refuse addresses over 8 KB
_MAX_UNPACKED = 2_000_000
_MAX_CELLS = 20_000
_MAX_QUERY = 7900
_CLOSE_NAME = 0.75

TEST = ("test", "test_upload")  # a separate test table: its name, and which upload it is
# Which data, and how a visitor's table was read. The table is last, so that a link that is cut
# short never loses anything unnoticed.
_ABOUT_DATA = (
    *("data", *Recipe.declared(), "file", "upload", "offered", *TableOptions.declared()),
    *(*TEST, "guessed", "edits", "fingerprint", "table"),
)
# These outlast a change of data.
VIEWS = (
    *("compare_view", "classify_view", "alphabet_view", "data_view", "check_view"),
    *("lesson", "part", "present", "controls", "pinned"),
)
NEW_ROWS_OPTIONS = ("header", "separator", "decimal", "missing", "skip", "sheet", "encoding")
# The pages' own inputs. Each page checks those that it uses.
INPUTS = (
    *("pair", "position", "cell", "wrong_rows", "leave_one_out", "runs"),
    *("curve", "drawn", "across", "up"),
    *("row", "values", "pasted", "strokes", "photo", "new_rows"),
    *("exercise", "own_eta", "start", "printed", "corrections", "printouts"),
    *(f"new_{name}" for name in NEW_ROWS_OPTIONS),
)
_ORDER = ("v", "data", *Settings.declared(), *VIEWS, *INPUTS, *_ABOUT_DATA[1:])

Declared = TypeVar("Declared", bound=Options)


@dataclass
class Opened:
    settings: Settings
    data: Dataset | None = None  # None where the link waits for a file
    query: dict[str, str] = field(default_factory=dict)  # the whole link, with all that was sound
    problems: list[str] = field(default_factory=list)


def pack(content: bytes) -> str:
    return base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def pack_edits(edits: "Edits") -> str:
    return pack(json.dumps(edits, separators=(",", ":")).encode()) if edits else ""


def unpack_edits(packed: str) -> "Edits":
    from perceptron.sharing.edits import read_edits

    return read_edits(unpack(packed)) if packed else {}


def built_in_data(query: Mapping[str, str], edits: str = "") -> Dataset:
    name = query.get("data", "letters").strip().lower()
    recipe = {key: query[key] for key in Recipe.declared() if key in query and name in SHAPES}
    data = load_built_in(name, **recipe)
    return _edited(data, edits) if edits else data


@lru_cache(32)
def _edited(data: Dataset, edits: str) -> Dataset:
    from perceptron.sharing.edits import apply_edits
    from perceptron.sources.tables import Table

    return apply_edits(Table.of(data), unpack_edits(edits))


def unpack(packed: str, limit: int = _MAX_UNPACKED) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(packed + "==="), limit)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof:
        raise InputError("The link's table is damaged or cut short. Copy the whole link again.")
    return content


def data_parameters(
    data: Dataset, chosen: Mapping[str, str] | None = None, understood: TableOptions = GUESS
) -> dict[str, str]:
    """The part of a link that says which data. A small table travels whole, as it is used.

    A big one is named, with the options that the user chose and those that the reader guessed,
    so that a reader that guesses otherwise still gets the same table from the file.
    """
    if data.test_rows:  # A test table is only ever named.
        return data_parameters(data.without_test(), chosen, understood) | {"test": data.test_name}
    if data.built_in:
        return {"data": data.name, **dict(data.recipe)}
    about = {"data": OWN, "file": data.name, **(chosen or {})}
    guesses = {name: text for name, text in understood.changed().items() if text != about.get(name)}
    if len(data.y) * len(data.columns) <= _MAX_CELLS:
        from perceptron.sources.tables import to_csv  # needs Arrow, which built-in data does not

        csv = to_csv(data)
        if len(packed := pack(csv)) <= MAX_PACKED and len(csv) <= _MAX_UNPACKED:
            notation = {name: text for name, text in guesses.items() if name in Notation._fields}
            return about | {"guessed": urlencode(notation), "table": packed}
    return about | {"guessed": urlencode(guesses), "fingerprint": data.fingerprint}


def guessed(query: Mapping[str, str]) -> dict[str, str]:
    return _apply(dict(parse_qsl(query.get("guessed", ""))), GUESS, []).changed()


def about_data(query: Mapping[str, str]) -> dict[str, str]:
    return {name: query[name] for name in _ABOUT_DATA if name in query}


def parameters(others: Mapping[str, str], settings: Settings) -> dict[str, str]:
    """With every setting written out."""
    return in_order({**others, "v": VERSION, **settings.to_text()})


def in_order(query: Mapping[str, str]) -> dict[str, str]:
    settings = Settings.declared()
    return {name: query[name] for name in _ORDER if query.get(name) or name in settings}


def shortened(query: Mapping[str, str]) -> dict[str, str]:
    """Without the settings that the nearest preset gives. So a preset must never change."""
    if "v" not in query:
        return dict(query)
    source = query["data"]
    usual = "table" if source == OWN else load_built_in(source).preset

    def beside(preset: str) -> dict[str, str]:
        given = {"data": "letters", **preset_text(preset)}
        short = {name: text for name, text in in_order(query).items() if given.get(name) != text}
        return short if preset == usual else {"v": VERSION, "preset": preset, **short}

    # A preset's own classes hold only for the letters.
    fitting = [name for name in PRESETS if source == "letters" or not preset_text(name)["classes"]]
    return min(map(beside, [usual, *fitting]), key=len)


def too_long(query: Mapping[str, str]) -> str | None:
    """The input to take out of a link that a server would refuse, if that would help."""
    longest = max((*INPUTS, "edits", "pinned"), key=lambda name: len(query.get(name, "")))
    long = len(query.get(longest, "")) > 100 and len(urlencode(shortened(query))) > _MAX_QUERY
    return longest if long else None


def address(page: str, query: Mapping[str, str]) -> str:
    return f"{page}?{urlencode(shortened(query), safe=',:@')}"


def address_of(page: str, data: Dataset, settings: Settings) -> str:
    """For a run made outside the dashboard."""
    about = data_parameters(data, data.read_with.changed(), TableOptions(label=data.label))
    return address(page, parameters(about, settings))


def open_link(query: Mapping[str, str]) -> Opened:
    """Whatever cannot be used is named in `problems`, and the rest applies."""
    query = {name.lower(): text for name, text in query.items()}
    opened = Opened(Settings())
    if query.get("v", VERSION) not in ("1", VERSION):
        opened.problems.append(
            f"Its format is {quoted(query['v'])}, but this app reads formats 1 and {VERSION}."
        )
    opened.problems += _misspelled([name for name in query if name not in (*_ORDER, "preset")])
    about = _open_data(query, opened) | {name: query[name] for name in TEST if name in query}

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
    inputs = {name: query[name] for name in (*VIEWS, *INPUTS) if name in query}
    opened.query = parameters(about | inputs, opened.settings)
    return opened


def _misspelled(unknown: list[str]) -> list[str]:
    """Other sites add parameters of their own to a link, so only near misses are worth a word."""
    meant = {name: name for name in ("data", "preset", *Settings.declared())}
    meant |= {option.label.lower(): name for name, option in Settings.declared().items()}
    return [
        f"There is no setting {quoted(name)}. Did you mean {meant[close[0]]}?"
        for name in unknown[:20]
        if (close := get_close_matches(name[:50], meant, 1, _CLOSE_NAME))
    ]


@cache
def preset_text(name: str) -> dict[str, str]:
    return Settings.preset(name).to_text()


def preset_for(data: Dataset | None, preset: str) -> Settings:
    """A preset, with all classes in place of letters that the data does not have."""
    settings = Settings.preset(preset)
    fits = data is not None and set(settings.classes) <= set(data.classes)
    return settings if fits else replace(settings, classes=())


def _open_data(query: Mapping[str, str], opened: Opened) -> dict[str, str]:
    """Returns the sound part of what the link says about its data."""
    if query.get("data") != OWN and not {"table", "file", "fingerprint"} & query.keys():
        return _open_built_in(query, opened)
    about = {name: text for name, text in about_data(query).items() if name not in GUESS.declared()}
    about |= {"data": OWN, **_apply(query, GUESS, opened.problems).changed()}
    if about.keys() & {"table", "fingerprint"}:
        about["file"] = query.get("file", "")[:200] or "table"
    if "table" in about:
        from perceptron.sources.tables import CANONICAL, read_table

        try:
            opened.data = read_table(unpack(about["table"]), about["file"], CANONICAL).dataset
        except InputError as error:
            opened.problems.append(str(error))
            del about["table"]
    return about


def _open_built_in(query: Mapping[str, str], opened: Opened) -> dict[str, str]:
    name, edits = query.get("data", "letters").strip().lower(), query.get("edits", "")
    try:
        recipe = (
            _apply(query, SHAPES[name].usual, opened.problems).to_text() if name in SHAPES else {}
        )
        opened.data = load_built_in(name, **recipe)
    except InputError as error:
        opened.problems.append(str(error))
        opened.data = load_built_in("letters")
    about = data_parameters(opened.data)
    try:
        if not edits.startswith("@"):  # Those are in the visitor's tab.
            opened.data = built_in_data(about, edits)
    except InputError as error:
        opened.problems.append(str(error))
        return about
    return about | {"edits": edits}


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
