"""Rebuild data/drawing-reader.npz from the stroke templates.

python -m scripts.build_drawing_reader
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from perceptron import Settings, run
from perceptron.core.arrays import Floats, Ints
from perceptron.core.dataset import Column, Dataset
from perceptron.handwriting import LETTERS, READER_FILE, measure_ink, save_reader
from perceptron.learners.kernel import KernelModel
from perceptron.learners.metric import Metric
from perceptron.sources.drawing.edges import EDGE_MEASURES
from perceptron.sources.drawing.ink import read_ink
from perceptron.sources.drawing.templates import Template, draw, load_templates

COPIES = 80  # drawings of each template
COMPONENTS = 64  # of the edge maps; more would enlarge the file and gain little


def make_rows(templates: Sequence[Template], copies: int) -> tuple[Floats, Ints]:
    random = np.random.default_rng(0)
    chosen = [templates[i % len(templates)] for i in random.permutation(len(templates) * copies)]
    x = np.array([measure_ink(read_ink(draw(template, random)))[-1] for template in chosen])
    return x, np.array([LETTERS.index(template.letter) for template in chosen])


def train_reader(x: Floats, y: Ints) -> KernelModel:
    axes = np.linalg.eigh(np.cov(x[:, :EDGE_MEASURES].T)).eigenvectors[:, -COMPONENTS:]
    projection = block_diag(axes, np.eye(x.shape[1] - EDGE_MEASURES))
    columns = tuple(Column(str(i)) for i in range(projection.shape[1]))
    data = Dataset("drawings", columns, x @ projection, y, tuple(LETTERS))
    settings = Settings.preset(
        "best", split="none", order="file", eta=1, max_epochs=8, components=0
    )
    model = run(data, settings).model
    assert isinstance(model, KernelModel)
    # Folded into the metric, the projection needs no step of its own when a drawing is read.
    centre, transform = projection @ model.metric.centre, projection @ model.metric.transform
    return replace(model, metric=Metric(centre, transform, model.metric.gamma))


if __name__ == "__main__":
    reader = train_reader(*make_rows(load_templates(), COPIES))
    save_reader(reader)
    print(f"{READER_FILE}: {len(reader.coefficients):,} drawings")
