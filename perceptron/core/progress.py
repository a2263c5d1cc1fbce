"""What a long run expects to take, how far it has come, and a way to stop it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from perceptron.core.arrays import Floats

DONE, CANCELLED = 0, 1


class CancelledError(Exception):
    """Nobody waits for this run any more, or it is to start again elsewhere."""


@dataclass(frozen=True)
class Progress:
    """The state is an array so that compiled loops can read and write it without the GIL.

    Such a loop adds up to `share` to `state[DONE]`, and leaves early if `state[CANCELLED]` is
    set. Its caller then calls `advance`, so that a cut-off run never becomes a result.
    """

    state: Floats = field(default_factory=lambda: np.zeros(2))
    share: float = 1.0
    admit: Callable[[float, float], None] | None = None  # gets seconds and bytes, and may raise
    between_steps: Callable[[], None] | None = None  # may hold the work up

    def expect(self, seconds: float = 0, nbytes: float = 0) -> None:
        """Says what this step is about to take, so that a server can queue or refuse the work."""
        if self.admit:
            self.admit(seconds / self.share, nbytes)

    @property
    def done(self) -> float:
        return min(float(self.state[DONE]), 1.0)

    def part(self, fraction: float) -> "Progress":
        """The progress of a step that is this fraction of the work."""
        return Progress(self.state, self.share * fraction, self.admit, self.between_steps)

    def advance(self, fraction: float = 0.0) -> None:
        if self.state[CANCELLED]:
            raise CancelledError
        self.state[DONE] += self.share * fraction
        if self.between_steps:
            self.between_steps()

    def cancel(self) -> None:
        self.state[CANCELLED] = 1.0
