"""Which row comes next. Every learner's loop asks here, so all share `order` and `max_updates`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.core.arrays import Ints
from perceptron.core.settings import Settings
from perceptron.learners.compiling import inner

END = -1  # in place of a row: the epoch is over
STEPS, UPDATES = 0, 1  # counts over the whole run
_STARTED, _PLACE, _TRIED = 2, 3, 4


class Visits(NamedTuple):
    rows: int
    order: Ints  # empty unless it is random
    counts: Ints
    random: NDArray[np.uint64]  # the generator's state
    at_random: bool
    mistakes_only: bool  # a row that needs no update is no step
    max_updates: int  # or -1


def plan_visits(settings: Settings, rows: int) -> Visits:
    """The orders that are the same in every epoch have been applied by the split already."""
    at_random = settings.order in ("reshuffled", "random-mistake")
    return Visits(
        rows,
        np.arange(rows if at_random else 0),
        np.zeros(5, np.int64),
        np.array([settings.seed], np.uint64),
        at_random,
        settings.order == "random-mistake",
        settings.max_updates or -1,
    )


@inner
def revisit(visits: Visits, rows: int) -> Visits:
    """For a new run on so many rows, in a fixed order."""
    for i in range(len(visits.counts)):
        visits.counts[i] = 0
    return Visits(rows, *visits[1:])


@inner
def first_row(visits: Visits) -> int:
    """Epoch 0 visits no row: it stands for the starting weights."""
    counts = visits.counts
    counts[_PLACE] = counts[_TRIED] = 0
    started, counts[_STARTED] = counts[_STARTED], 1
    return _pick(visits) if started else END


@inner
def next_row(visits: Visits, updated: bool) -> int:
    counts = visits.counts
    if updated or not visits.mistakes_only:
        counts[STEPS] += 1
        counts[UPDATES] += updated
        counts[_PLACE] += 1
        counts[_TRIED] = 0
    else:
        counts[_TRIED] += 1
    return _pick(visits)


@inner
def skip_to(visits: Visits, row: int) -> int:
    """In a fixed order: the rows before that one are steps with no update."""
    counts, place = visits.counts, min(row, visits.rows)
    counts[STEPS] += place - counts[_PLACE]
    counts[_PLACE] = place
    return _pick(visits)


@inner
def _pick(visits: Visits) -> int:
    """At random, this is a Fisher-Yates shuffle, one swap at a time.

    For a random mistake the shuffle starts again after each update. The first wrong row that it
    meets is any of the wrong rows with equal chance.
    """
    order, counts = visits.order, visits.counts
    place = counts[_TRIED] if visits.mistakes_only else counts[_PLACE]
    if max(place, counts[_PLACE]) == visits.rows or counts[UPDATES] == visits.max_updates:
        return END
    if not visits.at_random:
        return place  # type: ignore[no-any-return]
    other = place + _random_below(visits.rows - place, visits.random)
    order[place], order[other] = order[other], order[place]
    return order[place]  # type: ignore[no-any-return]


@inner
def _random_below(limit: int, state: NDArray[np.uint64]) -> np.int64:
    """SplitMix64. It is spelled out so that a seed gives the same order in every release."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(((z >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))
