"""Can a line separate the training rows, and if so, how many mistakes can it take to find one?

Each row is taken as z = target * (inputs, 1), so weights w separate the rows when every w . z > 0.
That is a linear program. It is solved by non-negative least squares, which gives either the weights
or a proof that there are none, and copes with near-equal columns where a simplex solver stalls.
"""

import math
from dataclasses import dataclass

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.errors import InputError
from perceptron.experiment.split import Problem
from perceptron.learners.metric import typical_size

MAX_INPUTS = 200
_ROWS_A_ROUND = 200
_CHANGES_OF_UNITS = 4
_ROUNDING = 1e-11  # of a sum, as a share of its terms
_NEGLIGIBLE_SHARES = (0, 1e-12, 1e-9, 1e-6)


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
    if (shortest := _for_all_rows(z)[0]) is not None:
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
        w, rows = _for_all_rows(z)
        if w is not None and (z @ w).min() > 0:
            slopes = w[:-1] / spread
            return np.append(slopes, w[-1] * bias - slopes @ centre)
        mix = _nearest_mix_to_zero(z[rows])
        if mix is None:
            break
        # Rounding gives tiny shares to rows that play no part, and those can spoil the proof.
        parts = mix[:, None] * z[rows]
        if any(_cancel_out(parts[mix > share * mix.max()]) for share in _NEGLIGIBLE_SHARES):
            return None
        deciding = rows[mix > 0]
    raise InputError(
        "Whether a line separates these rows cannot be decided: rounding errors are too large."
    )


def _cancel_out(z: Floats) -> bool:
    """Farkas' lemma: no weights separate the rows if some positive mix of them is zero."""
    z = z / np.maximum(np.abs(z).sum(axis=0), 1e-300)  # so that a small column is solved as exactly
    mix = _nearest_mix_to_zero(z)
    return mix is not None and bool((np.abs(mix @ z) <= _ROUNDING * (mix @ np.abs(z))).all())


def _for_all_rows(z: Floats) -> tuple[Floats | None, Ints]:
    """Few rows decide the answer: solve for some, add the worst violators, and repeat."""
    rows = np.arange(0, len(z), max(1, len(z) // _ROWS_A_ROUND))
    while (w := _shortest_weights(z[rows])) is not None:
        leads = z @ w
        leads[rows] = np.inf
        worst = np.argsort(leads)[: max(_ROWS_A_ROUND, len(rows) // 4)]
        if leads[worst[0]] >= 1 - 1e-6:
            break
        rows = np.union1d(rows, worst)
    return w, rows


def _nearest_mix_to_zero(z: Floats) -> Floats | None:
    """A share of 0 or more for each row. None where rounding defeats the solver."""
    from scipy.optimize import nnls  # slow to import

    try:
        mix, _ = nnls(np.vstack([z.T, np.ones(len(z))]), np.append(np.zeros(z.shape[1]), 1))
    except RuntimeError:
        return None
    return np.where(mix > 1e-14 * mix.max(), mix, 0.0) if mix.any() else None


def _shortest_weights(z: Floats) -> Floats | None:
    """Of all w with every w . z >= 1, the shortest has the widest margin."""
    if (mix := _nearest_mix_to_zero(z)) is None:
        return None
    # The rows that enter the mix touch the margin, so for them w . z = 1 exactly.
    w = np.linalg.lstsq(z[mix > 0], np.ones((mix > 0).sum()))[0]
    return np.asarray(w, np.float64) if (z @ w).min() > 0 else None
