"""Ready-made experiments, each with something to notice. The tests check that it shows."""

from typing import NamedTuple


class Stop(NamedTuple):
    label: str
    page: str
    query: dict[str, str]


class Lesson(NamedTuple):
    title: str
    look_for: str
    stops: tuple[Stop, ...]


_IRIS_PAIR = {
    "data": "iris",
    "classes": "versicolor,virginica",
    "learner": "classic",
    "init": "uniform",
    "keep": "best",
    "patience": "0",
    "max_epochs": "10",
    "split": "halves",
    "scale": "none",
}
_SPREAD = {"classes": "H,O", "features": "x2bar,yegvx", "learner": "averaged", "scale": "standard"}
_LATE = {"classes": "H,K", "patience": "0", "max_epochs": "30"}

LESSONS = (
    Lesson(
        "A line learns to tell apples from pears",
        "Press Next mistake, and watch each mistake move "
        "the line towards getting that point right.",
        (
            Stop(
                "Watch it learn",
                "steps",
                {"data": "fruit", "eta": "0.02", "weights": "-1,0.5,-0.05"},
            ),
        ),
    ),
    Lesson(
        "Why XOR fails",
        "The line goes round in circles, because no line can separate XOR, "
        "while a kernel bends the boundary.",
        (
            Stop("A line", "steps", {"data": "xor"}),
            Stop(
                "A kernel",
                "train",
                {
                    "data": "xor",
                    "learner": "kernel",
                    "eta": "1",
                    "metric": "plain",
                    "gamma": "1",
                    "max_epochs": "2",
                },
            ),
        ),
    ),
    Lesson(
        "Why row order matters",
        "With rows sorted by class, each epoch ends on one class and "
        "the weights forget the other; shuffling cures it.",
        (
            Stop("Sorted", "train", {**_IRIS_PAIR, "order": "file"}),
            Stop("Shuffled", "train", {**_IRIS_PAIR, "order": "shuffled"}),
        ),
    ),
    Lesson(
        "Last against best weights",
        "Accuracy jumps about from epoch to epoch, "
        "so the last weights can be far worse than the best.",
        (
            Stop("Last", "train", {**_LATE, "keep": "last"}),
            Stop("Best", "train", {**_LATE, "keep": "best"}),
        ),
    ),
    Lesson(
        "Why eta changes nothing from zero weights",
        "From zero, eta only stretches the weights: the curves are the same, "
        "and the weights 8 times as large.",
        (
            Stop("Eta 0.125", "train", {"init": "zeros", "eta": "0.125"}),
            Stop("Eta 1", "train", {"init": "zeros", "eta": "1"}),
        ),
    ),
    Lesson(
        "When Naive Bayes wins",
        "Where two classes differ in spread more than in position, "
        "no line separates them, but two bell curves do.",
        (
            Stop("The scores", "compare", _SPREAD),
            Stop("The boundaries", "bayes", _SPREAD),
        ),
    ),
)
