from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import InputError, Settings, load, run
from perceptron.core.formatting import percent
from perceptron.core.table_options import TableOptions
from perceptron.sources.tables import read_table, read_unlabelled


def trained_on(mark, **options):
    text = "a;b;kind\n" + "".join(f"{i}{mark}5;{i % 4};{'xy'[i % 2]}\n" for i in range(9))
    return read_table(text.encode(), "t", TableOptions(**options)).dataset


@pytest.mark.parametrize(
    ("mark", "text", "value"),
    [
        (".", "1,234", 1234),
        (",", "1,234", 1.234),
        (",", "1.234", 1234),
        (".", "0,5", 0.5),
        (".", "−1 250,5", -1250.5),
        (",", "1,234.5", 1234.5),
        (".", "-999", np.nan),
        (".", "NA", np.nan),
    ],
)
def test_a_new_row_is_read_as_its_training_table_was(mark, text, value):
    data = trained_on(mark, missing=("-999",))
    in_table = read_unlabelled(f"a;b\n{text};1".encode(), data).x
    np.testing.assert_array_equal([data.encode([[text, 1]])[0, 0], in_table[0, 0]], value)


@given(st.sampled_from(".,"), st.text("0012.,- e−'", min_size=1, max_size=8))
def test_predict_and_the_table_reader_read_any_number_alike(mark, text):
    data, found = trained_on(mark), [[], []]
    text = text.strip(" '")
    with suppress(InputError):
        found[0] = data.encode([[text, 1]])[:, 0]
    with suppress(InputError):
        table = read_unlabelled(f"a;b\n{text};1".encode(), data)
        found[1] = table.x[:, 0]
    if not text.endswith("e"):  # which a table takes for a unit
        np.testing.assert_array_equal(*found)


def test_a_number_that_could_be_either_is_refused():
    with pytest.raises(InputError, match="decimals or thousands"):
        run(load("iris")).predict([["1,234", 1, 1, 1]])
    with pytest.raises(InputError, match="decimals or thousands"):
        Settings(max_epochs="1,000")
    assert Settings(weights="0,5 1,234 2").weights == (0.5, 1.234, 2)


@given(st.integers(1, 10**6), st.integers(0, 3))
def test_only_all_is_100_percent_and_only_none_is_0(rows, wrong):
    wrong = min(wrong, rows)
    assert (float(percent(1 - wrong / rows)[:-1]) == 100) == (wrong == 0)
    assert (float(percent(wrong / rows)[:-1]) == 0) == (wrong == 0)
