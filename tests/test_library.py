"""The library as a program or a notebook uses it."""

import io
import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import altair as alt
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

from perceptron import InputError, Settings, load, run
from perceptron.report.catalogue import CHARTS, TABLES
from perceptron.sharing.link import open_link

X, Y = load_iris(return_X_y=True)
SEEN = np.arange(150) % 3 > 0


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    table = pd.DataFrame(X[:, :2], columns=["length", "width"])
    table["colour"] = random.choice(["žalia", "red"], 150)
    table["kind"] = np.array(["setosa", "versicolor", "virginica"])[Y]
    table.loc[4, "width"] = table.loc[7, "colour"] = None
    return table


def test_a_frame_loads_as_its_file_does(frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("my.csv")
    data = load(frame.assign(id=range(150)), label="kind")
    assert data.inputs == ("length", "width", "colour=red", "colour=žalia")
    assert load("my.csv").fingerprint == data.fingerprint == load(data.to_frame()).fingerprint
    assert load(frame.convert_dtypes().astype({"kind": "category"})).fingerprint == data.fingerprint


def test_arrays_load_with_nothing_left_out_or_merged():
    x = np.c_[np.arange(150), X, X[:, 0] > 5]
    data = load((x, np.array(["a", "A", "NA"])[Y]))
    assert np.array_equal(data.x, x)
    assert sorted(data.classes) == ["A", "NA", "a"]
    assert load((X.tolist(), Y.astype(float))).classes == ("0", "1", "2")
    assert load(load_iris(return_X_y=True, as_frame=True)).features[0] == "sepal length (cm)"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (X, "Cannot load a ndarray"),
        ((X, Y[1:]), "150 rows, but y has 149"),
        ((np.zeros((4, 2, 2)), [0, 1, 0, 1]), "a row for each example"),
        (pd.DataFrame(), "empty"),
        (pd.DataFrame({"a": [[1], [2]], "kind": ["x", "y"]}), "holds lists"),
        ("absent.csv", "no such file"),
        ("irsi", "Choose from"),
    ],
)
def test_what_cannot_load_says_why(source, cause):
    with pytest.raises(InputError, match=cause):
        load(source)


def test_predict_matches_a_frames_columns_by_name(frame):
    result = run(load(frame), Settings.preset("table", split="none", order="file"))
    expected = [result.classes[i] for i in result.train_predicted]
    assert result.predict(frame.iloc[:, ::-1].rename(columns=str.upper)) == expected
    assert result.predict(frame.convert_dtypes()) == expected
    assert result.predict(frame.iloc[:, :3].to_numpy()) == expected
    assert result.predict(pd.DataFrame(frame.iloc[:, :3].to_numpy())) == expected
    with pytest.raises(InputError, match="lack the columns width"):
        result.predict(frame.drop(columns="width"))


def test_nothing_is_learned_from_a_test_table():
    data, test = load((X[SEEN], Y[SEEN])), (X[~SEEN] * 1.1, Y[~SEEN])
    alone = run(data, Settings.preset("table", split="none"))
    for given in (test, load(test)):
        result = run(data, test=given)
        found = result.to_dict()
        assert (found["train_rows"], found["test_rows"]) == (100, 50)
        assert np.array_equal(result.model.weights.outputs, alone.model.weights.outputs)
        assert result.test_accuracy == np.mean(np.array(alone.predict(test[0]), int) == test[1])
        bayes = GaussianNB().fit(X[SEEN], Y[SEEN]).score(*test)
        assert found["naive_bayes"]["test_accuracy"] == bayes
    assert run(data, Settings.preset("table", split="first:80"), test=test).score.rows == 50


SAVINGS = {
    "the same": lambda table, path: table.to_csv(path, sep=";", decimal=",", encoding="cp1257"),
    "reversed": lambda table, path: table.iloc[:, ::-1].to_csv(path, index=False),
    "no header": lambda table, path: table.to_csv(path, index=False, header=False),
    "sloppy labels": lambda table, path: table.assign(kind=table.kind + ".").to_csv(path),
    "xlsx": lambda table, path: table.to_excel(path, engine="openpyxl", startrow=2),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_test_file_is_read_as_the_training_file_was(frame, tmp_path, save):
    train, test = tmp_path / "train.csv", tmp_path / "test.xlsx"
    SAVINGS["the same"](frame[SEEN].fillna({"width": -999}), train)
    one_class = frame[~SEEN][:9].assign(width=-999)
    save(one_class, test)
    data = load(train, missing="-999", encoding="cp1257")
    tested = run(data, test=test).data
    assert np.array_equal(tested.x[100:], data.encode(one_class), equal_nan=True)
    assert np.isnan(tested.x[100:, 1]).all()
    assert tested.y[100:].tolist() == [0] * 9


def test_a_test_table_that_does_not_fit_says_why(frame):
    data = load(frame[:100])
    assert "virginica" in run(data, test=frame).data.left_out[0]
    for test, cause in (
        (frame[100:], "none of the classes"),
        (frame.drop(columns="kind"), 'no column "kind"'),
        (frame.drop(columns="length"), "lacks the columns length"),
        (frame.assign(length="long"), 'Line 1: "length" must be a finite number'),
    ):
        with pytest.raises(InputError, match=f"The test table .*{cause}"):
            run(data, test=test)


def test_summaries_are_short():
    result = run(load("letters"))
    assert "20,000 rows" in repr(result.data)
    assert f"test accuracy {result.test_accuracy:.1%}" in repr(result)
    assert max(len(repr(result)), len(repr(result.data))) < 400


@pytest.fixture(scope="module")
def results():
    flat = {"features": load("iris").features[:2], "classes": ("setosa", "virginica")}
    changes = (flat | {"learner": "logistic"}, {}, {"learner": "network"})
    return [run(load("iris"), Settings.preset("table", **each)) for each in changes]


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_is_valid_altair_or_says_what_it_needs(results, name):
    drawn = []
    for result in results:
        try:
            drawn.append(result.chart(name))
        except InputError as error:
            assert "This chart needs" in str(error)  # noqa: PT017
    assert isinstance(drawn[0], alt.TopLevelMixin)
    spec = json.loads(drawn[0].properties(width=300).to_json())  # which validates it
    assert any(spec["datasets"].values())


def test_tables_are_frames(results):
    for name in TABLES:
        result = results[{"pairs": 1, "hidden_weights": 2}.get(name, 0)]
        assert len(pd.read_csv(io.StringIO(result.table(name).to_csv())))
    assert results[1].table("pairs")["Test accuracy"].max() == 1
    with pytest.raises(InputError, match="Choose from epochs"):
        results[0].table("epoch")


def test_a_results_link_gives_the_same_numbers(frame, results):
    for result in (run(load(frame)), results[0]):
        opened = open_link(dict(parse_qsl(urlsplit(result.link()).query, keep_blank_values=True)))
        again = run(opened.data, opened.settings)
        assert np.array_equal(again.model.weights.outputs, result.model.weights.outputs)


def test_the_example_notebook_runs():
    root = Path(__file__).parents[1]
    notebook = nbformat.read(root / "examples" / "tour.ipynb", 4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": root}}).execute()
    shown = json.dumps([cell.get("outputs") for cell in notebook.cells])
    for part in ("150 rows", "test accuracy", "vega-lite", "<table", "<iframe", "localhost:8501/?"):
        assert part in shown


def test_the_link_of_wide_arrays_names_them_and_stays_short():
    x = np.random.default_rng(0).normal(size=(100, 784))
    link = run(load((x, x[:, 0] > 0))).link()
    assert "fingerprint=" in link
    assert len(link) < 200
