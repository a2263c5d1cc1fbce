"""The shipped nginx configuration, in front of two processes, under a sub-path."""

import io
import json
import shutil
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.server import behind_nginx, serving
from perceptron import run
from perceptron.core.formatting import percent
from perceptron.sources.tables import read_table

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")


@pytest.fixture(scope="module")
def site():
    flags = ["--server.baseUrlPath", "lab"]
    with (
        serving(flags=flags) as first,
        serving(flags=flags) as second,
        behind_nginx(first, second, "/lab/") as front,
    ):
        yield f"http://class.localhost:{front.port}/lab"  # a name that the processes do not know


def table(rows, seed):
    x = np.random.default_rng(seed).normal(size=(rows, 3))
    lines = (f"{a:.5f},{b:.5f},{c:.5f},{'up' if a + b * c > 0 else 'down'}" for a, b, c in x)
    return "\n".join(["a,b,c,way", *lines]).encode()


def process_of(tab):
    return next(c["value"] for c in tab.page.context.cookies() if c["name"] == "perceptron_process")


def test_visitors_at_one_address_take_turns_and_each_keeps_a_process(site, open_tab):
    tabs = [open_tab(f"{site}/data") for _ in range(2)]
    processes = list(map(process_of, tabs))
    assert len(set(processes)) == 2
    for seed, tab in enumerate(tabs):
        content = table(50_000, seed)  # past nginx's usual limit of 1 MB
        tab.upload("mine.csv", content)
        tab.menu("Train")
        with zipfile.ZipFile(io.BytesIO(tab.download("Download the results pack"))) as pack:
            found = json.loads(pack.read("model/result.json"))
            assert f'href="{site}/' in pack.read("report.html").decode()
        assert found == run(read_table(content, "mine.csv").dataset).to_dict()
    assert list(map(process_of, tabs)) == processes


def test_a_visitor_whose_process_ends_carries_on_with_another(open_tab):
    with serving() as first, serving() as second, behind_nginx(first, second) as front:
        tab = open_tab(f"{front.url}data")
        content = table(100, 0)
        mine, other = (
            (first, second) if process_of(tab).endswith(str(first.port)) else (second, first)
        )
        mine.process.kill()
        tab.page.reload()
        tab.upload("mine.csv", content)
        tab.menu("Train")
        accuracy = percent(run(read_table(content, "mine.csv").dataset).test_accuracy)
        expect(tab.figure("Test accuracy")).to_have_text(accuracy)
        assert process_of(tab).endswith(str(other.port))


def test_share_gives_the_public_address_and_a_long_link_opens(site, open_tab):
    content, tab = table(410, 0), open_tab(f"{site}/data")
    tab.upload("mine.csv", content)
    tab.menu("Train")
    link = tab.shared_link
    assert link.startswith(f"{site}/?")
    assert len(link) > 6500
    accuracy = percent(run(read_table(content, "mine.csv").dataset).test_accuracy)
    # As a mail program might pass it on: without the slash, and with a long tag of its own.
    for address in (link, link.replace("/?", f"?utm_content={'x' * 3000}&")):
        expect(open_tab(address).figure("Test accuracy")).to_have_text(accuracy)
