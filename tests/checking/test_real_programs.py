"""Printouts from really running the programs in `programs/`, over seeds, forms and conventions."""

from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
import students
import whole_programs

from perceptron import check, run
from perceptron.sharing import link

RUNS = {"lab": 160, "lab-template": 160, "letters": 12, "and": 30}


def installed(language):
    if not students.is_installed(language):
        pytest.skip(f"{students.TOOLS[language]} is not installed")
    return language


@pytest.mark.parametrize("language", students.TOOLS)
def test_right_runs_are_confirmed_and_never_called_wrong(language, tmp_path):
    verdicts = Counter()
    for name, count in RUNS.items():
        course = students.course(name)
        for job, text in students.right_runs(installed(language), course, count, tmp_path):
            verdict = course.check(job, text).verdict
            assert verdict != "wrong", (name, job)
            verdicts[verdict] += 1
    assert verdicts.total() > 1000 / len(students.TOOLS)
    assert verdicts["right"] >= 0.98 * verdicts.total()


def test_slips_that_change_a_number_are_named(tmp_path):
    named, same_as_right = [], []
    for language in filter(students.is_installed, students.TOOLS):
        for name, count in (("lab", 33), ("lab-template", 22), ("letters", 4)):
            course = students.course(name)
            for job, text in students.faulty_runs(language, course, count, tmp_path):
                verdict = course.check(job, text)
                named.append(students.is_named(job, verdict))
                if verdict.verdict == "right":  # A right program prints the very same.
                    same_as_right.append(students.SLIP_NAMES[job.slip] in verdict.suspected)
    assert np.mean(named) >= 0.92
    assert sum(named) >= 0.95 * (len(named) - len(same_as_right))
    assert np.mean(same_as_right) > 0.5


@pytest.mark.parametrize("name", whole_programs.SLIPS)
def test_whole_programs_with_nothing_given(name, tmp_path):
    if not whole_programs.is_installed(name):
        pytest.skip(f"nothing is installed to run {name}")
    lab, slips = students.course("lab"), whole_programs.SLIPS[name]
    jobs = [(0, ""), (1, ""), *((4, slip) for slip in slips)]
    found = [
        check(lab.data, None, text)
        for text in whole_programs.printouts(name, lab.table, jobs, tmp_path)
    ]
    assert [each.verdict for each in found] == ["right", "right", "wrong", "wrong"]
    for verdict, slip in zip(found[2:], slips, strict=True):
        assert slip in verdict.slips + verdict.suspected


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
