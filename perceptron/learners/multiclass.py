"""Wrappers that make any two-class learner tell many classes apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.caching import cached_property
from perceptron.core.threads import in_parallel
from perceptron.learners.argmax import ArgmaxModel, best_class
from perceptron.learners.compiling import compiled, inner
from perceptron.learners.epochs import Epochs, Figures, Fit, PairFigures, Past, Trainer
from perceptron.learners.model import Model, Weights
from perceptron.learners.sums import class_leads, sums
from perceptron.learners.task import Examples, Task

_SUMS_A_BLOCK = 200_000  # so that they stay in the processor's cache
_SUMS_A_CALL = 4 * 10**6


@dataclass(frozen=True, eq=False)
class Team(Model):
    """Two-class models that answer together."""

    members: Sequence[Model]

    @cached_property
    def _lines(self) -> tuple[Floats, float] | None:
        """If each member is one perceptron: their weights, and their output at a sum of 0."""
        found = [member.weights for member in self.members]
        lines = [each for each in found if each and each.single is not None]
        if len(lines) < len(found):
            return None
        return np.vstack([each.outputs for each in lines]), lines[0].output_at_zero

    def leads(self, x: Floats) -> Floats:
        """Members by rows: above 0 speaks for the member's first class."""
        if self._lines:
            return sums(x, self._lines[0])
        return np.array([member.scores(x) @ [0.5, -0.5] for member in self.members])

    @property
    def nbytes(self) -> int:
        return 2 * sum(member.nbytes + 100 for member in self.members)


# Each pair of classes has its own model, and they vote.


def class_pairs(classes: int) -> Ints:
    """(0, 1), (0, 2), ... The first of a pair is its +1."""
    return np.column_stack(np.triu_indices(classes, 1))


class Count(NamedTuple):
    winners: Ints
    tied: Flags  # whether it took a tie-break
    pairs_right: Ints  # for each pair, how many rows of its two classes it got right


@dataclass(frozen=True, eq=False)
class Vote(Team):
    pairs: Ints
    measure = "Pairs won"
    gradual = False

    def scores(self, x: Floats) -> Floats:
        won, (plus, minus) = self._won(self.leads(x)).T, np.eye(self.classes)[self.pairs.T]
        return np.asarray(won @ (plus - minus) + minus.sum(axis=0))

    def predict(self, x: Floats) -> Ints:
        return self.count(x, np.full(len(x), -1)).winners

    def count(self, x: Floats, y: Ints) -> Count:
        found = Count(
            np.empty(len(x), np.int64), np.empty(len(x), bool), np.zeros(len(self.pairs), np.int64)
        )
        block = max(64, _SUMS_A_BLOCK // len(self.pairs))
        for rows in (slice(first, first + block) for first in range(0, len(x), block)):
            leads = self.leads(x[rows])
            part = Count(found.winners[rows], found.tied[rows], found.pairs_right)
            votes = np.zeros((self.classes, leads.shape[1]))
            _elect(
                leads, self._won(leads), y[rows], self.pairs, votes, np.empty(self.classes), part
            )
        return found

    @property
    def classes(self) -> int:
        return int(self.pairs[-1, 1]) + 1

    def _won(self, leads: Floats) -> Flags:
        return leads > 0 if self._lines and self._lines[1] < 0 else leads >= 0

    @property
    def weights(self) -> Weights | None:
        return self._lines and Weights(self._lines[0], self.pairs, self._lines[1])


@compiled()
def _elect(
    leads: Floats, won: Flags, y: Ints, pairs: Ints, votes: Floats, margins: Floats, count: Count
) -> None:
    for pair in range(len(pairs)):
        plus, minus, wins, right = pairs[pair, 0], pairs[pair, 1], won[pair], 0
        for_plus, for_minus = votes[plus], votes[minus]
        for row in range(len(y)):
            for_plus[row] += wins[row]
            for_minus[row] += not wins[row]
            right += y[row] == (plus if wins[row] else minus)
        count.pairs_right[pair] += right
    for row in range(len(y)):
        leader = best_class(votes[:, row], -1)
        count.tied[row] = votes[best_class(votes[:, row], leader), row] == votes[leader, row]
        if count.tied[row]:
            leader = _break_tie(votes[:, row], leads[:, row], pairs, leader, margins)
        count.winners[row] = leader


@inner
def _break_tie(votes: Floats, leads: Floats, pairs: Ints, leader: int, margins: Floats) -> int:
    """The tied class with the largest margin, summed over its contests with the other tied classes.

    Wins over classes that are out of the running say little, and counting them costs accuracy.
    """
    for each in range(len(votes)):
        margins[each] = 0.0 if votes[each] == votes[leader] else -np.inf
    for pair in range(len(pairs)):
        plus, minus = pairs[pair, 0], pairs[pair, 1]
        if votes[plus] == votes[minus] == votes[leader]:
            margins[plus] += leads[pair]
            margins[minus] -= leads[pair]
    return best_class(margins, -1)


def fit_pairs(fit: Callable[[Task], Fit], task: Task) -> Fit:
    pairs = class_pairs(task.classes)
    share = task.progress.part(1 / len(pairs))

    def fit_pair(pair: list[int]) -> tuple[Model, float, int, int, str]:
        part = task.pair(pair[0], pair[1], share)
        model, answers, _, history, *_ = fit(part)
        accuracy = part.train.count_right(answers) / len(answers)
        if history is None:
            return model, accuracy, 0, 0, ""
        return model, accuracy, history.last_epoch, int(history.updates.sum()), history.stop

    products = 16 * task.train.x.size / task.classes * min(task.settings.max_epochs, 30)
    members, accuracy, epochs, updates, stops = zip(
        *in_parallel(fit_pair, pairs.tolist(), products), strict=True
    )
    model, test_y = Vote(members, pairs), task.test.y
    on_train, on_test = in_parallel(
        lambda part: model.count(*part), (task.train, task.test), task.train.x.size * len(pairs)
    )
    tested = np.bincount(test_y, minlength=task.classes)[pairs].sum(axis=1)
    test_accuracy = on_test.pairs_right / np.where(tested, tested, np.nan)
    figures = PairFigures(
        pairs, np.array(accuracy), test_accuracy, np.array(epochs), np.array(updates), list(stops)
    )
    tied = on_test.tied if len(test_y) else on_train.tied
    return Fit(model, on_train.winners, on_test.winners, None, figures, tied)


# Each class has its own model against the rest, and the surest wins.


class Rest(Team):
    def scores(self, x: Floats) -> Floats:
        return self.leads(x).T

    def predict(self, x: Floats) -> Ints:
        return ArgmaxModel(self._lines[0]).predict(x) if self._lines else super().predict(x)

    @property
    def weights(self) -> Weights | None:
        return self._lines and Weights(self._lines[0])


class RestTrainer(Trainer):
    """The members take each epoch together, so that the whole has a curve and a best epoch."""

    def __init__(self, members: Sequence[Trainer], task: Task) -> None:
        self.members, self.task, self.loss_name = members, task, members[0].loss_name
        self.averaged = members[0].averaged
        rows = len(task.train.y) + len(task.test.y)
        self.epochs_at_once = 2 + min(
            members[0].epochs_at_once // len(members), _SUMS_A_CALL // (rows * len(members))
        )

    def train(self, epochs: int) -> "RestEpochs":
        task, values = self.task, 8 * self.task.train.x.size * epochs
        batches = in_parallel(lambda member: member.train(epochs), self.members, values)
        counts = np.sum([batch.counts for batch in batches], axis=0)
        return RestEpochs(
            task,
            batches,
            counts,
            np.all([batch.idle for batch in batches], axis=0),
            bool(self.loss_name),
        )

    def resume(self, past: Past) -> None:
        assert isinstance(past.model, Rest)
        for each, (member, model) in enumerate(zip(self.members, past.model.members, strict=True)):
            member.resume(
                Past(model, past.steps, None if past.latest is None else past.latest[each])
            )

    @property
    def latest(self) -> Floats:
        return np.array([member.latest for member in self.members])


@dataclass(eq=False)
class RestEpochs(Epochs):
    task: Task
    batches: list[Epochs]
    counts: Ints
    idle: Flags
    has_loss: bool

    def model(self, epoch: int) -> Rest:
        return Rest([batch.model(epoch) for batch in self.batches])

    def figures(self) -> Figures:
        loss = np.mean(np.array(self._losses()), axis=0) if self.has_loss else None
        return Figures(
            self._correct(self.task.train), self._correct(self.task.test), self.idle, loss
        )

    @cached_property
    def _lines(self) -> Floats | None:
        """Epochs by members by weights. One pass over the rows then scores them all."""
        lines = [lines for batch in self.batches if (lines := batch.lines) is not None]
        return np.stack(lines, axis=1) if lines else None

    def _losses(self) -> list[Floats | None]:
        if self._lines is None:
            return [batch.figures().loss for batch in self.batches]
        totals, members = sums(self.task.train.x, np.concatenate(self._lines)), len(self.batches)
        return [batch.loss(totals[each::members]) for each, batch in enumerate(self.batches)]

    def _correct(self, examples: Examples) -> Ints:
        if self._lines is not None:
            return class_leads(*examples, self._lines)[0]
        models = map(self.model, range(len(self.counts)))
        return np.array([examples.count_right(model.predict(examples.x)) for model in models])
