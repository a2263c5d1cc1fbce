"""From the program that was found to a verdict on it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron.checking import loop
from perceptron.checking.conventions import conventions, step_of
from perceptron.checking.exercise import Exercise
from perceptron.checking.follower import Finding
from perceptron.checking.printout import Printout
from perceptron.checking.runs import Run, run_following, run_freely
from perceptron.checking.search import Search
from perceptron.checking.slips import SLIPS, without_slips
from perceptron.checking.trials import ABSENT, Trial
from perceptron.checking.verdict import RIGHT, UNCLEAR, WRONG, Step, Verdict
from perceptron.core.arrays import Floats, Ints
from perceptron.core.formatting import counted, numbers

_ERROR_NAMES = r"e|e_?(total|sum)|\w*(err|klaid|fehler)\w*"
_MOST_DESCRIBED = 5000


def judge(search: Search, finding: Finding) -> Verdict:
    exercise, trial = search.exercise, finding.trial
    run, after = finding.run, finding.printed_after
    if trial.changes > 1 or exercise.wide:  # One large step may be many small ones.
        run = with_eta_judged(search, run)
    if after == "update" and len(trial.places) > trial.changes + 2:
        after = "row"
    unclear = Verdict(UNCLEAR, "", sets=len(trial.places), roles=roles(trial))
    if not finding.proved:
        summary = "A slip would print these numbers, but there are too few to rule out a right run."
        return replace(unclear, summary=summary, suspected=finding.suspected)
    if _may_be_chance(search, finding):
        summary = "There are too few changes of the weights to tell what this program does."
        return replace(unclear, summary=summary)
    verdict = replace(
        unclear,
        verdict=RIGHT,
        finished=has_finished(exercise, run),
        evidence=finding.matched,
        printed_after=after,
        conventions=conventions(exercise, run, trial.bias, search.printed_etas),
        suspected=tuple(dict.fromkeys([*finding.suspected, *_suspected(search, finding, run)])),
        run=run,
        eta=step_of(exercise, run, search.printed_etas)[0],
    )
    if run.slips:
        return with_slips(exercise, verdict, run, trial)
    wrong_rows = rows_wrong(exercise, run)
    if not verdict.finished and (sums := _cancelling_errors(exercise, run)) is not None:
        shown = _prints_totals(trial, sums) or _claims_success(exercise, finding)
        if shown and not _is_a_guess(search, finding):
            return _stopped_early(exercise, verdict, run, wrong_rows)
        verdict = replace(verdict, suspected=(*verdict.suspected, "errors-cancel"))
    when = f", printed after every {after}" if after and trial.changes > 1 else ""
    ending = (
        f"{counted(wrong_rows, 'training row')} wrong" if wrong_rows else "every training row right"
    )
    return replace(
        verdict,
        summary=f"{opening(verdict.finished)} Checked: {counted(verdict.sets, 'set')} of "
        f"weights{when}. The last weights get {ending}."
        + (" With no start given, the check began at your first set." if trial.mid_run else ""),
    )


def with_eta_judged(search: Search, run: Run) -> Run:
    """A step with no eta in it is right for an eta of 1, and a slip if eta is known to be another.

    A step of t·x is also eta·(t − y)·x for an eta of 0.5. It is a slip only where eta is printed,
    or where the exercise steps by eta·t·x.
    """
    exercise, rate = search.exercise, run.program[loop.RATE]
    stated = search.printed_etas + ([exercise.settings.eta] if exercise.eta_given else [])
    if not stated or stated[0] > 1 or rate in stated or 2 * rate in stated:
        return run
    if rate == 1 or (rate == 0.5 and (search.printed_etas or exercise.settings.step == "target")):
        program = run.program.copy()
        program[loop.RATE], program[loop.NO_ETA] = rate * stated[0], loop.EVERYWHERE
        return replace(run, program=program)
    return run


def _suspected(search: Search, finding: Finding, run: Run) -> Iterator[str]:
    """Slips that print just what one of the run's conventions does."""
    exercise, trial, rate = search.exercise, finding.trial, run.program[loop.RATE]
    if (rate == 1 or (rate == 0.5 and exercise.eta_given)) and rate not in search.known_rates:
        yield "eta-forgotten"
    if run.program[loop.FIXED_BIAS] and trial.bias != ABSENT and exercise.settings.bias == "yes":
        yield "bias-not-updated"
    wrong = np.flatnonzero(exercise.errors(run.program, run.weights[-1], run.order)).tolist()
    at_an_end = wrong in ([0], [len(run.order) - 1]) and not (run.replayed or run.slips)
    if at_an_end and trial.claims_success:
        yield "skipped-row"


def _may_be_chance(search: Search, finding: Finding) -> bool:
    """With enough conventions to choose from, some program prints any few short numbers."""
    exercise, trial = search.exercise, finding.trial
    departures = conventions(exercise, finding.run, trial.bias, search.printed_etas)
    names = [each.name for each in departures]
    if (exercise.coarse or trial.bias == ABSENT) and len(names) > finding.matched + 1:
        return True
    own_eta = "own-eta" in names and not search.printed_etas  # It can be any number.
    return not exercise.coarse and trial.digits < 2 + len(names) + own_eta


def opening(finished: bool) -> str:
    return "Your run is right." if finished else "Your run has not finished, but is right so far."


def rows_wrong(exercise: Exercise, run: Run) -> int:
    return int(
        np.count_nonzero(exercise.errors(run.program, run.weights[-1], rows_of(exercise, run)))
    )


def rows_of(exercise: Exercise, run: Run) -> Ints:
    """The rows that it trained on, as far as they are known."""
    if run.replayed and exercise.is_training(run.order).all():
        return exercise.train
    return np.unique(run.order)


def has_finished(exercise: Exercise, run: Run, epochs: int = 0) -> bool:
    """With no row wrong, at the limit, or where the exercise stops once accuracy does not rise."""
    settings, epochs = exercise.settings, epochs or run.last_epoch
    if not rows_wrong(exercise, run):
        return True
    if run.replayed:
        return False
    if epochs >= settings.max_epochs or 0 < settings.max_updates <= len(run.ticks):
        return True
    if not 0 < settings.patience <= epochs:
        return False
    weights = run.after_epochs(np.arange(epochs + 1))
    wrong = np.count_nonzero(exercise.errors(run.program, weights, run.order), axis=1)
    return bool(epochs - wrong.argmin() >= settings.patience)


def with_slips(exercise: Exercise, verdict: Verdict, run: Run, trial: Trial | None) -> Verdict:
    """The first wrong step is where the same program without its slips first does otherwise."""
    rows, program = run.alone(exercise)
    program = without_slips(program)
    right = run_freely(rows, program, run.weights[0], run.last_epoch + 1)
    ticks = np.union1d(run.ticks, right.ticks)
    room = 1e-9 + (0 if trial is None else 2 * trial.printed.rounding[:2].sum(axis=0))
    differs = (np.abs(run.before(ticks + 1) - right.before(ticks + 1)) > room).any(axis=1)
    tick = int(ticks[differs.argmax()])
    step = right_step(exercise, program, run.row_at(tick), right.before(tick))
    epoch = None if run.replayed else tick // (len(run.order) + 1) + 1
    step = step._replace(epoch=epoch, theirs=run.before(tick + 1))
    step = step._replace(halved=verdict.eta == 2 * step.eta)
    line = None
    if trial is not None:
        sets, rounding = trial.printed
        earlier = run.weights[: run.ticks.searchsorted(tick) + 1]
        unseen = (
            change
            for change in range(trial.changes)
            if not (np.abs(earlier - sets[change + 1]) <= room + rounding[change + 1]).all(1).any()
        )
        line = trial.line_of(next(unseen, trial.changes - 1))
    causes = " ".join(SLIPS[name].sentence for name in run.slips)
    return replace(
        verdict,
        verdict=WRONG,
        summary=f"Your run first goes wrong at {step.place}. {causes}",
        slips=run.slips,
        step=step,
        wrong_line=line,
    )


def right_step(exercise: Exercise, program: Floats, row: int, before: Floats) -> Step:
    x = exercise.inputs(program[loop.DIVISOR])[row]
    error = float(exercise.errors(program, before, np.array([row]))[0])
    before = np.append(before[:-1], before[-1] - program[loop.THRESHOLD])
    after = before + program[loop.RATE] * error * x
    if program[loop.FIXED_BIAS]:
        after[-1] = before[-1]
    target = float(program[loop.SIGN] * exercise.targets[row])
    place, rate = int(exercise.table_rows[row]) + 1, float(program[loop.RATE])
    halved = 2 * rate == exercise.settings.eta
    return Step(None, place, x, target, before, float(before @ x), error, after, rate, None, halved)


def first_update(exercise: Exercise, run: Run) -> Step | None:
    if not len(run.ticks) or run.slips:
        return None
    step = right_step(exercise, run.program, run.row_at(int(run.ticks[0])), run.weights[0])
    return step._replace(epoch=None if run.replayed else int(run.epochs[0]))


def with_closing_set(search: Search, finding: Finding, places: Ints) -> Finding:
    """Final weights are often printed in a way of their own. They count if the run gets there."""
    trial, run = finding.trial.with_set(places), finding.run
    if trial.changes == finding.trial.changes:
        return finding._replace(trial=trial)
    if run.replayed:
        return finding
    rows, program = run.alone(search.exercise)
    longer = run_following(rows, program, trial.printed, 2_000_000 // search.exercise.size)
    sets, rounding = trial.printed
    if (np.abs(longer.weights[-1] - sets[-1]) <= 3 * rounding[-1] + rounding[0] + 1e-4).all():
        return finding._replace(trial=trial, run=longer, matched=trial.changes)
    return finding


def roles(trial: Trial) -> dict[int, str]:
    printout = trial.printout
    found: dict[int, str] = {}
    for count, places in enumerate(trial.places[:_MOST_DESCRIBED], 1):
        found |= _described(printout, places, f"Weights, set {count}")
    return found | _described(printout, trial.start_places, "Starting weights")


def _described(printout: Printout, places: Ints, role: str) -> dict[int, str]:
    values: dict[int, list[str]] = {}
    for line, text in zip(
        printout.lines[places].tolist(), numbers(printout.values[places]), strict=True
    ):
        values.setdefault(line, []).append(text)
    return {line: f"{role}: {', '.join(texts)}" for line, texts in values.items()}


def _cancelling_errors(exercise: Exercise, run: Run) -> Floats | None:
    """Each epoch's sum of errors, if the run ends with the first epoch in which that is 0."""
    if run.replayed or not len(run.ticks):
        return None
    rest = run.order[run.ticks[-1] % (len(run.order) + 1) + 1 :]
    if exercise.errors(run.program, run.weights[-1], rest).any():
        return None
    epochs = np.arange(1, run.last_epoch + 1)
    during = np.bincount(run.epochs, run.errors)[1:]
    if during[:-1].all() and not during[-1]:
        return np.asarray(during, np.float64)
    if exercise.errors(run.program, run.weights[-1], run.order).sum():
        return None
    afterwards = exercise.errors(run.program, run.after_epochs(epochs), run.order).sum(axis=1)
    return np.asarray(afterwards) if afterwards[:-1].all() else None


def _is_a_guess(search: Search, finding: Finding) -> bool:
    """Other rows, another eta or a bias may print the same weights, with errors that differ."""
    run, trial = finding.run, finding.trial
    return bool(
        not any(np.array_equal(run.order, rows) for rows in search.exercise.subsets)
        or (trial.changes == 1 and run.program[loop.RATE] not in search.known_rates)
        or run.program[loop.THRESHOLD]
        or (trial.bias == ABSENT and search.exercise.settings.bias == "yes")
    )


def _claims_success(exercise: Exercise, finding: Finding) -> bool:
    """A paste may simply end there, so the program must say that it has learned.

    Even then, it may have learned in epochs that it did not print.
    """
    trial, run = finding.trial, finding.run
    if (rest := trial.after_success) is None:
        return False
    if trial.changes < 2 and not re.match(r"\D{0,30}1\b", rest):
        return False  # One set does not show how many epochs there were.
    used = run.updated_rows
    repeated = trial.changed[-1] < len(trial.places) - 1
    may_be_done = repeated or finding.printed_after == "update"
    if may_be_done and not exercise.errors(run.program, run.weights[-1], used).any():
        return False  # It may have trained on just these rows, and learned them.
    if finding.printed_after != "epoch":
        return finding.printed_after == "update"
    onward = run_freely(*run.alone(exercise), run.weights[-1], 1)
    return rows_wrong(exercise, onward) > 0


def _prints_totals(trial: Trial, sums: Floats) -> bool:
    printout = trial.printout
    named = printout.labelled(_ERROR_NAMES)
    for places in printout.by_slot(len(sums)):
        if len(places) - len(sums) in (0, 1) and (len(sums) > 2 or named[places[0]]):
            totals = np.abs(printout.values[places[-len(sums) :]])
            if any((totals * scale == np.abs(sums)).all() for scale in (1, 2)):
                return True
    return False


def _stopped_early(exercise: Exercise, verdict: Verdict, run: Run, wrong_rows: int) -> Verdict:
    row = run.order[np.flatnonzero(exercise.errors(run.program, run.weights[-1], run.order))[0]]
    step = right_step(exercise, run.program, int(row), run.weights[-1])
    return replace(
        verdict,
        verdict=WRONG,
        summary=f"Your updates are right, but your run stops after epoch {run.last_epoch:,} with "
        f"{counted(wrong_rows, 'training row')} still wrong. {SLIPS['errors-cancel'].sentence}",
        slips=("errors-cancel",),
        step=step._replace(epoch=run.last_epoch + 1, theirs=step.before),
    )
