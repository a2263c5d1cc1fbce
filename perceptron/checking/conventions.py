"""Names the ways in which a run departs from the exercise and is still a perceptron."""

from collections.abc import Iterator, Sequence

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import AT_ZERO, Exercise
from perceptron.checking.runs import Run
from perceptron.checking.trials import ABSENT, FIRST, SUBTRACTED
from perceptron.checking.verdict import Convention
from perceptron.core.arrays import Ints
from perceptron.core.errors import listed

_AT_ZERO_WORDS = {1.0: "outputs +1", -1.0: "outputs −1", 0.0: "is always a mistake"}


def step_of(exercise: Exercise, run: Run, printed_etas: Sequence[float]) -> tuple[float, str]:
    """Eta and the `step` setting. Halving one and doubling the other gives the same numbers."""
    rate, settings = float(run.program[loop.RATE]), exercise.settings
    for eta in (*printed_etas, settings.eta):
        if eta in (rate, 2 * rate) and eta <= 1:
            return eta, "error" if eta == rate else "target"
    return (2 * rate, "target") if settings.step == "target" and rate <= 0.5 else (rate, "error")


def conventions(
    exercise: Exercise, run: Run, bias: str, printed_etas: Sequence[float]
) -> tuple[Convention, ...]:
    program, settings = run.program, exercise.settings
    eta, step = step_of(exercise, run, printed_etas)
    first, second = exercise.problem.classes
    possible = {
        "own-eta": eta != settings.eta
        and f"Your eta is {eta:g}, and the exercise's is {settings.eta:g}.",
        "textbook-step": (step, settings.step) == ("target", "error")
        and "Your step is eta·t·x, as in most textbooks and as with targets of 0 and 1. "
        "The exercise's step, eta·(t − y)·x, is twice that.",
        "error-step": (step, settings.step) == ("error", "target")
        and "Your step is eta·(t − y)·x. The exercise's step, eta·t·x, is half that.",
        "swapped-classes": program[loop.SIGN] < 0
        and f"Your +1 class is {second}. The exercise's is {first}.",
        "bias-first": bias == FIRST and "You print the bias first.",
        "threshold-subtracted": bias == SUBTRACTED
        and "Your last weight is a threshold, taken from the sum: the bias with its sign changed.",
        "zero-rule": program[loop.AT_ZERO] != AT_ZERO[settings.zero]
        and f"In your run a sum of exactly 0 {_AT_ZERO_WORDS[program[loop.AT_ZERO]]}. "
        f"In the exercise it {_AT_ZERO_WORDS[AT_ZERO[settings.zero]]}.",
        "divided-inputs": program[loop.DIVISOR] != 1
        and f"You divide the inputs by {program[loop.DIVISOR]:g}. The exercise does not.",
    }
    named = [Convention(name, sentence) for name, sentence in possible.items() if sentence]
    return (*named, *_threshold(exercise, run, bias), *_rows(exercise, run))


def _threshold(exercise: Exercise, run: Run, bias: str) -> Iterator[Convention]:
    threshold = run.program[loop.THRESHOLD]
    if run.program[loop.FIXED_BIAS] and (exercise.settings.bias == "yes" or threshold):
        guess = "Your numbers fit" if bias == ABSENT else "You have"
        if threshold := threshold - run.weights[0, -1]:
            sentence = f"{guess} a fixed threshold of {threshold:g}. The exercise learns a bias."
            yield Convention("fixed-threshold", sentence)
        else:
            yield Convention("no-bias", "You have no bias. The exercise learns one.")
    elif threshold:
        yield Convention("fixed-threshold", f"You compare the sum with {threshold:g}, not with 0.")


def _rows(exercise: Exercise, run: Run) -> Iterator[Convention]:
    def numbered(rows: Ints) -> str:
        return listed([str(row + 1) for row in exercise.table_rows[rows]], 15)

    order, train = run.order, exercise.train
    if run.replayed:
        yield Convention(
            "own-order",
            "Your rows come shuffled, or in an order or subset of your own, and not in the "
            f"exercise's order. Your updates are by rows {numbered(order)}.",
        )
        if len(outside := np.unique(order[~exercise.is_training(order)])):
            yield Convention("own-rows", f"The exercise does not train on {numbered(outside)}.")
        return
    if not np.array_equal(np.sort(order), train):
        yield Convention(
            "own-rows",
            f"You train on {len(order):,} rows ({numbered(order)}). "
            f"The exercise trains on {len(train):,}.",
        )
    if np.array_equal(order, train) or (np.diff(exercise.table_rows[order]) > 0).all():
        return
    if _in_class_order(exercise, order):
        first = exercise.problem.classes[int(exercise.targets[order[0]] < 0)]
        yield Convention(
            "by-class",
            f"You take the rows class by class, {first} first. The end of each epoch can then "
            "undo what its start taught.",
        )
    else:
        sentence = f"Your numbers fit the rows in the order {numbered(order)}, not the exercise's."
        yield Convention("own-order", sentence)


def _in_class_order(exercise: Exercise, order: Ints) -> bool:
    boundary = np.diff(exercise.targets[order]) != 0
    return bool(boundary.sum() == 1 and (np.diff(exercise.table_rows[order])[~boundary] > 0).all())
