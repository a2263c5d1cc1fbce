"""What a server must survive: forced settings, a bad cache, and a limit on its addresses."""

import asyncio
import os
import subprocess
import sys

import pytest

from benchmarks.server import serving
from benchmarks.visitor import visiting
from perceptron.core.paths import APP_FOLDER

LOOP = """
from perceptron.learners.compiling import compiled

@compiled()
def doubled(x):
    return 2 * x

print(doubled(21), sum(doubled.stats.cache_hits.values()))
"""


@pytest.mark.parametrize("page", ["", "train"])
def test_a_visitor_sees_no_traceback_though_the_host_forces_them_on(page, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from perceptron.report import words\nwords.headline = lambda _: {}['secret']"
    )

    async def errors(server):
        async with visiting(server) as visitor:
            await visitor.open(page)
            return visitor.errors

    env = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (tmp_path, APP_FOLDER)))}
    with serving(flags=["--client.showErrorDetails", "false"], env=env) as server:
        [error] = asyncio.run(errors(server))
    assert not any(detail in error for detail in ("stack_trace", "KeyError", "secret", ".py"))


@pytest.fixture
def run_loop(tmp_path):
    """Gives the loop's answer, and how often it came from the cache."""
    (tmp_path / "loop.py").write_text(LOOP)
    env = {**os.environ, "PYTHONPATH": str(APP_FOLDER), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run_loop(limit=":"):
        command = ["sh", "-c", f'{limit}; exec "$0" loop.py', sys.executable]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).split()

    return run_loop


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("*.nbi", lambda content: content[:40]),
        ("*.nbc", lambda content: content[:600] + bytes(600) + content[1200:]),
    ],
    ids=["index cut off", "machine code zeroed"],
)
def test_a_damaged_cache_is_compiled_again_and_mended(files, damage, run_loop, tmp_path):
    run_loop()
    [file] = tmp_path.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    assert [run_loop(), run_loop()] == [["42", "0"], ["42", "1"]]


def test_a_cache_with_no_room_is_done_without(run_loop, tmp_path):
    assert run_loop("ulimit -f 1") == ["42", "0"]
    assert not list(tmp_path.rglob("*.nbc*"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_under_an_address_space_limit_the_pack_comes_without_charts(tmp_path):
    script = 'ulimit -c 0; ulimit -v 8000000; exec "$0" -m perceptron train fruit --out "$1"'
    done = subprocess.run(
        ["sh", "-c", script, sys.executable, tmp_path],
        cwd=APP_FOLDER,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "The charts are left out" in done.stderr) == (0, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "report.html", "tables"]
    assert "The charts are left out" in (tmp_path / "report.html").read_text("utf-8")
