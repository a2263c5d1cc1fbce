"""Gaussian and categorical Naive Bayes, in log space."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from perceptron.core.arrays import Floats, Ints
from perceptron.core.caching import cached_property
from perceptron.learners.model import Model
from perceptron.learners.task import Task

VARIANCE_FLOOR = 1e-9  # of the largest variance, as in scikit-learn
MOST_CATEGORIES = 100
BINS = 10
_BLOCK_VALUES = 60_000  # likelihoods held at a time, so that they stay in the cache


@dataclass(frozen=True)
class NaiveBayes(Model):
    priors: Floats
    measure = "Log of prior × likelihood"

    @abstractmethod
    def log_likelihoods(self, x: Floats) -> Floats:
        """log P(value | class), rows by classes by inputs."""

    def scores(self, x: Floats) -> Floats:
        """log (prior x likelihood), rows by classes."""
        scores = np.empty((len(x), len(self.priors)))
        block = max(1, _BLOCK_VALUES // (len(self.priors) * x.shape[1]))
        for first in range(0, len(x), block):
            terms = self.log_likelihoods(x[first : first + block])
            scores[first : first + block] = np.einsum("rci->rc", terms)
        return scores + np.log(self.priors)

    def posteriors(self, x: Floats) -> Floats:
        scores = self.scores(x)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class GaussianBayes(NaiveBayes):
    means: Floats  # classes by inputs
    variances: Floats

    def log_likelihoods(self, x: Floats) -> Floats:
        terms = x[:, None, :] - self.means
        terms *= terms
        terms *= -0.5 / self.variances
        terms -= 0.5 * np.log(2 * np.pi * self.variances)
        return terms


@dataclass(frozen=True)
class CategoricalBayes(NaiveBayes):
    edges: tuple[Floats, ...]  # for each input, the values at which a new category starts
    sizes: Ints  # for each input, its number of possible values
    counts: Ints  # training rows: inputs by categories by classes

    @cached_property
    def _log_shares(self) -> Floats:
        totals = self.counts.sum(axis=1, keepdims=True)
        return np.asarray(np.log((self.counts + 1) / (totals + self.sizes[:, None, None])))

    def log_likelihoods(self, x: Floats) -> Floats:
        return self._log_shares[np.arange(x.shape[1]), _categories(x, self.edges)].swapaxes(1, 2)

    def matches(self, point: Floats) -> Ints:
        """Inputs by classes: the training rows that share the point's value."""
        return np.asarray(
            self.counts[np.arange(len(point)), _categories(point[None], self.edges)[0]]
        )


def fit(task: Task) -> GaussianBayes | CategoricalBayes:
    if task.settings.bayes == "gaussian":
        return fit_gaussian(*task.train, task.units)
    return fit_categorical(*task.train, task.levels)


def fit_gaussian(x: Floats, y: Ints, units: Floats | float) -> GaussianBayes:
    """The variance floor is set in `units`, so that a large input's cannot drown a small input."""
    counts = np.bincount(y)
    priors = counts / len(y)
    means, variances = np.empty((2, len(counts), x.shape[1]))
    for label, rows in enumerate(np.split(np.argsort(y, kind="stable"), counts.cumsum()[:-1])):
        values = x.take(rows, axis=0)
        means[label] = np.einsum("ij->j", values) / len(rows)
        values -= means[label]
        variances[label] = np.einsum("ij,ij->j", values, values) / len(rows)
    overall = priors @ (variances + (means - priors @ means) ** 2)
    # Below 1e-20, "variance" is only the rounding of a constant's mean.
    largest = np.where(overall > 1e-20 * means[0] ** 2, overall / units**2, 0).max() or 1.0
    variances += np.maximum(VARIANCE_FLOOR * largest * units**2, 1e-100)
    return GaussianBayes(priors, means, variances)


def fit_categorical(x: Floats, y: Ints, levels: Sequence[int]) -> CategoricalBayes:
    """Counts each value, plus one (Laplace). `levels` are the inputs' known sizes, or 0."""
    counts = np.bincount(y)
    edges, sizes = zip(*map(_edges, x.T, levels), strict=True)
    width = max(sizes) + 2
    seen = np.array(
        [
            np.bincount(codes * len(counts) + y, minlength=width * len(counts))
            for codes in _codes(x, edges)
        ]
    ).reshape(x.shape[1], width, len(counts))
    return CategoricalBayes(counts / len(y), edges, np.array(sizes), seen)


def _edges(values: Floats, levels: int) -> tuple[Floats, int]:
    """Small whole numbers are their own categories; anything else is cut into equal bins."""
    low, high = values.min(), values.max()
    if low >= 0 and high < MOST_CATEGORIES and (values == np.rint(values)).all():
        size = max(int(high) + 1, levels)
        # The outer edges catch values that were never seen.
        return np.arange(-0.5, size, dtype=np.float64), size
    return np.linspace(low, high, BINS + 1)[1:-1], BINS


def _categories(x: Floats, edges: tuple[Floats, ...]) -> Ints:
    return np.column_stack(list(_codes(x, edges)))


def _codes(x: Floats, edges: tuple[Floats, ...]) -> Iterator[Ints]:
    """An input at a time, since all of them would take as much memory as the table."""
    return (np.searchsorted(at, values, "right") for at, values in zip(edges, x.T, strict=True))
