"""Online learning: rows arrive in batches, and each batch is visited once."""

from dataclasses import replace

import numpy as np

from perceptron.core.errors import InputError
from perceptron.core.settings import Settings
from perceptron.learners.epochs import Past, Trainer
from perceptron.learners.fitting import begin, rule_of
from perceptron.learners.task import Task


def learns_online(settings: Settings) -> bool:
    """A linear rule does, unless it is one of a vote; and so does any trainer that can resume."""
    if rule_of(settings):
        return settings.multiclass != "pairs"
    start = settings.method.resolved(settings.method.fit)
    return getattr(start, "resume", Trainer.resume) is not Trainer.resume


def learn_batch(task: Task, past: Past | None) -> Past:
    """One epoch in the order given. It need not hold every class."""
    settings = replace(task.settings, order="file", max_updates=0)
    trainer = begin(replace(task, settings=settings, pocket_allowed=False))
    assert isinstance(trainer, Trainer)
    if past:
        trainer.resume(past)
    model = trainer.train(2).model(1)
    if not (model.weights and np.isfinite(model.weights.outputs).all()):
        raise InputError("The weights have diverged. Lower eta, or scale the inputs.")
    return Past(model, (past.steps if past else 0) + len(task.train.y), trainer.latest)
