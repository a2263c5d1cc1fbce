"""Runs the programs in `programs/` on many jobs, and gives what each printed."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron import Settings, check, load

PROGRAMS = Path(__file__).parent / "programs"
TOOLS = {"python": sys.executable, "octave": "octave-cli", "c": "gcc"}
FORMS = {"python": range(13), "octave": range(9), "c": range(9)}
ROW, UPDATE = -1, 0
SLIP_NAMES = (
    *("", "stale-errors", "bias-not-updated", "bias-after-loop", "flipped-sign"),
    *("zero-one-outputs", "wrong-input", "eta-forgotten", "bias-not-in-sum"),
    *("skipped-row", "skipped-row", "errors-cancel"),
)


class Job(NamedTuple):
    """A line of a program's input: these numbers, in this order."""

    form: int = 0
    when: int = UPDATE  # or ROW, or every so many epochs
    step: int = 1  # 2 halves the step, to eta·t·x
    sign: int = 1
    zero: int = -1  # the output at a sum of 0; 0 makes it a mistake
    shuffle: int = 0
    divisor: int = 1
    slip: int = 0  # a place in SLIP_NAMES
    epochs: int = 30
    single: int = 0
    opens: int = 0  # whether the starting weights are printed
    eta: float = 0.1
    start: tuple = ()
    order: tuple = ()


class Course(NamedTuple):
    data: object
    settings: Settings
    table: np.ndarray  # inputs and the target
    train: np.ndarray

    def check(self, job, printout):
        """Starting weights that were printed are not given."""
        return check(self.data, self.settings, printout, None if job.opens else job.start)


def course(name, data=None):
    if name == "letters":
        data, settings = load("letters"), Settings(classes="H,K")
    else:
        data = data or load(name if name in ("and", "or") else "fruit")
        settings = Settings.preset("lab-template" if name == "lab-template" else "lab")
    first, second = data.find_classes(settings.classes)
    chosen = np.isin(data.y, (first, second))
    targets = np.where(data.y[chosen] == first, 1, -1)
    train = np.array([0, 1, 2, 9, 10]) if name == "lab-template" else np.arange(len(targets))
    if name == "letters":
        classes = [np.flatnonzero(targets == sign) for sign in (1, -1)]
        train = np.sort(np.concatenate([rows[: len(rows) // 2] for rows in classes]))
    return Course(data, settings, np.column_stack([data.x[chosen], targets]), train)


def random_job(random, course, forms, slip=0):
    size, letters = course.table.shape[1], len(course.train) > 100
    when = int(random.choice([UPDATE, 1, 1, 2] if letters else [UPDATE, UPDATE, ROW, 1, 1, 5]))
    order, shuffle, way = course.train, 0, 1 if slip else random.random()
    if way < 0.1:
        order = order[np.argsort(course.table[order, -1] * random.choice([1, -1]), kind="stable")]
    elif way < 0.2 and (when <= UPDATE or not letters):
        order = random.permutation(order)
    elif way < 0.3 and when <= UPDATE:
        shuffle = 1
    elif 0.3 < way < 0.4 and len(course.table) == 13:
        order = np.append(
            random.choice(9, 4, replace=False), 9 + random.choice(4, 2, replace=False)
        )
    start = random.uniform(-1, 1, size) if letters else random.normal(size=size)
    usual = course.settings.eta
    return Job(
        form=int(random.choice(forms)),
        when=when,
        step=2 if random.random() < 0.25 and slip not in (5, 7) else 1,
        sign=-1 if random.random() < 0.2 else 1,
        zero=int(random.choice([-1, 1, 0])),
        shuffle=shuffle,
        divisor=15 if letters and random.random() < 0.3 else 1,
        slip=slip,
        epochs=int(random.choice([2 if when == UPDATE else 6] if letters else [15, 40])),
        single=int(random.random() < 0.2),
        opens=int(random.random() < 0.5),
        eta=usual if slip or random.random() < 0.8 else float(random.choice([0.05, 0.3, 0.25])),
        start=tuple((start.round(1) if random.random() < 0.15 else start).tolist()),
        order=tuple(order.tolist()),
    )


def is_installed(language):
    return bool(shutil.which(TOOLS[language]))


def printouts(language, course, jobs, folder):
    """One process runs all the jobs."""
    table = folder / "table.txt"
    np.savetxt(table, course.table, "%.17g")
    if language == "c":
        command = [folder / "student"]
        subprocess.run(["gcc", "-O1", "-o", *command, PROGRAMS / "student.c"], check=True)
    else:
        flags = ["--norc", "--no-history"] if language == "octave" else []
        command = [TOOLS[language], *flags, PROGRAMS / f"student.{'m' if flags else 'py'}"]
    lines = "".join(" ".join(map(str, [*job[:-2], *job.start, *job.order])) + "\n" for job in jobs)
    done = subprocess.run([*command, table], input=lines, capture_output=True, text=True)
    texts = done.stdout.split("@@@\n")[:-1]
    assert len(texts) == len(jobs), done.stderr
    return texts


def right_runs(language, course, count, folder, forms=None, seed=0):
    """Those that had something to learn."""
    random = np.random.default_rng([seed, ord(language[0]), len(course.train)])
    jobs = [random_job(random, course, forms or FORMS[language]) for _ in range(count)]
    found = zip(jobs, printouts(language, course, jobs, folder), strict=True)
    return [(job, text) for job, text in found if _prints_a_change(course, job, text)]


def _prints_a_change(course, job, text):
    x, targets = course.table[list(job.order), :-1], course.table[list(job.order), -1]
    sums = x @ job.start[:-1] / job.divisor + job.start[-1]
    stopped_before_printing = job.when > 1 and any(
        f"{word} {epoch}{end}" in text
        for epoch in range(job.when)
        for word, end in (("after", " "), ("epoch =", "\n"))
    )
    return (job.sign * targets * sums < -1e-9).any() and not stopped_before_printing


def faulty_runs(language, course, count, folder, forms=None, seed=0):
    """Those whose slip changed a number, as the same job without it shows."""
    random = np.random.default_rng([seed + 1, ord(language[0]), len(course.train)])
    slips = [1 + place % (len(SLIP_NAMES) - 1) for place in range(count)]
    jobs = [random_job(random, course, forms or FORMS[language], slip) for slip in slips]
    # The plainest form, printed at the same times, has nothing but the weights.
    plain = [job._replace(form=0, opens=0, slip=slip) for job in jobs for slip in (job.slip, 0)]
    series = [_changes(text) for text in printouts(language, course, plain, folder)]
    changed = [
        job
        for job, faulty, right in zip(jobs, series[::2], series[1::2], strict=True)
        if faulty and (faulty != right if job.slip == 11 else faulty != right[: len(faulty)])
    ]
    return list(zip(changed, printouts(language, course, changed, folder), strict=True))


def _changes(text):
    lines = [line for line in text.splitlines() if line.strip() and not line.strip()[0].isalpha()]
    return [line for place, line in enumerate(lines) if not place or line != lines[place - 1]]


def is_named(job, verdict):
    """Two slips that print the very same numbers are both named."""
    return verdict.verdict == "wrong" and SLIP_NAMES[job.slip] in verdict.slips + verdict.suspected


def moved(data):
    """Like that data, with other numbers."""
    return replace(data, x=data.x * np.random.default_rng(0).uniform(0.9, 1.1, data.x.shape))
