"""Rebuild data/drawing-reader.npz from the stroke templates.

python -m scripts.build_drawing_reader
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from perceptron.core.arrays import Floats, Ints
from perceptron.core.progress import Progress
from perceptron.handwriting import LETTERS, READER_FILE, measure_ink, save_reader
from perceptron.learners.history import StopRule
from perceptron.learners.kernel import KernelModel, train_kernel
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
    x = x @ projection
    model = train_kernel(
        x, y, x[:0], y[:0], len(LETTERS), eta=1.0, gamma=0.0, margin=1.0, learn_metric=True,
        rule=StopRule(max_epochs=8, patience=0, keep_best=False), progress=Progress(),
    ).model  # fmt: skip
    # Folded into the metric, the projection needs no step of its own when a drawing is read.
    centre, transform = projection @ model.metric.centre, projection @ model.metric.transform
    return replace(model, metric=Metric(centre, transform, model.gamma))


if __name__ == "__main__":
    reader = train_reader(*make_rows(load_templates(), COPIES))
    save_reader(reader)
    print(f"{READER_FILE}: {reader.support_count:,} drawings, {READER_FILE.stat().st_size:,} bytes")
