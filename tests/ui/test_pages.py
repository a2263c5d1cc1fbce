import inspect
import io
import random
import re

import numpy as np
import openpyxl
import pytest
from streamlit.testing.v1 import AppTest

from perceptron import Settings, load, run
from perceptron.core.formatting import percent
from perceptron.core.paths import APP_FOLDER
from perceptron.learners import rules
from perceptron.learners.table import LEARNERS
from perceptron.sharing import link
from perceptron.sources.built_in import BUILT_IN
from perceptron.sources.generated import SHAPES
from perceptron.ui.navigation import PAGES
from perceptron.ui.panels.check_exercise import EXERCISES
from scripts.draw_fruit import FRUIT, draw

VIEWS = {
    "compare": ["learners", "sweep", "repeat", "others"],
    "classify": ["draw", "photo", "table"],
    "alphabet": ["all"],
    "data": ["paste", "edit", "photos"],
}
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


def widget(app, name):
    """A widget's key is its name, with a suffix once the state has had to replace it."""
    [found] = [each for each in app if (getattr(each, "key", "") or "").partition("#")[0] == name]
    return found


def put(app, name, value):
    return checked(widget(app, name).set_value(value).run())


def view(app, name):
    return checked(app.segmented_control[0].set_value(name).run())


def link_of(app):
    return app.session_state["state"].query


def upload(app, name, content, place=0):
    return checked(app.file_uploader[place].set_value((name, content, "text/plain")).run())


@pytest.mark.parametrize("data", [*BUILT_IN, "blobs", "separable"])
def test_every_page_and_view_works_on_every_data_set(data):
    app = visit(data=data)
    for page in PAGES:
        assert not turn_to(app, page).error
        for name in VIEWS.get(page, []):
            app.session_state["state"].change(**{f"{page}_view": name})
            assert not checked(app.run()).error
        assert app.title
        assert not app.error


def test_train_follows_the_sidebar(letters):
    app = visit()
    assert figures(app)["Test accuracy"] == percent(run(letters).test_accuracy)
    put(app, "class0", "H")
    put(app, "class1", "K")
    put(app, "eta_slider", 0.05)
    put(app, "preset", "letters-strict")
    expected = run(letters, Settings.preset("letters-strict", classes="H,K", eta=0.05))
    assert figures(app)["Test accuracy"] == percent(expected.test_accuracy)
    put(app, "wrong_rows", True)
    assert len(app.dataframe[0].value) == expected.score.rows - expected.score.correct
    assert figures(turn_to(app, "compare"))["Perceptron (classic), test accuracy"] == percent(
        expected.test_accuracy
    )


def test_bad_settings_get_a_message_and_stay_as_entered():
    app = visit(seed="5")
    put(app, "class1", "A")
    assert "twice" in text(checked(app).error)
    put(app, "class0", "C")
    put(app, "eta", 0.0)
    assert "eta must be" in text(checked(app).error)
    assert (
        widget(app, "eta").value,
        widget(app, "seed").value,
        widget(app, "class1").value,
    ) == (0, 5, "A")


def test_a_bad_value_in_a_link_is_named_and_the_rest_applies():
    app = visit(eta="nan", classes="H,K")
    assert "eta must be" in text(app.warning)
    assert text(app.title) == "H against K"


def test_classify_answers_a_pasted_row_and_refuses_a_bad_one(letters):
    app, row = visit("classify", classes="T,I"), [2, 8, 3, 5, 1, 8, 13, 0, 6, 6, 10, 8, 0, 8, 0, 8]
    put(app, "pasted", "T," + ",".join(map(str, row)))
    assert figures(app) == {"Perceptron": "T", "Naive Bayes": "T"}
    assert [each.value for each in app.main.number_input] == row
    assert "know only T and I" in text(app.markdown)
    assert "needs 16 values" in text(put(app, "pasted", "1 " * 15).error)
    put(app, "pasted", "")
    assert "0 to 15" in text(app.main.number_input[2].set_value(16).run().error)
    found = figures(app.button("missed row").click().run())
    assert found["Perceptron"] != found["True class"]


def test_a_missed_row_is_offered_after_typed_values_and_a_change_of_letters():
    app = visit("classify")
    app.main.number_input[0].set_value(5).run()
    put(app, "class1", "H")
    found = figures(app.button("missed row").click().run())
    assert found["Perceptron"] != found["True class"]


def test_compare_stays_on_its_view_when_the_first_letter_changes():
    app = view(visit("compare"), "sweep")
    assert put(app, "class0", "H").segmented_control[0].value == "sweep"


def test_classify_measures_a_photo():
    app = view(visit("classify", data="fruit"), "photo")
    found = figures(upload(app, "pear.png", draw(*FRUIT[10])))
    assert (found["Perceptron"], found["Naive Bayes"]) == ("pear", "pear")
    assert float(found["Roundness"]) == pytest.approx(load("fruit").x[10, 1], abs=0.002)
    assert "cannot be read" in text(upload(app, "notes.txt", b"hello").error)


def test_classify_answers_a_whole_table_by_column_name():
    app = view(visit("classify", data="iris"), "table")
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
        put(app, "leave_one_out", True)
    )


def test_steps_explains_the_end():
    assert "not linearly separable" in text(visit("steps", data="xor").markdown)
    app = visit("steps", data="and")
    found = figures(put(app, "typed weights", "0 0 0"))
    assert int(found["Mistakes made"]) <= int(found["Novikoff's bound"]) == 51
    assert "needs 3 numbers" in text(put(app, "typed weights", "1 2").error)


def test_check_names_the_slip_in_its_example():
    app = visit("check", data="fruit", exercise="other")
    [example] = [each for each in app.main.button if "example" in each.label]
    assert "once an epoch" in text(example.click().run().error)


def test_the_labs_file_selects_the_lab_and_travels_in_the_link():
    app = upload(visit("data"), "Data.txt", LAB_TABLE)
    mine = figures(turn_to(app, "train"))
    assert widget(app, "preset").value == "lab"
    assert mine["Training rows right"] == "5 of 5"
    assert figures(visit(**link_of(app))) == mine
    assert "Bring a table" in text(visit(data="own").info)


def test_a_guess_can_be_changed():
    app = upload(
        visit("data"), "t.csv", b"size,kind,colour\n1.5,a,red\n2.5,b,red\n3.5,a,blue\n4.5,b,blue\n"
    )
    app.session_state["read"] = True
    widget(app.run(), "read label").set_value("kind")
    app.session_state["read"] = True
    assert "Label: kind, with the classes a, b" in text(checked(app.run()).markdown)


def test_a_link_to_a_big_table_waits_for_that_file():
    rows = np.random.default_rng(0).random((3000, 2)).tolist()
    content = "".join(f"{a},{b},{'up' if b > a else 'down'}\n" for a, b in rows).encode()
    app = upload(visit("data"), "big.csv", content)
    mine = figures(put(turn_to(app, "train"), "seed", 9))
    other = visit(**link_of(app))
    assert 'needs the file "big.csv"' in text(other.info)
    assert "holds other data" in text(upload(other, "big.csv", LAB_TABLE).info)
    assert not other.metric
    assert figures(upload(other, "renamed.csv", content)) == mine


def test_photos_make_a_data_set():
    app = view(visit("data"), "photos")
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
def test_a_random_walk_raises_nothing(seed, awkward):  # noqa: C901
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
        ]
        widgets = [each for kind in kinds for each in getattr(app, kind) if not each.disabled]
        if not widgets or chance.random() < 0.25:
            page = chance.choice(list(PAGES))
            if page in VIEWS:
                name = chance.choice(["", *VIEWS[page]])
                app.session_state["state"].change(**{f"{page}_view": name})
            turn_to(app, page)
            continue
        widget = chance.choice(widgets)
        if widget.label == "Data":
            widget.set_value(chance.choice([*BUILT_IN, *SHAPES, link.OWN]))
        elif widget.label == "Which exercise?":
            widget.set_value(chance.choice(list(EXERCISES)))
        elif widget.label in ("Learner", "Preset"):
            widget.set_value(
                chance.choice(list(LEARNERS) if widget.label == "Learner" else ["textbook"])
            )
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
    assert turn_to(app, "train").sidebar.selectbox


def headings(app):
    return text(app.subheader)


def test_a_refused_row_gets_no_answer_and_pasting_again_works():
    app, row = visit("classify", data="iris"), "5.1, 3.5, 1.4, 0.2"
    assert figures(put(app, "pasted", row))["Perceptron"] == "setosa"
    assert not figures(put(app, "pasted", "5.1, 3.5"))
    put(app, "pasted", row).main.number_input[2].set_value(6).run()
    assert "the values entered" in headings(app)
    assert widget(app, "pasted").value == ""
    assert put(app, "pasted", row).main.number_input[2].value == 1.4


def test_a_photo_is_only_ever_shown_with_its_own_answer():
    app = upload(visit("classify", data="fruit", classify_view="photo"), "p.png", draw(*FRUIT[10]))
    measured = [each.value for each in app.main.number_input]
    view(app, "row").main.number_input[0].set_value(0.9).run()
    assert [each.value for each in view(app, "photo").main.number_input] == measured
    assert not figures(upload(app, "notes.txt", b"hello"))
    assert not figures(app.button("remove photo").click().run())


def test_a_row_is_called_what_the_split_makes_it():
    app = visit("classify", row="19999", classes="S,A")
    assert "row 19,999, a test row" in headings(app)
    app.session_state["state"].change(split="none")
    assert "row 19,999, a training row" in headings(app.run())


def test_a_fraction_in_a_whole_number_is_refused_not_cut():
    app = visit("classify")
    assert 'not "2.7"' in text(app.main.number_input[0].set_value(2.7).run().error)
    assert (app.main.number_input[0].value, figures(app)) == (2.7, {})


def test_naive_bayes_offers_its_own_misses(letters):
    app, result = visit("bayes"), run(letters)
    for _ in range(5):
        row = int(link_of(app.button("missed row").click().run())["row"]) - 1
        assert result.bayes_answer(letters.x[[row]]) != letters.y[row]


def test_a_tie_is_called_a_tie_and_a_far_row_a_guess():
    assert "a tie between 1 and -1" in text(visit("bayes", data="xor").markdown)
    assert "a tie between 1 and -1" in text(visit("classify", data="xor").warning)
    far = visit("classify", data="fruit", values="0.2,0.88")
    assert "roundness is 0.88, where they have 0.62404 to 0.84982" in text(far.warning)
    assert not visit("classify", data="fruit", values="0.2,0.8").warning


@pytest.mark.parametrize("classes", ["", "a,b", "a,b,c"])
def test_a_class_too_small_to_split_stops_no_view_of_the_others(classes):
    rows = "".join(f"{i % 3 + i / 50},{'abc'[i % 3]}\n" for i in range(30))
    app = upload(visit("data"), "rare.csv", f"x,kind\n{rows}0.5,yak\n".encode())
    app.session_state["state"].change(classes=classes)
    assert text(turn_to(app, "alphabet").title) == "3 classes"
    assert "yak" in text(app.caption)
    assert not any(view(app, name).error for name in VIEWS["alphabet"])


def test_new_rows_are_read_as_the_training_table_was_and_have_controls():
    rows = "".join(
        f'"{1 + i % 2},{100 + i}",{-999 if i == 3 else i},{"ab"[i % 2]}\n' for i in range(20)
    )
    app = upload(visit("data"), "houses.csv", f"area,age,type\n{rows}".encode())
    put(app, "read decimal", "point").session_state["read"] = True
    put(app.run(), "read missing", "-999")
    for each in (app, visit(**link_of(app))):
        view(turn_to(each, "classify"), "table")
        upload(each, "new.csv", b'area,age\n"1,100",-999\n"1,100",\n"2,100",4\nbig,4\n')
        answers = each.dataframe[0].value
        assert answers["perceptron"].tolist() == ["a", "a", "b", ""]
        assert answers["remark"].tolist()[:3] == [""] * 3

    book = openpyxl.Workbook()
    for row in range(9):
        book.active.append(["area", "rain"] if row == 0 else [row, row / 2])
    sheet, content = book.create_sheet("houses"), io.BytesIO()
    sheet.append(["area", "age"]), sheet.append([2100, 4]), book.save(content)
    assert upload(app, "book.xlsx", content.getvalue()).error
    assert put(app, "read new sheet", "houses").dataframe[0].value["perceptron"].tolist() == ["b"]


def test_percentages_sort_as_numbers_and_epoch_0_has_no_mistakes(letters):
    app = visit()
    app.session_state["details"] = True
    epochs = app.run().dataframe[0].value
    assert epochs["Test accuracy"].tolist() == pytest.approx(
        100 * run(letters).epochs()["test_accuracy"], abs=0.05
    )
    assert epochs["Mistakes"].isna().tolist()[:2] == [True, False]


def test_an_input_too_long_for_a_link_stays_in_the_session():
    app = visit("check", start="")
    long = "0.123456789 " * 900
    assert widget(put(app, "start", long), "start").value == long
    assert len(link.address("", link_of(app))) < 1000


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    "query", [{"data": "fruit"}, {"data": "iris", "multiclass": "rest", "expand": "product"}]
)
def test_every_page_works_with_every_learner_and_shows_no_nan(learner, query):
    app = visit(learner=learner, max_epochs="20", **query)
    for page in PAGES:
        assert not turn_to(app, page).error
        assert not re.search(
            r"\b(nan|inf)\b", f"{text(app.markdown)} {figures(app)}", re.IGNORECASE
        )


def test_the_sidebar_holds_only_the_learners_settings():
    def offered(**query):
        app = visit(**query)
        app.session_state["more"] = True
        return {each.key for each in app.run().sidebar if getattr(each, "key", None)} & set(
            Settings.declared()
        )

    assert {"step", "zero", "bias"} <= offered()
    assert not {"margin", "gamma", "units", "multiclass"} & offered()
    assert offered(learner="kernel", kernel="polynomial") - offered(learner="kernel") == {"degree"}
    assert offered(learner="naive-bayes") == {"learner", "seed", "features", "split", "bayes"}


def test_train_says_what_it_kept_and_offers_help_where_nothing_was_learned(letters):
    curve = run(letters, Settings(classes="H,O")).epochs()["test_accuracy"]
    said = text(visit(classes="H,O").markdown)
    assert all(each in said for each in ("pocket", percent(curve[-1]), percent(curve[0])))
    app = visit(classes="H,O", keep="best")
    assert "little better than guessing" in text(app.warning)
    assert figures(app.button("advice").click().run())["Test accuracy"] == "81.5%"
    assert not app.warning


def test_the_source_shown_is_the_rule_that_runs():
    app = visit(learner="margin")
    app.session_state["source code"] = True
    assert inspect.getsource(rules.MARGIN.step).strip() == app.run().main.code[0].value
