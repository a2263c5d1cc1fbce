"""What the linear loop writes down beside training: epochs, the average, the pocket and a trace."""

from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.learners.compiling import inner
from perceptron.learners.pocket import NO_POCKET, UPDATE, WRONG, offer
from perceptron.learners.tally import NO_TALLY, Tally, bring_forward, count_wrong, take_weights
from perceptron.learners.visits import STEPS, UPDATES, Visits

WRONG_ROWS = 2  # in `counts`, after STEPS and UPDATES
_PATIENCE, _FEWEST, _WAITED = range(3)
_NO_ROWS, _NO_COUNTS = np.empty((0, 0)), np.empty((0, 0), np.int64)
_NO_WAITING = np.empty(0, np.int64)


class Records(NamedTuple):
    """A part that is not wanted is an empty array."""

    bias_input: float
    lag: Floats  # the sum of each update times the steps before it; see `end_epoch`
    tally: Tally = NO_TALLY
    pocket: Floats = NO_POCKET
    waiting: Ints = _NO_WAITING  # the patience, the fewest wrong rows yet, and the epochs since
    weights: Floats = _NO_ROWS  # after each epoch, those that answer
    counts: Ints = _NO_COUNTS
    pockets: Floats = _NO_ROWS
    trace: Floats = _NO_ROWS  # each step's row, sum and step
    first_traced: int = 0

    def with_room(self, epochs: int, size: int) -> "Records":
        weights, counts = np.empty((epochs, size)), np.empty((epochs, 3), np.int64)
        return Records(*self[:5], weights, counts, np.empty((epochs, len(self.pocket))))

    def with_trace(self, steps: int, visits: Visits) -> "Records":
        return self._replace(trace=np.empty((steps, 3)), first_traced=int(visits.counts[STEPS]))

    def traced(self, visits: Visits) -> Floats:
        return self.trace[: visits.counts[STEPS] - self.first_traced].T

    def resume(self, visits: Visits, steps: int, w: Floats, mean: Floats) -> None:
        """As if that many steps had led to `w`, with that mean."""
        visits.counts[STEPS] = steps
        if len(self.lag):
            self.lag[:] = (w - mean).ravel() * steps

    def pocket_after(self, epoch: int) -> tuple[Floats, int] | None:
        if not len(self.pocket):
            return None
        return self.pockets[epoch, :WRONG].copy(), int(self.pockets[epoch, UPDATE])


@inner
def note_step(
    records: Records, visits: Visits, x: Floats, row: int, total: float, step: float, w: Floats
) -> None:
    steps_before = visits.counts[STEPS]
    if len(records.trace):
        entry = records.trace[steps_before - records.first_traced]
        entry[0], entry[1], entry[2] = row, total, step
    if step == 0:
        return
    if len(records.lag):
        add_row(records.lag, steps_before * step, x[row], records.bias_input)
    if len(records.tally.tiles):
        take_weights(records.tally, w)
    if len(records.pocket):
        bring_forward(records.tally, row)
        offer(records.pocket, records.tally, x, w, visits.counts[UPDATES] + 1)


@inner
def add_row(w: Floats, step: float, x: Floats, bias_input: float) -> None:
    for i in range(len(x)):
        w[i] += step * x[i]
    w[len(x)] += step * bias_input


@inner
def end_epoch(records: Records, visits: Visits, epoch: int, w: Floats) -> None:
    """The mean of all the weights held after n steps is w - lag / n, at no cost on right rows."""
    steps = visits.counts[STEPS]
    records.counts[epoch, STEPS], records.counts[epoch, UPDATES] = steps, visits.counts[UPDATES]
    for i in range(len(w)):
        lag = records.lag[i] if len(records.lag) else 0.0
        records.weights[epoch, i] = w[i] - lag / max(steps, 1)


@inner
def judge_epoch(records: Records, visits: Visits, epoch: int, x: Floats, w: Floats) -> bool:
    """Notes the pocket and the rows that are wrong. Says whether the driver may want to stop."""
    if not len(records.tally.tiles):
        return False
    take_weights(records.tally, records.weights[epoch])
    wrong = count_wrong(records.tally, x, records.weights[epoch], np.inf)
    take_weights(records.tally, w)
    if len(records.pocket) and not visits.counts[STEPS]:
        offer(records.pocket, records.tally, x, w, 0)
    for i in range(len(records.pocket)):
        records.pockets[epoch, i] = records.pocket[i]
    records.counts[epoch, WRONG_ROWS] = wrong
    waiting = records.waiting
    waiting[_WAITED] = 0 if wrong < waiting[_FEWEST] else waiting[_WAITED] + 1
    waiting[_FEWEST] = min(wrong, waiting[_FEWEST])
    perfect = wrong == 0 and waiting[_WAITED] == 0
    return perfect or 0 < waiting[_PATIENCE] == waiting[_WAITED]  # type: ignore[no-any-return]


@inner
def start_over(records: Records, rows: int) -> None:
    for i in range(len(records.pocket)):
        records.pocket[i] = np.inf
    records.waiting[_FEWEST], records.waiting[_WAITED] = rows + 1, 0
