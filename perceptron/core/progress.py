"""How far a long run has come, and a way to stop it from another thread."""

from dataclasses import dataclass, field

import numpy as np

from perceptron.core.arrays import Floats

DONE, CANCELLED = 0, 1


class CancelledError(Exception):
    """Nobody waits for this run any more."""


@dataclass(frozen=True)
class Progress:
    """The state is an array so that compiled loops can read and write it without the GIL.

    Such a loop adds up to `share` to `state[DONE]`, and leaves early if `state[CANCELLED]` is
    set. Its caller then calls `advance`, so that a cut-off run never becomes a result.
    """

    state: Floats = field(default_factory=lambda: np.zeros(2))
    share: float = 1.0

    @property
    def done(self) -> float:
        return min(float(self.state[DONE]), 1.0)

    def part(self, fraction: float) -> "Progress":
        """The progress of a step that is this fraction of the work."""
        return Progress(self.state, self.share * fraction)

    def advance(self, fraction: float = 0.0) -> None:
        if self.state[CANCELLED]:
            raise CancelledError
        self.state[DONE] += self.share * fraction

    def cancel(self) -> None:
        self.state[CANCELLED] = 1.0
