import signal
import subprocess
import sys

import pytest

from perceptron import InputError
from perceptron.core.paths import APP_FOLDER
from perceptron.report.pack import save

FILES = {"report.html": b"report", "charts/a.svg": b"a" * 5000, "tables/b.csv": b"b"}
MINE = {"notes.txt": b"mine", "tables/mine.csv": b"mine too"}
# Saves FILES, and meets the trouble at the given call of one of Path's methods.
TROUBLED = f"""
import errno, itertools, os, pathlib, signal, sys
from perceptron.report.pack import save

folder, method, when, trouble = sys.argv[1:]
usual, calls = getattr(pathlib.Path, method), itertools.count(1)

def troubled(*arguments):
    if next(calls) == int(when):
        if trouble == "full":
            raise OSError(errno.ENOSPC, "No space left on device")
        os.kill(os.getpid(), getattr(signal, trouble))
    return usual(*arguments)

signal.signal(signal.SIGINT, signal.SIG_DFL)
setattr(pathlib.Path, method, troubled)
save({FILES}, pathlib.Path(folder))
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def save_with_trouble(*arguments):
    command = [sys.executable, "-c", TROUBLED, *map(str, arguments)]
    return subprocess.run(command, cwd=APP_FOLDER, capture_output=True, text=True)


@pytest.fixture(
    params=[
        ({}, "write_bytes", 2),
        ({}, "rename", 1),
        (MINE, "write_bytes", 3),
        (MINE, "rename", 3),
    ],
    ids=["writing a new folder", "naming it", "writing in a used folder", "moving in"],
)
def moment(request, tmp_path):
    (before, *when), folder = request.param, tmp_path / "out"
    if before:
        save(before, folder)
    return before, folder, when


def test_a_full_disk_leaves_nothing(moment, tmp_path):
    before, folder, when = moment
    paths = set(tmp_path.rglob("*"))
    assert "Cannot write" in save_with_trouble(folder, *when, "full").stderr
    assert (contents(folder), set(tmp_path.rglob("*"))) == (before, paths)


def test_ctrl_c_waits_for_the_whole_pack(moment):
    before, folder, when = moment
    assert save_with_trouble(folder, *when, "SIGINT").returncode == -signal.SIGINT
    assert contents(folder) == before | FILES


def test_a_kill_leaves_no_report_and_does_not_block_the_retry(moment, tmp_path):
    before, folder, when = moment
    assert save_with_trouble(folder, *when, "SIGKILL").returncode == -signal.SIGKILL
    assert not (folder / "report.html").exists()
    save(FILES, folder)
    assert (contents(folder), list(tmp_path.iterdir())) == (before | FILES, [folder])


@pytest.mark.parametrize("content", [b"mine", FILES["tables/b.csv"]])
def test_nothing_is_overwritten(content, tmp_path):
    save({"tables/b.csv": content}, tmp_path)
    with pytest.raises(InputError, match=r"already holds tables/b\.csv"):
        save(FILES, tmp_path)
    assert contents(tmp_path) == {"tables/b.csv": content}
