"""Why a run ended little better than guessing, and a change that has been tried and helps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from perceptron.core.errors import BusyError, InputError
from perceptron.core.progress import Progress
from perceptron.experiment.metrics import Score
from perceptron.experiment.result import Result
from perceptron.experiment.run import run
from perceptron.learners.table import LEARNERS

_LITTLE = 0.2  # of the way from guessing to 100%
_HELPS = 0.1  # the same, gained by a change


class Advice(NamedTuple):
    why: str
    action: str = ""
    changes: dict[str, Any] = {}  # noqa: RUF012


def guessing(score: Score) -> float:
    """The accuracy of always answering the commonest class."""
    return float(np.bincount(score.truth).max() / score.rows)


def _gain(score: Score) -> float:
    room = 1 - guessing(score)
    return (score.accuracy - guessing(score)) / room if room else score.accuracy


def needs_advice(result: Result) -> bool:
    return result.diverged or _gain(result.score) <= _LITTLE


def advise(result: Result, progress: Progress) -> Advice:
    """Changes are judged inside the training rows, so that the test rows stay a fair test."""
    learned = _gain(result.train_score) > _LITTLE + _HELPS and not result.diverged
    rows, settings = np.sort(result.problem.train.rows), result.settings
    own = result.data.with_rows(rows)
    # Where only new rows go wrong, a change has to show itself on rows that it has not seen.
    trial = replace(settings, split="random:0.3" if learned else "none")
    before, found = None, []
    for advice in _candidates(result, learned):
        with _unless_refused():
            before = _gain(run(own, trial, progress.part(0.05)).score) if before is None else before
            after = run(own, replace(trial, **advice.changes), progress.part(0.1))
            gain = _gain(after.score)
            if not after.diverged and (result.diverged or gain > max(before + _HELPS, _LITTLE)):
                found.append((gain, advice))
                if gain > 0.5:
                    break
    if found:
        return max(found, key=lambda each: round(each[0], 1))[1]
    return Advice(
        f"{'It learned its training rows, but that does not carry over. ' if learned else ''}"
        "No other setting that was tried helps, so these rows and features may say too little "
        "about the classes."
    )


@contextmanager
def _unless_refused() -> Iterator[None]:
    """A change that cannot run is no advice. A busy server says nothing about it, though."""
    try:
        yield
    except InputError as error:
        if isinstance(error, BusyError):
            raise


def _candidates(result: Result, learned: bool) -> Iterator[Advice]:
    """The smallest changes first."""
    settings = result.settings
    for advice in _ideas(result, learned):
        changed = replace(settings, **advice.changes)
        if changed != settings and all(map(changed.uses, advice.changes)):
            yield advice


def _ideas(result: Result, learned: bool) -> Iterator[Advice]:
    settings, problem = result.settings, result.problem
    if result.diverged:
        x = problem.examples(problem.train).x
        eta = max(10 ** np.floor(np.log10(0.25 / (np.einsum("ij,ij->i", x, x).max() + 1))), 1e-300)
        yield Advice(
            "Each step overshoots the target by more than the error that it corrects, so the "
            "weights grow without limit. Eta times a row's squared length must stay under 2.",
            f"Use eta {eta:g}",
            {"eta": float(f"{eta:.0e}")},
        )
    if settings.max_updates or settings.max_epochs < 5:
        limits = {"max_updates": 0, "max_epochs": max(settings.max_epochs, 100)}
        yield Advice("It was stopped before it could learn.", "Let it train on", limits)
    yield Advice(
        "Without a bias the boundary must pass through the origin.", "Add a bias", {"bias": "yes"}
    )
    if not learned:
        undone = "The last rows of each epoch undo what the rows before them taught."
        yield Advice(undone, "Keep the best weights after any update", {"keep": "pocket"})
        yield Advice(undone, "Shuffle the rows for each epoch", {"order": "reshuffled"})
    yield Advice(
        "The starting weights outweigh the few small updates.",
        "Start from zero weights",
        {"init": "zeros", "weights": ()},
    )
    sizes = "The inputs' sizes do not suit this step."
    yield Advice(sizes, "Scale the inputs", {"scale": "standard"})
    yield Advice(sizes, "Scale them, and use eta 0.02", {"scale": "standard", "eta": 0.02})
    yield Advice(
        "It stops at the first weights that fit the training rows, which pass close to some.",
        "Train for a margin",
        {"learner": "passive-aggressive", "init": "zeros", "weights": (), "scale": "standard"},
    )
    yield Advice(
        "No straight boundary does well on these classes.",
        "Use the kernel learner, whose boundary curves",
        {"learner": "kernel", **LEARNERS["kernel"].suits},
    )
