"""How training went, and what it learned."""

from collections.abc import Mapping

import altair as alt
import numpy as np

from perceptron.charts.base import (
    INK,
    MAIN,
    Chart,
    Design,
    chart,
    class_colour,
    design,
    series_colour,
    source,
    tooltips,
)
from perceptron.core.arrays import Floats, Ints
from perceptron.core.formatting import Percents, numbers, percent
from perceptron.experiment.result import Result
from perceptron.learners.epochs import History

_MOST_EPOCHS = 600
_MOST_BARS = 40
_MOST_DOTS = 260
_EPOCH = alt.X(
    "epoch:Q", title="Epoch", axis=alt.Axis(format=",d", tickMinStep=1), scale=alt.Scale(nice=False)
)


def accuracy_by_epoch(result: Result) -> Chart:
    epochs = result.epochs()
    kept = result.history.kept_epoch if result.history else 0
    pocket = result.history is not None and result.history.kept == "pocket"
    finals = [result.train_accuracy, result.score.accuracy]
    curves = {"Training": epochs["train_accuracy"]}
    if result.test_accuracy is not None:
        curves["Test"] = epochs["test_accuracy"]
    shown = _thinned(epochs["train_accuracy"], kept)
    subtitle = "Epoch 0 is before any learning"
    if len(shown) < len(epochs["epoch"]):
        subtitle = "Thinned to its highs and lows"
    if _starts_far_below(epochs["train_accuracy"]) and (kept or pocket):
        shown, start = shown[1:], percent(epochs["train_accuracy"][0])
        subtitle = f"Before any learning, {start} of the training rows were right"
    accuracy = np.concatenate([curve[shown] for curve in curves.values()])
    marked = len(curves) if pocket else 0
    return chart(
        _curves(tuple(curves), len(shown) <= 60),
        "Accuracy by epoch",
        subtitle,
        380,
        rows={
            "epoch": np.tile(shown, len(curves)),
            "series": [name for name in curves for _ in shown],
            "accuracy": accuracy,
            "text": Percents(accuracy),
        },
        pocket={
            "epoch": [kept] * marked,
            "series": list(curves)[:marked],
            "accuracy": finals[:marked],
            "text": Percents(np.array(finals[:marked])),
        },
        kept={
            "epoch": [kept],
            "text": ["◆ the pocket" if pocket else f"kept: epoch {kept:,}"],
            "late": [2 * kept > int(shown[-1])],
        },
    )


def _starts_far_below(curve: Floats) -> bool:
    """Then drawing epoch 0 would flatten the rest."""
    return len(curve) > 3 and bool(curve[1:].min() - curve[0] > np.ptp(curve[1:]))


def two_curves(runs: Mapping[str, Result]) -> Chart:
    """On test rows if both have some."""
    tested = all(each.test_accuracy is not None for each in runs.values())
    column = "test_accuracy" if tested else "train_accuracy"
    curves = {name: each.epochs()[column] for name, each in runs.items() if each.history}
    first = int(all(map(_starts_far_below, curves.values())))
    shown = {name: _thinned(curve, 0)[first:] for name, curve in curves.items()}
    accuracy = np.concatenate([curves[name][epochs] for name, epochs in shown.items()])
    rows = {
        "epoch": np.concatenate(list(shown.values())),
        "series": [name for name, epochs in shown.items() for _ in epochs],
        "accuracy": accuracy,
        "text": Percents(accuracy),
    }
    title = f"{'Test' if tested else 'Training'} accuracy by epoch"
    return chart(_two(tuple(runs), len(accuracy) <= 120), title, "", 380, rows=rows)


@design
def _two(series: tuple[str, ...], dots: bool) -> Design:
    dashes = alt.StrokeDash(
        "series:N", scale=alt.Scale(domain=list(series), range=[[5, 3], [1, 0]]), legend=None
    )
    return _accuracies(series).mark_line(point=dots).encode(dashes)


def pulling_apart(result: Result, weights: Floats) -> Chart:
    """Each row's signed distance from the boundary, before training and after."""
    problem = result.problem
    rows, y = (each[:: 1 + len(problem.scored.y) // _MOST_DOTS] for each in problem.scored)
    x, stages = (
        result.seen(problem.data.x[rows]),
        {"Before": problem.starting_weights(), "After": weights},
    )
    along = [(x @ w[:-1] + w[-1]) / (np.linalg.norm(w[:-1]) or 1) for w in stages.values()]
    jitter = np.random.default_rng(0).uniform(-0.36, 0.36, len(rows))
    dots = {
        "along": np.concatenate(along),
        "height": np.concatenate([1 + jitter, jitter]),
        "row": np.tile(rows + 1, 2),
        "label": [result.classes[label] for label in y.tolist()] * 2,
    }
    plus, minus = result.classes
    subtitle = f"Each dot is a {problem.scored_on} row. Right of 0 is answered {plus}, left {minus}"
    return chart(
        _dots_along(),
        "The classes pull apart",
        subtitle,
        400,
        None,
        result.classes,
        rows=dots,
        zero={"along": [0]},
    )


@design
def _dots_along() -> Design:
    along = alt.X("along:Q", title="Distance from the boundary, along the weight vector")
    stage = alt.Axis(values=[0, 1], labelExpr="datum.value ? 'Before' : 'After'", grid=False)
    height = alt.Y(
        "height:Q", title=None, axis=stage, scale=alt.Scale(domain=[-0.5, 1.5], nice=False)
    )
    dots = source().mark_circle(size=34, opacity=0.7)
    return alt.LayerChart(
        layer=[
            dots.encode(along, height, class_colour(), tooltip=tooltips(row="Row", label="Class")),
            source("zero").mark_rule(color=INK, strokeWidth=2).encode(along),
        ]
    )


def loss_by_epoch(history: History) -> Chart:
    assert history.loss is not None
    shown = _thinned(history.loss, history.kept_epoch)
    loss = history.loss[shown]
    steep = loss.min() > 0 and loss.max() > 100 * loss.min()
    axes = {"y": {"title": history.loss_name, "scale": {"type": "log" if steep else "linear"}}}
    return chart(
        _loss(len(shown) <= 60),
        f"{history.loss_name} by epoch",
        "The mean over the training rows, which the rule steps down"
        + (". Log scale" if steep else ""),
        380,
        axes,
        rows={"epoch": shown, "loss": loss, "text": numbers(loss)},
    )


@design
def _loss(dots: bool) -> Design:
    return (
        source()
        .mark_line(color=MAIN, point=alt.OverlayMarkDef(color=MAIN, opacity=float(dots)))
        .encode(
            _EPOCH,
            alt.Y("loss:Q", axis=alt.Axis(format=".4~g")),
            tooltip=tooltips(epoch="Epoch", text="Loss"),
        )
    )


def _thinned(curve: Floats, kept: int) -> Ints:
    if len(curve) <= _MOST_EPOCHS:
        return np.arange(len(curve))
    stretch = -(-2 * len(curve) // _MOST_EPOCHS)
    starts = np.arange(0, len(curve) - stretch, stretch)
    stretches = curve[: len(starts) * stretch].reshape(-1, stretch)
    ends = [0, kept, len(curve) - 1]
    return np.unique(
        np.concatenate([starts + stretches.argmin(1), starts + stretches.argmax(1), ends])
    )


def _accuracies(series: tuple[str, ...]) -> Design:
    return source().encode(
        _EPOCH,
        alt.Y(
            "accuracy:Q",
            title="Accuracy",
            scale=alt.Scale(zero=False, nice=False, padding=18),
            axis=alt.Axis(format=".1~%"),
        ),
        series_colour(*series),
        tooltip=tooltips(epoch="Epoch", series="Rows", text="Accuracy"),
    )


@design
def _curves(series: tuple[str, ...], dots: bool) -> Design:
    lines = _accuracies(series)
    diamonds = lines.mark_point(shape="diamond", filled=True, size=170, opacity=1).properties(
        data=alt.NamedData("pocket")
    )
    kept = source("kept").encode(_EPOCH)
    return alt.LayerChart(
        layer=[
            kept.mark_rule(color=INK, strokeDash=[4, 3]),
            lines.mark_line(),
            lines.mark_circle(size=45, opacity=float(dots)),
            diamonds,
            kept.mark_text(
                color=INK,
                fontSize=12,
                y=alt.ExprRef("height - 10"),
                align=alt.ExprRef("datum.late ? 'right' : 'left'"),
                dx=alt.ExprRef("datum.late ? -5 : 5"),
            ).encode(text="text:N"),
        ]
    )


def weight_bars(result: Result, weights: Floats) -> Chart:
    scaled = "" if result.problem.scale == "none" else ", on scaled inputs"
    return _signed_bars(result, weights, f"The {len(weights):,} weights{scaled}", "Weight")


def contribution_bars(result: Result, contributions: Floats) -> Chart:
    return _signed_bars(result, contributions, "What each input adds to the sum", "Weight × input")


def _signed_bars(result: Result, values: Floats, title: str, measure: str) -> Chart:
    inputs = result.problem.inputs
    names = (*inputs, "(bias)" if "bias" in inputs else "bias")
    shown = np.sort(np.argsort(-np.abs(values), kind="stable")[:_MOST_BARS])
    plus, minus = result.classes
    return chart(
        _bars(),
        title if len(shown) == len(values) else f"{title}: the {len(shown)} largest",
        f"Right of 0 speaks for {plus}, left for {minus}",
        150 + 19 * len(shown),
        {"x": {"title": measure}},
        result.classes,
        rows={
            "name": [names[i] for i in shown],
            "value": values[shown],
            "text": numbers(values[shown]),
            "label": [minus if value < 0 else plus for value in values[shown]],
        },
    )


@design
def _bars() -> Design:
    return (
        source()
        .mark_bar()
        .encode(
            alt.X("value:Q"),
            alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False)),
            class_colour(legend=False),
            tooltip=tooltips(name="Input", text="Value", label="Speaks for"),
        )
    )
