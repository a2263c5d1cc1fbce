"""Can a line separate the training rows, and if so, how many mistakes can it take to find one?

Each row is taken as z = target * (inputs, 1), so weights w separate the rows when every w . z > 0.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.errors import InputError
from perceptron.experiment.split import Problem
from perceptron.learners.metric import typical_size

MAX_INPUTS = 200
_SECONDS = 5
_ROWS_A_ROUND = 200
_ROUNDS = 50
_CHANGES_OF_UNITS = 4
_ROUNDING = 1e-11  # of a sum, as a share of its terms
_OUT_OF_TIME = 1  # as a status of linprog


@dataclass(frozen=True)
class Separator:
    direction: Floats  # the weights of length 1 with the widest margin
    margin: float  # the smallest w . z
    radius: float  # the longest z

    def mistake_bound(self, start: Floats, step: float) -> float:
        """Novikoff's bound, from any starting weights.

        A mistake adds step * z. With v = w / step, k mistakes bring v . direction to at least
        ahead + k margin, and |v|^2 to at most |v0|^2 + k radius^2. The first cannot pass the root
        of the second, which is a quadratic in k. From zero weights its root is (radius / margin)^2.
        """
        with np.errstate(all="ignore"):
            v = start / step / self.margin
            ahead, half = v @ self.direction, np.float64(self.radius / self.margin) ** 2 / 2
            reach = np.sqrt(np.maximum((half - ahead) ** 2 + v @ v - ahead**2, 0))
            bound = float(np.floor((half - ahead + reach) * (1 + 1e-9)))
        return bound if math.isfinite(bound) else math.inf


def find_separator(problem: Problem, tried: Floats | None = None) -> Separator | None:
    """None if no line separates the two classes' training rows. `tried` are weights that may.

    The solver works to a tolerance, so each of its answers is checked before it is believed.
    """
    examples = problem.examples(problem.train)
    x, targets = examples.x, examples.targets
    bias = float(problem.settings.bias == "yes")
    if not bias and problem.starting_weights()[-1]:
        raise InputError("Separability is not decided for a fixed threshold other than 0.")
    if x.shape[1] > MAX_INPUTS:
        raise InputError(
            f"Separability is decided for up to {MAX_INPUTS} inputs, not {x.shape[1]}."
        )
    z = targets[:, None] * np.column_stack([x, np.full(len(x), bias)])
    found = (
        tried
        if tried is not None and (z @ tried).min() > 0
        else _separating_weights(x, targets, bias)
    )
    if found is None:
        return None
    candidates = [found]
    if (shortest := _for_all_rows(_shortest_weights, z)[0]) is not None:
        candidates.append(shortest)
    direction = max((w / np.linalg.norm(w) for w in candidates), key=lambda unit: (z @ unit).min())
    return Separator(
        direction, float((z @ direction).min()), float(np.linalg.norm(z, axis=1).max())
    )


def _separating_weights(x: Floats, targets: Floats, bias: float) -> Floats | None:
    """The answer does not depend on units, but the solver's tolerances do.

    So the units are those of the rows that matter: at first all, then those that defeated it.
    """
    deciding = np.arange(len(x))
    for _ in range(_CHANGES_OF_UNITS):
        centre = np.median(x[deciding], axis=0) * bias
        spread = typical_size(np.abs(x[deciding] - centre))
        z = targets[:, None] * np.column_stack([(x - centre) / spread, np.full(len(x), bias)])
        z /= np.maximum(np.linalg.norm(z, axis=1, keepdims=True), 1e-300)
        w, rows = _for_all_rows(_any_weights, z)
        if w is not None and (z @ w).min() > 0:
            slopes = w[:-1] / spread
            return np.append(slopes, w[-1] * bias - slopes @ centre)
        # Farkas' lemma: no weights separate the rows if some positive mix of them is zero.
        mix = _nearest_mix_to_zero(z[rows])
        if mix is None:
            break
        if (np.abs(mix @ z[rows]) <= _ROUNDING * (mix @ np.abs(z[rows]))).all():
            return None
        deciding = rows[mix > 0]
    raise _undecided()


def _for_all_rows(
    solve: Callable[[Floats], Floats | None], z: Floats
) -> tuple[Floats | None, Ints]:
    """Few rows decide the answer: solve for some, add the worst violators, and repeat."""
    rows = np.arange(0, len(z), max(1, len(z) // _ROWS_A_ROUND))
    for _ in range(_ROUNDS):
        if (w := solve(z[rows])) is None:
            break
        leads = z @ w
        leads[rows] = np.inf
        worst = np.argsort(leads)[:_ROWS_A_ROUND]
        if leads[worst[0]] >= 1 - 1e-6:
            return w, rows
        rows = np.union1d(rows, worst)
    return None, rows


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
    if answer.status == _OUT_OF_TIME:
        raise InputError("The linear program could not decide in time whether a line separates.")
    return np.asarray(answer.x) if answer.success else None


def _nearest_mix_to_zero(z: Floats) -> Floats | None:
    """A share of 0 or more for each row. None where rounding defeats the solver."""
    from scipy.optimize import nnls

    try:
        mix, _ = nnls(np.vstack([z.T, np.ones(len(z))]), np.append(np.zeros(z.shape[1]), 1))
    except RuntimeError:
        return None
    return np.where(mix > 1e-14 * mix.max(), mix, 0.0) if mix.any() else None


def _shortest_weights(z: Floats) -> Floats | None:
    """The shortest such w has the widest margin."""
    if (mix := _nearest_mix_to_zero(z)) is None:
        return None
    # The rows that enter the mix touch the margin, so for them w . z = 1 exactly.
    w = np.linalg.lstsq(z[mix > 0], np.ones((mix > 0).sum()))[0]
    return np.asarray(w, np.float64) if (z @ w).min() > 0 else None


def _undecided() -> InputError:
    return InputError(
        "Whether a line separates these rows cannot be decided: rounding errors are too large."
    )
