"""The data itself, one feature at a time."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from perceptron.charts.base import INK, Chart, Design, chart, class_colour, design, source, tooltips
from perceptron.core.arrays import Floats
from perceptron.core.dataset import Dataset
from perceptron.core.formatting import Percents, numbers
from perceptron.experiment.result import Result
from perceptron.learners.naive_bayes import GaussianBayes

_BINS = 20
_CURVE_POINTS = 120


def class_counts(data: Dataset, colour_order: Sequence[str]) -> Chart:
    counts = [len(rows) for rows in data.class_rows]
    upright = max(map(len, data.classes)) * len(counts) > 60
    axes = {"x": {"axis": {"labelAngle": -45 if upright else 0}}}
    return chart(
        _counts(),
        "Rows in each class",
        "",
        260,
        axes,
        colour_order,
        rows={"label": data.classes, "rows": counts},
    )


@design
def _counts() -> Design:
    return (
        source()
        .mark_bar()
        .encode(
            alt.X("label:N", sort=None, title=None),
            alt.Y("rows:Q", title="Rows", axis=alt.Axis(tickMinStep=1)),
            class_colour(legend=False),
            tooltip=tooltips(label="Class", rows="Rows"),
        )
    )


def distribution(
    data: Dataset, place: int, shown: Sequence[str], colour_order: Sequence[str]
) -> Chart:
    """A histogram of one input for each shown class."""
    values = [data.x[data.class_rows[i], place] for i in data.find_classes(shown)]
    values = [each[~np.isnan(each)] for each in values]
    edges = _bin_edges(np.concatenate(values))
    shares = np.array([np.histogram(each, edges)[0] / max(len(each), 1) for each in values])
    centres = (edges[1:] + edges[:-1]) / 2
    return _by_class(
        f"Distribution of {data.inputs[place]}",
        "",
        (data.inputs[place], "Share of the class"),
        centres,
        shares.ravel(),
        Percents(shares.ravel()),
        colour_order,
        shown,
        stepped=True,
    )


def _bin_edges(values: Floats) -> Floats:
    """With an empty bin at each end, so that outlines come down to 0."""
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    if high - low <= 2 * _BINS and (values == np.rint(values)).all():
        return np.asarray(low + np.arange(-1.5, high - low + 2))
    return np.asarray(low + ((high - low) or 1) * 1.0001 / _BINS * np.arange(-1, _BINS + 2))


def likelihood_curves(result: Result, place: int, marked: float, height: int = 340) -> Chart:
    """What Naive Bayes believes about one input in each class, with a value marked."""
    problem, bayes, gaussian = result.problem, result.bayes, isinstance(result.bayes, GaussianBayes)
    low, high = (np.nan_to_num(end[place]) for end in problem.scaling.training_range)
    low, high = min(low, marked), max(high, marked)
    width = (high - low) or 1.0
    at = np.linspace(low - 0.25 * width, high + 0.25 * width, _CURVE_POINTS)
    if isinstance(bayes, GaussianBayes):
        at = np.union1d(at, bayes.means[:, place])  # so that no narrow peak is missed
    x = np.zeros((len(at), len(problem.data.inputs)))
    x[:, place] = at
    heights = np.exp(
        np.vstack([bayes.log_likelihoods(part)[:, :, place] for part in np.array_split(x, 8)])
    ).T.ravel()
    ceiling = 40 / width if gaussian else 1.0
    name = problem.data.inputs[place]
    return _by_class(
        f"{'Density' if gaussian else 'Probability'} of {name} in each class",
        "Dashed: the chosen point"
        + (". Needle-thin peaks are cut off" if heights.max() > ceiling else ""),
        (name, "Density" if gaussian else "Probability"),
        at,
        np.minimum(heights, ceiling),
        numbers(heights),
        result.classes,
        result.classes,
        stepped=not gaussian,
        marked=[marked],
        height=height,
    )


def _by_class(
    title: str,
    subtitle: str,
    axes: tuple[str, str],
    at: Floats,
    heights: Floats,
    texts: list[str],
    classes: Sequence[str],
    shown: Sequence[str],
    stepped: bool,
    marked: Sequence[float] = (),
    height: int = 340,
) -> Chart:
    """`heights` and `texts` run through `at` for each shown class in turn."""
    rows = {
        "at": np.tile(at, len(shown)),
        "height": heights,
        "text": texts,
        "label": [name for name in shown for _ in at],
    }
    tables = {"rows": rows, "marked": {"at": list(marked)}} if marked else {"rows": rows}
    titled = {"x": {"title": axes[0]}, "y": {"title": axes[1]}}
    return chart(
        _outlines(stepped, bool(marked)), title, subtitle, height, titled, classes, shown, **tables
    )


@design
def _outlines(stepped: bool, marked: bool) -> Design:
    told = [
        *tooltips(label="Class"),
        alt.Tooltip("at:Q", title="At", format=".4~g"),
        *tooltips(text="Height"),
    ]
    areas = source().mark_area(opacity=0.25, line=True, interpolate="step" if stepped else "linear")
    layers = [areas.encode(class_colour(), tooltip=told)]
    if marked:
        rule = source("marked").mark_rule(color=INK, strokeDash=[4, 3], strokeWidth=2)
        layers.append(rule.encode(y=alt.value(0), y2=alt.value("height")))
    return alt.LayerChart(layer=layers).encode(
        alt.X("at:Q", scale=alt.Scale(zero=False, nice=False)), alt.Y("height:Q", stack=None)
    )
