"""Whatever happens, the screen, the address and the library agree."""

import asyncio
import io
import random
import threading
import zipfile
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from tab import query_of
from truth import assert_true

from benchmarks.server import free_port, serving
from perceptron.sources.tables import read_table

LINK = "compare?classes=H,K&eta=0.25&seed=7"


def table(rows, seed=0):
    x = np.random.default_rng(seed).random((rows, 3)).round(5)
    kind = np.where(x[:, 0] + x[:, 1] > 1, "up", "down")
    return pd.DataFrame(x, columns=list("abc")).assign(kind=kind).to_csv(index=False).encode()


FILES = {"small.csv": table(30), "big.csv": table(600)}
OWN = [read_table(content, name).dataset for name, content in FILES.items()]


def main_journey(tab):
    def shows(title, eta, seed):
        screen = assert_true(tab)
        shown = (screen["title"], screen["inputs"]["Exact eta"], screen["inputs"]["Seed"])
        assert shown == (title, eta, seed)
        return screen

    for name in ("Classify", "Compare", "Naive Bayes", "Classify", "Compare"):
        tab.menu(name)
        shows(f"{name}: H against K", "0.25", "7")
    tab.click("Eta sweep")
    tab.enter("Seed", "8")
    tab.menu("Train")
    tab.enter("Exact eta", "0.03")
    tab.reload()
    shows("H against K", "0.03", "8")
    tab.back()
    shows("H against K", "0.25", "8")
    tab.back()
    assert "did best" in shows("Compare: H against K", "0.25", "8")["text"]
    tab.back()
    tab.reload()
    assert "did best" in shows("Compare: H against K", "0.25", "7")["text"]
    tab.enter("Seed", "2.7")
    assert 'seed must be a whole number from 0 to 4,294,967,295, not "2.7"' in tab.screen()["text"]
    tab.enter("Seed", "3")
    tab.click("Against Naive Bayes")
    tab.click("More than two letters")
    shows("Compare: All 26 classes", "0.25", "3")
    tab.reload()
    tab.click("More than two letters")
    shows("Compare: H against K", "0.25", "3")


def test_the_main_journey(open_tab, server):
    main_journey(open_tab(server.url + LINK))


def test_the_main_journey_in_firefox(firefox, server):
    main_journey(firefox.open(server.url + LINK))


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk(open_tab, server, seed):  # noqa: C901
    chance, tab = random.Random(seed), open_tab(server.url + LINK)
    start = tab.page.evaluate("navigation.currentEntry.index")
    pages = ["Train", "Compare", "Classify", "Playground", "Naive Bayes", "Check my work", "Data"]

    def menu():
        tab.menu(chance.choice(pages))

    def back():
        if tab.page.evaluate("navigation.currentEntry.index") > start:
            tab.back()

    def eta():
        tab.enter("Exact eta", str(chance.randrange(1, 99) / 100))

    def slide():
        tab.page.get_by_role("slider", name="Learning rate").focus()
        for _ in range(3):
            tab.page.keyboard.press(chance.choice(["ArrowLeft", "ArrowRight"]))
        tab.page.wait_for_timeout(300)
        tab.settle()

    def new_seed():
        tab.enter("Seed", str(chance.randrange(99)))

    def learner():
        tab.choose("Learner", chance.choice(["Classic perceptron", "Averaged perceptron"]))

    def source():
        if tab.path == "check":
            tab.choose("Which exercise?", "Other data")
        tab.choose("Data", chance.choice(["Letters (UCI)", "Apples and pears", "Iris flowers"]))

    def upload():
        tab.menu("Data")
        tab.upload(*chance.choice(list(FILES.items())))

    def on_the_page():
        if tab.path == "compare":
            tab.click(chance.choice(["Eta sweep", "Against Naive Bayes"]))
        elif tab.path == "classify":
            tab.main.get_by_role("spinbutton").first.fill(str(chance.randrange(9)))
            tab.page.keyboard.press("Enter")
            tab.settle()

    actions = [menu, menu, menu, back, back, tab.reload, eta, slide, new_seed, learner, source]
    actions += [upload, on_the_page, on_the_page]
    for step in range(50):
        action = chance.choice(actions)
        if action in (eta, slide, new_seed, learner) and tab.path in ("check", "data"):
            action = menu  # Those pages do not have the control.
        print(step, action.__name__)
        action()
        address = assert_true(tab, OWN)["address"]
    assert (query_of(tab.shared_link), tab.shared_link.split("?")[0]) == (
        tab.query,
        address.split("?")[0],
    )


def test_a_value_typed_just_before_a_click_counts(open_tab, server):
    tab = open_tab(server.url)
    for eta in ("0.31", "0.32", "0.33"):
        tab.box("Exact eta").fill(eta)
        pack = zipfile.ZipFile(io.BytesIO(tab.download("Download the results pack")))
        assert f"eta {eta}," in pack.read("report.html").decode()
    for eta, name in (("0.41", "Compare"), ("0.42", "Classify"), ("0.43", "Train")):
        tab.box("Exact eta").fill(eta)
        tab.menu(name)
        assert assert_true(tab)["inputs"]["Exact eta"] == eta


def with_uploads(open_tab, url):
    tabs = [open_tab(url + LINK)]
    for name, content in FILES.items():
        tabs.append(open_tab(url + "data"))
        tabs[-1].upload(name, content)
        tabs[-1].menu("Train")
        tabs[-1].enter("Seed", "5")
    return tabs, [tab.query for tab in tabs]


def carry_on(tabs, queries):
    tabs[0].menu("Classify")  # at once, as the connection returns
    for tab, query in zip(tabs, queries, strict=True):
        tab.settle()
        if tab is tabs[1]:
            assert zipfile.is_zipfile(io.BytesIO(tab.download("Download the results pack")))
        tab.menu("Naive Bayes")
        assert_true(tab, OWN)
        assert tab.query == query
        tab.enter("Exact eta", "0.5")
        assert assert_true(tab, OWN)["inputs"]["Exact eta"] == "0.5"
    tabs[0].menu("Data")
    tabs[0].upload("small.csv", FILES["small.csv"])
    assert assert_true(tabs[0], OWN)["figures"]["Rows"] == "30"


def wait_until_cut_off(tabs):
    for tab in tabs:
        expect(tab.box("Exact eta")).to_be_disabled()


def test_a_restart(open_tab):
    port = free_port()
    with serving(port=port) as server:  # whose first request is for a page, not for app.py
        tabs, queries = with_uploads(open_tab, server.url)
    wait_until_cut_off(tabs)
    with serving(port=port):
        tabs[0].page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=90_000)
        carry_on(tabs, queries)


@contextmanager
def relaying(port, to):
    """A network between browser and server, which is gone when this ends."""
    loop, writers = asyncio.new_event_loop(), []

    async def pump(reader, writer):
        writers.append(writer)
        with suppress(OSError):
            while chunk := await reader.read(2**16):
                writer.write(chunk)
        writer.close()

    async def relay(reader, writer):
        theirs, to_them = await asyncio.open_connection("127.0.0.1", to)
        await asyncio.gather(pump(reader, to_them), pump(theirs, writer))

    async def cut():
        listener.close()
        for writer in writers:
            writer.transport.abort()
        await asyncio.sleep(0.1)

    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    listening = asyncio.start_server(relay, "127.0.0.1", port)
    listener = asyncio.run_coroutine_threadsafe(listening, loop).result()
    yield f"http://127.0.0.1:{port}/"
    asyncio.run_coroutine_threadsafe(cut(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.mark.parametrize("seconds_kept", ["1", "120"], ids=["session forgotten", "session kept"])
def test_a_cut_connection(open_tab, seconds_kept):
    port = free_port()
    with serving(flags=["--server.disconnectedSessionTTL", seconds_kept]) as server:
        with relaying(port, server.port) as url:
            tabs, queries = with_uploads(open_tab, url)
        wait_until_cut_off(tabs)
        tabs[0].page.wait_for_timeout(2000)
        with relaying(port, server.port):
            tabs[0].page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=90_000)
            carry_on(tabs, queries)


def test_an_edit_of_a_big_table_is_recovered_and_downloaded(open_tab, server):
    tab, expected = open_tab(server.url + "data"), pd.read_csv(io.BytesIO(FILES["big.csv"]))
    expected.loc[[0, 2], "kind"] = "sideways"
    tab.upload("big.csv", FILES["big.csv"])
    tab.click("Edit points")
    tab.edit_last_cell(1, "sideways")
    tab.reload()
    tab.edit_last_cell(3, "Sideways")
    assert "fingerprint" in tab.query
    saved = tab.download("Download the edited table")
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(saved)), expected)
    tab.menu("Train")
    for name, content in (("big.csv", FILES["big.csv"]), ("edited-table.csv", saved)):
        other = open_tab(tab.shared_link)
        expect(other.main).to_contain_text('needs the file "big.csv"')
        other.upload("wrong.csv", table(600, seed=1))
        expect(other.main).to_contain_text('"wrong.csv" holds other data')
        other.page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content}
        )
        expect(other.figure("Test rows right")).to_have_text(
            tab.figure("Test rows right").inner_text()
        )
    tab.back()
    tab.press("Undo all edits")
    expect(tab.figure("Classes")).to_have_text("2")


def test_how_a_table_is_read_can_always_be_changed(open_tab, server):
    rows = "".join(f"P{i},{i / 7:.2f},{i % 3},{'ab'[i % 2]},{'xy'[i % 5 < 2]}\n" for i in range(24))
    tab = open_tab(server.url + "data")
    tab.upload("t.csv", f"name,size,floor,team,class\n{rows}".encode())
    tab.click("Change how it is read")
    tab.choose("Label column", "team")
    tab.choose("Read as text", "floor")
    tab.click("Edit points")
    tab.edit_last_cell(1, "b")
    notes = ['"floor" is text', 'Left out "name"', "Edited by hand", "Label: team"]
    for _ in range(2):
        assert all(note in tab.screen()["text"] for note in notes)
        tab.reload()
    tab.click("Change how it is read")
    expect(tab.dropdown("Label column")).to_have_value("team")

    other = open_tab(tab.shared_link)
    assert "P1" not in other.screen()["text"]
    other.click("Change how it is read")
    for each in (tab, other):
        each.choose("Label column", "class")
        expect(each.main).to_contain_text("Label: class")
        each.back()
        expect(each.dropdown("Label column")).to_have_value("team")

    tab.choose("Header", "no")  # The columns that the options name are now gone.
    expect(tab.main).to_contain_text("has no column")
    tab.choose("Label column", "auto")
    expect(tab.main.get_by_test_id("stMultiSelect").filter(has_text="floor")).to_have_count(1)
    tab.click("Upload")
    tab.press("Remove t.csv")
    expect(tab.main).to_contain_text("Bring a table to begin")


def test_views_rows_and_steps_are_in_the_link(open_tab, server):
    tab = open_tab(server.url + "train?classes=H,K&hl=lt&_gl=1*x&igshid=y&authuser=0")
    assert not tab.page.get_by_role("dialog").count()
    assert not tab.page.get_by_test_id("stAlert").count()
    tab.click_mark("Answer: K; True class: H")
    tab.menu("Classify")
    tab.enter("onpix", "9")
    tab.menu("Check my work")
    tab.press("Show me an example")
    tab.menu("Playground")
    for _ in range(3):
        tab.press("Next mistake")
        tab.page.wait_for_timeout(300)
    step = tab.page.locator("#where").inner_text()
    tab.reload()
    other = open_tab(tab.shared_link)
    for each in (tab, other):
        expect(each.page.locator("#where")).to_have_text(step)
    tab.back()  # Steps are not stops for Back.
    expect(tab.main).to_contain_text("computed once an epoch")
    other.menu("Classify")
    expect(other.box("onpix")).to_have_value("9")
    other.menu("Train")
    expect(other.main).to_contain_text("of class H answered as K")


def test_the_link_copies_and_charts_save_but_no_table_exports_itself(open_tab, server):
    tab = open_tab(server.url, permissions=["clipboard-read", "clipboard-write"])
    tab.press("Share")
    tab.press("Copy to clipboard")
    assert tab.page.evaluate("navigator.clipboard.readText()") == server.url + "?v=2"
    tab.page.keyboard.press("Escape")
    tab.click("Every epoch, and the weights")
    tab.page.get_by_test_id("stVegaLiteChart").first.hover()
    assert tab.download("Download as PNG").startswith(b"\x89PNG")
    tab.press("Show data")
    for grid in tab.page.get_by_test_id("stDataFrame").all():
        grid.hover()
        assert not tab.page.get_by_role("button", name="CSV").count()
    assert tab.page.get_by_role("button", name="Search").count() == 2
