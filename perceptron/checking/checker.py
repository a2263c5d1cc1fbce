"""A printout in, a verdict out."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron.checking.accuracy import check_accuracies
from perceptron.checking.bayes import check_bayes
from perceptron.checking.exercise import Exercise
from perceptron.checking.print_lines import language_of, looks_like_code, print_line
from perceptron.checking.printout import Printout, read_printout, to_text
from perceptron.checking.readings import Corrections
from perceptron.checking.reproduce import link_query
from perceptron.checking.search import Search
from perceptron.checking.trials import Start, start_at
from perceptron.checking.verdict import RIGHT, UNCLEAR, Verdict
from perceptron.checking.weights import check_weights, weight_readings
from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.core.settings import Settings

GivenStart = str | Sequence[float] | np.ndarray | None
_AS_PRINTED = Corrections()


def check(
    data: Dataset,
    settings: Settings | None,
    printout: str | bytes,
    start: GivenStart = None,
    corrections: Corrections = _AS_PRINTED,
) -> Verdict:
    """Is the run that printed this right? `start` and eta are looked for in the printout.

    Settings state the student's eta. With None, the data's own preset is used and any eta is right.
    """
    exercise = Exercise(data, settings or Settings.preset(data.preset), settings is not None)
    return check_against(exercise, printout, start, corrections)


def check_against(
    exercise: Exercise,
    content: str | bytes,
    start: GivenStart = None,
    corrections: Corrections = _AS_PRINTED,
) -> Verdict:
    text = to_text(content) if isinstance(content, bytes) else content
    printout = read_printout(text, "The printout", corrections.skipped)
    if exercise.is_bayes:
        verdict = check_bayes(exercise, printout)
    else:
        given = read_start(exercise, start)
        verdict = _check_perceptron(exercise, printout, given, corrections.weights_line)
    language = language_of(text)
    verdict = replace(verdict, language=language, signature=_signature(printout, verdict))
    if verdict.verdict == UNCLEAR and looks_like_code(text):
        summary = "This looks like the program itself. Run it, and give what it printed."
        verdict = replace(verdict, summary=summary)
    if verdict.verdict == UNCLEAR:
        return replace(verdict, print_line=print_line(language, verdict.kind))
    if verdict.verdict == RIGHT and verdict.run is not None and verdict.eta is not None:
        return replace(verdict, link=link_query(exercise, verdict.run, verdict.eta))
    return verdict


def read_start(exercise: Exercise, start: GivenStart) -> Start | None:
    """In the printout's own order. The `weights` setting stands in, with its bias last."""
    text = start if isinstance(start, str) else " ".join(map(str, () if start is None else start))
    from_settings = not text.strip()
    if from_settings and not (text := " ".join(map(str, exercise.settings.weights))):
        return None
    printout, size = read_printout(text, "The list of starting weights"), exercise.size
    places = np.arange(len(printout.values))
    if len(places) > size and (~printout.whole).sum() == size:
        places = np.flatnonzero(~printout.whole)
    if len(places) not in (size, size - 1):
        raise InputError(
            f"Starting weights: give {size} numbers ({size - 1} weights and the bias), "
            f"not {len(places)}."
        )
    if not np.isfinite(printout.values[places]).all():
        raise InputError("Starting weights: a value is not a finite number, or is too large.")
    return replace(start_at(printout, places), bias_last=from_settings and len(places) == size)


def _check_perceptron(
    exercise: Exercise, printout: Printout, start: Start | None, weights_line: int
) -> Verdict:
    search = Search(exercise, printout)
    found = weight_readings(exercise, printout, start)
    zeros = Start(np.zeros(exercise.size), np.zeros(exercise.size, np.int64))
    starts: list[Start | None] = (
        [start] if start or exercise.settings.init != "zeros" else [zeros, None]
    )
    verdict = check_weights(search, printout, found, starts, weights_line)
    if verdict is not None and (verdict.verdict != UNCLEAR or verdict.evidence > 2):
        return verdict
    first = min(found[:2], key=lambda each: each.places[0, 0], default=None)
    start = starts[0] or (first and start_at(printout, first.places[0]))
    if start and (accuracies := check_accuracies(search, printout, start)):
        return accuracies
    if (bayes := check_bayes(exercise, printout)).evidence:
        return bayes
    return verdict or Verdict(UNCLEAR, _why_nothing_was_found(exercise, start))


def _why_nothing_was_found(exercise: Exercise, start: Start | None) -> str:
    nothing = f"No changing sets of {exercise.size} weights were found"
    if start is None:
        return f"{nothing}. Accuracies, or final weights alone, need the starting weights too."
    first, second = exercise.problem.classes
    return (
        f"{nothing}, and no accuracies that a right run on {first} and {second} has from that "
        "start. Check the classes, eta and the starting weights."
    )


def _signature(printout: Printout, verdict: Verdict) -> str:
    """Of the run where one was found, so that other labels or digits do not hide a copy."""
    run = verdict.run
    if run is None:
        return hashlib.sha256(printout.values.tobytes()).hexdigest()
    ends = run.weights[[0, -1]].round(3) + 0.0
    return hashlib.sha256(ends.tobytes() + run.errors.tobytes()).hexdigest()
