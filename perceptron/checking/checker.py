"""A printout in, a verdict out."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron.checking.accuracy import check_accuracies
from perceptron.checking.bayes import check_bayes
from perceptron.checking.exercise import Exercise
from perceptron.checking.follower import Finding
from perceptron.checking.judging import judge, with_closing_set
from perceptron.checking.print_lines import language_of, print_line
from perceptron.checking.printout import Printout, read_printout, to_text
from perceptron.checking.readings import Corrections, Reading, readings
from perceptron.checking.reproduce import link_query
from perceptron.checking.search import Search
from perceptron.checking.trials import Start, Trial, start_at, trials
from perceptron.checking.unexplained import unexplained
from perceptron.checking.verdict import RIGHT, UNCLEAR, Verdict
from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError
from perceptron.core.settings import Settings
from perceptron.learners.table import BASELINE

GivenStart = str | Sequence[float] | np.ndarray | None
_READINGS_TRIED, _READINGS_SEARCHED = 12, 3
_AS_PRINTED = Corrections()


def check(
    data: Dataset,
    settings: Settings | None,
    printout: str | bytes,
    start: GivenStart = None,
    corrections: Corrections = _AS_PRINTED,
) -> Verdict:
    """Is the run that printed this right? `start` and eta are looked for in the printout."""
    settings = settings or Settings.preset(data.preset)
    bayes = settings.learner == BASELINE
    return check_against(Exercise(data, settings), bayes, printout, start, corrections)


def check_against(
    exercise: Exercise,
    bayes: bool,
    content: str | bytes,
    start: GivenStart = None,
    corrections: Corrections = _AS_PRINTED,
) -> Verdict:
    text = to_text(content) if isinstance(content, bytes) else content
    printout = read_printout(text, "The printout", corrections.skipped)
    if bayes:
        verdict = check_bayes(exercise, printout)
    else:
        given = read_start(exercise, start)
        verdict = _check_perceptron(exercise, printout, given, corrections.weights_line)
    language = language_of(text)
    verdict = replace(verdict, language=language, signature=_signature(printout, verdict))
    if verdict.verdict == UNCLEAR:
        return replace(verdict, print_line=print_line(language, verdict.kind))
    if verdict.verdict == RIGHT and verdict.run is not None and verdict.eta is not None:
        return replace(verdict, link=link_query(exercise, verdict.run, verdict.eta))
    return verdict


def read_start(exercise: Exercise, start: GivenStart) -> Start | None:
    """In the printout's own order. The `weights` setting stands in, with its bias last."""
    typed = start is None or (isinstance(start, str) and not start.strip())
    given = exercise.settings.weights if typed or start is None else start
    if typed and not exercise.settings.weights:
        return None
    text = given if isinstance(given, str) else " ".join(map(str, given))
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
    return replace(start_at(printout, places), bias_last=typed and len(places) == size)


def _check_perceptron(
    exercise: Exercise, printout: Printout, start: Start | None, weights_line: int
) -> Verdict:
    search = Search(exercise, printout)
    found = _readings(exercise, printout, start)
    chosen = [
        each for each in found if not weights_line or weights_line in printout.lines[each.places]
    ]
    if weights_line and not chosen:
        raise InputError(f"Line {weights_line:,} is not part of a set of {exercise.size} weights.")
    zeros = Start(np.zeros(exercise.size), np.zeros(exercise.size, np.int64))
    starts = [start] if start or exercise.settings.init != "zeros" else [zeros, None]
    groups = [
        [
            trial
            for each in starts
            for trial in trials(printout, reading, found, each, exercise.size)
            if trial.changes
        ]
        for reading in chosen[:_READINGS_TRIED]
    ]
    verdict = _check_weights(search, [group for group in groups if group], found)
    if verdict is not None and (verdict.verdict != UNCLEAR or verdict.evidence > 2):
        return verdict
    first = min(found[:2], key=lambda each: each.places[0, 0], default=None)
    start = starts[0] or (first and start_at(printout, first.places[0]))
    if start and (accuracies := check_accuracies(search, printout, start)):
        return accuracies
    if (bayes := check_bayes(exercise, printout)).evidence:
        return bayes
    return verdict or Verdict(
        UNCLEAR,
        f"No changing sets of {exercise.size} weights were found, and no accuracies that a right "
        "run has. A list of accuracies, or final weights alone, needs the starting weights too.",
    )


def _readings(exercise: Exercise, printout: Printout, start: Start | None) -> list[Reading]:
    """Sets with no bias count only where they are not a part of likelier sets that have one."""
    size = exercise.size
    if start is not None and len(start.values) < size:
        return readings(printout, size - 1)
    wide = readings(printout, size)
    narrow = [
        each
        for each in readings(printout, size - 1)[:2]
        if not wide
        or each.likelihood > wide[0].likelihood + 1
        or not np.isin(each.places[len(each.places) // 2], wide[0].places).any()
    ]
    found = [each for each in (*wide, *narrow) if not _are_inputs(exercise, printout, each)]
    return sorted(found, key=lambda each: -each.likelihood)


def _are_inputs(exercise: Exercise, printout: Printout, reading: Reading) -> bool:
    sets = printout.values[reading.places[:20, : exercise.size - 1]]
    rows = exercise.x[:2000, :-1]
    is_a_row = (np.abs(sets[:, None] - rows) < 6e-4).all(axis=2).any(axis=1)
    return bool(is_a_row.all() and (reading.places.shape[1] < exercise.size or not exercise.coarse))


def _check_weights(
    search: Search, groups: list[list[Trial]], found: list[Reading]
) -> Verdict | None:
    """`groups` has the trials of each reading. The one that accounts for most decides."""
    usual: list[Finding | None] = []
    for group in groups:
        usual.append(finding := search.usual(group))
        if finding and finding.printed_after and 2 * finding.matched >= groups[0][0].changes - 1:
            return judge(search, _closed(search, finding, found))
    verdicts = []
    for place, (group, finding) in enumerate(zip(groups, usual, strict=True)):
        if place < _READINGS_SEARCHED and not (finding and finding.printed_after):
            finding = search.explain(group, finding)
        if finding is not None:
            verdicts.append(judge(search, _closed(search, finding, found)))
        elif place == 0:
            verdicts.append(unexplained(search, group))
        if verdicts[-1].verdict != UNCLEAR and verdicts[-1].evidence >= group[0].changes - 1 > 0:
            break
    if not verdicts:
        return None
    best = max(verdicts, key=lambda each: each.evidence)
    # A stray line or two that happen to fit do not make up for a long series that does not.
    return best if best.evidence > 2 or groups[0][0].changes < 3 else verdicts[0]


def _closed(search: Search, finding: Finding, found: list[Reading]) -> Finding:
    places = finding.trial.places
    later = [
        each.places[-1]
        for each in found
        if each.places[-1, 0] > places[-1, -1]
        and each.places.shape[1] == places.shape[1]
        and (each.likelihood > 0 or search.exercise.coarse)
    ]
    for closing in later[:2] if finding.complete else ():
        if (longer := with_closing_set(search, finding, closing)) is not finding:
            return longer
    return finding


def _signature(printout: Printout, verdict: Verdict) -> str:
    """Of the run where one was found, so that other labels or digits do not hide a copy."""
    run = verdict.run
    if run is None:
        return hashlib.sha256(printout.values.tobytes()).hexdigest()
    ends = run.weights[[0, -1]].round(3) + 0.0
    return hashlib.sha256(ends.tobytes() + run.errors.tobytes()).hexdigest()
