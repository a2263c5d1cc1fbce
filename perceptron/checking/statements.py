"""What a printout says in words: its eta, its threshold, its epochs, and that it has converged."""

import re

import numpy as np

from perceptron.checking.printout import Printout

# Not a bare "rate", which may be the last word of "error rate".
_ETA = r"eta|η|lr|alpha|\u03b1|l_?rate|learn\w*rate|lernrate|\w*greitis"
_THRESHOLD = r"thr\w*|theta|θ|slenkstis"
_SUCCESS = re.compile(
    r"(?<!not )(?<!n't )(?<!never )(?<!not yet )\b(?:converged|no (?:more )?errors|konvergavo)\b"
    r"(?![\"' ]*[:=?]\s*(?:false|no|0)\b)"
)


def etas(printout: Printout) -> list[float]:
    return [eta for eta in _constants(printout, _ETA) if eta > 0]


def thresholds(printout: Printout) -> list[float]:
    return _constants(printout, _THRESHOLD)


def _constants(printout: Printout, names: str) -> list[float]:
    """The one number that such a label always has. A vector called theta is no threshold."""
    values = np.unique(printout.values[printout.labelled(names)])
    return [float(values[0])] if len(values) == 1 and np.isfinite(values[0]) else []


def epochs_apart(printout: Printout, sets: int) -> int | None:
    """The stride of a counter that is printed with each of so many sets."""
    for places in printout.by_slot(sets - 1):
        strides = np.diff(printout.values[places[1:]])  # The first may be that of the start.
        is_counter = printout.whole[places].all() and len(set(strides)) == 1 and strides[0] > 0
        if is_counter and len(places) <= sets + 1:
            return int(strides[0])
    return None


def after_success(printout: Printout, line: int) -> str | None:
    """What follows a claim of success on that line or later, if there is such a claim."""
    ending = " ".join(printout.text.lower().splitlines()[line - 1 :])
    claim = _SUCCESS.search(ending)
    return ending[claim.end() :] if claim else None
