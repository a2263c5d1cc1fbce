"""Check my work, on what the test suite's student programs really print."""

import importlib
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import Row, timed
from perceptron.checking.batch import HandIn, Marks, check_all
from perceptron.checking.exercise import Exercise
from perceptron.core.dataset import Dataset

_CLASS_SIZE, _FAULTY, _JUNK = 120, 40, 260_000


def rows() -> Iterator[Row]:
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "checking"))
    students = importlib.import_module("students")
    lab, letters = students.course("lab"), students.course("letters")
    with tempfile.TemporaryDirectory() as name:
        right = students.right_runs("python", lab, 4 * _CLASS_SIZE, Path(name))
        faulty = students.faulty_runs("python", lab, 4 * _FAULTY, Path(name))
        long = students.faulty_runs("python", letters, 11, Path(name))
    right, faulty = ([text for job, text in runs if job.opens] for runs in (right, faulty))
    hand_ins = [
        HandIn(f"{place}.txt", text.encode())
        for place, text in enumerate(faulty[:_FAULTY] + right[: _CLASS_SIZE - _FAULTY])
    ]

    def check(data: Dataset, files: list[HandIn]) -> Marks:
        return check_all(Exercise(data, lab.settings), files)

    for data, remark in ((lab.data, "a third faulty"), (students.moved(lab.data), "wrong data")):
        seconds = timed(partial(check, data, hand_ins), 1)
        yield Row("Check a class", "library", f"{len(hand_ins)} lab printouts, {remark}", seconds)
    slowest = max(timed(partial(check, lab.data, [each]), 1) for each in hand_ins)
    yield Row("Check my work", "library", "the slowest of those printouts", slowest)
    numbers = np.random.default_rng(0).normal(size=_JUNK)
    junk = HandIn("junk.txt", "\n".join(f"{each:.4f}" for each in numbers).encode())
    seconds = timed(partial(check, lab.data, [junk]), 1)
    yield Row("Check my work", "library", f"{_JUNK:,} random numbers, near the limit", seconds)
    slowest = max(timed(partial(letters.check, job, text), 1) for job, text in long)
    yield Row("Check my work", "library", f"the slowest of {len(long)} faulty letter runs", slowest)
