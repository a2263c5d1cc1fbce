import math
from contextlib import suppress

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from perceptron.core.dataset import Column, Dataset
from perceptron.core.errors import InputError
from perceptron.core.names import class_order
from perceptron.core.table_options import TableOptions
from perceptron.sources.tables import CANONICAL, read_table, read_unlabelled, to_csv

CELLS = st.sampled_from(
    [
        *("0", "1", "2", "-1", "+1", "0.5", "0,5", "1,234", "1.234", "1e999", "inf", "nan", "5%"),
        *("", " ", "?", "NA", "-", "a", "A", "b", "ž", "id", "label", "Total", "column 2", "1 min"),
        *('"', '"a,b"', '"a\nb"', "'", "''", "#", "# a", "%", "\ufeff", "\xa0", "\uff12", "\x00"),
    ]
)
STARTS = [
    "",
    "",
    "",
    "sep=;\n",
    "title\n",
    "@relation r\n@attribute a real\n@attribute b {a}\n@data\n",
]


@st.composite
def tables(draw):
    """Each column has a few values of its own, so that many of these tables can be read."""
    columns = draw(st.lists(st.lists(CELLS, min_size=1, max_size=3), min_size=1, max_size=4))
    usual = st.tuples(*map(st.sampled_from, columns))
    rows = draw(st.lists(st.one_of(usual, usual, usual, st.lists(CELLS, max_size=5)), max_size=12))
    separator = draw(st.sampled_from(",;\t |"))
    return (draw(st.sampled_from(STARTS)) + "\n".join(map(separator.join, rows))).encode()


OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "header": st.booleans(),
        "skip": st.integers(0, 2),
        "separator": st.sampled_from(["comma", "spaces"]),
        "decimal": st.sampled_from(["point", "comma"]),
        "na": st.just("class"),
        **dict.fromkeys(
            ("label", "ignore", "use", "numeric", "categorical", "missing"), st.sampled_from("12")
        ),
    },
)
KNOWN = read_table(b"a,b,label\n0.5,a,1\n1.5,b,2\n", "t").dataset


def assert_same(one, other):
    assert (one.columns, one.classes, one.label) == (other.columns, other.classes, other.label)
    assert np.array_equal(one.x, other.x, equal_nan=True)
    assert np.array_equal(one.y, other.y)


@given(st.one_of(tables(), tables(), st.binary()), st.one_of(st.just({}), OPTIONS))
def test_any_bytes_give_a_data_set_or_a_message(content, options):
    with suppress(InputError):
        read_table(content, "t", CANONICAL)
    with suppress(InputError):
        found = read_unlabelled(content, KNOWN)
        assert {len(cells) for cells in found.given.values()} == {len(found.faults)}
        assert len(found.faults) >= len(found.x) == sum(found.faults == "")
    table, message = None, ""
    try:
        table = read_table(content, "t", TableOptions(**options))
    except InputError as error:
        message = str(error)
    assert "\n" not in message
    if table:
        assert_same(table.dataset, read_table(content, "t", table.understood).dataset)
        assert_same(table.dataset, read_table(to_csv(table.dataset), "t", CANONICAL).dataset)


@st.composite
def datasets(draw):
    words = CELLS | st.text(st.characters(codec="utf-8"), max_size=5)
    labels = draw(st.lists(words, min_size=2, max_size=6).filter(lambda each: len(set(each)) > 1))
    numbers = st.floats(-1e100, 1e100) | st.just(math.nan)
    columns, inputs = [], []
    for name in draw(st.lists(words, min_size=1, max_size=3)):
        cells = [draw(words) for _ in labels] if draw(st.booleans()) else []
        categories = class_order(set(cells) - {""})
        columns.append(Column(name, categories))
        inputs += [[c == each for c in cells] for each in categories] or [
            [draw(numbers) for _ in labels]
        ]
    return Dataset.from_labels("t", columns, np.transpose(inputs), labels, label=draw(words))


@given(datasets())
def test_the_canonical_form_reads_back_exactly(data):
    assert_same(data, read_table(to_csv(data), "t", CANONICAL).dataset)


def test_links_that_were_shared_stay_readable():
    shared = b'"id","size","kind"\n1,"1","A"\n2,,"a"\n,"NA","?"\n'
    data = read_table(shared, "t", CANONICAL).dataset
    assert data.inputs == ("id", "size=1", "size=NA")
    assert data.classes == ("?", "A", "a")
    assert to_csv(data) == shared
