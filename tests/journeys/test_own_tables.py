"""Own tables off the tidy path: an unclear label, a test file, a server that is full."""

import os
import time

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.server import serving
from perceptron import Settings, load, run
from perceptron.core.formatting import percent


def mushrooms(rows, seed):
    random = np.random.default_rng(seed)
    safe = random.random(rows) < 0.5
    return pd.DataFrame(
        {
            "id": range(rows),
            "safe": np.where(safe, "yes", "no"),
            "size": random.normal(safe * 1.5).round(2),
            "place": random.choice(["wood", "lawn"], rows),
        }
    )


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def test_one_click_names_the_label_and_a_test_file_outlasts_a_reload(server, open_tab):
    train, test = mushrooms(60, 0), mushrooms(37, 1)
    tab = open_tab(server.url + "data")
    tab.upload("train.csv", as_csv(train))
    tab.menu("Train")
    expect(tab.main).to_contain_text("Which column of train.csv holds the classes")
    tab.press("safe")
    expect(tab.main).to_contain_text('The label is "safe". Left out "id"')

    tab.menu("Data")
    tab.upload("wrong.csv", as_csv(test.drop(columns="size")), box=1)
    expect(tab.main).to_contain_text("lacks the columns size")
    tab.upload("test.csv", as_csv(test.iloc[:, ::-1]), box=1)
    expect(tab.main).to_contain_text("37 rows to test on")
    tab.menu("Train")
    expected = percent(run(load(train, label="safe"), test=test).test_accuracy)
    for step in (tab.settle, tab.reload):
        step()
        expect(tab.main).to_contain_text("60 training rows and 37 test rows from test.csv")
        assert tab.screen()["figures"]["Test accuracy"] == expected
    for page in ("Playground", "Compare", "Classify", "Naive Bayes", "Train"):
        tab.menu(page)
        expect(tab.page.get_by_test_id("stAlertContentError")).to_have_count(0)

    other = open_tab(tab.page.url)
    expect(other.main).to_contain_text('is tested on the file "test.csv"')
    other.upload("test.csv", as_csv(test))
    assert other.screen()["figures"]["Test accuracy"] == expected
    other.back()
    other.press("Go on without the test table")
    alone = run(load(train, label="safe"), Settings.preset("table"))
    assert other.screen()["figures"]["Test accuracy"] == percent(alone.test_accuracy)


def test_a_table_that_cannot_fit_is_refused_and_the_server_goes_on(open_tab):
    towns = pd.DataFrame({"town": np.arange(150_000) % 500, "label": np.arange(150_000) % 2})
    with serving(env=os.environ | {"PERCEPTRON_MEMORY_MB": "800"}) as server:
        tab = open_tab(server.url + "data")
        expect(tab.main).to_contain_text("40MB per file")
        tab.upload("towns.csv", as_csv(towns.assign(town="t" + towns.town.astype(str))))
        expect(tab.main).to_contain_text("also runs on your own computer")
        tab.upload("small.csv", as_csv(mushrooms(60, 0).drop(columns="place")))
        tab.menu("Train")
        expect(tab.main).to_contain_text("42 training rows")
        assert server.megabytes < 800


def test_memory_comes_back_when_a_visitor_leaves(open_tab):
    towns = pd.DataFrame({"town": np.arange(60_000) % 500, "label": np.arange(60_000) % 2})
    with serving(flags=["--server.disconnectedSessionTTL", "1"]) as server:
        tab = open_tab(server.url + "data")
        tab.upload("towns.csv", as_csv(towns.assign(town="t" + towns.town.astype(str))))
        expect(tab.main).to_contain_text("What is in towns.csv")
        with_the_table = server.megabytes  # which takes 229 MB
        tab.page.close()
        for _ in range(300):
            if server.megabytes < with_the_table - 200:
                break
            time.sleep(0.1)
        assert server.megabytes < with_the_table - 200


def test_a_visitor_sees_their_place_in_the_queue_and_light_work_passes_it(server, open_tab):
    first, second, light = (open_tab(server.url + "?preset=network&max_epochs=1") for _ in range(3))
    for seed, tab in enumerate((first, second)):
        tab.page.goto(f"{server.url}?preset=network&units=1000&max_epochs=60&seed={seed}")
        expect(tab.page.get_by_test_id("stProgress")).to_be_visible()
    expect(second.main).to_contain_text("you are number 2 in the queue")
    light.open(server.url + "?classes=H,K")
    assert light.screen()["title"] == "H against K"
    expect(first.main).to_contain_text("Training…")
    first.page.close()
    expect(second.main).to_contain_text("Training…")
