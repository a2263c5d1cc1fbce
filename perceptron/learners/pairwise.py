"""How well each pair of classes is told apart, by a model of its own."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.progress import CANCELLED, DONE
from perceptron.learners.compiling import compiled, inner
from perceptron.learners.fitting import begin, fit
from perceptron.learners.linear import Knobs, LinearTrainer, Step, learn
from perceptron.learners.records import Records, start_over
from perceptron.learners.sums import is_right, weighted_sum
from perceptron.learners.tally import fill_tally
from perceptron.learners.task import Examples, Task, merge_pair, target_of
from perceptron.learners.visits import Visits, revisit

_MOST_RECORDED = 10**6  # weights, over all of a pair's epochs


class ByClass(NamedTuple):
    x: Floats
    rows: Ints  # a class after another
    starts: Ints  # where each class begins among them, and last their number

    @classmethod
    def of(cls, examples: Examples, classes: int) -> "ByClass":
        counts = np.bincount(examples.y + 1, minlength=classes + 1)
        return cls(examples.x, np.argsort(examples.y, kind="stable"), counts.cumsum())


def score_pairs(task: Task, pairs: Ints) -> Floats:
    """Each pair's accuracy on its test rows, or on its training rows if it has none."""
    step = task.progress.part(1 / len(pairs))
    plus, minus = np.argsort(np.bincount(task.train.y))[-2:]
    largest = begin(task.pair(plus, minus, step))
    if isinstance(largest, LinearTrainer) and _needs_no_driver(largest):
        return _in_one_call(task, pairs, largest)
    accuracies = []
    for plus, minus in pairs.tolist():
        pair, test = task.pair(plus, minus, step), task.pairs_test_rows(plus, minus)
        scored = test if len(test.y) else pair.train
        accuracies.append(scored.count_right(fit(pair).model.predict(scored.x)) / len(scored.y))
    return np.array(accuracies)


def _needs_no_driver(trainer: LinearTrainer) -> bool:
    """The loop itself fills the pocket, and stops at the latest where the driver would."""
    settings = trainer.task.settings
    return (
        len(trainer.records.pocket) > 0
        and trainer.rule.mistake_driven
        and not (trainer.visits.at_random or settings.max_updates)
        and settings.max_epochs * len(trainer.w) <= _MOST_RECORDED
    )


def _in_one_call(task: Task, pairs: Ints, largest: LinearTrainer) -> Floats:
    """Each pair reuses the largest one's arrays. A server's pages are drawn meanwhile."""
    epochs, progress, (x, y) = task.settings.max_epochs + 1, task.progress, largest.task.train
    room = np.empty_like(x), np.empty_like(y), largest.targets, np.empty_like(largest.w)
    run = (
        largest.w,
        largest.knobs,
        largest.visits,
        largest.records.with_room(epochs, len(largest.w)),
        largest.rule.exact_between(largest.task, largest.w, epochs),
    )
    train, test = (ByClass.of(part, task.classes) for part in (task.train, task.test))
    accuracies, score = np.empty(len(pairs)), _compile_loop(largest.rule.step)
    score(train, test, pairs, room, run, accuracies, progress.state, progress.share)
    progress.advance()
    return accuracies


@cache
def _compile_loop(rule: Step) -> Callable[..., None]:
    inner(rule)

    @compiled()
    def score_pockets(
        train: ByClass,
        test: ByClass,
        pairs: Ints,
        room: tuple[Floats, Ints, Floats, Floats],
        run: tuple[Floats, Knobs, Visits, Records, tuple[float, float]],
        accuracies: Floats,
        progress: Floats,
        share: float,
    ) -> None:
        (x, y, targets, w), (start, knobs, visits, records, exact) = room, run
        for pair in range(len(pairs)):
            if progress[CANCELLED]:
                return
            plus, minus = pairs[pair, 0], pairs[pair, 1]
            pluses = train.rows[train.starts[plus] : train.starts[plus + 1]]
            minuses = train.rows[train.starts[minus] : train.starts[minus + 1]]
            rows = len(pluses) + len(minuses)
            merge_pair(train.x, pluses, minuses, x, y)
            for row in range(rows):
                targets[row] = target_of(y[row])
            for i in range(len(w)):
                w[i] = start[i]
            fill_tally(records.tally, x[:rows], targets)
            start_over(records, rows)
            learn(rule, x[:rows], targets, w, knobs, revisit(visits, rows), records, exact)
            scored = test if _count(test, plus) + _count(test, minus) else train
            right = _right(scored, plus, 1.0, records.pocket, knobs)
            right += _right(scored, minus, -1.0, records.pocket, knobs)
            accuracies[pair] = right / (_count(scored, plus) + _count(scored, minus))
            progress[DONE] += share / len(pairs)

    return score_pockets


@inner
def _count(part: ByClass, of_class: int) -> int:
    return part.starts[of_class + 1] - part.starts[of_class]  # type: ignore[no-any-return]


@inner
def _right(part: ByClass, of_class: int, target: float, w: Floats, knobs: Knobs) -> int:
    right = 0
    for row in part.rows[part.starts[of_class] : part.starts[of_class + 1]]:
        right += is_right(weighted_sum(part.x[row], w), target, knobs.output_at_zero)
    return right
