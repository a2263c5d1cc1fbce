"""The table of learners. Settings, flags, the sidebar, limits and wording all follow from it.

Rows name their code instead of importing it, so that `perceptron --help` need not wait for Numba.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from perceptron.learners import costs


class Learner(NamedTuple):
    title: str
    sentence: str
    uses: tuple[str, ...]  # the settings that it reads, beside those that choose the rows
    cost: Callable[[costs.Size], float]  # in seconds
    fit: str  # "module:name" of what takes a Task and returns a Model, or a Trainer of epochs
    two_classes: bool = True  # For more, a wrapper from multiclass.py is put round it.
    code: tuple[str, ...] = ()  # what the dashboard shows as its source, if not just `fit`
    suits: Mapping[str, Any] = {}  # where its good settings differ from the `table` preset's

    @staticmethod
    @cache
    def resolved(name: str) -> Any:
        """A module with no dot in its name is one of this package's."""
        module, _, _ = name.partition(":")
        return resolve_name(name if "." in module else f"{__package__}.{name}")


_EPOCHS = ("eta", "max_epochs", "max_updates", "patience", "keep", "order", "scale", "expand")
_LINEAR = (*_EPOCHS, "init", "weights", "bias", "multiclass")
_LOOP = "linear:learn"

LEARNERS = {
    "classic": Learner(
        "Classic perceptron",
        "At each mistake, moves the weights towards getting that row right.",
        (*_LINEAR, "step", "zero"),
        costs.linear,
        "rules:CLASSIC",
        suits={"keep": "best"},
        code=("rules:perceptron", _LOOP),
    ),
    "averaged": Learner(
        "Averaged perceptron",
        "Trains as the classic one does, but answers with the mean of all the weights it held.",
        (*_LINEAR, "step", "zero"),
        costs.averaged,
        "rules:AVERAGED",
        code=("rules:perceptron", _LOOP),
    ),
    "margin": Learner(
        "Margin perceptron",
        "Also moves for a row that is right by too little, which keeps the line clear of the rows.",
        (*_LINEAR, "step", "margin"),
        costs.linear,
        "rules:MARGIN",
        code=("rules:margin_perceptron", _LOOP),
    ),
    "passive-aggressive": Learner(
        "Passive-aggressive learner",
        "Moves just far enough to get the row right by the margin, but no further than eta (MIRA).",
        (*_LINEAR, "margin"),
        costs.linear,
        "rules:PASSIVE_AGGRESSIVE",
        code=("rules:passive_aggressive", _LOOP),
    ),
    "adaline": Learner(
        "Adaline",
        "Moves at every row, to bring the sum itself closer to the target (the delta rule).",
        _LINEAR,
        costs.at_every_row,
        "rules:ADALINE",
        code=("rules:adaline", _LOOP),
        suits={"eta": 0.001},
    ),
    "logistic": Learner(
        "Logistic regression",
        "Puts a sigmoid in place of the step, and moves by how unsure of the right answer it is.",
        _LINEAR,
        costs.at_every_row,
        "rules:LOGISTIC",
        code=("rules:logistic", _LOOP),
        suits={"eta": 0.05},
    ),
    "kernel": Learner(
        "Kernel perceptron",
        "Compares a row with the training rows that it once got wrong, so boundaries can curve.",
        (*_EPOCHS, "kernel", "degree", "gamma", "margin", "metric", "components"),
        costs.kernel,
        "kernel:KernelTrainer",
        two_classes=False,
        code=("kernel:learn_epoch",),
        suits={"eta": 0.7, "max_epochs": 10, "patience": 0, "keep": "last", "components": 30},
    ),
    "network": Learner(
        "Neural network",
        "Learns one hidden layer of units by backpropagation, and draws its line through those.",
        (*_EPOCHS, "units"),
        costs.network,
        "network:NetworkTrainer",
        two_classes=False,
        code=("network:learn_row",),
        suits={"eta": 0.02, "units": 128, "max_epochs": 20, "order": "reshuffled"},
    ),
    "naive-bayes": Learner(
        "Naive Bayes",
        "The baseline: learns each feature's spread in each class, and judges each feature alone.",
        ("bayes",),
        costs.naive_bayes,
        "naive_bayes:fit",
        two_classes=False,
        code=("naive_bayes:fit_gaussian", "naive_bayes:fit_categorical"),
    ),
}
BASELINE = "naive-bayes"  # what every result is compared with
