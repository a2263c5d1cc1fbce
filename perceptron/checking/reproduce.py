"""The experiment that repeats a student's run, and its link."""

from dataclasses import replace

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import AT_ZERO, Exercise
from perceptron.checking.runs import Run, run_freely
from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import Column, Dataset
from perceptron.core.random import Random
from perceptron.core.settings import MAX_EPOCHS, Settings
from perceptron.experiment.split import split_rows
from perceptron.sharing import link

_STARTS_TRIED, _SHORT_RUN = 200, 20_000


def link_query(exercise: Exercise, run: Run, eta: float) -> dict[str, str]:
    """Empty if no link can hold the run."""
    data, settings = experiment(exercise, run, eta)
    about = link.data_parameters(data)
    if data is exercise.data or "table" in about:
        return link.parameters(about, settings)
    # Rows that never moved the weights can be left out, and the run is the same.
    order = _first_epoch(run)
    used = order[np.isin(order, run.updated_rows)]
    about = link.data_parameters(_table(exercise, used, run.program[loop.DIVISOR]))
    return link.parameters(about, settings) if "table" in about else {}


def _first_epoch(run: Run) -> Ints:
    return np.roll(run.order, -int(run.program[loop.FIRST_PLACE]))


def experiment(exercise: Exercise, run: Run, eta: float) -> tuple[Dataset, Settings]:
    program = run.program
    order = _first_epoch(run)
    start = _true_start(exercise, run)
    settings = replace(
        exercise.settings,
        classes=exercise.problem.classes[:: int(program[loop.SIGN])],
        eta=eta,
        step="error" if eta == program[loop.RATE] else "target",
        zero=next(name for name, value in AT_ZERO.items() if value == program[loop.AT_ZERO]),
        bias="no" if program[loop.FIXED_BIAS] else "yes",
        weights=(*start[:-1].tolist(), float(start[-1] - program[loop.THRESHOLD])),
        keep="last",
        patience=0,
        max_updates=len(run.ticks),
        max_epochs=min(max(run.last_epoch, 1), MAX_EPOCHS),
    )
    divided = program[loop.DIVISOR] != 1
    wanted = exercise.table_rows[order]
    listed = "rows:" + ",".join(str(row + 1) for row in wanted)
    both = len(set(exercise.targets[order])) == 2
    for split in (settings.split, "none", *([listed] if both and len(order) < 100 else [])):
        for way in (settings.order, "by-class"):
            tried = replace(settings, split=split, order=way)
            same_scale = settings.scale == "none" or split == settings.split
            same_rows = np.array_equal(split_rows(exercise.data, tried).train.rows, wanted)
            if same_rows and same_scale and not divided:
                return exercise.data, tried
    table = _table(exercise, order, program[loop.DIVISOR])
    return table, replace(settings, features=(), scale="none", split="none", order="file")


def _table(exercise: Exercise, order: Ints, divisor: float) -> Dataset:
    """The rows as the student's program saw them. One of each class, at least."""
    lacking = [sign for sign in (1, -1) if sign not in exercise.targets[order]]
    rows = np.array([*order, *((exercise.targets == sign).argmax() for sign in lacking)])
    problem = exercise.problem
    return Dataset.from_labels(
        "your rows",
        [Column(name) for name in problem.data.inputs],
        exercise.inputs(divisor)[rows, :-1],
        [problem.classes[int(target < 0)] for target in exercise.targets[rows]],
        label=problem.data.label,
    )


def _true_start(exercise: Exercise, run: Run) -> Floats:
    """Where rounding hid the sign of a sum, a start close by that gives the student's updates."""
    start = run.weights[0]
    if not (run.turns or run.replayed) or run.ticks[-1] > _SHORT_RUN:
        return np.asarray(start)
    (rows, program), random = run.alone(exercise), Random(0)
    decimals = next((each for each in range(2, 9) if (start == start.round(each)).all()), 8)
    for attempt in range(_STARTS_TRIED):
        tried = start + min(attempt, 1) * random.uniform(-0.5, 0.5, len(start)) * 10.0**-decimals
        ticks = run_freely(rows, program, tried, run.last_epoch).ticks
        if np.array_equal(ticks[: len(run.ticks)], run.ticks):
            return np.asarray(tried)
    return np.asarray(start)
