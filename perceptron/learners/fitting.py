"""From a task to a fitted model: the learner's row, a wrapper if it needs one, and the driver."""

import inspect

from perceptron.core.errors import InputError
from perceptron.core.settings import Settings
from perceptron.learners.argmax import ArgmaxTrainer
from perceptron.learners.epochs import Fit, Trainer, Watcher, drive
from perceptron.learners.linear import Rule
from perceptron.learners.model import Model
from perceptron.learners.multiclass import Rest, RestTrainer, fit_pairs
from perceptron.learners.table import LEARNERS
from perceptron.learners.task import Task


def wrapper(settings: Settings, classes: int) -> str:
    """pairs, rest or argmax; or empty where the learner needs none."""
    return settings.multiclass if classes > 2 and settings.method.two_classes else ""


def fit(task: Task, watch: Watcher | None = None) -> Fit:
    if wrapper(task.settings, task.classes) == "pairs":
        return fit_pairs(fit, task)
    begun = begin(task)
    if isinstance(begun, Trainer):
        return drive(begun, task, watch)
    task.progress.advance(1)
    return Fit(begun, begun.predict(task.train.x), begun.predict(task.test.x))


def begin(task: Task) -> Trainer | Model:
    learner, kind = task.settings.method, wrapper(task.settings, task.classes)
    start = learner.resolved(learner.fit)
    if kind == "rest":
        members = [start(task.against_rest(plus)) for plus in range(task.classes)]
        return RestTrainer(members, task) if isinstance(members[0], Trainer) else Rest(members)
    if kind == "argmax":
        if not isinstance(start, Rule):
            raise InputError(f"{learner.title} has no weights for argmax. Choose pairs or rest.")
        return ArgmaxTrainer(start, task)
    return start(task)  # type: ignore[no-any-return]


def rule_of(settings: Settings) -> Rule | None:
    """A learner with a linear rule can be followed step by step."""
    start = settings.method.resolved(settings.method.fit)
    return start if isinstance(start, Rule) else None


def source_code(learner: str) -> list[str]:
    """The code that really runs."""
    row = LEARNERS[learner]
    found = (row.resolved(name) for name in row.code or (row.fit,))
    return [
        inspect.getsource(getattr(each, "py_func", getattr(each, "step", each))) for each in found
    ]
