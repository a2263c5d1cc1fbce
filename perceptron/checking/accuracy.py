"""Checks a list of accuracies, one for each epoch, from known starting weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron.checking import loop, slips
from perceptron.checking.conventions import conventions, step_of
from perceptron.checking.exercise import Exercise
from perceptron.checking.judging import has_finished, opening, with_eta_judged, with_slips
from perceptron.checking.printout import Printout
from perceptron.checking.runs import Run, run_freely
from perceptron.checking.search import Search
from perceptron.checking.trials import FIRST, LAST, Start
from perceptron.checking.verdict import RIGHT, Verdict
from perceptron.core.arrays import Floats, Ints
from perceptron.core.formatting import counted, number
from perceptron.core.random import Random

_FIRST_EPOCHS, _MOST_EPOCHS = 3, 1000
_MOST_LISTS, _MOST_RIGHT, _MOST_FAULTY = 6, 72, 4
_OWN_RATES = (1.0, 0.5, 0.1, 0.05, 0.01, 0.005)
_MANY_ROWS = 100  # With fewer, different programs often have the same accuracies.


class _Figures(NamedTuple):
    """A list that may have one figure for each epoch."""

    places: Ints
    values: Floats
    room: Floats


class _Match(NamedTuple):
    figures: _Figures
    name: str  # of what they measure
    epochs: int


def check_accuracies(search: Search, printout: Printout, start: Start) -> Verdict | None:
    exercise, lists = search.exercise, _lists(printout)
    if not lists or len(start.values) != exercise.size:
        return None
    longest = len(lists[0].places)
    for program, bias in _programs(search):
        weights = np.roll(start.values, -1 if bias == FIRST else 0)
        run = run_freely(exercise.usual_rows, program, weights, _FIRST_EPOCHS)
        if not any(_agreeing(exercise, lists, run, _FIRST_EPOCHS)):
            continue
        for each in _within_rounding(weights, start):
            run = run_freely(exercise.usual_rows, program, each, longest)
            found = list(_agreeing(exercise, lists, run, longest))
            distinct = max((len(set(match.figures.values)) for match in found), default=0)
            usual = program[loop.RATE] in search.known_rates and not run.slips
            if distinct >= (1 if usual and len(exercise.train) >= _MANY_ROWS else 3):
                epochs = max(match.epochs for match in found)
                run = run_freely(exercise.usual_rows, program, each, max(epochs, 1))
                return _verdict(search, printout, with_eta_judged(search, run), bias, found)
    return None


def _programs(search: Search) -> Iterator[tuple[Floats, str]]:
    """And where each has the bias in its starting weights."""
    exercise = search.exercise
    right = exercise.programs(len(exercise.usual_orders), search.known_rates)[:_MOST_RIGHT]
    yield from ((each, LAST) for each in right)
    yield from ((each, FIRST) for each in right[:16])
    if len(exercise.train) >= _MANY_ROWS:
        changes = slips.single_slips(exercise.size - 1, 0)
        faulty = slips.added(right[:_MOST_FAULTY], changes[changes[:, loop.WRONG_WEIGHT] == 0])
        yield from ((each, LAST) for each in (*exercise.programs(1, _OWN_RATES), *faulty))


def _within_rounding(weights: Floats, start: Start) -> Iterator[Floats]:
    """A rounded start stands for many, and a long run can tell them apart."""
    yield weights
    rounding, random = start.rounding(), Random(0)
    for _ in range(6 if rounding.max() > 1e-8 else 0):
        yield weights + rounding * random.uniform(-1, 1, len(weights))


def _lists(printout: Printout) -> list[_Figures]:
    """The numbers of one slot, or one long group such as a Python list. The longest first."""
    named = printout.labelled(r"acc\w*|tiksl\w*|train\w*|test\w*")
    found = [places for places in printout.by_slot(1) if len(places) > 1 or named[places[0]]]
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
    usable = sorted(usable, key=len, reverse=True)[:_MOST_LISTS]
    return [_figures(printout, each) for each in usable if 2 * len(each) >= len(usable[0])]


def _figures(printout: Printout, places: Ints) -> _Figures:
    values, room = printout.values[places], printout.rounding(places) + 1e-5
    # A share such as 1 or 0.5 is exact: no one rounds accuracies so roughly.
    return _Figures(places, values, np.where((values <= 1) & (room > 0.01), 1e-5, room))


def _agreeing(exercise: Exercise, lists: list[_Figures], run: Run, epochs: int) -> Iterator[_Match]:
    """Each list whose first `epochs` values are this run's."""
    weights = run.after_epochs(np.arange(epochs + 1))
    program = run.program.copy()
    program[loop.AT_ZERO] = program[loop.AT_ZERO] or -1
    wrong = exercise.errors(program, weights, np.arange(len(exercise.x))) != 0
    trained = np.bincount(run.order, minlength=len(exercise.x)) > 0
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
    for figures in lists:
        values, room, count = figures.values[:epochs], figures.room[:epochs], len(figures.places)
        for first in (1, 0) if count > 1 else (1,):  # The first may be of the starting weights.
            fits = (np.abs(table[:, first : first + len(values)] - values) <= room).all(axis=1)
            if fits.any():
                yield _Match(figures, names[fits.argmax()], count - 1 + first)
                break


def _verdict(
    search: Search, printout: Printout, run: Run, bias: str, found: list[_Match]
) -> Verdict:
    exercise, epochs = search.exercise, max(match.epochs for match in found)
    finished = has_finished(exercise, run, epochs)
    roles: dict[int, list[str]] = {}
    for figures, name, _ in found:
        for place in figures.places:
            text = f"{name}: {number(printout.values[place])}"
            roles.setdefault(int(printout.lines[place]), []).append(text)
    names = " and ".join(dict.fromkeys(name.lower() for _, name, _ in found))
    verdict = Verdict(
        RIGHT,
        f"{opening(finished)} Checked: {names}, over {counted(epochs, 'epoch')}.",
        finished,
        kind="accuracy",
        sets=len(found[0].figures.places),
        evidence=len(found[0].figures.places),
        printed_after="epoch",
        conventions=conventions(exercise, run, bias, search.printed_etas),
        run=run,
        eta=step_of(exercise, run, search.printed_etas)[0],
        roles={line: "; ".join(texts) for line, texts in roles.items()},
    )
    return with_slips(exercise, verdict, run, None) if run.slips else verdict
