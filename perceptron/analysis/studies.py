"""Questions that take many runs: other etas, other pairs of classes, other rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron.analysis.separability import find_separator
from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, quoted
from perceptron.core.progress import Progress
from perceptron.core.recipe import Recipe
from perceptron.core.settings import Settings
from perceptron.experiment.limits import check_workload, expected_seconds
from perceptron.experiment.memory import expected_bytes
from perceptron.experiment.metrics import Score
from perceptron.experiment.run import run
from perceptron.experiment.split import split_rows, trainable_classes
from perceptron.learners.linear import Knobs
from perceptron.learners.multiclass import class_pairs
from perceptron.learners.pairwise import score_pairs
from perceptron.sources.generated import generate

SWEEP_ETAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
SWEEP_SEEDS = 10
FEWER_SEEDS = 3  # where runs take longer
_QUICK_SECONDS = 0.03
_GAPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
MAX_REPEATS = 2000
MAX_LEAVE_ONE_OUT_ROWS = 300


class Sweep(NamedTuple):
    etas: Floats
    accuracies: Floats  # etas by seeds; the experiment's own seed is the first

    @property
    def best(self) -> int:
        return int(self.accuracies.mean(axis=1).argmax())

    @property
    def clearly_worse(self) -> Flags:
        """For each eta: does the best beat it by more than the seeds explain?

        A paired t-test at 5%. The best was picked after looking, so that is shared out over
        every pair of etas (Bonferroni).
        """
        from scipy.special import stdtrit  # slow to import

        etas, seeds = self.accuracies.shape
        gaps = self.accuracies[self.best] - self.accuracies
        t = stdtrit(seeds - 1, 1 - 0.05 / (etas * (etas - 1)))
        return np.asarray(gaps.mean(axis=1) > t * gaps.std(axis=1, ddof=1) / np.sqrt(seeds))


def sweep_eta(data: Dataset, settings: Settings, progress: Progress) -> Sweep:
    """For each seed, every eta starts from the same weights, split and row order."""
    problem = split_rows(data, settings)
    etas = sorted({*SWEEP_ETAS, settings.eta})
    quick = expected_seconds(problem) < _QUICK_SECONDS
    accuracies = np.empty((len(etas), SWEEP_SEEDS if quick else FEWER_SEEDS))
    check_workload(problem, accuracies.size)
    step = progress.part(1 / accuracies.size)
    for i, j in np.ndindex(accuracies.shape):
        changed = replace(settings, eta=etas[i], seed=(settings.seed + j) % 2**32)
        accuracies[i, j] = run(data, changed, step).score.accuracy
    return Sweep(np.array(etas), accuracies)


class Repeats(NamedTuple):
    updates: Floats  # NaN for a learner that makes none
    errors: Floats  # the share of the scored rows that is wrong
    finished: Flags  # whether the run ended with nothing left to learn


def repeat(data: Dataset, settings: Settings, runs: int, progress: Progress) -> Repeats:
    """The same experiment with each of the next seeds, starting with its own."""
    check_workload(split_rows(data, settings), runs)
    step, found = progress.part(1 / runs), np.empty((3, runs))
    for i in range(runs):
        result = run(data, replace(settings, seed=(settings.seed + i) % 2**32), step)
        found[:, i] = result.updates, 1 - result.score.accuracy, set(result.stops) == {"perfect"}
    return Repeats(found[0], found[1], found[2] > 0)


class Gaps(NamedTuple):
    gaps: Floats
    mistakes: Floats
    bounds: Floats  # Novikoff's


def mistakes_by_gap(recipe: Recipe, settings: Settings, progress: Progress) -> Gaps:
    """On the same separable points, pushed further apart. Noise may leave only the wider gaps."""
    knobs, found = Knobs.of(settings), []
    for gap in _GAPS:
        result = run(
            generate("separable", replace(recipe, gap=gap)), settings, progress.part(1 / len(_GAPS))
        )
        if separator := find_separator(result.problem, result.weights):
            start = result.problem.starting_weights()
            found.append(
                (gap, result.updates, separator.mistake_bound(start, knobs.eta * knobs.error_size))
            )
    return Gaps(*np.array(found, float).reshape(-1, 3).T)


class PairAccuracies(NamedTuple):
    classes: tuple[str, ...]
    pairs: Ints  # places in `classes`; the first of each is +1
    accuracies: Floats  # on the pair's test rows, or on its training rows if it has none
    scored_on: str


def pair_accuracies(
    data: Dataset, settings: Settings, first: str | None, progress: Progress
) -> PairAccuracies:
    """Every pair of the chosen classes, or `first` against each other one, as a run of its own."""
    problem = split_rows(data, settings)
    classes, pairs = problem.classes, class_pairs(len(problem.classes))
    if first is not None:
        plus = classes.index(first)
        pairs = np.array([(plus, minus) for minus in range(len(classes)) if minus != plus])

    def only(pair: Ints) -> Settings:
        return replace(settings, classes=tuple(classes[i] for i in pair))

    largest = np.argsort(np.bincount(problem.train.y))[-2:]
    seconds = check_workload(split_rows(data, only(largest)), len(pairs))
    progress.expect(seconds, expected_bytes(problem))
    # One split serves all, unless a pair would scale, fill in or order its rows in its own way.
    if settings.scale == "none" and problem.data.complete and settings.order != "by-class":
        accuracies = score_pairs(problem.task(progress), pairs)
    else:
        step = progress.part(1 / len(pairs))
        accuracies = np.array([run(data, only(pair), step).score.accuracy for pair in pairs])
    return PairAccuracies(classes, pairs, accuracies, problem.scored_on)


def with_many_classes(data: Dataset, settings: Settings) -> Settings:
    """For a view of many classes: the chosen ones or, in place of a pair, all that can train."""
    if len(settings.classes) > 2:
        return settings
    trainable = trainable_classes(data, settings)
    return replace(settings, classes=trainable) if len(trainable) > 1 else settings


def leave_one_out(data: Dataset, settings: Settings, progress: Progress) -> tuple[Score, Score]:
    """The perceptron's and Naive Bayes' answers for each row, after training on all the others."""
    data = data.without_test()
    problem = split_rows(data, replace(settings, split="none", order="file"))
    rows, truth = problem.train
    if len(rows) > MAX_LEAVE_ONE_OUT_ROWS:
        raise InputError(
            f"Leave-one-out is for up to {MAX_LEAVE_ONE_OUT_ROWS} rows, not {len(rows):,}."
        )
    if (counts := np.bincount(truth)).min() < 2:
        raise InputError(
            "Leave-one-out needs two rows of every class, "
            f"and class {quoted(problem.classes[counts.argmin()])} has only one."
        )
    check_workload(problem, len(rows))
    answers = np.empty((2, len(rows)), np.int64)
    for i in range(len(rows)):
        others = ",".join(map(str, np.delete(rows, i) + 1))
        result = run(data, replace(settings, split=f"rows:{others}"), progress.part(1 / len(rows)))
        answers[:, i] = result.score.predicted[0], result.bayes_score.predicted[0]
    return Score(truth, answers[0], len(counts)), Score(truth, answers[1], len(counts))
