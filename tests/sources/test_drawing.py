import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import InputError, read_drawing
from perceptron.handwriting import LETTERS, examine_drawing, load_reader, save_reader
from perceptron.sources.drawing.ink import MAX_POINTS, MAX_STROKES
from perceptron.sources.drawing.templates import draw, load_templates
from scripts.build_drawing_reader import make_rows, train_reader

L = [[(0, 0), (0, 100), (60, 100)]]
A = [[(0, 100), (35, 0), (70, 100)], [(15, 60), (55, 60)]]


def test_an_l_measures_as_the_reconstruction_says():
    reading = examine_drawing(L)
    assert reading.attributes == (2, 8, 3, 6, 1, 0, 1, 4, 6, 1, 0, 7, 0, 8, 0, 8)
    assert reading.raster[-2].all()
    assert reading.raster[1].sum() == 3


def test_all_letters_are_ranked_by_score():
    reading = examine_drawing(A)
    assert sorted(reading.letters) == list(LETTERS)
    assert list(reading.scores) == sorted(reading.scores, reverse=True)
    assert read_drawing(A) == list(reading.letters)


@pytest.mark.parametrize(
    ("letter", "strokes"),
    [
        ("L", L),
        ("A", A),
        ("I", [[(150, 20), (150, 280)]]),
        ("T", [[(0, 0), (100, 0)], [(50, 0), (50, 100)]]),
        ("V", [[(0, 0), (50, 100), (100, 0)]]),
        ("Z", [[(0, 0), (1, 0), (0, 1), (1, 1)]]),
        ("O", [[(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 6.3, 40)]]),
    ],
)
def test_plain_letters_are_read(letter, strokes):
    assert read_drawing(strokes)[0] == letter


@pytest.mark.parametrize(
    "strokes",
    [
        [stroke[::-1] for stroke in A[::-1]],
        [np.array(stroke) / 100 for stroke in A],
        [np.array(stroke) * 30 - 1e6 for stroke in A],
        [np.repeat(stroke, 50, axis=0) for stroke in A],
        [*A, [], [(290, 290)], [(250, 10), (251, 11)]],
        [*A, A[1]],
    ],
    ids=["backwards", "unit square", "large and far", "resting pen", "stray taps", "retraced"],
)
def test_how_a_letter_was_drawn_hardly_matters(strokes):
    reading = examine_drawing(strokes)
    assert reading.letters[0] == "A"
    assert reading.scores[0] == pytest.approx(examine_drawing(A).scores[0], rel=0.2)


@pytest.mark.parametrize(
    ("strokes", "hint"),
    [
        ([], "Nothing is drawn"),
        ([[]], "Nothing is drawn"),
        ([[(0, 0)]], "dot"),
        ([[(150, 150), (151, 152), (150, 151)]], "dot"),
        ([[(10, 10)], [(200, 200), (200, 200)]], "dot"),
        (None, "list of strokes"),
        ("L", "list of strokes"),
        (L[0], "list of strokes"),
        ([[(0, 0, 0), (1, 1, 1)]], "list of strokes"),
        ([[(0, 0), (1,)]], "list of strokes"),
        ([[(0, 0), (10**400, 1)]], "list of strokes"),
        ([[(0, 0), (np.nan, 1)]], "must be numbers"),
        ([[(0, 0), (1e300, 1)]], "must be numbers"),
        ([np.zeros((MAX_POINTS + 1, 2))], "at most"),
        (L * (MAX_STROKES + 1), "at most"),
        ([[(0, 0), (300, 300)] * 500], "too much ink"),
    ],
)
def test_what_is_not_a_letter_gets_a_hint(strokes, hint):
    with pytest.raises(InputError, match=hint):
        read_drawing(strokes)


def test_a_canvas_can_say_how_small_a_dot_is():
    small = [[(0, 0), (0, 8), (5, 8)]]
    assert read_drawing(small)[0] == "L"
    with pytest.raises(InputError, match="dot"):
        examine_drawing(small, smallest=10)


@pytest.mark.filterwarnings("error")
@given(st.lists(st.lists(st.tuples(*[st.floats(-300, 300)] * 2), max_size=6), max_size=4))
def test_any_scribble_gets_guesses_or_a_hint(strokes):
    try:
        reading = examine_drawing(strokes)
    except InputError:
        return
    assert np.isfinite(reading.scores).all()
    assert all(0 <= value <= 15 for value in reading.attributes)


def test_the_shipped_reader_fits_the_templates_and_measures():
    random = np.random.default_rng(1)
    right = [read_drawing(draw(each, random))[0] == each.letter for each in load_templates()]
    assert np.mean(right) > 0.95


def test_a_reader_can_be_rebuilt_saved_and_loaded(tmp_path):
    x, y = make_rows(load_templates(), copies=1)
    assert set(y) == set(range(26))
    reader = train_reader(x, y)
    save_reader(reader, tmp_path / "reader.npz")
    loaded = load_reader(tmp_path / "reader.npz")
    np.testing.assert_allclose(loaded.scores(x), reader.scores(x), atol=0.01)
    np.testing.assert_array_equal(loaded.predict(x), y)


def test_other_peoples_handwriting_is_read(reference):
    lines = (reference / "handwriting" / "uji-capitals.jsonl").read_text().splitlines()
    drawings = map(json.loads, lines)
    places = np.array([read_drawing(each["strokes"]).index(each["letter"]) for each in drawings])
    assert np.mean(places == 0) >= 0.90
    assert np.mean(places < 3) >= 0.98
