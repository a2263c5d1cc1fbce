"""Accuracies side by side."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from perceptron.analysis.studies import Gaps, Sweep
from perceptron.charts.base import (
    AUTO_RANGE,
    INK,
    MAIN,
    Chart,
    Design,
    chart,
    design,
    series_colour,
    source,
    tooltips,
)
from perceptron.core.arrays import Floats
from perceptron.core.formatting import Percents
from perceptron.experiment.metrics import Score

MODELS = ("Perceptron", "Naive Bayes")
_MOST_BINS = 30
_PERCENT = alt.Axis(format=".1~%")


def accuracy_intervals(perceptron: Score, bayes: Score, scored_on: str) -> Chart:
    accuracy = np.array([perceptron.accuracy, bayes.accuracy])
    low, high = np.array([perceptron.interval, bayes.interval]).T
    texts = {"text": Percents(accuracy), "low_text": Percents(low), "high_text": Percents(high)}
    return chart(
        _intervals(),
        f"{scored_on.capitalize()} accuracy",
        "The line is the 95% confidence interval",
        190,
        rows={"series": list(MODELS), "accuracy": accuracy, "low": low, "high": high, **texts},
    )


@design
def _intervals() -> Design:
    models = source().encode(
        alt.Y("series:N", title=None, sort=None),
        series_colour(*MODELS).legend(None),
        tooltip=tooltips(series="Model", text="Accuracy", low_text="From", high_text="To"),
    )
    low = alt.X("low:Q", title="Accuracy", scale=AUTO_RANGE, axis=_PERCENT)
    return alt.LayerChart(
        layer=[
            models.mark_rule(strokeWidth=3).encode(low, x2="high:Q"),
            models.mark_circle(size=160, opacity=1).encode(x="accuracy:Q"),
        ]
    )


def eta_sweep(sweep: Sweep, scored_on: str) -> Chart:
    found = sweep.accuracies
    figures = {
        "mean": found.mean(axis=1),
        "low": found.min(axis=1),
        "high": found.max(axis=1),
        "own": found[:, 0],
    }
    texts = {f"{name}_text": Percents(values) for name, values in figures.items()}
    return chart(
        _sweep(),
        f"{scored_on.capitalize()} accuracy by eta",
        f"The band runs from the worst to the best of {found.shape[1]} seeds",
        360,
        rows={"eta": sweep.etas, **figures, **texts},
    )


@design
def _sweep() -> Design:
    etas = source().encode(
        alt.X(
            "eta:Q",
            title="Eta (log scale)",
            scale=alt.Scale(type="log"),
            axis=alt.Axis(format="~g"),
        ),
        tooltip=tooltips(
            eta="Eta", own_text="Your seed", mean_text="Mean", low_text="Worst", high_text="Best"
        ),
    )
    low = alt.Y("low:Q", title="Accuracy", scale=AUTO_RANGE, axis=_PERCENT)
    lines = etas.transform_fold(["mean", "own"]).transform_calculate(
        series="datum.key == 'own' ? 'Your seed' : 'Mean'"
    )
    return alt.LayerChart(
        layer=[
            etas.mark_area(opacity=0.2, color=MAIN).encode(low, y2="high:Q"),
            lines.mark_line(point=True).encode(series_colour("Mean", "Your seed"), y="value:Q"),
        ]
    )


def accuracy_dots(
    names: Sequence[str], accuracies: Floats, title: str, subtitle: str, axis: str
) -> Chart:
    """One dot for each name, the worst first."""
    order = [i for i in np.argsort(accuracies, kind="stable") if not np.isnan(accuracies[i])]
    rows = {
        "name": [names[i] for i in order],
        "accuracy": accuracies[order],
        "text": Percents(accuracies[order]),
    }
    return chart(_dots(), title, subtitle, 150 + 18 * len(order), {"y": {"title": axis}}, rows=rows)


@design
def _dots() -> Design:
    return (
        source()
        .mark_circle(size=110, opacity=1, color=MAIN)
        .encode(
            alt.X("accuracy:Q", title="Accuracy", scale=AUTO_RANGE, axis=_PERCENT),
            alt.Y("name:N", sort=None, axis=alt.Axis(grid=True, labelOverlap=False)),
            tooltip=tooltips(name="Class", text="Accuracy"),
        )
    )


def spread_bars(values: Floats, title: str, axis: str, as_percent: bool) -> Chart:
    """A histogram of one figure over many runs."""
    distinct = np.unique(values)
    # Bins that are not a whole number of the figure's own steps would look like a comb.
    step = np.diff(distinct).min() if len(distinct) > 1 else 0.01 if as_percent else 1.0
    width = step * np.ceil((np.ptp(values) / step + 1) / _MOST_BINS)
    runs = np.bincount(((values - distinct[0] + step / 2) // width).astype(int))
    low = distinct[0] - step / 2 + width * np.arange(len(runs))
    axes = {"x": {"title": axis, "axis": {"format": ".1~%" if as_percent else ",~r"}}}
    rows = {"low": low, "high": low + width, "runs": runs}
    return chart(_spread(), title, f"Of {len(values):,} runs", 300, axes, rows=rows)


@design
def _spread() -> Design:
    runs = alt.Y("runs:Q", title="Runs", axis=alt.Axis(tickMinStep=1))
    return (
        source()
        .mark_rect(color=MAIN)
        .encode(
            alt.X("low:Q", scale=AUTO_RANGE),
            runs,
            x2="high:Q",
            y2=alt.datum(0),
            tooltip=tooltips(runs="Runs"),
        )
    )


_GAP_SERIES = ("Mistakes made", "Novikoff's bound")


def gap_curves(found: Gaps, gap: float) -> Chart:
    counts = np.append(found.mistakes, found.bounds)
    rows = {
        "gap": np.tile(found.gaps, 2),
        "count": counts,
        "series": [name for name in _GAP_SERIES for _ in found.gaps],
    }
    subtitle = "The same points, pushed apart. Dashed: your gap"
    return chart(
        _gaps(),
        "A narrower gap allows more mistakes",
        subtitle,
        320,
        rows=rows,
        own={"gap": [max(gap, 0.01)]},
    )


@design
def _gaps() -> Design:
    gap = alt.X(
        "gap:Q",
        title="Gap (log scale)",
        scale=alt.Scale(type="log", nice=False),
        axis=alt.Axis(format=".2~g"),
    )
    decades = alt.Axis(values=[0, *(10**power for power in range(12))], format=",d")
    count = alt.Y(
        "count:Q", title="Mistakes (log scale)", scale=alt.Scale(type="symlog"), axis=decades
    )
    told = tooltips(gap="Gap", series="Of", count="Count")
    return alt.LayerChart(
        layer=[
            source()
            .mark_line(point=True)
            .encode(gap, count, series_colour(*_GAP_SERIES), tooltip=told),
            source("own").mark_rule(color=INK, strokeDash=[4, 3]).encode(gap),
        ]
    )
