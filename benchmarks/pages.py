"""Each page after a change of eta, the charts in Chromium, and a server's start."""

import asyncio
import os
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.hall import WITH_ETA
from benchmarks.server import CHART_MARKS, Server, chromium, serving, settle
from benchmarks.timing import Row
from benchmarks.visitor import visiting
from perceptron.core.paths import APP_FOLDER

CHANGES = 30
INPUTS = {"letters, A and B": "", "fruit": "data=fruit", "all 26 letters": "preset=all-pairs"}

# From the key press until a frame is painted with new data in the chart of the sums.
_REDRAW = """() => new Promise((done) => {
    const charts = () => [...document.querySelectorAll('[data-testid="stVegaLiteChart"]')];
    const bars = () => charts().find((c) => c.textContent.includes("pull apart"))?.innerHTML ?? "";
    const before = bars();
    addEventListener("keydown", () => {
        const start = performance.now();
        const look = () => bars() !== before && bars().includes("role-mark")
            ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look);
        look();
    }, { once: true, capture: true });
})"""
# From the tap until a frame is painted in which the player holds another run.
_FOLLOW = """(player) => void (window.followed = new Promise((done) => {
    const before = player.state.id;
    addEventListener("pointerup", () => {
        const start = performance.now();
        const look = () => player.state.id !== before
            ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look);
        look();
    }, { once: true, capture: true });
}))"""


async def _cpu_a_change(server: Server, page: str, query: str, changes: int = CHANGES) -> float:
    chance = random.Random(page + query)
    async with visiting(server) as visitor:
        await visitor.open(page, query)
        await visitor.change("eta", double_value=0.5)
        before = server.cpu_seconds
        for _ in range(changes):
            await visitor.change("eta", double_value=chance.uniform(0.01, 1))
        if visitor.errors:
            raise RuntimeError(visitor.errors[0])
        return (server.cpu_seconds - before) / changes


def _redraw(server: Server, browser: Browser) -> Row:
    page = browser.new_page(viewport={"width": 1366, "height": 1200})
    page.goto(server.url)
    page.wait_for_selector(CHART_MARKS, state="attached")
    times = []
    for step in range(15):
        page.get_by_role("spinbutton", name="Exact eta").fill(f"0.{31 + step}")
        page.wait_for_timeout(700)
        page.evaluate(f"window.redrawn = ({_REDRAW})(); 0")
        page.keyboard.press("Enter")
        times.append(page.evaluate("window.redrawn") / 1000)
        settle(page)
    page.close()
    remark = f"from the key press, server included; slowest {max(times) * 1000:.0f} ms"
    return Row(
        "Charts redraw in Chromium",
        "page",
        "letters, A and B",
        statistics.median(times),
        remark=remark,
    )


def _tap(server: Server, browser: Browser) -> Row:
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    page.goto(f"{server.url}steps?data=moons&points=200&position=end")
    page.wait_for_selector("#ending:has-text('Finished')")
    times = []
    for tap in range(15):
        page.wait_for_timeout(700)
        page.locator("#player").evaluate(_FOLLOW)
        box = page.locator("#picture").bounding_box()
        assert box
        page.mouse.click(box["x"] + 60 + 30 * tap, box["y"] + 14)  # above every point
        times.append(page.evaluate("window.followed") / 1000)
    page.close()
    remark = f"from the tap to the new run's frame; slowest {max(times) * 1000:.0f} ms"
    return Row("Add a point", "page", "200 points", statistics.median(times), remark=remark)


def _starts(browser: Browser) -> Iterator[Row]:
    """On a copy where Numba cannot write beside the source, and so uses the user's cache."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "app")
        shutil.copytree(
            APP_FOLDER,
            copy,
            ignore=shutil.ignore_patterns("__pycache__", ".git", ".venv", ".*_cache"),
        )
        for package in {path.parent for path in copy.glob("perceptron/**/*.py")}:
            (package / "__pycache__").touch()  # a file in the folder's place stops even root
        env = {**os.environ, "XDG_CACHE_HOME": folder, "PYTHONPATH": ""}
        for which in ("the first ever", "a later one"):
            page = browser.new_page()
            start = time.perf_counter()
            with serving(copy / "app.py", env=env) as server:
                page.goto(server.url)
                page.wait_for_selector(CHART_MARKS, state="attached")
                yield Row(
                    "Start to first chart",
                    "page",
                    f"{which}, read-only install",
                    time.perf_counter() - start,
                )
            page.close()


def rows() -> Iterator[Row]:
    with serving(Path(__file__).parent / "baseline" / "app.py") as server:
        usual = asyncio.run(_cpu_a_change(server, "", ""))
    with serving() as server:
        for page in WITH_ETA:
            for name, query in INPUTS.items():
                if name == "all 26 letters" and page not in ("", "compare", "classify", "bayes"):
                    continue
                seconds = asyncio.run(_cpu_a_change(server, page, query))
                peer = (
                    ("scikit-learn and st.altair_chart", usual)
                    if not (page or query)
                    else ("", 0.0)
                )
                yield Row(f"/{page}, CPU for a new eta", "page", name, seconds, *peer)
        with chromium() as browser:
            yield _redraw(server, browser)
            yield _tap(server, browser)
    with chromium() as browser:
        yield from _starts(browser)
