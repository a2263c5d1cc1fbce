"""Checks printed weights: each reading of the printout is tried, and the best one is judged."""

from typing import NamedTuple

import numpy as np

from perceptron.checking import loop
from perceptron.checking.exercise import Exercise
from perceptron.checking.follower import Finding
from perceptron.checking.judging import judge, with_closing_set
from perceptron.checking.printout import Printout
from perceptron.checking.readings import WEIGHT_NAMES, Reading, readings
from perceptron.checking.search import Search
from perceptron.checking.trials import Start, Trial, trials
from perceptron.checking.unexplained import unexplained
from perceptron.checking.verdict import UNCLEAR, Verdict
from perceptron.core.errors import InputError

_READINGS_TRIED, _READINGS_SEARCHED, _MUCH_LESS_LIKELY = 12, 3, 4.5


class _Series(NamedTuple):
    reading: Reading
    trials: list[Trial]

    @property
    def changes(self) -> int:
        return max(trial.changes for trial in self.trials)


def check_weights(
    search: Search,
    printout: Printout,
    found: list[Reading],
    starts: list[Start | None],
    weights_line: int,
) -> Verdict | None:
    """None if no weights change. A start of None is looked for in the printout."""
    size = search.exercise.size
    chosen = [
        each for each in found if not weights_line or weights_line in printout.lines[each.places]
    ]
    if weights_line and not chosen:
        raise InputError(f"Line {weights_line:,} is not part of a set of {size} weights.")
    series = []
    for reading in chosen[:_READINGS_TRIED]:
        every = (each for start in starts for each in trials(printout, reading, found, start, size))
        if changing := [trial for trial in every if trial.changes]:
            series.append(_Series(reading, changing))
    return _best(search, series, found) if series else None


def weight_readings(exercise: Exercise, printout: Printout, start: Start | None) -> list[Reading]:
    """Sets with no bias count only where they are not a part of likelier sets that have one."""
    size = exercise.size
    if start is not None and len(start.values) < size:
        return readings(printout, size - 1)
    wide = [each for each in readings(printout, size) if not _has_a_stray_end(printout, each)]
    wide = [each for each in wide if not _is_out_of_step(printout, each, wide[0])]
    narrow = [
        each
        for each in readings(printout, size - 1)[:2]
        if not wide
        or each.likelihood > wide[0].likelihood + 1
        or not np.isin(each.places[len(each.places) // 2], wide[0].places).any()
    ]
    found = [each for each in (*wide, *narrow) if not _are_inputs(exercise, printout, each)]
    return sorted(found, key=lambda each: -each.likelihood)


def _is_out_of_step(printout: Printout, reading: Reading, likeliest: Reading) -> bool:
    """It pairs each bias with the next set's weights, which hides a bias that stays behind."""
    slots, usual = (printout.slot_of[each.places[0]] for each in (reading, likeliest))
    turned = slots[0] != usual[0] and sorted(slots) == sorted(usual)
    return bool(turned and np.isin(reading.places, likeliest.places).all())


def _has_a_stray_end(printout: Printout, reading: Reading) -> bool:
    """An unnamed whole number that never changes, printed apart from the fractions, is no bias."""
    places = reading.places
    plain = (printout.whole & ~printout.labelled(WEIGHT_NAMES))[places].all(axis=0)
    constant = (printout.values[places] == printout.values[places[0]]).all(axis=0)
    groups = printout.groups[places[0]]
    apart = groups[[0, -1]] != groups[[1, -2]]
    return len(places) > 1 and bool(
        ((plain & constant)[[0, -1]] & apart).any() and plain.sum() == 1
    )


def _are_inputs(exercise: Exercise, printout: Printout, reading: Reading) -> bool:
    sets = printout.values[reading.places[:20, : exercise.size - 1]]
    rows = exercise.x[:2000, :-1]
    is_a_row = (np.abs(sets[:, None] - rows) < 6e-4).all(axis=2).any(axis=1)
    return bool(is_a_row.all() and (reading.places.shape[1] < exercise.size or not exercise.coarse))


def _best(search: Search, series: list[_Series], found: list[Reading]) -> Verdict:
    """The reading that accounts for most decides."""
    # A stray line or two that happen to fit do not make up for a long series that does not.
    changes = series[0].trials[0].changes
    series = [each for each in series if each.changes >= min(3, changes // 2)]
    least = series[0].reading.likelihood - _MUCH_LESS_LIKELY
    likely = sum(each.reading.likelihood > least for each in series[:_READINGS_SEARCHED])
    usual: list[Finding | None] = []
    for place, each in enumerate(series):
        usual.append(finding := search.usual(each.trials, place < likely))
        if finding and finding.printed_after and 2 * finding.matched >= changes - 1:
            # On a small table, a slip may print the same as another order, or a later start.
            if (
                finding.run.program[[loop.ORDER, loop.FIRST_PLACE]].any()
                and not search.exercise.wide
            ):
                finding = search.explain([finding.trial], finding, likeliest=False) or finding
            return judge(search, _closed(search, finding, found))
    verdicts = []
    for place, (each, finding) in enumerate(zip(series, usual, strict=True)):
        if place < likely and not (finding and finding.printed_after):
            finding = search.explain(each.trials, finding, likeliest=place == 0)
        if finding is not None:
            verdicts.append(judge(search, _closed(search, finding, found)))
        elif place == 0:
            verdicts.append(unexplained(search, each.trials))
        last = verdicts[-1]
        if last.verdict != UNCLEAR and last.evidence >= each.trials[0].changes - 1 > 0:
            break
    best = max(verdicts, key=lambda each: each.evidence)
    return best if best.evidence > 2 or changes < 3 else verdicts[0]


def _closed(search: Search, finding: Finding, found: list[Reading]) -> Finding:
    places = finding.trial.places
    later = [
        each.places[-1]
        for each in found
        if each.places[-1, 0] > places[-1, -1]
        and each.places.shape[1] == places.shape[1]
        and (each.likelihood > 0 or search.exercise.coarse)
    ]
    for closing in later[:2] if finding.proved else ():
        if (longer := with_closing_set(search, finding, closing)) is not finding:
            return longer
    return finding
