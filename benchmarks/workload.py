"""The workload check's estimates against the processor time that runs really take.

Run it with OPENBLAS_NUM_THREADS=1, since idle threads that spin count as processor time.
"""

import time
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from perceptron import Settings, load, run
from perceptron.core.dataset import Column, Dataset
from perceptron.experiment.limits import expected_seconds
from perceptron.experiment.split import split_rows

_POCKET = {"learner": "classic", "keep": "pocket"}
_KERNEL = {"learner": "kernel", "eta": 0.7, "keep": "last", "max_epochs": 10, "patience": 0}
_LONG = {"keep": "best", "patience": 0}
# Rows, inputs, classes and how far apart those lie; then the changes to the `table` preset.
CASES: list[tuple[tuple[int, int, int, float], dict[str, Any]]] = [
    ((1000, 3, 2, 0), {**_LONG, "learner": "classic", "max_epochs": 100_000}),
    ((1_000_000, 10, 2, 1), {}),
    ((1_000_000, 10, 2, 1), {"learner": "averaged", "order": "reshuffled"}),
    ((1_000_000, 10, 2, 1), {"learner": "network", "eta": 0.01, "max_epochs": 5}),
    ((40_000, 50, 2, 1), {**_LONG, "learner": "margin", "max_epochs": 1000}),
    ((40_000, 50, 2, 1), {**_LONG, "learner": "logistic", "eta": 0.001, "max_epochs": 500}),
    ((40_000, 50, 2, 1), {"learner": "adaline", "eta": 1e-6, "max_epochs": 1000}),
    ((40_000, 50, 2, 1), {**_LONG, "learner": "classic", "order": "random-mistake"}),
    ((50_000, 50, 2, 2), {"learner": "logistic", "init": "normal", "eta": 1e-5, "max_epochs": 999}),
    ((50_000, 50, 2, 2), {"learner": "classic", "init": "normal", "eta": 1e-5, "max_epochs": 999}),
    ((10_000, 30, 2, 3), {**_POCKET, "learner": "logistic", "eta": 0.01}),
    ((20_000, 30, 2, 0), _POCKET),
    ((20_000, 30, 2, 1.5), _POCKET),
    ((60_000, 30, 2, 2.5), _POCKET),
    ((12_000, 700, 2, 4), _POCKET),
    ((12_000, 700, 2, 1), {**_POCKET, "max_epochs": 2}),
    ((20_000, 40, 10, 3), _POCKET),
    ((20_000, 200, 60, 3), {}),
    ((20_000, 200, 60, 3), {"multiclass": "rest", "max_epochs": 20}),
    ((20_000, 200, 60, 3), {"multiclass": "argmax"}),
    ((20_000, 200, 60, 3), {"learner": "naive-bayes", "bayes": "categorical"}),
    ((20_000, 200, 60, 3), {"learner": "network", "units": 300, "eta": 0.01, "max_epochs": 3}),
    ((300, 1000, 2, 1), _KERNEL),
    ((300, 1000, 2, 1), {**_KERNEL, "components": 30}),
    ((25_000, 1000, 2, 1), {**_KERNEL, "max_updates": 500}),
    ((25_000, 1000, 2, 1), {**_KERNEL, "components": 30}),
    ((25_000, 1000, 2, 1), {"learner": "naive-bayes"}),
    ((15_000, 500, 5, 3), {**_KERNEL, "max_updates": 3000, "metric": "plain"}),
    ((10_000, 8, 3, 1), {**_KERNEL, "kernel": "rbf"}),
    ((10_000, 8, 3, 1), {**_KERNEL, "kernel": "polynomial", "max_epochs": 30}),
    ((10_000, 8, 3, 1), {**_KERNEL, "margin": 0, "max_epochs": 200}),
]


@lru_cache(1)
def clouds(rows: int, inputs: int, classes: int, apart: float) -> Dataset:
    random = np.random.default_rng(7)
    y, centres = random.integers(0, classes, rows), random.normal(size=(classes, inputs))
    centres -= centres.mean(axis=0)
    centres *= apart / np.linalg.norm(centres, axis=1, keepdims=True)
    columns = tuple(Column(f"x{i}") for i in range(inputs))
    x = random.normal(size=(rows, inputs)) + centres[y]
    return Dataset("clouds", columns, x, y, tuple(map(str, range(classes))))


def compare(name: object, data: Dataset, settings: Settings) -> float:
    """Measured time over expected time."""
    run(clouds.__wrapped__(300, 4, 3, 1), replace(settings, classes=(), split="none"))  # compiles
    expected, start = expected_seconds(split_rows(data, settings)), time.process_time()
    _ = run(data, settings).bayes_score
    taken = time.process_time() - start
    print(f"{taken:6.2f} s, expected {expected:6.2f} s: {name}", flush=True)
    return taken / expected


def main() -> None:
    ratios = [
        compare(name, load("letters"), Settings.preset(name))
        for name in ("best", "network", "all-pairs", "table")
    ]
    for shape, changes in CASES:
        ratios.append(
            compare((shape, changes), clouds(*shape), Settings.preset("table", **changes))
        )
    low, middle, high = np.quantile(ratios, [0, 0.5, 1])
    print(f"Measured over expected: {low:.2f} to {high:.2f}, median {middle:.2f}")


if __name__ == "__main__":
    main()
