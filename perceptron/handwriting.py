"""Reading a capital letter drawn by hand, with a kernel perceptron trained beforehand."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from perceptron.core.arrays import Flags, Floats
from perceptron.core.paths import DATA_FOLDER
from perceptron.learners.kernel import KernelModel
from perceptron.learners.metric import Metric
from perceptron.sources.drawing.attributes import measure_attributes, rasterize
from perceptron.sources.drawing.edges import edge_maps
from perceptron.sources.drawing.ink import Strokes, read_ink

LETTERS = ascii_uppercase
READER_FILE = DATA_FOLDER / "drawing-reader.npz"
METHOD = (
    "The reader is a kernel perceptron trained on made-up drawings: distorted stroke templates of "
    "the ways people print each capital, not the letter data. The 16 attributes alone fall short, "
    "so it also measures which way the ink's edges face in each part of the drawing."
)


@dataclass(frozen=True, eq=False)
class Reading:
    letters: tuple[str, ...]  # all 26, likeliest first
    scores: tuple[float, ...]  # in that order; not probabilities. A lead of 1 is a clear one.
    attributes: tuple[int, ...]  # the letter data's 16, in its column order
    raster: Flags  # what they were measured on, top row first


def read_drawing(strokes: Strokes) -> list[str]:
    """All 26 letters, likeliest first. A stroke is a list of (x, y), with y downward."""
    return list(examine_drawing(strokes).letters)


def examine_drawing(strokes: Strokes, smallest: float = 0.0) -> Reading:
    """A drawing no larger than `smallest`, in its own unit, counts as a dot."""
    raster, attributes, inputs = measure_ink(read_ink(strokes, smallest))
    scores = load_reader().scores(inputs[None])[0]
    order = np.argsort(-scores, kind="stable")
    letters = tuple(LETTERS[each] for each in order)
    return Reading(letters, tuple(scores[order].tolist()), attributes, raster)


def measure_ink(ink: Floats) -> tuple[Flags, tuple[int, ...], Floats]:
    """The raster, its attributes, and the reader's inputs: the edge maps, then those attributes."""
    raster = rasterize(ink)
    attributes = measure_attributes(raster)
    return raster, attributes, np.concatenate([edge_maps(ink), attributes])


@cache  # Threads that race here each load an equal reader, which is harmless.
def load_reader(path: Path = READER_FILE) -> KernelModel:
    with np.load(path) as saved:
        metric = Metric(saved["centre"], saved["transform"].astype(float), float(saved["gamma"]))
        support = saved["support"].astype(np.float32)
        return KernelModel(metric, support, saved["coefficients"].astype(float))


def save_reader(reader: KernelModel, path: Path = READER_FILE) -> None:
    np.savez_compressed(
        path,
        centre=reader.metric.centre,
        transform=reader.metric.transform.astype(np.float32),
        gamma=reader.metric.gamma,
        support=reader.support.astype(np.float16),
        coefficients=reader.coefficients.astype(np.float16),
    )
