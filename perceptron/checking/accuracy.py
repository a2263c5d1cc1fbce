"""Checks a list of accuracies, one for each epoch, from known starting weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron.checking import loop, slips
from perceptron.checking.conventions import conventions, step_of
from perceptron.checking.exercise import Exercise
from perceptron.checking.judging import has_finished, opening, with_slips
from perceptron.checking.printout import Printout
from perceptron.checking.runs import Run, run_freely
from perceptron.checking.search import Search
from perceptron.checking.trials import FIRST, LAST, Start
from perceptron.checking.verdict import RIGHT, Verdict
from perceptron.core.arrays import Floats, Ints
from perceptron.core.formatting import counted, number

_FIRST_EPOCHS, _MOST_EPOCHS = 3, 1000
_MOST_LISTS, _MOST_RIGHT, _MOST_FAULTY = 6, 72, 4
_MANY_ROWS = 100  # With fewer, different programs often have the same accuracies.


def check_accuracies(search: Search, printout: Printout, start: Start) -> Verdict | None:
    exercise, lists = search.exercise, _lists(printout)
    if not lists or len(start.values) != exercise.size:
        return None
    right = exercise.programs(len(exercise.usual_orders), search.known_rates)[:_MOST_RIGHT]
    changes = slips.single_slips(exercise.size - 1, 0)
    changes = changes[changes[:, loop.WRONG_WEIGHT] == 0]
    faulty = (right[:_MOST_FAULTY, None] + changes).reshape(-1, loop.FIELDS)
    tries = [(each, LAST) for each in right] + [(each, FIRST) for each in right[:16]]
    tries += [(each, LAST) for each in faulty if len(exercise.train) >= _MANY_ROWS]
    for program, bias in tries:
        weights = np.roll(start.values, -1 if bias == FIRST else 0)
        run = run_freely(exercise.usual_rows, program, weights, _FIRST_EPOCHS)
        if not any(_agreeing(exercise, printout, lists, run, _FIRST_EPOCHS)):
            continue
        longest = max(map(len, lists))
        for each in _within_rounding(weights, start):
            run = run_freely(exercise.usual_rows, program, each, longest)
            found = list(_agreeing(exercise, printout, lists, run, longest))
            distinct = max((len(set(printout.values[places])) for places, _, _ in found), default=0)
            if distinct >= (3 if run.slips or len(exercise.train) < _MANY_ROWS else 1):
                epochs = max(count for _, _, count in found)
                run = run_freely(exercise.usual_rows, program, each, max(epochs, 1))
                return _verdict(search, printout, run, bias, found, epochs)
    return None


def _within_rounding(weights: Floats, start: Start) -> Iterator[Floats]:
    """A rounded start stands for many, and a long run can tell them apart."""
    yield weights
    rounding, random = start.rounding(), np.random.default_rng(0)
    for _ in range(6 if rounding.max() > 1e-8 else 0):
        yield weights + rounding * random.uniform(-1, 1, len(weights))


def _lists(printout: Printout) -> list[Ints]:
    """The numbers of one slot, or one long group such as a Python list."""
    named = printout.labelled(r"acc\w*|tiksl\w*|train\w*|test\w*")
    found = [places for places in printout.by_slot() if len(places) > 1 or named[places[0]]]
    sizes = np.bincount(printout.groups)
    found += [np.flatnonzero(printout.groups == each) for each in np.flatnonzero(sizes > 1)[-4:]]
    usable = [
        places
        for places in found
        if len(places) <= _MOST_EPOCHS
        and (values := printout.values[places]).min() >= 0
        and values.max() > 0
        and not (len(values) > 1 and (np.diff(values) == 1).all())  # the epoch's number
    ]
    return sorted(usable, key=len, reverse=True)[:_MOST_LISTS]


def _agreeing(
    exercise: Exercise, printout: Printout, lists: list[Ints], run: Run, epochs: int
) -> Iterator[tuple[Ints, str, int]]:
    """Each list whose first `epochs` values are this run's, what it is, and its last epoch."""
    weights = run.after_epochs(np.arange(epochs + 1))
    program = run.program.copy()
    program[loop.AT_ZERO] = program[loop.AT_ZERO] or -1
    wrong = exercise.errors(program, weights, np.arange(len(exercise.x))) != 0
    trained = np.isin(np.arange(len(exercise.x)), run.order)
    mistakes = np.bincount(run.epochs[run.errors != 0], minlength=epochs + 1)[: epochs + 1]
    counts = {
        "Training accuracy": (wrong[:, trained].sum(axis=1), trained.sum()),
        "Test accuracy": (wrong[:, ~trained].sum(axis=1), (~trained).sum()),
        "Accuracy during the epoch": (mistakes, trained.sum()),
    }
    measures = [
        (name, figures)
        for name, (errors, rows) in counts.items()
        if rows
        for figures in (1 - errors / rows, 100 - 100 * errors / rows, errors / rows)
    ]
    counted_rows = [(name, rows - errors) for name, (errors, rows) in counts.items() if rows]
    counted_rows += [("Rows wrong", errors) for errors, rows in counts.values() if rows]
    names, curves = zip(*measures, *counted_rows, strict=True)
    table = np.array(curves)
    longest = max(map(len, lists))
    for places in (each for each in lists if 2 * len(each) >= longest):
        values, room = printout.values[places[:epochs]], printout.rounding(places)[:epochs] + 1e-5
        room = np.where((values <= 1) & (room > 0.01), 1e-5, room)
        for first in (1, 0):
            fits = (np.abs(table[:, first : first + len(values)] - values) <= room).all(axis=1)
            if fits.any() and (first or len(places) > 1):
                yield places, names[fits.argmax()], len(places) - 1 + first
                break


def _verdict(
    search: Search,
    printout: Printout,
    run: Run,
    bias: str,
    found: list[tuple[Ints, str, int]],
    epochs: int,
) -> Verdict:
    exercise = search.exercise
    finished = has_finished(exercise, run, epochs)
    roles: dict[int, list[str]] = {}
    for places, name, _ in found:
        for place in places:
            text = f"{name}: {number(printout.values[place])}"
            roles.setdefault(int(printout.lines[place]), []).append(text)
    names = " and ".join(dict.fromkeys(name.lower() for _, name, _ in found))
    verdict = Verdict(
        RIGHT,
        f"{opening(finished)} Checked: {names}, over {counted(epochs, 'epoch')}.",
        finished,
        "accuracy",
        len(found[0][0]),
        len(found[0][0]),
        "epoch",
        conventions(exercise, run, bias, search.etas),
        run=run,
        eta=step_of(exercise, run, search.etas)[0],
    )
    verdict = replace(verdict, roles={line: "; ".join(texts) for line, texts in roles.items()})
    return with_slips(exercise, verdict, run, None) if run.slips else verdict
