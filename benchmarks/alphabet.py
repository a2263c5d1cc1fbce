"""All 26 letters: their pairs, the kernel beside a support vector machine, and drawn letters."""

import json
import statistics
import threading
import time
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from sklearn.svm import SVC

from benchmarks.timing import REFERENCE, Row, timed
from perceptron import Settings, load, read_drawing, run
from perceptron.analysis.studies import pair_accuracies
from perceptron.core.arrays import Floats, Ints
from perceptron.core.progress import Progress
from perceptron.learners.metric import fit_metric

TRAIN_ROWS = 16_000
SEEDS = range(5)
HANDWRITING = REFERENCE / "handwriting" / "uji-capitals.jsonl"


def rows() -> Iterator[Row]:
    yield from pair_rows()
    yield from kernel_rows()
    yield from drawing_rows()


def pair_rows() -> Iterator[Row]:
    """Busy threads stand for other visitors' pages, which compete for the GIL."""
    data, settings = load("letters"), Settings(classes=())
    for feature, work in (
        ("Map of 325 pairs", lambda: pair_accuracies(data, settings, None, Progress())),
        ("A vote of 325 pairs", lambda: run(data, settings)),
    ):
        alone, done = timed(work), threading.Event()
        with ThreadPoolExecutor(2) as pool:
            pool.map(_keep_busy, [done, done])
            try:
                seconds = timed(work)
            finally:
                done.set()
        remark = f"{alone * 1e3:.0f} ms alone"
        yield Row(feature, "library", "defaults, beside two busy threads", seconds, remark=remark)


def _keep_busy(done: threading.Event) -> None:
    while not done.is_set():
        sum(range(200))


def kernel_rows() -> Iterator[Row]:
    data = load("letters")
    size = f"{TRAIN_ROWS:,} + {len(data.x) - TRAIN_ROWS:,} letters"
    svc_seconds, svc_accuracy = _svc(data.x, data.y, gamma=0.05)
    found = [run(data, Settings.preset("best", seed=seed)).score.accuracy for seed in SEEDS]
    remark = (
        f"{min(found):.2%} to {max(found):.2%} over {len(found)} seeds, against {svc_accuracy:.2%}"
    )
    seconds = timed(partial(run, data, Settings.preset("best")), 3)
    yield Row("`best`", "library", size, seconds, "SVC(C=10, gamma=0.05)", svc_seconds, remark)

    work = partial(run, data, Settings.preset("best"))
    tracemalloc.start()  # It sees NumPy's arrays, and those made in compiled loops.
    accuracy = work().test_accuracy
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    metric = fit_metric(data.x[:TRAIN_ROWS], data.y[:TRAIN_ROWS], Settings(), Progress())
    # Our gamma is folded into the placed rows, so the SVC's is 1.
    svc_seconds, svc_accuracy = _svc(metric.columns(data.x).T.astype(float), data.y, gamma=1.0)
    remark = f"{accuracy:.2%} against {svc_accuracy:.2%}; {peak / 1e6:.0f} MB extra at the peak"
    peer = "SVC(C=10) given our whitening and gamma"
    yield Row("`best`", "library", size, timed(work, 1), peer, svc_seconds, remark)


def drawing_rows() -> Iterator[Row]:
    seconds = timed(lambda: read_drawing([[(0, 0), (0, 100), (60, 100)]]))
    remark = "" if HANDWRITING.exists() else "reference handwriting absent: accuracy not measured"
    yield Row("Read a drawing", "library", "an L of three points", seconds, remark=remark)
    if remark:
        return
    places, times = [], []
    for drawing in map(json.loads, HANDWRITING.read_text(encoding="utf-8").splitlines()):
        start = time.perf_counter()
        places.append(read_drawing(drawing["strokes"]).index(drawing["letter"]))
        times.append(time.perf_counter() - start)
    first, three = (np.mean(np.array(places) < guesses) for guesses in (1, 3))
    remark = f"{first:.1%} first guess, {three:.1%} within three; slowest {max(times) * 1e3:.0f} ms"
    size = f"each of {len(places)} UJI capitals"
    yield Row("Read a drawing", "library", size, statistics.median(times), remark=remark)


def _svc(x: Floats, y: Ints, gamma: float) -> tuple[float, float]:
    """The seconds to fit and predict, and the test accuracy."""
    start = time.perf_counter()
    accuracy = (
        SVC(C=10, gamma=gamma)
        .fit(x[:TRAIN_ROWS], y[:TRAIN_ROWS])
        .score(x[TRAIN_ROWS:], y[TRAIN_ROWS:])
    )
    return time.perf_counter() - start, accuracy
