"""Can a line separate the training rows, and if so, how many mistakes can it take to find one?

Each row is taken as z = target * (inputs, 1), so weights w separate the rows when every w . z > 0.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from perceptron.core.arrays import Floats
from perceptron.core.errors import InputError
from perceptron.experiment.run import training_table
from perceptron.experiment.split import Problem

MAX_INPUTS = 200
_SECONDS = 5
_ROWS_A_ROUND = 200
_ROUNDS = 50


@dataclass(frozen=True)
class Separator:
    direction: Floats  # the weights of length 1 with the widest margin
    margin: float  # the smallest w . z
    radius: float  # the longest z

    def mistake_bound(self, start: Floats, eta: float) -> float:
        """Novikoff's bound, from any starting weights.

        A mistake adds 2 eta z. With v = w / (2 eta), k mistakes bring v . direction to at least
        ahead + k margin, and |v|^2 to at most |v0|^2 + k radius^2. The first cannot pass the root
        of the second, which is a quadratic in k. From zero weights its root is (radius / margin)^2.
        """
        with np.errstate(all="ignore"):
            v = start / (2 * eta) / self.margin
            ahead, half = v @ self.direction, np.float64(self.radius / self.margin) ** 2 / 2
            reach = np.sqrt(np.maximum((half - ahead) ** 2 + v @ v - ahead**2, 0))
            bound = float(np.floor((half - ahead + reach) * (1 + 1e-9)))
        return bound if math.isfinite(bound) else math.inf


def find_separator(problem: Problem) -> Separator | None:
    """None if no line separates the two classes' training rows."""
    x, targets = training_table(problem)
    if x.shape[1] > MAX_INPUTS:
        raise InputError(
            f"Separability is decided for up to {MAX_INPUTS} inputs, not {x.shape[1]}."
        )
    z = targets[:, None] * np.column_stack([x, np.ones(len(x))])

    # The answer does not depend on units, but the solver's tolerances do.
    centre, spread = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
    found = _for_all_rows(
        _any_weights, targets[:, None] * np.column_stack([(x - centre) / spread, np.ones(len(x))])
    )
    if found is None:
        return None
    slopes = found[:-1] / spread
    candidates = [np.append(slopes, found[-1] - slopes @ centre)]
    if (shortest := _for_all_rows(_shortest_weights, z)) is not None:
        candidates.append(shortest)
    direction = max((w / np.linalg.norm(w) for w in candidates), key=lambda unit: (z @ unit).min())
    return Separator(
        direction, float((z @ direction).min()), float(np.linalg.norm(z, axis=1).max())
    )


def _for_all_rows(solve: Callable[[Floats], Floats | None], z: Floats) -> Floats | None:
    """Few rows decide the answer: solve for some, add the worst violators, and repeat."""
    rows = np.arange(0, len(z), max(1, len(z) // _ROWS_A_ROUND))
    for _ in range(_ROUNDS):
        if (w := solve(z[rows])) is None:
            return None
        leads = z @ w
        leads[rows] = np.inf
        worst = np.argsort(leads)[:_ROWS_A_ROUND]
        if leads[worst[0]] >= 1 - 1e-6:
            return w
        rows = np.union1d(rows, worst)
    raise _undecided()


def _any_weights(z: Floats) -> Floats | None:
    """The linear program: is there a w with every w . z >= 1?"""
    from scipy.optimize import linprog  # slow to import

    answer = linprog(
        np.zeros(z.shape[1]),
        -z,
        -np.ones(len(z)),
        bounds=(None, None),
        options={"time_limit": _SECONDS},
    )
    if answer.status not in (0, 2):  # solved, infeasible
        raise _undecided()
    return np.asarray(answer.x) if answer.status == 0 else None


def _shortest_weights(z: Floats) -> Floats | None:
    """The shortest such w has the widest margin. None where rounding defeats the solver."""
    from scipy.optimize import nnls

    try:
        mix, _ = nnls(np.vstack([z.T, np.ones(len(z))]), np.append(np.zeros(z.shape[1]), 1))
    except RuntimeError:
        return None
    # The rows that enter the mix touch the margin, so for them w . z = 1 exactly.
    w = np.linalg.lstsq(z[mix > 0], np.ones((mix > 0).sum()))[0]
    return np.asarray(w, np.float64) if (z @ w).min() > 0 else None


def _undecided() -> InputError:
    return InputError(
        "The linear program could not decide in time whether these rows are separable."
    )
