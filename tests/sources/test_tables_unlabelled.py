import numpy as np
import pytest

from perceptron.core.errors import InputError
from perceptron.sources.tables import read_table, read_unlabelled

FRUIT = read_table(
    b"hue,Round_ness,farm,kind\n0.2,0.8,None,apple\n0.1,0.6,hill,pear\n0.3,0.9,hill,apple\n", "t"
).dataset
POINTS = read_table(b"0.2,0.8,1\n0.1,0.6,-1\n0.3,0.9,1\n", "t").dataset


def inputs(text, data, ignorable=()):
    return read_unlabelled(text.encode(), data, ignorable).x.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "0.5,0.7,hill",
        "0,5 0,7 Hill",
        "0.5,0.7,hill,pear",
        "pear,0.5,0.7,hill",
        "f1,0.5,0.7,hill,pear",
        "a,b,c\n0.5,0.7,hill",
        "New fruit\nFARM;id;round ness;Hue\nhill;007;0,7;0,5",
    ],
)
def test_columns_are_matched_by_name_or_position(text):
    assert inputs(text, FRUIT) == [[0.5, 0.7, 1, 0]]


def test_the_table_comes_back_as_given():
    found = read_unlabelled(b"id,hue,round_ness,farm,more\n007,0.50,?,,\n008,1,2,bog,\n", FRUIT)
    assert [cells[0] for cells in found.given.values()] == ["007", "0.50", "?", "", ""]
    assert np.array_equal(found.x, [[0.5, np.nan, 0, 0], [1, 2, 0, 0]], equal_nan=True)
    assert "bog" in " ".join(found.notes)


def test_a_model_of_some_features_takes_full_rows_or_its_own():
    two = FRUIT.with_features(["Round_ness", "hue"])
    assert inputs("0.5,0.7,hill", two, FRUIT.features) == [[0.7, 0.5]]
    assert inputs("0.7,0.5", two, FRUIT.features) == [[0.7, 0.5]]
    one = FRUIT.with_features(["hue"])
    assert inputs("0.5\n0.25", one) == inputs("hue\n0.5\n0.25", one) == [[0.5], [0.25]]


def test_headerless_training_data():
    assert inputs("1,2", POINTS) == inputs("x1 x2\n1 2", POINTS) == [[1, 2]]
    assert inputs("1,0.5,1\n-1,0.5,1", POINTS) == [[1, 0.5], [-1, 0.5]]
    assert inputs("1,0.5,0.7\n2,0.6,0.8", POINTS) == [[0.5, 0.7], [0.6, 0.8]]
    assert np.isnan(inputs("1,", POINTS)[0][1])


def test_reference_tables_classify_their_own_rows(reference):
    for path in (reference / "tables").iterdir():
        if path.suffix not in (".tsv", ".libsvm"):
            data = read_table(path.read_bytes(), path.name).dataset
            x = read_unlabelled(path.read_bytes(), data).x
            assert np.array_equal(x, data.x, equal_nan=True), path.name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hue,farm\n0.5,hill", "lacks the columns Round_ness"),
        ("0.5,0.7", "needs 3"),
        ("0.5,0.7,0.9,hill", "needs 3"),
        ("hue,round_ness,farm", "no rows"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        inputs(text, FRUIT)


def test_every_row_comes_back_with_its_inputs_or_a_reason():
    rows = [
        "#2 site,0.1,0.2,hill",
        "Bern,,,",
        "Rome,0.3",
        "Oslo,O.7,1,hill",
        "Kyiv,inf,1,hill",
        "Riga,1,2,hill,3,4",
        "Count,0.5,0.6,hill",
    ]
    found = read_unlabelled("\n".join(["name,hue,round_ness,farm", *rows]).encode(), FRUIT)
    assert found.given["name"].tolist() == [row.split(",")[0] for row in rows]
    assert found.x[:, 0].tolist() == [0.1, 0.5]
    assert found.faults.tolist() == [
        "",
        "It has no values.",
        "Line 4 has 2 cells, not 4.",
        '"hue" must be a finite number, not "O.7".',
        '"hue" must be a finite number, not "inf".',
        "Line 7 has 6 cells, not 4.",
        "",
    ]


def test_a_short_first_row_is_not_taken_for_a_title():
    found = read_unlabelled(b"0.5\n0.5,0.7\n0.6,0.8\n0.7,0.9\n", POINTS)
    assert [bool(fault) for fault in found.faults] == [True, False, False, False]
