"""A printout to try the check on."""

from dataclasses import replace

from perceptron.analysis.steps import Paging, steps_of
from perceptron.core.dataset import Dataset
from perceptron.core.settings import Settings
from perceptron.experiment.run import run


def half_step_example(data: Dataset, settings: Settings) -> tuple[str, str]:
    """Starting weights and the first updates of a program whose step is half the right size."""
    result = run(data, replace(settings, learner="classic", eta=settings.eta / 2, max_epochs=5))
    weights = steps_of(result, Paging.of(result).span(0)).weights
    start, *lines = (" ".join(f"{w:.4f}" for w in each) for each in weights[:9])
    return start, "\n".join(lines or [start])
