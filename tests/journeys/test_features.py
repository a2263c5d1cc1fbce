import re
from urllib.parse import urlencode

import oracles
import pytest
from playwright.sync_api import expect

from benchmarks.server import CHART_MARKS
from perceptron import Settings, load, run
from perceptron.core.dataset import Column, Dataset
from perceptron.core.formatting import number, percent
from perceptron.sharing import link


def test_pick_letters_and_read_the_charts(open_tab, server, letters):
    tab = open_tab(server.url)
    expect(tab.figure("Test accuracy")).to_have_text(percent(run(letters).test_accuracy))
    tab.choose("First letter", "H")
    tab.choose("Second letter", "K")
    tab.enter("Exact eta", "0.03")
    result = run(letters, Settings(classes="H,K", eta=0.03))
    expect(tab.figure("Test accuracy")).to_have_text(percent(result.test_accuracy))
    tab.click("Every epoch, and the weights")
    bar = f'{CHART_MARKS}[aria-label*="Input: onpix; Value: {number(result.weights[4])};"]'
    expect(tab.page.locator(bar)).to_have_count(1)
    for true, answer in ((0, 1), (1, 0)):
        tab.click_mark(f"Answer: {'HK'[answer]}; True class: {'HK'[true]}")
        rows = result.score.confusion[true, answer]
        expect(tab.main).to_contain_text(f"{rows} test rows of class {'HK'[true]} answered as")


def test_a_long_run_shows_progress_and_stops_when_nobody_waits(open_tab, server):
    def server_is_idle():
        return any(server.process.cpu_percent(0.5) < 30 for _ in range(12))

    tab = open_tab(server.url + "?keep=best&patience=0&max_epochs=15000")
    page = tab.page
    for leave in (page.get_by_text("More than two letters").click, page.close):
        page.get_by_text("More than two letters").click()
        expect(page.get_by_text("Training…")).to_be_visible()
        leave()
        assert server_is_idle()


def test_the_player_plays_steps_back_and_shows_the_arithmetic(open_tab, server):
    tab = open_tab(server.url + "steps?data=fruit&weights=0.3,-0.2,0.6&position=0")
    page = tab.page
    rows = oracles.rows_of(load("fruit"))
    page.wait_for_timeout(300)
    page.evaluate(
        "const send = WebSocket.prototype.send; window.sent = 0; "
        "WebSocket.prototype.send = function (x) { window.sent++; send.call(this, x) }; 0"
    )
    page.locator("#speed").select_option("30")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#where")).to_contain_text(re.compile("Epoch [2-9]"))
    assert page.evaluate("window.sent") == 0
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Next mistake").click()
    page.get_by_role("button", name="Step forward").click()
    page.get_by_role("button", name="Step back").click()

    position = int(page.locator("#scrub").input_value())
    expected = oracles.steps([0.3, -0.2, 0.6], rows, 0.1, 40, at_zero=-1)
    (total, error, after), before = expected[position - 1], expected[position - 2][2]
    shown = (
        page.locator("#arithmetic").inner_text().replace("−", "-").replace("(", "").replace(")", "")
    )
    sides = re.findall(r"= (-?\d.* [+×] .*) = (\S+)$", shown, re.MULTILINE)
    assert [result for _, result in sides] == [number(each) for each in (total, *after)]
    assert (error != 0, float(sides[-1][0].split()[0])) == (True, pytest.approx(before[2]))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#scrub")).to_have_value(str(position - 1))


@pytest.mark.parametrize(
    "query",
    [
        "data=fruit",
        "data=or&init=zeros",
        "data=xor&weights=0.1,0.3,0.6",
        "scale=standard",
        "data=fruit&preset=textbook&bias=no&order=random-mistake",
        *(
            f"data=fruit&order=reshuffled&learner={name}"
            for name in ("margin", "passive-aggressive", "adaline", "logistic")
        ),
    ],
)
def test_every_line_of_the_player_checks_on_a_calculator(open_tab, server, query):
    page = open_tab(f"{server.url}steps?{query}").page
    for _ in range(25):
        page.locator("#mistake").click()
        shown = page.locator("#arithmetic").inner_text().replace("−", "-").replace("×", "*")
        assert not re.search(r"e-1[5-9]", shown)
        sides = re.findall(r"= ([-(\d][^=\n]* [-+*/] [^=\n]*) = (\S+)$", shown, re.MULTILINE)
        assert len(sides) >= 3
        for sum_, result in sides:
            assert oracles.checks_on_a_calculator(sum_, result), (sum_, result)


def test_the_player_turns_pages(open_tab, server):
    tab = open_tab(server.url + "steps?classes=H,K&patience=0&max_epochs=20")
    page = tab.page
    page.get_by_role("button", name="End", exact=True).click()
    expect(page.locator("#where")).to_have_text("Epoch 20, step 736 of 736")
    expect(page.locator("#ending")).to_contain_text("Finished")
    tab.enter("Go to epoch", "6")
    expect(page.locator("#where")).to_have_text("Epoch 6, step 1 of 736")
    page.get_by_role("button", name="Step back").click()
    expect(page.locator("#where")).to_have_text("Epoch 5, step 736 of 736")
    tab.settle()
    page.get_by_role("button", name="Next mistake").click()  # The next is on another page.
    expect(page.locator("#where")).to_contain_text("Epoch 6")
    expect(page.locator("#outcome")).to_contain_text("Wrong")


def test_a_click_on_the_map_opens_that_pair(open_tab, server, letters):
    tab = open_tab(server.url + "alphabet?scale=standard&seed=3")
    page = tab.page
    accuracy = percent(
        run(letters, Settings(classes="H,K", scale="standard", seed=3)).test_accuracy
    )
    tab.click_mark("First: H; Second: K")
    expect(page.get_by_role("heading", name="H against K")).to_be_visible()
    expect(tab.figure("Test accuracy")).to_have_text(accuracy)
    tab.menu("Alphabet")
    expect(page.get_by_role("heading", name="The whole alphabet")).to_be_visible()


@pytest.mark.parametrize("touch", [False, True])
def test_a_letter_is_drawn_and_read(open_tab, server, touch):
    tab = open_tab(server.url + "classify", has_touch=touch)
    page = tab.page
    page.get_by_text("Draw a letter").click()
    canvas = page.get_by_label("Draw one capital letter here")
    expect(canvas).to_be_visible()
    tab.settle()
    box, session = canvas.bounding_box(), page.context.new_cdp_session(page)

    def stroke(*points):
        for place, (x, y) in enumerate(points):
            at = {"x": box["x"] + x, "y": box["y"] + y}
            if touch:
                session.send(
                    "Input.dispatchTouchEvent",
                    {"type": "touchMove" if place else "touchStart", "touchPoints": [at]},
                )
            else:
                page.mouse.move(**at)
                place or page.mouse.down()
        session.send(
            "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []}
        ) if touch else page.mouse.up()

    stroke((90, 50), (90, 150), (90, 250), (210, 250))
    expect(tab.figure("Best guess")).to_have_text("L")
    expect(page.get_by_role("spinbutton", name="y-bar")).to_have_value("1")
    stroke((90, 50), (150, 50), (210, 50))
    stroke((90, 150), (140, 150), (190, 150))
    expect(tab.figure("Best guess")).to_have_text("E")
    for _ in range(2):
        page.get_by_role("button", name="Undo").click()
    expect(tab.figure("Best guess")).to_have_text("L")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(tab.figure("Best guess")).to_have_count(0)


def test_edited_points_become_the_experiment(open_tab, server):
    tab = open_tab(server.url + "data?data=xor")
    page = tab.page
    page.get_by_text("Edit points").click()
    expect(page.get_by_text("Change a cell")).to_be_visible()
    for row, label in ((4, "1"), (1, "1"), (3, "-1")):
        tab.edit_last_cell(row, label)
    opened = link.open_link(tab.query)
    assert [opened.data.classes[i] for i in opened.data.y] == ["1", "1", "-1", "1"]


def test_users_text_stays_text_on_every_page(open_tab, server):
    labels = ("**<b>x</b>** :red[$a$] :smile:", "www.example.com -> a@b.org [x](y)")
    rows = [[i % 7, i % 2 + i / 50] for i in range(20)]
    data = Dataset.from_labels("t", [Column("a.b[0]"), Column("<img src=x>")], rows, labels * 10)
    query = urlencode(link.data_parameters(data))
    for name in ("", "compare", "classify", "steps", "bayes", "check", "data"):
        main = open_tab(f"{server.url}{name}?{query}").main
        shown = main.inner_text().replace("\u2060", "")
        assert all(label in shown for label in labels), name
        assert (
            main.locator(
                'b:text-is("x"), a[href*="example"], a[href^="mailto"], img[src="x"]'
            ).count()
            == 0
        )


def test_classes_named_like_altairs_parts_keep_their_names(open_tab, server):
    data = Dataset.from_labels(
        "t", [Column("x")], [[i % 2 + i / 50] for i in range(20)], ["view_a", "param_2"] * 10
    )
    tab = open_tab(f"{server.url}?{urlencode(link.data_parameters(data))}")
    page = tab.page
    expect(page.locator(".role-axis-label text", has_text="view_a")).to_have_count(2)
    expect(page.locator(f'{CHART_MARKS}[aria-label*="view_a"]').first).to_be_visible()


@pytest.mark.parametrize(
    "name",
    [
        "",
        "compare",
        "classify",
        "steps?data=fruit",
        "bayes",
        "check",
        "alphabet",
        "data",
        "lessons",
    ],
)
def test_nothing_spills_sideways_on_a_phone(open_tab, server, name):
    main = open_tab(server.url + name, viewport={"width": 375, "height": 800}).main
    assert main.evaluate("(main) => main.scrollWidth - main.clientWidth") == 0
