"""Touching the perceptron: points, the line, pinned runs, lessons and the lecturer's tools."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from tab import query_of

from perceptron import load, run
from perceptron.analysis.boundaries import with_room
from perceptron.core.formatting import percent
from perceptron.learners.table import LEARNERS
from perceptron.sharing.lessons import lesson_files, read_lesson
from perceptron.sharing.link import open_link

START = load("separable")


class Hand:
    """A mouse or a finger, in the features' own units."""

    def __init__(self, tab, touch=False):
        self.tab, self.page = tab, tab.page
        self.finger = tab.page.context.new_cdp_session(tab.page) if touch else None

    def pixel(self, point):
        picture = self.page.locator("#picture")
        picture.scroll_into_view_if_needed()
        box, (low, high) = picture.bounding_box(), with_room(START.x)
        across, up = (np.array(point) - low) / (high - low)
        return box["x"] + 46 + across * (box["width"] - 52), box["y"] + 6 + (1 - up) * (
            box["height"] - 44
        )

    def drag(self, *points):
        self.drag_pixels(*map(self.pixel, points))

    def drag_pixels(self, *pixels):
        for place, (x, y) in enumerate(pixels):
            if self.finger:
                event = {
                    "type": "touchMove" if place else "touchStart",
                    "touchPoints": [{"x": x, "y": y}],
                }
                self.finger.send("Input.dispatchTouchEvent", event)
            else:
                self.page.mouse.move(x, y)
                place or self.page.mouse.down()
        if self.finger:
            self.finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            self.page.mouse.up()
        self.tab.settle()


def experiment(tab):
    opened = open_link(tab.query)
    assert not opened.problems
    return run(opened.data, opened.settings)


def assert_shows_its_run(tab):
    result = experiment(tab)
    wrong = result.train_score.rows - result.train_score.correct
    expect(tab.page.locator("#key")).to_contain_text(
        f"wrong ({wrong} of {result.train_score.rows})"
    )
    return result.data


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_points_are_added_dragged_deleted_and_shared(open_tab, server, touch):
    size = {"viewport": {"width": 390, "height": 800}, "has_touch": True} if touch else {}
    tab = open_tab(server.url + "steps", **size)
    hand = Hand(tab, touch)
    assert tab.page.locator("#after").get_attribute("points")  # The line is in view.
    hand.drag((-1.1, -1.1))
    tab.press("■ -1")
    hand.drag((1.1, 1.3))
    data = assert_shows_its_run(tab)
    assert data.x[40:] == pytest.approx(np.array([[-1.1, -1.1], [1.1, 1.3]]), abs=0.02)
    assert data.y[40:].tolist() == [0, 1]
    expect(tab.page.locator("#ending")).to_contain_text("Finished")

    hand.drag((1.1, 1.3), (0, 0), (-0.6, -0.9))
    assert assert_shows_its_run(tab).x[41] == pytest.approx([-0.6, -0.9], abs=0.02)
    expect(tab.main).to_contain_text("not linearly separable")
    tab.press("Erase")
    hand.drag(START.x[START.x[:, 1].argmin()])
    assert len(assert_shows_its_run(tab).y) == 41
    tab.press("Undo")
    assert len(assert_shows_its_run(tab).y) == 42

    other = open_tab(tab.shared_link)
    assert assert_shows_its_run(other).fingerprint == experiment(tab).data.fingerprint
    other.menu("Train")
    expect(other.figure("Training accuracy")).to_have_text(percent(experiment(tab).train_accuracy))
    other.menu("Data")
    expect(other.figure("Rows")).to_have_text("42")
    tab.reload()
    tab.back()
    assert len(assert_shows_its_run(tab).y) == 41


def test_the_keyboard_does_all_that_the_mouse_does(open_tab, server):
    tab = open_tab(server.url + "steps?data=separable&position=end")

    def keys(*names):
        tab.page.locator("#picture").focus()
        for name in names:
            tab.page.keyboard.press(name)
        tab.settle()
        return assert_shows_its_run(tab) if "Enter" in names or len(names) == 1 else None

    added = keys(*["Shift+ArrowLeft"] * 9, *["Shift+ArrowDown"] * 9, "Enter").x[40]
    moved = keys("Enter", "Shift+ArrowRight", "Enter").x[40]
    assert (moved[0] > added[0], moved[1]) == (True, added[1])
    assert len(keys("Delete").y) == 40
    assert keys("Control+z").x[40].tolist() == moved.tolist()
    keys("n", " ", "Shift+ArrowUp", " ")
    expect(tab.page.locator("#where")).to_have_text("Your line")


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_dragged_line_becomes_the_starting_weights(open_tab, server, scale):
    tab = open_tab(server.url + f"steps?data=separable&scale={scale}&position=end")
    hand, ring = Hand(tab), tab.page.locator(".handle").first.bounding_box()
    hand.drag_pixels((ring["x"] + 10, ring["y"] + 10), hand.pixel((0, 0)), hand.pixel((0.5, 0.9)))
    expect(tab.page.locator("#where")).to_have_text("Your line")
    shown = tab.page.locator("#point").inner_text().replace("−", "-")
    wrong = int(re.search(r"\((\d+) of", tab.page.locator("#key").inner_text())[1])
    tab.press("Start from this line")
    result = experiment(tab)
    assert [float(each) for each in re.findall(r"= ([^,]+)", shown)] == pytest.approx(
        result.settings.weights, abs=1e-5
    )
    assert 40 - result.history.train_correct[0] == wrong > 0
    assert np.append(
        result.seen(np.array([[0.5, 0.9]])), 1
    ) @ result.settings.weights == pytest.approx(0, abs=0.03)
    expect(tab.page.locator("#play")).to_have_text("Pause")


def test_every_learner_plays_to_its_end(open_tab, server):
    tab = open_tab(server.url + "steps?data=moons&max_epochs=30&position=end")
    for source in ("Moons", "Three blobs"):
        tab.choose("Data", source)
        for name, learner in LEARNERS.items():
            tab.choose("Learner", learner.title)
            tab.page.get_by_role("button", name="End", exact=True).click()
            expect(tab.page.locator("#ending")).to_contain_text("Finished")
            assert_shows_its_run(tab)
            assert (tab.page.locator(".faint").count() == 16) == (name == "network")
            tab.page.wait_for_timeout(250)


def test_a_pinned_run_stands_beside_the_next_and_travels(open_tab, server):
    tab = open_tab(server.url + "?data=moons")
    before = experiment(tab)
    tab.press("Pin this run")
    tab.choose("Learner", "Kernel perceptron")
    tab.choose("Data", "Circles")
    tab.enter("Exact eta", "0.5")
    for each in (tab, open_tab(tab.shared_link)):
        expect(each.main).to_contain_text(
            "the data was moons, and is circles; eta was 0.1, and is 0.5"
        )
        figures = f"{percent(before.train_accuracy)}\t{percent(experiment(tab).train_accuracy)}"
        assert f"Training accuracy\t{figures}" in each.screen()["text"]
        expect(each.main).to_contain_text("Pinned: its boundary")
    tab.press("Unpin")
    assert "pinned" not in tab.query


def test_the_front_door_shows_a_real_row_and_its_ways_in_on_a_phone(open_tab, server, letters):
    tab = open_tab(server.url, viewport={"width": 375, "height": 667})
    for text in ("Perceptron Lab", "Learn by playing", "Check homework", "Teach a class"):
        expect(tab.page.get_by_text(text, exact=True)).to_be_in_viewport()
    for control in (tab.dropdown("First letter"), tab.page.get_by_test_id("stSlider")):
        expect(control).to_be_in_viewport()
    tab.press("Pause")
    row, total = re.match(
        r"Row ([\d,]+) .* to (\S+),", tab.page.locator("#words").inner_text()
    ).groups()
    inputs = np.append(letters.x[int(row.replace(",", "")) - 1], 1)
    assert float(total) == pytest.approx(inputs @ run(letters).weights, abs=1e-3)
    assert tab.page.locator("path.weight").count() == 17
    tab.menu("Compare")
    expect(tab.page.get_by_role("link", name="Alphabet")).to_be_hidden()  # The menu has closed.


def test_the_presenting_view_fits_an_iframe_with_the_chosen_controls(open_tab, server):
    tab = open_tab(server.url + "steps?data=moons&controls=eta,noise,recipe")
    tab.press("Share")
    tab.press("Present")
    assert query_of(tab.page.url)["present"] == "yes"
    frame = f'<iframe src="{tab.page.url}" width="800" height="600" style="border: 0"></iframe>'
    tab.page.set_content(f'<body style="margin: 0">{frame}')
    inside = tab.page.frame_locator("iframe")
    expect(inside.locator("#key")).to_contain_text("Hollow")
    tab.page.wait_for_timeout(500)
    key = inside.locator("#key").bounding_box()
    assert key["y"] + key["height"] <= 600
    expect(inside.get_by_test_id("stSlider")).to_have_count(3)
    expect(
        inside.locator(
            "[data-testid=stSidebar], [data-testid=stPageLink], [data-testid=stSelectbox]"
        )
    ).to_have_count(0)


@pytest.mark.parametrize("query", ["data=fruit", "data=moons&learner=kernel", "classes=H,K"])
def test_the_saved_player_plays_with_no_network(open_tab, server, tmp_path, query):
    tab = open_tab(f"{server.url}steps?{query}")
    (tmp_path / "player.html").write_bytes(tab.download("Save the player"))
    last = experiment(tab).history.last_epoch
    tab.page.context.set_offline(True)
    tab.page.goto((tmp_path / "player.html").as_uri())
    before = tab.page.locator("#where").inner_text()
    tab.page.locator("#play").click()
    expect(tab.page.locator("#where")).not_to_have_text(before)
    tab.page.locator("#end").click()
    expect(tab.page.locator("#ending")).to_contain_text(
        f"Finished. Training stopped after epoch {last:,}"
    )


def test_every_lesson_is_walked_from_first_to_last(open_tab, server):
    tab = open_tab(server.url + "lessons")
    tab.page.get_by_role("link", name="Start").first.click()
    box = tab.page.locator(".st-key-lesson")
    for lesson in map(read_lesson, lesson_files()):
        for place, part in enumerate(lesson.parts):
            for done in (False, True) if part.done else (False,):
                if done:
                    box.get_by_role("link", name="Do it for me").click()
                tab.settle()
                expect(box).to_contain_text(f"{lesson.title} · {place + 1} of")
                expect(box).to_contain_text(part.predict)
                assert (tab.path or "train") == part.page
                assert open_link(tab.query).query == open_link(lesson.query(place, done)).query
                assert not tab.page.get_by_test_id("stAlertContentError").count()
            expect(box.get_by_text(part.why)).to_be_hidden()
            box.get_by_text("See why").click()
            expect(box.get_by_text(part.why)).to_be_visible()
            if (onward := box.get_by_role("link", name="Next")).count():
                onward.click()
    tab.reload()
    box.get_by_role("link", name="Back").click()
    expect(box).to_contain_text("The letters · 1 of 2")
    tab.menu("Compare")
    tab.press("Leave")
    expect(box).to_have_count(0)
