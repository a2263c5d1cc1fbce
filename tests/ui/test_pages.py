import random

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from perceptron import Settings, load, run
from perceptron.core.formatting import percent
from perceptron.core.paths import APP_FOLDER
from perceptron.sharing import link
from perceptron.sources.built_in import BUILT_IN
from perceptron.ui.navigation import TITLES
from scripts.draw_fruit import FRUIT, draw

LAB_TABLE = b"0.2,0.82,1\n0.4,0.85,1\n0.3,0.8,1\n0.15,0.7,-1\n0.1,0.6,-1\n"


def visit(page="train", **query):
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=120)
    app.query_params.update(query)
    app.run()
    return app if page == "train" else turn_to(app, page)


def turn_to(app, page):
    return checked(app.switch_page(f"pages/{page}.py").run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def text(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def figures(app):
    return {
        metric.label.replace("\\", ""): metric.value.replace("\\", "")
        for metric in checked(app).metric
    }


def view(app, name):
    return checked(app.segmented_control[0].set_value(name).run())


def upload(app, name, content, place=0):
    return checked(app.file_uploader[place].set_value((name, content, "text/plain")).run())


@pytest.mark.parametrize("data", BUILT_IN)
def test_every_page_and_view_works_on_every_data_set(data):
    app = visit(data=data)
    for page in TITLES:
        turn_to(app, page)
        for name in app.segmented_control[0].options if app.segmented_control else []:
            view(app, name)
            assert not app.error
        assert app.title
        assert not app.error


def test_train_follows_the_sidebar(letters):
    app = visit()
    assert figures(app)["Test accuracy"] == percent(run(letters).test_accuracy)
    app.selectbox("class0").set_value("H").run()
    app.selectbox("class1").set_value("K").run()
    app.select_slider("eta_slider").set_value(0.05).run()
    app.pills("preset").set_value("letters-strict").run()
    expected = run(letters, Settings.preset("letters-strict", classes="H,K", eta=0.05))
    assert figures(app)["Test accuracy"] == percent(expected.test_accuracy)
    app.toggle("list wrong rows").set_value(True).run()
    assert len(app.dataframe[0].value) == expected.score.rows - expected.score.correct
    assert figures(turn_to(app, "compare"))["Perceptron (classic), test accuracy"] == percent(
        expected.test_accuracy
    )


def test_bad_settings_get_a_message_and_stay_as_entered():
    app = visit(seed="5")
    app.selectbox("class1").set_value("A").run()
    assert "twice" in text(checked(app).error)
    app.selectbox("class0").set_value("C").run()
    app.number_input("eta").set_value(0.0).run()
    assert "eta must be" in text(checked(app).error)
    assert (
        app.number_input("eta").value,
        app.number_input("seed").value,
        app.selectbox("class1").value,
    ) == (0, 5, "A")


def test_a_bad_value_in_a_link_is_named_and_the_rest_applies():
    app = visit(eta="nan", classes="H,K")
    assert "eta must be" in text(app.warning)
    assert text(app.title) == "H against K"


def test_classify_answers_a_pasted_row_and_refuses_a_bad_one(letters):
    app, row = visit("classify", classes="T,I"), [2, 8, 3, 5, 1, 8, 13, 0, 6, 6, 10, 8, 0, 8, 0, 8]
    app.text_input("pasted row").set_value("T," + ",".join(map(str, row))).run()
    assert figures(app) == {"Perceptron": "T", "Naive Bayes": "T"}
    assert [each.value for each in app.main.number_input] == row
    assert "know only T and I" in text(app.markdown)
    assert "needs 16 values" in text(app.text_input("pasted row").set_value("1 " * 15).run().error)
    app.text_input("pasted row").set_value("").run()
    assert "0 to 15" in text(app.main.number_input[2].set_value(16).run().error)
    found = figures(app.button("missed row").click().run())
    assert found["Perceptron"] != found["True class"]


def test_a_missed_row_is_offered_after_typed_values_and_a_change_of_letters():
    app = visit("classify")
    app.main.number_input[0].set_value(5).run()
    app.selectbox("class1").set_value("H").run()
    found = figures(app.button("missed row").click().run())
    assert found["Perceptron"] != found["True class"]


def test_compare_stays_on_its_view_when_the_first_letter_changes():
    app = view(visit("compare"), "Eta sweep")
    assert app.selectbox("class0").set_value("H").run().segmented_control[0].value == "Eta sweep"


def test_classify_measures_a_photo():
    app = view(visit("classify", data="fruit"), "Fruit photo")
    found = figures(upload(app, "pear.png", draw(*FRUIT[10])))
    assert (found["Perceptron"], found["Naive Bayes"]) == ("pear", "pear")
    assert float(found["Roundness"]) == pytest.approx(load("fruit").x[10, 1], abs=0.002)
    assert "cannot be read" in text(upload(app, "notes.txt", b"hello").error)


def test_classify_answers_a_whole_table_by_column_name():
    app = view(visit("classify", data="iris"), "A whole table")
    table = (
        b"id;petal width;petal length;sepal width;sepal "
        b"length\n007;0,2;1,4;3,5;5,1\n008;2,5;6;3,3;6,3\n"
    )
    answers = upload(app, "new.csv", table).dataframe[0].value
    assert answers[["id", "perceptron"]].to_numpy().tolist() == [
        ["007", "setosa"],
        ["008", "virginica"],
    ]


def test_without_test_rows_compare_says_so_and_offers_leave_one_out():
    app = visit("compare", data="fruit")
    assert "no test rows" in text(app.caption)
    assert "Perceptron (classic), leave-one-out accuracy" in figures(
        app.toggle("leave one out").set_value(True).run()
    )


def test_steps_explains_the_end():
    assert "not linearly separable" in text(visit("steps", data="xor").markdown)
    app = visit("steps", data="and")
    found = figures(app.text_input("typed weights").set_value("0 0 0").run())
    assert int(found["Mistakes made"]) <= int(found["Novikoff's bound"]) == 51
    assert "needs 3 numbers" in text(app.text_input("typed weights").set_value("1 2").run().error)


def test_check_names_the_slip_in_its_example():
    app = visit("check", data="fruit")
    assert "half the right size" in text(app.main.button[0].click().run().warning)
    assert "Your run is right" in text(app.number_input("your eta").set_value(0.05).run().success)


def test_the_labs_file_selects_the_lab_and_travels_in_the_link():
    app = upload(visit("data"), "Data.txt", LAB_TABLE)
    assert app.pills("preset").value == "lab"
    mine = figures(turn_to(app, "train"))
    assert mine["Training rows right"] == "5 of 5"
    assert figures(visit(**app.session_state["visit"].written)) == mine
    assert "Bring a table" in text(visit(data="own").info)


def test_a_guess_can_be_changed():
    app = upload(
        visit("data"), "t.csv", b"size,kind,colour\n1.5,a,red\n2.5,b,red\n3.5,a,blue\n4.5,b,blue\n"
    )
    app.session_state[f"reading {bool(app.error)}"] = True
    app.run().selectbox("read label").set_value("kind")
    app.session_state[f"reading {bool(app.error)}"] = True
    assert "Label: kind, with the classes a, b" in text(checked(app.run()).markdown)


def test_a_link_to_a_big_table_waits_for_that_file():
    rows = np.random.default_rng(0).random((3000, 2)).tolist()
    content = "".join(f"{a},{b},{'up' if b > a else 'down'}\n" for a, b in rows).encode()
    app = upload(visit("data"), "big.csv", content)
    mine = figures(turn_to(app.number_input("seed").set_value(9).run(), "train"))
    other = visit(**app.session_state["visit"].written)
    assert 'needs the file "big.csv"' in text(other.info)
    assert "holds other data" in text(upload(other, "big.csv", LAB_TABLE).info)
    assert not other.metric
    assert figures(upload(other, "renamed.csv", content)) == mine


def test_photos_make_a_data_set():
    app = view(visit("data"), "From photos")
    for place, fruit in enumerate((FRUIT[:3], FRUIT[-2:])):
        app.file_uploader[place].set_value(
            [(f"{i}.png", draw(*each), "image/png") for i, each in enumerate(fruit)]
        ).run()
    assert figures(app.main.button[0].click().run()) == {
        "Rows": "5",
        "Features": "2",
        "Classes": "2",
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_raises_nothing(seed, awkward):
    chance = random.Random(seed)
    app = visit(**link.data_parameters(awkward))
    texts = ["", "0", "1,2,3", "none", "halves", "first:3", "random:0.5", "rows:1,2,4", "x"]
    for _ in range(110):
        app.session_state["more"] = True
        kinds = [
            "selectbox",
            "selectbox",
            "multiselect",
            "toggle",
            "button",
            "text_input",
            "number_input",
            "segmented_control",
            "pills",
        ]
        widgets = [each for kind in kinds for each in getattr(app, kind) if not each.disabled]
        if chance.random() < 0.25:
            turn_to(app, chance.choice(list(TITLES)))
            continue
        widget = chance.choice(widgets)
        if widget.key == "source":
            widget.set_value(chance.choice([*BUILT_IN, link.OWN]))
        elif widget.type == "selectbox":
            widget.select_index(chance.randrange(len(widget.options)))
        elif widget.type == "multiselect":
            widget.set_value(
                chance.sample(widget.options, min(len(widget.options), chance.randrange(4)))
            )
        elif widget.type == "toggle":
            widget.set_value(not widget.value)
        elif widget.type == "button":
            widget.click()
        elif widget.type == "text_input":
            widget.set_value(chance.choice(texts))
        elif widget.type == "number_input":
            widget.set_value(type(widget.value or widget.step)(chance.choice([0, 1, 1, 1, 3])))
        else:
            widget.set_value(chance.choice(widget.options))
        checked(app.run())
    assert app.sidebar.selectbox
