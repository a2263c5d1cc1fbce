import csv
import io
import json
import re
import runpy
import shutil
import subprocess
import unicodedata
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import example, given
from hypothesis import strategies as st

from perceptron import Settings, load, run
from perceptron.analysis import studies
from perceptron.charts import comparison, features, grids, points, training
from perceptron.charts.base import CLASS_COLOURS
from perceptron.charts.training import accuracy_by_epoch, weight_bars
from perceptron.core.progress import Progress
from perceptron.core.recipe import Recipe
from perceptron.learners.table import LEARNERS
from perceptron.report.code import programs
from perceptron.report.document import charts_of
from perceptron.report.pack import pack, save
from perceptron.report.spreadsheet import to_csv


@pytest.fixture(scope="module")
def files(awkward):
    return pack(
        run(awkward, Settings.preset("table", classes=("=1+1", "<b>x</b>"))),
        "http://localhost/?a=1&b=2",
    )


def test_the_pack_holds_every_kind_of_file(files):
    charts = ("accuracy_by_epoch", "confusion", "confusion_naive_bayes", "comparison", "weights")
    charts += ("loss_by_epoch",)
    sheets = ("epochs", "weights", "confusion", "confusion_naive_bayes", "predictions")
    assert set(files) == {
        *("report.html", "model/result.json", "model/predict.py", "model/perceptron_predict.m"),
        *(f"charts/{name}.{kind}" for name in charts for kind in ("svg", "png")),
        *(f"tables/{name}.csv" for name in sheets),
    }
    found, rows = (
        json.loads(files["model/result.json"]),
        pd.read_csv(io.BytesIO(files["tables/predictions.csv"])),
    )
    tested = rows[rows["set"] == "test"]
    assert (tested["label"] == tested["perceptron"]).mean() == found["test_accuracy"]
    assert pd.read_csv(io.BytesIO(files["tables/weights.csv"]))["weight"].tolist() == pytest.approx(
        found["weights"]
    )


def test_users_text_stays_text(files):
    report = files["report.html"].decode()
    assert "&lt;b&gt;x&lt;/b&gt;" in report
    assert not any(markup in report for markup in ("<b>", "<i>", "<u>", "<script", 'src="http'))
    assert {"=1+1", "<b>x</b>"} <= set(
        ElementTree.fromstring(files["charts/confusion.svg"]).itertext()
    )
    assert "a.b[0]" in set(ElementTree.fromstring(files["charts/weights.svg"]).itertext())
    assert (
        files["tables/confusion.csv"].decode("utf-8-sig").splitlines()[0]
        == "true class,'=1+1,<b>x</b>"
    )


def test_a_spreadsheet_gets_no_formula_and_keeps_negative_numbers():
    sheet = to_csv({"@x": ["=1+1", "-1", "-x", None, "obuolys ž"], "n": [-1.5, 2, 3, 4, 5]})
    assert sheet.decode("utf-8-sig").splitlines() == [
        "'@x,n",
        "'=1+1,-1.5",
        "-1,2.0",
        "'-x,3.0",
        ",4.0",
        "obuolys ž,5.0",
    ]


@pytest.fixture(
    params=[
        "letters",
        "votes with ties",
        "sums of zero",
        "text and gaps",
        "rest",
        "argmax",
        "products",
        "network",
    ]
)
def exported(request, letters, awkward, tmp_path):
    result = {
        "letters": lambda: run(letters, Settings(scale="range")),
        "votes with ties": lambda: run(
            letters, Settings.preset("all-pairs", classes="B,D,H,K,O,R")
        ),
        "sums of zero": lambda: run(load("or"), Settings.preset("lab", init="zeros", eta=0.5)),
        "text and gaps": lambda: run(awkward),
        "rest": lambda: run(
            awkward, Settings.preset("table", multiclass="rest", learner="logistic")
        ),
        "argmax": lambda: run(
            load("iris"), Settings.preset("textbook", multiclass="argmax", bias="no")
        ),
        "products": lambda: run(load("xor"), Settings.preset("textbook", expand="product")),
        "network": lambda: run(
            awkward, Settings.preset("table", learner="network", expand="quadratic")
        ),
    }[request.param]()
    save(programs(result), tmp_path)
    cells = result.data.decode(result.data.x[:400])
    rows = [list(row) for row in zip(*(column.tolist() for column in cells), strict=True)]
    return tmp_path, rows, result.predict(rows)


def test_the_exported_python_predicts_the_same(exported):
    folder, rows, expected = exported
    predict = runpy.run_path(folder / "predict.py")["predict"]
    assert [predict(row) for row in rows] == expected


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
def test_the_exported_matlab_predicts_the_same(exported):
    folder, rows, expected = exported
    cells = [
        [
            "'{}'".format(cell.replace("'", "''")) if isinstance(cell, str) else repr(cell)
            for cell in row
        ]
        for row in rows
    ]
    table = ";\n".join(", ".join(row) for row in cells)
    table = f"{{{table}}}" if "'" in table else f"[{table}]"
    (folder / "use.m").write_text(
        f"labels = perceptron_predict({table});\nprintf('%s\\n', labels{{:}});", "utf-8"
    )
    output = subprocess.run(["octave-cli", "use.m"], cwd=folder, capture_output=True, check=True)
    assert output.stdout.decode().splitlines() == expected


def test_every_chart_is_valid_and_has_a_title_and_tooltips():
    iris, settings = load("iris"), Settings.preset("table", features="petal length,petal width")
    vote, fruit = run(iris, settings), run(load("fruit"))
    charts = [
        *charts_of(vote).values(),
        *charts_of(fruit).values(),
        points.decision_plane(fruit, np.zeros(2)),
        points.scatter(iris, (0, 1), iris.classes, iris.classes),
        features.class_counts(iris, iris.classes),
        features.distribution(iris, 0, iris.classes, iris.classes),
        features.likelihood_curves(vote, 0, 1.0),
        grids.pair_map(studies.pair_accuracies(iris, settings, None, Progress())),
        comparison.eta_sweep(studies.sweep_eta(iris, settings, Progress()), "test"),
        comparison.spread_bars(np.array([3.0, 5, 5, 90]), "Updates", "Updates", False),
        *charts_of(
            run(
                iris, Settings.preset("letters", classes="virginica,versicolor", learner="logistic")
            )
        ).values(),
        comparison.gap_curves(
            studies.mistakes_by_gap(Recipe(noise=0), Settings.preset("playground"), Progress()), 0.2
        ),
        training.two_curves({"Pinned": fruit, "Now": vote}),
        training.pulling_apart(fruit, fruit.weights),
        comparison.accuracy_dots(iris.classes, vote.score.recall, "By class", "", "Class"),
    ]
    for chart in charts:
        alt.Root.validate(chart.standalone())
        assert chart.title in set(
            ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.standalone())).itertext()
        )
        assert "tooltip" in json.dumps(chart.spec)


@pytest.mark.parametrize("classes", [("apple", "pear"), ("pear", "apple")])
def test_the_first_class_is_blue_whatever_comes_first_in_the_chart(classes):
    result = run(load("fruit"), Settings.preset("lab", classes=classes))
    svg = ElementTree.fromstring(
        vl_convert.vegalite_to_svg(weight_bars(result, result.weights).standalone())
    )
    fills = [bar.get("fill") for bar in svg.iter() if bar.get("aria-roledescription") == "bar"]
    assert fills == [CLASS_COLOURS[int(weight < 0)] for weight in result.weights]


def test_a_long_curve_is_thinned_but_keeps_its_extremes(letters):
    result = run(letters, Settings(classes="H,K", patience=0, max_epochs=3000))
    drawn, whole = accuracy_by_epoch(result).tables["rows"], result.epochs()["train_accuracy"]
    training = drawn["accuracy"][: len(drawn["accuracy"]) // 2]
    assert len(training) < 700
    assert (training.min(), training.max()) == (whole.min(), whole.max())


@given(st.lists(st.text('=+-@\uff1d\uff0b;,\t\n" x1', max_size=6), min_size=2, max_size=2))
@example(["x;=1+1;", "\uff1d1+1"])
def test_no_cell_starts_a_formula_whatever_the_spreadsheets_separator(cells):
    text = to_csv({"n": ["a", "b"], "text": cells}).decode("utf-8-sig")
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
            risky = [c for c in row if unicodedata.normalize("NFKC", c).strip()[:1] in list("=+-@")]
            assert all(re.fullmatch(r'[-+][\d,]+"?', each.strip()) for each in risky), row


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_has_a_pack_with_pictures_of_pixels(learner):
    result = run(
        load("digits"),
        Settings.preset("table", learner=learner, classes="1,8,9", eta=0.001, max_epochs=1),
    )
    files = pack(result, "")
    report = files["report.html"].decode()
    assert json.loads(files["model/result.json"]) == result.to_dict()
    assert (
        ("The weights as pictures" in report)
        == ("model/predict.py" in files)
        == ("tables/weights.csv" in files)
    )
    assert report.count(" as ", report.index("Wrong rows"), report.index("<h2>Data")) == min(
        len(result.rows_where()), 60
    )
