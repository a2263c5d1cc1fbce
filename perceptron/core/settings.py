"""Every setting of an experiment, declared once, and the presets."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from perceptron.core.errors import InputError, quoted
from perceptron.core.options import (
    Choice,
    Kind,
    Names,
    Numbers,
    Option,
    Options,
    Real,
    Whole,
    option,
)
from perceptron.learners.table import LEARNERS, Learner

MAX_EPOCHS = 100_000
_SHAPE_EVERY_RUN = ("classes", "features", "learner", "seed", "split", "order", "scale")
_FOR_EVERY_LEARNER = ("classes", "features", "learner", "seed", "split", "bayes")


class SplitRule(Kind):
    @property
    def rule(self) -> str:
        return "halves, none, first:N, rows:1,2,3 (from 1) or random:SHARE (between 0 and 1)"

    def read(self, value: Any) -> str:
        method, _, argument = (part.strip() for part in str(value).lower().partition(":"))
        row_number = Whole(1, 10**9).read
        if method in ("halves", "none") and not argument:
            return method
        if method == "first":
            return f"first:{row_number(argument)}"
        if method == "rows" and (rows := argument.replace(",", " ").split()):
            return "rows:" + ",".join(map(str, sorted({row_number(row) for row in rows})))
        if method == "random" and (share := Real(1).read(argument)) < 1:
            return f"random:{share}"
        raise ValueError(value)


@dataclass(frozen=True)
class Settings(Options):
    """How to run an experiment. The defaults are the `letters` preset."""

    classes: tuple[str, ...] = option(
        ("A", "B"),
        Names(),
        "Classes",
        "The classes to tell apart. Of two, the first is +1. Empty: all.",
    )
    features: tuple[str, ...] = option(
        (),
        Names(),
        "Features",
        "The columns to learn from. Empty: all. Two can be drawn as a plane.",
    )
    learner: str = option(
        "classic",
        Choice(LEARNERS),
        "Learner",
        "How the model learns. The linear learners differ only in how far a row moves the weights.",
    )
    eta: float = option(
        0.2, Real(1), "Learning rate (eta)", "How far the weights move at each update."
    )
    seed: int = option(
        0,
        Whole(0, 2**32 - 1),
        "Seed",
        "Fixes all that is random: starting weights, shuffling and a random split.",
    )
    max_epochs: int = option(
        1000,
        Whole(1, MAX_EPOCHS),
        "Epochs at most",
        "An epoch is one pass through the training rows.",
    )
    init: str = option(
        "uniform",
        Choice(("uniform", "normal", "zeros")),
        "Starting weights",
        "Drawn uniformly from (-1, 1), drawn from a standard normal, or all zero.",
    )
    weights: tuple[float, ...] = option(
        (),
        Numbers(),
        "Typed starting weights",
        "One for each input, then the bias. They replace the drawn ones.",
    )
    zero: str = option(
        "positive",
        Choice(("positive", "negative", "mistake")),
        "A sum of exactly 0 is",
        "Positive outputs +1 when the sum is >= 0; negative only when it is > 0. "
        "With mistake, a sum of 0 always updates.",
    )
    step: str = option(
        "error",
        Choice(("error", "target")),
        "Step",
        "Error moves by eta·(t − y)·x, which is 2·eta·t·x. Target moves by eta·t·x, "
        "as most textbooks have it.",
    )
    bias: str = option(
        "yes", Choice(("yes", "no")), "Bias", "Without one, the boundary passes through the origin."
    )
    max_updates: int = option(
        0, Whole(0, 10**9), "Updates at most", "Stop after this many updates. 0: no limit."
    )
    patience: int = option(
        10,
        Whole(0, MAX_EPOCHS),
        "Patience",
        "Stop after this many epochs in a row without a new best training accuracy. 0: never.",
    )
    keep: str = option(
        "pocket",
        Choice(("pocket", "best", "last", "average")),
        "Weights to keep",
        "Pocket: those with the best training accuracy after any update. Best: after any epoch. "
        "Last: where training ended. Average: the mean of all the weights held.",
    )
    order: str = option(
        "file",
        Choice(("file", "shuffled", "by-class", "reshuffled", "random-mistake")),
        "Row order",
        "As in the file, shuffled once, class by class, shuffled for each epoch, "
        "or each time any row that is wrong now.",
    )
    multiclass: str = option(
        "pairs",
        Choice(("pairs", "rest", "argmax")),
        "Many classes by",
        "Pairs: a model for each pair, and a vote. Rest: each class against the others. "
        "Argmax: a weight vector for each class, trained together.",
    )
    expand: str = option(
        "none",
        Choice(("none", "product", "quadratic")),
        "Added inputs",
        "Product adds each product of two inputs; quadratic adds their squares too. "
        "A line through these is a curve in the features.",
    )
    scale: str = option(
        "none",
        Choice(("none", "range", "standard")),
        "Scaling",
        "None, to the range 0 to 1, or to mean 0 and deviation 1. Fitted on training rows only.",
    )
    split: str = option(
        "halves",
        SplitRule(),
        "Split",
        "Which rows train: halves (of each class), first:16000, rows:1,2,3, "
        "random:0.3 (the share that tests) or none (all train).",
    )
    bayes: str = option(
        "gaussian",
        Choice(("gaussian", "categorical")),
        "Naive Bayes",
        "Gaussian fits a bell curve to each feature; categorical counts each value.",
    )
    units: int = option(16, Whole(1, 1000), "Hidden units", "How many lines the network combines.")
    kernel: str = option(
        "rational",
        Choice(("rational", "rbf", "polynomial")),
        "Kernel",
        "At distance d, rational is (1 + gamma·d²/8)^-8 and rbf is exp(−gamma·d²). "
        "Polynomial is (1 + gamma·x·z)^degree.",
    )
    degree: int = option(2, Whole(1, 10), "Degree", "Of the polynomial kernel.")
    gamma: float = option(
        0.0,
        Real(1000, zero_allowed=True),
        "Kernel gamma",
        "How fast a row's influence fades with distance. 0: "
        "chosen from the distance between classes.",
    )
    margin: float = option(
        1.0,
        Real(1000, zero_allowed=True),
        "Margin",
        "Update until the true class leads by this much. 0: on mistakes only.",
    )
    metric: str = option(
        "learned",
        Choice(("learned", "plain")),
        "Kernel metric",
        "Learned discounts the directions in which neighbours of one class differ; "
        "plain is ordinary distance.",
    )
    components: int = option(
        0,
        Whole(0, 1000),
        "Principal components",
        "Where there are more inputs than this, the kernel sees only so many principal "
        "components of them. 0: all inputs.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for kind, names in (("class", self.classes), ("feature", self.features)):
            if len(set(names)) < len(names):
                twice = next(name for i, name in enumerate(names) if name in names[:i])
                raise InputError(
                    f"The same {kind}, {quoted(twice)}, is chosen twice. Pick another."
                )
        if len(self.classes) == 1:
            raise InputError(
                f"Only one class, {quoted(self.classes[0])}, is chosen. Pick two or more."
            )

    @property
    def method(self) -> Learner:
        """The learner's row in the table of learners."""
        return LEARNERS[self.learner]

    def uses(self, name: str) -> bool:
        """Whether that setting can change what the learner does."""
        if name == "degree" and self.kernel != "polynomial":
            return False
        return name in self.method.uses or name in _FOR_EVERY_LEARNER

    @property
    def effective(self) -> Self:
        """With the default for each setting that cannot change this learner's model."""
        idle = [
            name for name in self.declared() if name not in (*self.method.uses, *_SHAPE_EVERY_RUN)
        ]
        changes = {
            name: getattr(Settings, name)
            for name in idle
            if getattr(self, name) != getattr(Settings, name)
        }
        return replace(self, **changes) if changes else self

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A preset's settings, with any changes."""
        cls.check_names(changes)
        return cls(**{**PRESETS[PRESET.read(name)].values, **changes})


class Preset(NamedTuple):
    title: str
    summary: str
    values: dict[str, Any]


_LAB = {
    "classes": (),
    "eta": 0.1,
    "init": "normal",
    "zero": "negative",
    "split": "none",
    "patience": 0,
    "keep": "last",
    "max_epochs": 10_000,
}

PRESETS = {
    "letters": Preset(
        "Letter exercise",
        "The letter exercise: wait 10 epochs for a gain, keep the best weights after any update.",
        {},
    ),
    "letters-strict": Preset(
        "Letter exercise, literally",
        "The letter exercise read literally: stop at the first epoch with no gain, "
        "keep the last weights.",
        {"patience": 1, "keep": "last"},
    ),
    "lab": Preset(
        "Apples and pears lab", "The two-feature lab: train on every row until none is wrong.", _LAB
    ),
    "lab-template": Preset(
        "Lab, as its template",
        "The lab as the course's MATLAB template trains it: on rows 1, 2, 3, 10 and 11.",
        {**_LAB, "split": "rows:1,2,3,10,11"},
    ),
    "playground": Preset(
        "Playground",
        "Every point trains, for up to 200 epochs, from random weights.",
        {**_LAB, "max_epochs": 200},
    ),
    "textbook": Preset(
        "Textbook rule",
        "As most textbooks have it: from zero weights, add t·x whenever t·sum is not above 0.",
        {
            "classes": (),
            "init": "zeros",
            "eta": 1,
            "step": "target",
            "zero": "mistake",
            "split": "none",
            "patience": 0,
            "keep": "last",
        },
    ),
    "all-pairs": Preset(
        "All letters, by vote",
        "One perceptron for each pair of classes, and a vote.",
        {"classes": (), "scale": "range", "keep": "best"},
    ),
    "best": Preset(
        "All letters, most accurate",
        "The kernel perceptron on all 26 letters, trained on the first 16,000 rows.",
        {
            "classes": (),
            "learner": "kernel",
            "split": "first:16000",
            "eta": 0.7,
            "max_epochs": 10,
            "patience": 0,
            "keep": "last",
            "order": "shuffled",
            "components": 30,
        },
    ),
    "network": Preset(
        "All letters, by a network",
        "A network with one hidden layer on all 26 letters, trained on the first 16,000 rows.",
        {
            "classes": (),
            "learner": "network",
            "split": "first:16000",
            "units": 128,
            "eta": 0.02,
            "max_epochs": 12,
            "patience": 0,
            "keep": "best",
            "order": "reshuffled",
            "scale": "standard",
        },
    ),
    "table": Preset(
        "Any table",
        "A safe start for any table: scaled, shuffled, with a margin, averaged. 30% of rows test.",
        {
            "classes": (),
            "learner": "passive-aggressive",
            "scale": "standard",
            "order": "shuffled",
            "split": "random:0.3",
            "max_epochs": 100,
            "init": "zeros",
            "keep": "average",
        },
    ),
}

PRESET = Option(
    "preset", Choice(tuple(PRESETS)), "Preset", "A named set of settings to start from."
)
