"""Printouts from really running the programs in `programs/`, over seeds, forms and conventions."""

from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
import students

from perceptron import run
from perceptron.sharing import link

RUNS = {"lab": 160, "lab-template": 160, "letters": 12, "and": 30}


def installed(language):
    if not students.is_installed(language):
        pytest.skip(f"{students.TOOLS[language]} is not installed")
    return language


@pytest.mark.parametrize("language", students.TOOLS)
def test_right_runs_are_confirmed_and_never_called_wrong(language, tmp_path):
    verdicts, hard = Counter(), Counter()
    for name, count in RUNS.items():
        course = students.course(name)
        for job, text in students.right_runs(installed(language), course, count, tmp_path):
            verdict = course.check(job, text).verdict
            assert verdict != "wrong", (name, job)
            # Epochs alone may not reveal an order that is the student's own.
            (hard if job.when > 0 and job.order != tuple(course.train) else verdicts)[verdict] += 1
    assert hard["right"] >= 0.6 * hard.total()
    assert verdicts.total() + hard.total() > 1000 / len(students.TOOLS)
    assert verdicts["right"] >= 0.98 * verdicts.total()


def test_slips_that_change_a_number_are_named(tmp_path):
    named = []
    for language in filter(students.is_installed, students.TOOLS):
        for name, count in (("lab", 33), ("lab-template", 22), ("letters", 4)):
            course = students.course(name)
            for job, text in students.faulty_runs(language, course, count, tmp_path):
                named.append(students.is_named(job, course.check(job, text)))
    # Most of the rest print exactly what a right program does with its rows in another order.
    assert np.mean(named) >= 0.9


@pytest.mark.parametrize(("name", "count"), [("lab", 30), ("lab-template", 30), ("letters", 8)])
def test_the_link_of_a_right_run_trains_to_its_last_weights(name, count, tmp_path):
    course, repeated = students.course(name), 0
    for job, text in students.right_runs("python", course, count, tmp_path, forms=[2], seed=5):
        if query := course.check(job, text).link:
            opened = link.open_link(dict(parse_qsl(urlsplit(link.address("/", query)).query, True)))
            last = [line for line in text.splitlines() if line.startswith("[")][-1]
            assert not opened.problems
            weights = run(opened.data, opened.settings).weights
            assert weights == pytest.approx(np.array(last[1:-1].split(","), float), abs=2e-3), job
            repeated += 1
    assert repeated >= count / 2
