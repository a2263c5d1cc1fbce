"""Records the README's animation from the running app: `python -m scripts.record_playground`."""

import io

from PIL import Image
from playwright.sync_api import Page

from benchmarks.server import chromium, serving, settle
from perceptron.core.paths import APP_FOLDER

QUERY = "data=separable&seed=19&present=yes"
Frames = list[tuple[Image.Image, int]]  # each picture, with the milliseconds that it stays


def _record(page: Page) -> Frames:
    frames: Frames = []

    def hold(milliseconds: int) -> None:
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        frames.append((picture.crop((0, 0, picture.width, picture.height - 26)), milliseconds))

    hold(900)
    while not page.locator("#ending").inner_text():
        page.locator("#mistake").click()
        hold(170)
    hold(1100)

    box = page.locator("#picture").bounding_box()
    assert box

    def at(across: float, down: float) -> tuple[float, float]:
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    for place in (at(0.85, 0.62), at(0.75, 0.3)):
        page.mouse.click(*place)
        settle(page)
        hold(900)
    page.get_by_role("combobox", name="Learner").click()
    page.get_by_role("option", name="Kernel perceptron").click()
    settle(page)
    page.locator("#start").click()
    while not page.locator("#ending").inner_text():
        page.locator("#forward").click()
        hold(120)
    hold(2200)
    return frames


def main() -> None:
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 900, "height": 560}, reduced_motion="reduce")
        page.goto(f"{server.url}steps?{QUERY}")
        page.wait_for_selector("#key:has-text('Hollow')")
        settle(page)
        pictures, durations = zip(*_record(page), strict=True)
    path = APP_FOLDER / "docs" / "playground.gif"
    pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main()
