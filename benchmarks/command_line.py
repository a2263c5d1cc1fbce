"""Whole commands, from starting Python to the last line printed."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Row, timed
from perceptron.core.paths import DATA_FOLDER

_PEER = """
import sys, pandas
from sklearn.linear_model import Perceptron
from sklearn.multiclass import OneVsOneClassifier
table = pandas.read_csv(sys.argv[1], header=None)
x, y, cut = table.iloc[:, 1:].to_numpy(), table[0].to_numpy(), len(table) * 7 // 10
print(OneVsOneClassifier(Perceptron()).fit(x[:cut], y[:cut]).score(x[cut:], y[cut:]))
"""


def _python(*arguments: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        words = [folder if word == "FOLDER" else word for word in arguments]
        subprocess.run([sys.executable, *words], check=True, capture_output=True)


def rows() -> Iterator[Row]:
    for command in (
        "--help",
        "train",
        "train fruit --json",
        "train --preset all-pairs",
        "train --preset best",
        "train --out FOLDER",
    ):
        seconds = timed(partial(_python, "-m", "perceptron", *command.split()), 3)
        yield Row(f"`perceptron {command}`", "command line", "built-in", seconds)
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            table = Path(folder, "letters.csv")
            table.write_bytes((DATA_FOLDER / "letter-recognition.data").read_bytes() * copies)
            ours = timed(partial(_python, "-m", "perceptron", "train", str(table)), 3)
            theirs = timed(partial(_python, "-c", _PEER, str(table)), 3)
            name = f"{20_000 * copies:,} rows, 26 classes"
            yield Row(
                "`perceptron train FILE`",
                "command line",
                name,
                ours,
                "a pandas and scikit-learn script",
                theirs,
            )
