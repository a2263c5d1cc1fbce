"""A real server on loopback, and a real browser. The browser tests use them too."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from perceptron.core.paths import APP_FOLDER

CHART_MARKS = '[data-testid="stVegaLiteChart"] .role-mark path'


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"

    @property
    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    @property
    def megabytes(self) -> float:
        """With its child processes."""
        total = 0
        for each in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += each.memory_info().rss
        return total / 2**20


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(
    app: Path = APP_FOLDER / "app.py",
    flags: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    port: int | None = None,
) -> Iterator[Server]:
    port = port or free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(app),
        "--server.port",
        str(port),
        *flags,
    ]
    command += [
        "--server.address",
        "127.0.0.1",
        "--server.headless",
        "true",
        "--browser.gatherUsageStats",
        "false",
    ]
    # From an empty folder, so that only the config beside the app applies.
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL) as process,
    ):
        try:
            wait_for_port(port)
            yield Server(port, psutil.Process(process.pid))
        finally:
            process.kill()


@contextmanager
def behind_nginx(first: Server, second: Server, path: str = "/") -> Iterator[Server]:
    """The shipped configuration, on free ports of loopback."""
    port, config = free_port(), (APP_FOLDER / "deploy" / "nginx.conf").read_text()
    for usual, here in {
        "listen 8080;": f"listen 127.0.0.1:{port};",
        ":8501": f":{first.port}",
        ":8502": f":{second.port}",
        "location / {": f"location {path} {{",
    }.items():
        assert usual in config
        config = config.replace(usual, here)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(config)
        command = ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off;"]
        with subprocess.Popen(command) as process:
            try:
                wait_for_port(port)
                yield Server(port, psutil.Process(process.pid))
            finally:
                process.terminate()


def wait_for_port(port: int, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)
    raise TimeoutError(f"nothing listens on port {port}")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def settle(page: Page) -> None:
    """Wait until the page's script has run."""
    page.wait_for_timeout(150)
    page.wait_for_selector(
        '[data-testid="stApp"][data-test-script-state="notRunning"]', timeout=60_000
    )
