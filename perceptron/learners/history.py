"""When training stops, and what it leaves on record. Linear and kernel learners share both."""

from dataclasses import dataclass
from typing import NamedTuple

from perceptron.core.arrays import Ints
from perceptron.learners.compiling import compiled

STOPS = ("perfect", "patience", "max_epochs")
PERFECT, PATIENCE, MAX_EPOCHS, GO_ON = 0, 1, 2, -1


class StopRule(NamedTuple):
    max_epochs: int
    patience: int
    keep_best: bool


@compiled(inline="always")
def stop_reason(rule: StopRule, epoch: int, best_epoch: int, nothing_to_learn: bool) -> int:
    """A place in STOPS, or GO_ON."""
    if nothing_to_learn:
        return PERFECT
    if rule.patience and epoch - best_epoch >= rule.patience:
        return PATIENCE
    return MAX_EPOCHS if epoch >= rule.max_epochs else GO_ON


@dataclass(frozen=True)
class History:
    """One entry an epoch, from epoch 0, which is before any update."""

    mistakes: Ints  # updates made during the epoch
    train_correct: Ints  # rows right after it
    test_correct: Ints
    kept_epoch: int
    stop: str  # one of STOPS

    @property
    def last_epoch(self) -> int:
        return len(self.mistakes) - 1
