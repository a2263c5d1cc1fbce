import json
import os
import subprocess
import sys
import time

import pytest

from perceptron import Settings, __version__, load, run
from perceptron.core.paths import APP_FOLDER
from perceptron.terminal import showing


def perceptron(*arguments):
    command = [sys.executable, "-m", "perceptron", *map(str, arguments)]
    return subprocess.run(command, cwd=APP_FOLDER, capture_output=True, encoding="utf-8")


def test_json_is_the_librarys_result(letters):
    start = [-0.5] + [0.25] * 16
    done = perceptron(
        "train",
        "--classes",
        "H,K",
        "--max-epochs",
        5,
        "--weights",
        ",".join(map(str, start)),
        "--json",
    )
    assert (
        json.loads(done.stdout)
        == run(letters, Settings(classes="H,K", max_epochs=5, weights=start)).to_dict()
    )


def test_a_file_is_read_as_the_flags_say(tmp_path):
    table = tmp_path / "Data.txt"
    table.write_text("1;0,2;0,8\n1;0,4;0,9\n-1;0,1;0,6\n-1;0,2;0,5\n")
    done = perceptron("train", table, "--preset", "lab", "--label", 1)
    assert "Class 1 against class -1" in done.stdout
    assert "100.0%  (4 of 4 right)" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--classes A,A", "twice"),
        ("--eta nan", "eta"),
        ("--max-epochs 1000000000", "max_epochs"),
        ("--speed 3", "--speed"),
        ("apples", "no built-in data"),
        ("missing.csv", "missing.csv"),
        ("xor --out app.py", "Cannot write"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(arguments, cause):
    done = perceptron("train", *arguments.split())
    [line] = done.stderr.splitlines()
    assert cause in line
    assert (done.returncode, done.stdout) == (2, "")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "perceptron", "train", "--help"]
    done = subprocess.run(command, cwd=APP_FOLDER, capture_output=True, text=True)
    assert "--max-epochs" in done.stdout
    assert "numpy" not in done.stderr


def test_a_label_that_the_pipe_cannot_encode_is_escaped(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("1.5,kriaušė\n2.5,kriaušė\n7.5,a\n8.5,a\n", "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "perceptron", "train", tmp_path / "t.csv"]
    done = subprocess.run(command, cwd=APP_FOLDER, capture_output=True, check=True)
    assert "a against kriauš\\u0117" in done.stdout.decode("cp1252")


def test_the_version():
    assert perceptron("--version").stdout == f"Perceptron Lab {__version__}\n"


def test_a_test_file_scores_as_in_the_library(tmp_path):
    frame, train, test = load("iris").to_frame(), tmp_path / "a.csv.gz", tmp_path / "b.ods"
    frame[::2].to_csv(train, index=False)
    frame[1::2].to_excel(test, index=False)
    found = json.loads(perceptron("train", train, "--test", test, "--json").stdout)
    assert found == run(load(train), test=test).to_dict()
    assert (found["train_rows"], found["test_rows"]) == (75, 75)


def test_only_a_terminal_sees_progress(monkeypatch, capsys):
    with showing("Training"):
        time.sleep(0.7)
    assert not capsys.readouterr().err
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as stderr:
        monkeypatch.setattr(sys, "stderr", stderr)
        with showing("Training") as progress:
            progress.advance(0.4)
            assert b"Training... 40%" in os.read(screen, 100)
    os.close(screen)


EVERY_LOOP = """
import json, sys
from perceptron import Settings, load, run
from perceptron.learners.table import LEARNERS
ways = [{"learner": name} for name in LEARNERS]
ways += [{"multiclass": "argmax", "order": "random-mistake"}, {"multiclass": "rest"}]
ways += [{"learner": "classic", "keep": "pocket"}]
ways += [{"learner": "kernel", "kernel": kernel} for kernel in ("rbf", "polynomial")]
found = [run(load("iris"), Settings.preset("table", **way)).to_dict() for way in ways]
print(json.dumps([found, "numba.np.arraymath" in sys.modules]))
"""


def test_cached_loops_run_without_numbas_compiler():
    command = [sys.executable, "-c", EVERY_LOOP]
    first, second = (json.loads(subprocess.check_output(command, cwd=APP_FOLDER)) for _ in range(2))
    assert second == [first[0], False]
