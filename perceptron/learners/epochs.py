"""The one epoch driver: it records the history, stops, keeps a model and reports progress.

A trainer runs several epochs at a call, because a call costs more than an epoch on a small table.
It is never asked for more than patience allows, unless it minds that itself.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.learners.model import Model, Weights
from perceptron.learners.task import Task
from perceptron.learners.visits import UPDATES

_FIRST_CALL_EPOCHS = 64
_DIVERGED = 1e12  # times the loss at the start


class Figures(NamedTuple):
    """One entry an epoch."""

    train_correct: Ints
    test_correct: Ints
    finished: Flags  # nothing is left to learn
    loss: Floats | None = None


class Pocketed(NamedTuple):
    model: Model
    update: int  # how many updates had been made when it was found


class Epochs(ABC):
    """Some epochs in a row, just trained."""

    counts: Ints  # epochs by (STEPS, UPDATES), since the run began
    idle: Flags  # whether each epoch after epoch 0 made no update

    @abstractmethod
    def model(self, epoch: int) -> Model: ...

    @abstractmethod
    def figures(self) -> Figures: ...

    def pocket(self, epoch: int) -> Pocketed | None:
        return None

    @property
    def lines(self) -> Floats | None:
        """Epochs by weights, if each model is one perceptron. Such can be scored all at once."""
        return None

    def loss(self, totals: Floats) -> Floats | None:
        """From the sums of `lines` for the training rows."""
        return None

    def answers(self, model: Model, task: Task) -> tuple[Ints, Ints]:
        """For the training rows and the test rows."""
        return model.predict(task.train.x), model.predict(task.test.x)


class Past(NamedTuple):
    """What training on earlier rows has left."""

    model: Model
    steps: int
    latest: Floats | None = None  # a linear rule's own weights, where `model` may be their mean

    @property
    def weights(self) -> Weights:
        assert self.model.weights
        return self.model.weights


class Trainer(ABC):
    epochs_at_once = 1  # as many as keep a call short enough for progress and cancelling
    minds_patience = False  # whether it returns early, with fewer epochs, when patience runs out
    loss_name = ""
    averaged = False  # whether each epoch's model is the mean of all the weights so far

    @abstractmethod
    def train(self, epochs: int) -> Epochs:
        """That many more. The very first is epoch 0, in which no row is visited."""

    def resume(self, past: Past) -> None:
        """Start from there. Only a learner that can learn online has this."""
        raise NotImplementedError

    @property
    def latest(self) -> Floats | None:
        """For `Past`."""
        return None


@dataclass(frozen=True)
class History:
    """One entry an epoch, from epoch 0, which is before any update."""

    updates: Ints  # made during the epoch
    train_correct: Ints  # rows right after it
    test_correct: Ints
    loss: Floats | None
    loss_name: str
    steps: int
    stop: str  # perfect, patience, max_epochs, max_updates or diverged
    kept: str  # last, best, pocket or average
    kept_epoch: int  # for the pocket, the epoch during which it was filled
    kept_update: int

    @property
    def last_epoch(self) -> int:
        return len(self.updates) - 1

    @property
    def best_epoch(self) -> int:
        return int(self.train_correct.argmax())


class PairFigures(NamedTuple):
    """Of a vote. One entry for each pair of classes."""

    pairs: Ints
    train_accuracy: Floats
    test_accuracy: Floats
    epochs: Ints
    updates: Ints
    stop: list[str]


class Fit(NamedTuple):
    model: Model
    train_predicted: Ints
    test_predicted: Ints
    history: History | None = None
    pair_figures: PairFigures | None = None
    tied: Flags | None = None  # of a vote: the test rows, or else training rows, that were tied


# It gets an epoch's number, its batch and its place there.
Watcher = Callable[[int, Epochs, int], None]


def drive(trainer: Trainer, task: Task, watch: Watcher | None = None) -> Fit:
    settings = task.settings
    records: list[tuple[int, int, int, int, float]] = []
    best_epoch, most_correct, stop, left = 0, -1, "", 1.0
    while not stop:
        end = min(settings.max_epochs, best_epoch + (settings.patience or settings.max_epochs))
        # Calls grow from small, since a run that finishes early wastes the rest of its last call.
        allowed = settings.max_epochs if trainer.minds_patience else end
        wanted = min(allowed + 1 - len(records), _FIRST_CALL_EPOCHS + 3 * len(records))
        batch = trainer.train(min(wanted, trainer.epochs_at_once))
        figures = batch.figures()
        losses = np.zeros(len(batch.counts)) if figures.loss is None else figures.loss
        columns = (*batch.counts.T, figures.train_correct, figures.test_correct, losses)
        finished = figures.finished.tolist()
        for place, record in enumerate(zip(*(each.tolist() for each in columns), strict=True)):
            epoch, (_, updates, correct, _, loss) = len(records), record
            if loss and records and not loss <= _DIVERGED * max(records[0][-1], 1):  # NaN too
                stop = "diverged"
                break
            records.append(record)
            last = batch, place
            if watch:
                watch(epoch, batch, place)
            if correct > most_correct:
                best_epoch, most_correct, best = epoch, correct, last
            if stop := _reason_to_stop(task, epoch, best_epoch, updates, finished[place]):
                break
        # With patience the last epoch is not known, so each call is taken for a part of the rest.
        to_come = max(end + 1 - len(records), 0)
        share = left if stop else left * len(finished) / (to_come + 2 * len(finished))
        task.progress.advance(share)
        left -= share
    return _keep(task, trainer, np.array(records), stop, best_epoch, best, last)


def _reason_to_stop(task: Task, epoch: int, best_epoch: int, updates: int, finished: bool) -> str:
    settings = task.settings
    if finished:
        return "perfect"
    if 0 < settings.max_updates <= updates:
        return "max_updates"
    if 0 < settings.patience <= epoch - best_epoch:
        return "patience"
    return "max_epochs" if epoch >= settings.max_epochs else ""


def _keep(
    task: Task,
    trainer: Trainer,
    records: Floats,
    stop: str,
    best_epoch: int,
    best: tuple[Epochs, int],
    last: tuple[Epochs, int],
) -> Fit:
    """A learner with no pocket, or no average, keeps its best epoch in place of one."""
    steps, updates, train_correct, test_correct = records[:, :4].T.astype(np.int64)
    if pocket := last[0].pocket(last[1]):
        kept, model, kept_update = "pocket", pocket.model, pocket.update
        kept_epoch = bisect_left(updates, kept_update)
        on_train, on_test = last[0].answers(model, task)
    else:
        keep = task.settings.keep
        kept = keep if keep == "last" or (keep == "average" and trainer.averaged) else "best"
        batch, place = best if kept == "best" else last
        kept_epoch = best_epoch if kept == "best" else len(records) - 1
        model, kept_update = batch.model(place), int(updates[kept_epoch])
        on_train, on_test = batch.answers(model, task)
        # A trainer's running scores may round a near tie the other way than its model does.
        train_correct[kept_epoch] = task.train.count_right(on_train)
        test_correct[kept_epoch] = task.test.count_right(on_test)
    updates[1:] -= updates[:-1].copy()
    loss = records[:, 4] if trainer.loss_name else None
    history = History(
        updates,
        train_correct,
        test_correct,
        loss,
        trainer.loss_name,
        int(steps[-1]),
        stop,
        kept,
        kept_epoch,
        kept_update,
    )
    return Fit(model, on_train, on_test, history)


def idle_epochs(counts: Ints, before: int | None) -> Flags:
    """`before` is the count of updates before these epochs, or None if they start with epoch 0."""
    updates = counts[:, UPDATES]
    idle = np.empty(len(updates), bool)
    idle[0], idle[1:] = updates[0] == before, updates[1:] == updates[:-1]
    return idle
