import numpy as np
import pytest

from perceptron.core.errors import InputError
from perceptron.sources.tables import read_table, read_unlabelled

FRUIT = read_table(
    b"hue,Round_ness,farm,kind\n0.2,0.8,None,apple\n0.1,0.6,hill,pear\n0.3,0.9,hill,apple\n", "t"
).dataset
POINTS = read_table(b"0.2,0.8,1\n0.1,0.6,-1\n0.3,0.9,1\n", "t").dataset


def inputs(text, data, ignorable=()):
    return data.encode(read_unlabelled(text.encode(), data, ignorable).rows).tolist()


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


def test_the_frame_is_the_table_as_given():
    found = read_unlabelled(b"id,hue,round_ness,farm,more\n007,0.50,?,,\n008,1,2,bog,\n", FRUIT)
    assert found.frame.iloc[0].tolist() == ["007", "0.50", "?", "", ""]
    assert np.array_equal(
        FRUIT.encode(found.rows), [[0.5, np.nan, 0, 0], [1, 2, 0, 0]], equal_nan=True
    )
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
            rows = read_unlabelled(path.read_bytes(), data).rows
            assert np.array_equal(data.encode(rows), data.x, equal_nan=True), path.name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hue,farm\n0.5,hill", "lacks the columns Round_ness"),
        ("0.5,0.7", "needs 3"),
        ("0.5,0.7,0.9,hill", "needs 3"),
        ("0.5,O.7,hill", "must be a number"),
        ("0.5,inf,hill", "infinite"),
        ("hue,round_ness,farm", "no rows"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        inputs(text, FRUIT)
