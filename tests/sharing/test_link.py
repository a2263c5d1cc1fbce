import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import Settings, load, run
from perceptron.core.dataset import Column, Dataset
from perceptron.core.settings import PRESETS
from perceptron.sharing import link


def follow(address):
    return link.open_link(dict(parse_qsl(urlsplit(address).query, keep_blank_values=True)))


def address_of(data, settings):
    return link.address("/", link.parameters(link.data_parameters(data), settings))


def points(rows):
    random = np.random.default_rng(0)
    return Dataset(
        "p.csv",
        (Column("a"), Column("b")),
        random.random((rows, 2)),
        np.arange(rows) % 2,
        ("1", "-1"),
    )


@pytest.mark.parametrize("preset", sorted(set(PRESETS) - {"lab-template"}))
def test_a_link_carries_every_setting(letters, preset):
    settings = Settings.preset(
        preset, eta=1 / 3, seed=2**32 - 1, features="onpix,high", weights=(0.1, -1e-9, 3)
    )
    address = address_of(letters, settings)
    opened = follow(address)
    assert (opened.data, opened.settings, opened.problems) == (letters, settings, [])


@pytest.mark.parametrize(
    ("address", "right"),
    [
        # Format 1. These links are in people's slides: their numbers must never change.
        (
            "/?v=1&data=letters&classes=H,K&features=&learner=classic&eta=0.25&seed=7&max_epochs="
            "1000&init=uniform&weights=&zero=positive&patience=10&keep=best&order=file&scale=none"
            "&split=halves&bayes=gaussian&gamma=0.0&margin=1.0&metric=learned",
            (671, 2.991001),
        ),
        (
            "/?v=1&data=iris&classes=versicolor,virginica&features=&learner=averaged&eta=0.2&seed"
            "=3&max_epochs=100&init=uniform&weights=&zero=positive&patience=10&keep=best&order=sh"
            "uffled&scale=standard&split=random:0.3&bayes=gaussian&gamma=0.0&margin=1.0&metric=le"
            "arned",
            (27, 0.092543),
        ),
        (
            "/?v=1&data=own&classes=&features=&learner=classic&eta=0.1&seed=0&max_epochs=10000&in"
            "it=normal&weights=&zero=negative&patience=0&keep=last&order=file&scale=none&split=no"
            "ne&bayes=gaussian&gamma=0.0&margin=1.0&metric=learned&file=Data.txt&table=eNpTSs7PKc"
            "3NUzBU0lGCMo0QTGMlLgM9Ix0DPQsdJUMQ2wTENoVyDE2BPHMdJV0ID8gxg3AAmYQShA",
            (4, -0.159577),
        ),
    ],
    ids=["letters", "iris", "table"],
)
def test_stored_links_give_the_numbers_they_gave(address, right):
    opened = follow(address)
    result = run(opened.data, opened.settings)
    assert not opened.problems
    assert (result.score.correct, round(float(result.weights[-1]), 6)) == right


def test_the_presets_that_format_2_leans_on_never_change():
    """A link writes only what differs from a preset. A change to one needs a new format."""
    stored = json.loads((Path(__file__).parent / "format-2.json").read_text())
    for name, settings in stored["presets"].items():
        assert link.preset_text(name).items() >= settings.items()
    for query, fingerprint in stored["data"].items():
        opened = follow(f"/?v=2&{query}")
        assert [opened.data.fingerprint, opened.data.preset] == fingerprint


def test_links_are_short(letters):
    assert address_of(letters, Settings(classes="H,K", eta=0.25)) == "/?v=2&classes=H,K&eta=0.25"
    assert address_of(letters, Settings.preset("best", seed=2)) == "/?v=2&preset=best&seed=2"
    moons = load("moons", points=200, noise=0.1, data_seed=3)
    assert follow(address_of(moons, Settings.preset("lab"))).data.fingerprint == moons.fingerprint


def test_a_short_link_takes_the_datas_defaults():
    assert follow("/compare?classes=h,k&eta=0.25&seed=7&utm_source=x").settings == Settings(
        classes="H,K", eta=0.25, seed=7
    )
    assert follow("/?data=XOR").settings == Settings.preset("lab")
    assert follow("/?preset=best&seed=2").settings == Settings.preset("best", seed=2)


@pytest.mark.parametrize(
    "bad",
    [
        "eta=0",
        "eta=nan",
        "classes=A,A",
        "classes=A,?",
        "max_epochs=1000000000",
        "weights=1,2",
        "split=rows:1",
        "preset=x",
        "learning_rate=1",
        "epochs=5",
        "data=/etc/passwd",
    ],
)
def test_a_bad_value_is_named_and_the_rest_applies(bad):
    opened = follow(f"/?{bad}&seed=7")
    [problem] = opened.problems
    assert bad.split("=")[0][:5] in problem
    assert (opened.data.name, opened.settings) == ("letters", Settings(seed=7))


def test_a_small_table_travels(awkward):
    for data in (awkward, points(200)):
        settings = Settings.preset("table", classes=data.classes[:2])
        opened = follow(address_of(data, settings))
        assert (opened.data.fingerprint, opened.data.inputs, opened.settings) == (
            data.fingerprint,
            data.inputs,
            settings,
        )


def test_a_big_or_damaged_table_is_never_replaced_by_other_data():
    big = follow(address_of(points(5000), Settings.preset("table")))
    assert (big.data, big.query["file"]) == (None, "p.csv")
    assert big.query["fingerprint"] == points(5000).fingerprint
    cut = follow(address_of(points(50), Settings.preset("table"))[:-40])
    assert cut.data is None
    assert "cut short" in cut.problems[0]


@given(
    st.dictionaries(
        st.sampled_from([*Settings.declared(), "v", "data", "table", "preset", "label"]),
        st.text(max_size=8),
    )
)
def test_any_link_opens(query):
    opened = link.open_link(query)
    assert opened.data is not None or opened.query["data"] == link.OWN
    again = link.open_link(opened.query)
    assert (again.query, again.problems) == (opened.query, [])


@pytest.mark.parametrize("name", ["hl", "authuser", "igshid", "_gl", "si", "ref", "mc_cid", "usp"])
def test_other_sites_parameters_pass_without_a_word(name):
    assert follow(f"/?{name}=1&seed=7").problems == []
