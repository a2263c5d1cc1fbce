"""How training went, and what it learned."""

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
from perceptron.core.formatting import Percents, numbers
from perceptron.experiment.result import Result
from perceptron.learners.epochs import History

_MOST_EPOCHS = 600
_MOST_BARS = 40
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
    accuracy = np.concatenate([curve[shown] for curve in curves.values()])
    return chart(
        _curves(tuple(curves), len(shown) <= 60, pocket),
        "Accuracy by epoch",
        "Epoch 0 is before any learning"
        if len(shown) == len(epochs["epoch"])
        else "Thinned to its highs and lows",
        380,
        rows={
            "epoch": np.tile(shown, len(curves)),
            "series": [name for name in curves for _ in shown],
            "accuracy": accuracy,
            "text": Percents(accuracy),
        },
        pocket={
            "epoch": [kept] * len(curves),
            "series": list(curves),
            "accuracy": finals[: len(curves)],
            "text": Percents(np.array(finals[: len(curves)])),
        },
        kept={
            "epoch": [kept],
            "text": ["◆ the pocket" if pocket else f"kept: epoch {kept:,}"],
            "late": [2 * kept > int(shown[-1])],
        },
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


@design
def _curves(series: tuple[str, ...], dots: bool, pocket: bool) -> Design:
    lines = source().encode(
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
    diamonds = lines.mark_point(shape="diamond", filled=True, size=170, opacity=1).properties(
        data=alt.NamedData("pocket")
    )
    kept = source("kept").encode(_EPOCH)
    return alt.LayerChart(
        layer=[
            kept.mark_rule(color=INK, strokeDash=[4, 3]),
            lines.mark_line(),
            lines.mark_circle(size=45, opacity=float(dots)),
            *([diamonds] if pocket else []),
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
