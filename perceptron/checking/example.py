"""A printout to try the check on."""

from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.checking.runs import run_freely
from perceptron.core.random import Random

_MOST_UPDATES = 24


def example_printout(exercise: Exercise) -> str:
    """The start and the first updates of a program that reuses each epoch's errors."""
    program = exercise.programs(1, [exercise.rate])[0]
    program[loop.STALE] = 1
    start = Random(exercise.settings.seed).uniform(-1, 1, exercise.size).round(2)
    run = run_freely(exercise.usual_rows, program, start, _MOST_UPDATES)
    labels = ["Start", *(f"Epoch {epoch}" for epoch in run.epochs[:_MOST_UPDATES])]
    return "\n".join(
        f"{label}: w = [{', '.join(f'{each:.4f}' for each in weights)}]"
        for label, weights in zip(labels, run.weights, strict=False)
    )
