"""Gallant's pocket: the weights that get the most training rows right, after any update.

Scoring every row after every update would cost many times the training. But most updates leave
weights that are far worse than the pocket's, and the first few rows show that.
"""

import numpy as np

from perceptron.core.arrays import Floats
from perceptron.learners.compiling import inner
from perceptron.learners.tally import Tally, count_wrong

# After the weights: how many rows they get wrong, and their update's number.
WRONG, UPDATE = -2, -1
NO_POCKET = np.empty(0)


def empty_pocket(weights: int) -> Floats:
    """Any weights are better than these."""
    return np.array([np.inf] * (weights + 2))


@inner
def offer(pocket: Floats, tally: Tally, x: Floats, w: Floats, update: int) -> None:
    wrong = count_wrong(tally, x, w, pocket[WRONG])
    if wrong < pocket[WRONG]:
        for i in range(len(w)):
            pocket[i] = w[i]
        pocket[WRONG], pocket[UPDATE] = wrong, update
