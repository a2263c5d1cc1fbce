"""What "near" means to the kernel perceptron, fitted on training rows only."""

from dataclasses import dataclass

import numpy as np

from perceptron.core.arrays import Floats, Ints, Singles
from perceptron.core.progress import Progress
from perceptron.core.random import Random
from perceptron.core.settings import Settings
from perceptron.learners.compiling import compiled
from perceptron.learners.kernel_functions import FARTHEST, as_columns, squared_distances

NEIGHBOURS = 8
ROUNDS = 3  # A better metric finds better neighbours, which give a better metric.
SHRINKAGE = 0.02  # No direction counts as free of noise, however well neighbours agree in it.
RIVAL_DISTANCE = 2.0  # Automatic gamma times the typical squared distance to another class.
SAMPLE_CELLS = 500_000  # Larger tables are sampled, which bounds the time.
ANCHORS = 2_000  # The rows whose neighbours are looked up.
SMALLEST_SPREAD = 1e-100


@dataclass(frozen=True)
class Metric:
    centre: Floats
    transform: Floats  # a matrix, or one factor for all inputs; includes the root of gamma
    gamma: float

    def columns(self, x: Floats) -> Singles:
        """Rows, placed so that the kernel is a function of their ordinary distance."""
        return as_columns(np.dot(x - self.centre, self.transform))

    @property
    def nbytes(self) -> int:
        return self.transform.nbytes


def fit_metric(x: Floats, y: Ints, settings: Settings, progress: Progress) -> Metric:
    """A gamma of 0 is chosen so that a row's influence has faded at the nearest other class."""
    if not 0 < settings.components < x.shape[1]:
        return _fit(x, y, settings, progress)
    axes = _principal_axes(x, settings.components)
    progress.advance()
    metric = _fit(x @ axes, y, settings, progress)
    return Metric(axes @ metric.centre, np.dot(axes, metric.transform), metric.gamma)


def _principal_axes(x: Floats, count: int) -> Floats:
    """Inputs by axes: the directions in which the rows differ most."""
    sample = x[:: 1 + x.size // (10 * SAMPLE_CELLS)]
    sample = sample - sample.mean(axis=0)
    sample /= np.abs(sample).max() or 1.0
    return np.linalg.eigh(sample.T @ sample).eigenvectors[:, -count:]


def _fit(x: Floats, y: Ints, settings: Settings, progress: Progress) -> Metric:
    gamma, learn = settings.gamma, settings.metric == "learned"
    by_products = settings.kernel == "polynomial"  # It depends on where 0 is, as distances do not.
    sample = Random(0).permutation(len(x))[: SAMPLE_CELLS // x.shape[1]]
    x, y = x[sample], y[sample]
    centre = np.zeros(x.shape[1]) if by_products and not learn else np.median(x, axis=0)
    x = x - centre
    transform = _whitening(x, y, progress) if learn else np.array(1.0)
    x = np.dot(x, transform)
    size = float(typical_size(np.sqrt(np.square(x).mean(axis=1))))
    if learn:  # A typed gamma then means the same in any units.
        transform = transform / size
    if not gamma:
        if by_products:
            gamma = 1 / x.shape[1]
        else:
            x /= size
            rivals = _differences(x, x, y, count=1, same_class=False)
            gamma = RIVAL_DISTANCE / float(typical_size(np.square(rivals).sum(axis=1)))
        gamma /= 1.0 if learn else size**2
    return Metric(centre, transform * np.sqrt(gamma), gamma)


def _whitening(x: Floats, y: Ints, progress: Progress) -> Floats:
    """The map under which neighbours of one class differ equally in every direction."""
    spread = typical_size(np.abs(x))
    x = (x / spread).clip(-FARTHEST, FARTHEST)
    inputs = x.shape[1]
    shrinkage = SHRINKAGE + inputs / min(len(x), ANCHORS)
    whitening = np.eye(inputs)
    for _ in range(ROUNDS):
        steps = _differences(x, x @ whitening, y, NEIGHBOURS, same_class=True)
        if len(steps):
            # Only a step's direction counts, so that an outlier weighs no more than any other row.
            steps /= np.linalg.norm(steps @ whitening, axis=1, keepdims=True)
            variances, axes = np.linalg.eigh(steps.T @ steps)
            whitening = axes / np.sqrt(variances / variances.mean() + shrinkage)
        progress.advance()
    return np.asarray(whitening / spread[:, None])


def typical_size(sizes: Floats) -> Floats:
    """Each column's median, zeros aside: outliers and mostly-zero inputs both leave it sound."""
    # The row of ones below stands in where a column has nothing else.
    ordered = np.concatenate([np.sort(sizes, axis=0), np.ones((1, *sizes.shape[1:]))])
    middle = ((sizes < SMALLEST_SPREAD).sum(axis=0, keepdims=True) + len(sizes)) // 2
    return np.asarray(np.take_along_axis(ordered, middle, axis=0)[0])


def _differences(x: Floats, placed: Floats, y: Ints, count: int, same_class: bool) -> Floats:
    """Rows of `x` less their nearest neighbours, where nearness is measured in `placed`."""
    nearest = np.full((min(len(x), ANCHORS), count), -1)
    distances, bounds = np.empty(len(x), np.float32), np.empty(count, np.float32)
    _find_nearest(as_columns(placed), y, same_class, nearest, distances, bounds)
    anchors, places = np.nonzero(nearest >= 0)
    return np.asarray(x[anchors] - x[nearest[anchors, places]])


@compiled()
def _find_nearest(
    columns: Singles, y: Ints, same_class: bool, nearest: Ints, distances: Singles, bounds: Singles
) -> None:
    """Fill `nearest` for the first rows. Duplicates of a row are not its neighbours."""
    last = len(bounds) - 1
    for anchor in range(len(nearest)):
        squared_distances(columns, anchor, columns, distances)
        for place in range(len(bounds)):
            bounds[place] = np.inf
        for row in range(len(y)):
            distance = distances[row]
            if distance < bounds[last] and distance > 0 and (y[row] == y[anchor]) == same_class:
                place = last
                while place and distance < bounds[place - 1]:
                    bounds[place] = bounds[place - 1]
                    nearest[anchor, place] = nearest[anchor, place - 1]
                    place -= 1
                bounds[place], nearest[anchor, place] = distance, row
