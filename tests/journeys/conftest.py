import shutil

import pytest
from tab import FirefoxTab, Tab

from benchmarks.server import chromium, free_port, serving


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    # It needs telnetlib, which Python 3.13 no longer has.
    driver = pytest.importorskip("marionette_driver.marionette")
    offline = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}
    marionette = driver.Marionette(
        bin=program,
        port=free_port(),
        headless=True,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path),
        prefs=offline,
    )
    marionette.start_session()
    marionette.set_window_rect(width=1400, height=1200)
    yield FirefoxTab(marionette)
    marionette.cleanup()


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def open_tab(browser):
    """Each tab is in a browser of its own, as another visitor's would be."""
    contexts, errors = [], []

    def open_tab(url, **options):
        size = {"viewport": {"width": 1400, "height": 1200}}
        contexts.append(browser.new_context(**size | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return Tab(page).open(url)

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors
