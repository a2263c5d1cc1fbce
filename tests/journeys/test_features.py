import io
import re
import shutil
import zipfile
from urllib.parse import parse_qsl, urlencode, urlsplit

import oracles
import pytest
from playwright.sync_api import expect

from benchmarks.server import CHART_MARKS, chromium, free_port, serving, settle
from perceptron import Settings, load, run
from perceptron.core.dataset import Column, Dataset
from perceptron.core.formatting import number, percent
from perceptron.sharing import link

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def open_page(browser):
    contexts, errors = [], []

    def open_page(url, **options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1400, "height": 1200}, **options})
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        page.wait_for_selector("h1", timeout=60_000)
        settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def figure(page, label):
    return (
        page.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue").first
    )


def choose(page, label, option):
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def enter(page, label, value):
    page.get_by_role("spinbutton", name=label).fill(value)
    page.keyboard.press("Enter")
    settle(page)


def menu(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click()
    settle(page)


def click_mark(page, description):
    mark = page.locator(f'{CHART_MARKS}[aria-label*="{description}"]').first
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_the_main_path(open_page, server, letters):
    page = open_page(server.url)
    expect(figure(page, "Test accuracy")).to_have_text(percent(run(letters).test_accuracy))
    choose(page, "First letter", "H")
    choose(page, "Second letter", "K")
    enter(page, "Exact eta", "0.03")
    result = run(letters, Settings(classes="H,K", eta=0.03))
    expect(figure(page, "Test accuracy")).to_have_text(percent(result.test_accuracy))
    expect(
        page.locator(
            f'{CHART_MARKS}[aria-label*="Input: onpix; Value: {number(result.weights[4])};"]'
        )
    ).to_have_count(1)

    click_mark(page, "Answer: K; True class: H")
    expect(
        page.get_by_text(f"{result.score.confusion[0, 1]} test rows of class H answered as K.")
    ).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the results pack").click()
    assert (
        "H against K"
        in zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes()))
        .read("report.html")
        .decode()
    )

    enter(page, "Seed", "5")
    expect(page).to_have_url(re.compile("seed=5"))
    page.go_back()
    expect(page.get_by_text("eta 0.03, seed 0")).to_be_visible()

    menu(page, "Compare")
    expect(page).to_have_url(re.compile(r"/compare\?v=1.*eta=0\.03"))
    page.reload()
    for each in (page, open_page(page.url)):
        expect(figure(each, "Perceptron")).to_have_text(percent(result.test_accuracy))


def test_a_cold_link_and_a_restart(open_page, letters):
    port = free_port()
    with serving(port=port) as first:
        page = open_page(first.url + "compare?classes=H,K&eta=0.25&seed=7")
        expect(figure(page, "Perceptron")).to_have_text(
            percent(run(letters, Settings(classes="H,K", eta=0.25, seed=7)).test_accuracy)
        )
        expect(
            page.get_by_test_id("stTopNavLink").filter(has_text="Step by step").first
        ).to_be_visible()
        enter(page, "Seed", "8")
        expect(page).to_have_url(re.compile("seed=8"))
    with serving(port=port):
        expect(page.get_by_role("spinbutton", name="Exact eta")).to_be_enabled()
        page.wait_for_selector('[data-test-connection-state="CONNECTED"]', timeout=60_000)
        settle(page)
        enter(page, "Exact eta", "0.5")
        expect(page.get_by_text("eta 0.5, seed 8")).to_be_visible()
        expect(page.get_by_role("heading", name="Compare: H against K")).to_be_visible()


def test_a_long_run_shows_progress_and_stops_when_nobody_waits(open_page, server):
    def server_is_idle():
        return any(server.process.cpu_percent(0.5) < 30 for _ in range(12))

    page = open_page(server.url + "?patience=0&max_epochs=7000")
    for leave in (page.get_by_text("More than two letters").click, page.close):
        page.get_by_text("More than two letters").click()
        expect(page.get_by_text("Training…")).to_be_visible()
        leave()
        assert server_is_idle()


def test_the_player_plays_steps_back_and_shows_the_arithmetic(open_page, server):
    page = open_page(server.url + "steps?data=fruit&weights=0.3,-0.2,0.6")
    rows = oracles.rows_of(load("fruit"))
    page.evaluate(
        "const send = WebSocket.prototype.send; window.sent = 0; "
        "WebSocket.prototype.send = function (x) { window.sent++; send.call(this, x) }; 0"
    )
    page.locator("#speed").select_option("30")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#where")).to_contain_text(re.compile("Epoch [2-9]"))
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
    x = rows[(position - 1) % 13][0]
    assert error != 0
    assert f"+ {number(before[2])} = {number(total)}" in shown
    assert (
        f"w2 = {number(before[1])} + 0.1 × {error} × {number(x[1])} = {number(after[1])}" in shown
    )
    assert f"b = {number(before[2])} + 0.1 × {error} = {number(after[2])}" in shown
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#scrub")).to_have_value(str(position - 1))
    assert page.evaluate("window.sent") == 0


def test_the_player_turns_pages(open_page, server):
    page = open_page(server.url + "steps?classes=H,K&patience=0&max_epochs=20")
    page.get_by_role("button", name="End", exact=True).click()
    expect(page.locator("#where")).to_have_text("Epoch 20, step 736 of 736")
    enter(page, "Go to epoch", "6")
    expect(page.locator("#where")).to_have_text("Epoch 6, step 1 of 736")
    page.get_by_role("button", name="Step back").click()
    expect(page.locator("#where")).to_have_text("Epoch 5, step 736 of 736")


def test_a_click_on_the_map_opens_that_pair(open_page, server, letters):
    page = open_page(server.url + "alphabet?scale=standard&seed=3")
    accuracy = percent(
        run(letters, Settings(classes="H,K", scale="standard", seed=3)).test_accuracy
    )
    click_mark(page, "First: H; Second: K")
    expect(page.get_by_role("heading", name="H against K")).to_be_visible()
    expect(figure(page, "Test accuracy")).to_have_text(accuracy)
    menu(page, "Alphabet")
    expect(page.get_by_role("heading", name="The whole alphabet")).to_be_visible()


@pytest.mark.parametrize("touch", [False, True])
def test_a_letter_is_drawn_and_read(open_page, server, touch):
    page = open_page(server.url + "classify", has_touch=touch)
    page.get_by_text("Draw a letter").click()
    canvas = page.get_by_label("Draw one capital letter here")
    expect(canvas).to_be_visible()
    settle(page)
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
    expect(figure(page, "Best guess")).to_have_text("L")
    expect(page.get_by_role("spinbutton", name="y-bar")).to_have_value("1")
    stroke((90, 50), (150, 50), (210, 50))
    stroke((90, 150), (140, 150), (190, 150))
    expect(figure(page, "Best guess")).to_have_text("E")
    for _ in range(2):
        page.get_by_role("button", name="Undo").click()
    expect(figure(page, "Best guess")).to_have_text("L")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(figure(page, "Best guess")).to_have_count(0)


def test_edited_points_become_the_experiment(open_page, server):
    page = open_page(server.url + "data?data=xor")
    page.get_by_text("Edit points").click()
    grid = page.get_by_test_id("stDataFrame").first
    expect(page.get_by_text("Change a cell")).to_be_visible()
    settle(page)
    page.wait_for_timeout(500)
    box = grid.bounding_box()
    for row, label in ((4, "1"), (1, "1"), (3, "-1")):
        before = page.url
        page.mouse.click(box["x"] + box["width"] - 60, box["y"] + 35 * row + 18)
        page.wait_for_timeout(300)
        page.keyboard.press("Enter")
        page.locator("textarea.gdg-input").fill(label)
        page.keyboard.press("Enter")
        expect(page).not_to_have_url(before)
        settle(page)
        page.wait_for_timeout(300)
    opened = link.open_link(dict(parse_qsl(urlsplit(page.url).query)))
    assert [opened.data.classes[i] for i in opened.data.y] == ["1", "1", "-1", "1"]


def test_a_lesson_opens_and_its_experiment_stays(open_page, server):
    page = open_page(server.url + "lessons?classes=H,K")
    page.get_by_role("link", name="A line").click()
    expect(page.get_by_text("not linearly separable")).to_be_visible()
    menu(page, "Train")
    expect(page.get_by_role("heading", name="Class 1 against class -1")).to_be_visible()


def test_users_text_stays_text_on_every_page(open_page, server):
    labels = ("**<b>x</b>** :red[$a$] :smile:", "www.example.com -> a@b.org [x](y)")
    rows = [[i % 7, i % 2 + i / 50] for i in range(20)]
    data = Dataset.from_labels("t", [Column("a.b[0]"), Column("<img src=x>")], rows, labels * 10)
    query = urlencode(link.data_parameters(data))
    for name in ("", "compare", "classify", "steps", "bayes", "check", "data"):
        main = open_page(f"{server.url}{name}?{query}").get_by_test_id("stMain")
        shown = main.inner_text().replace("\u2060", "")
        assert all(label in shown for label in labels), name
        assert main.locator('b, a[href*="example"], a[href^="mailto"], img[src="x"]').count() == 0


def test_classes_named_like_altairs_parts_keep_their_names(open_page, server):
    data = Dataset.from_labels(
        "t", [Column("x")], [[i % 2 + i / 50] for i in range(20)], ["view_a", "param_2"] * 10
    )
    page = open_page(f"{server.url}?{urlencode(link.data_parameters(data))}")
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
def test_nothing_spills_sideways_on_a_phone(open_page, server, name):
    main = open_page(server.url + name, viewport={"width": 375, "height": 800}).get_by_test_id(
        "stMain"
    )
    assert main.evaluate("(main) => main.scrollWidth - main.clientWidth") == 0
