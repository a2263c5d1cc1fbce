"""A result in plain sentences. All of it is plain text, which holds users' labels."""

import numpy as np

from perceptron.analysis.separability import Separator
from perceptron.analysis.studies import Sweep
from perceptron.core.dataset import name_key
from perceptron.core.errors import listed
from perceptron.core.formatting import counted, number, percent
from perceptron.experiment.metrics import Score, mcnemar
from perceptron.experiment.result import Result
from perceptron.experiment.split import Problem
from perceptron.learners.history import MAX_EPOCHS, PATIENCE, PERFECT

NO_TEST_ROWS = (
    "There are no test rows, so every figure is on the training rows, which flatters a model."
)


def headline(result: Result) -> str:
    classes = result.classes
    if len(classes) == 2:
        numbered = "class " * isinstance(name_key(classes[0]), float)
        return f"{numbered.capitalize()}{classes[0]} against {numbered}{classes[1]}"
    return f"{'All ' * (len(classes) == len(result.data.classes))}{len(classes)} classes"


def setup(result: Result) -> str:
    settings, problem = result.settings, result.problem
    learner = f"{settings.learner.capitalize()} perceptron"
    if result.pair_figures is not None:
        learner = f"A vote of {len(result.pair_figures.epochs):,} {settings.learner} perceptrons"
    return (
        f"{learner} on {result.data.name}, {counted(len(problem.data.columns), 'feature')}, "
        f"eta {settings.eta:g}, seed {settings.seed}; "
        f"{counted(len(problem.train.rows), 'training row')} and "
        f"{counted(len(problem.test.rows), 'test row')}."
    )


def right_out_of(score: Score) -> str:
    return f"{score.correct:,} of {score.rows:,} right"


def why_it_stopped(result: Result) -> str:
    history, settings = result.history, result.settings
    if history is None:
        return _how_the_vote_went(result)
    last, kernel = history.last_epoch, settings.learner == "kernel"
    reason = {
        "perfect": "no row needed another update" if kernel else "no training row was wrong",
        "patience": f"{counted(settings.patience, 'epoch')}{' in a row' * (settings.patience > 1)} "
        "brought no new best training accuracy",
        "max_epochs": "that is the most epochs allowed",
    }[history.stop]
    which = (
        "the last" if history.kept_epoch == last else "the earliest with the best training accuracy"
    )
    when = f"after epoch {last:,}" if last else "before the first epoch"
    return (
        f"Training stopped {when} because {reason}. It kept epoch {history.kept_epoch:,}, {which}."
    )


def _how_the_vote_went(result: Result) -> str:
    if result.pair_figures is None or result.tied is None:
        return ""
    stops = result.pair_figures.stop.tolist()
    reasons = {
        PERFECT: "got every training row right",
        PATIENCE: "stopped improving",
        MAX_EPOCHS: "reached the most epochs allowed",
    }
    ends = [f"{stops.count(i):,} {reason}" for i, reason in reasons.items() if i in stops]
    ties = "No vote was tied."
    if tied := int(result.tied.sum()):
        rows = counted(tied, f"{result.problem.scored_on} row")
        ties = (
            f"The vote was tied on {rows}; there, "
            "the margins summed over the tied classes' contests decided."
        )
    return (
        "Each pair of classes has its own perceptron, and the class with most wins is the answer. "
        f"Of the {len(stops):,} pairs, {', '.join(ends)}. {ties}"
    )


def difference(perceptron: Score, bayes: Score, held_out: bool) -> str:
    wins, losses, p = mcnemar(perceptron, bayes)
    if not wins + losses:
        return (
            "The two models are right on exactly the same rows, so there is no difference to test."
        )
    verdict = "could well be chance"
    if p < 0.05:
        verdict = (
            "is more than chance, "
            f"in favour of {'the perceptron' if wins > losses else 'Naive Bayes'}"
        )
    return (
        f"Only the perceptron is right on {counted(wins, 'row')}, "
        f"and only Naive Bayes on {losses:,}. "
        f"The difference {verdict} (exact McNemar test, "
        f"p {'< 0.001' if p < 0.001 else f'= {p:.3f}'})."
        + ("" if held_out else " On training rows this says nothing about new rows.")
    )


def best_eta(sweep: Sweep, scored_on: str) -> str:
    means, seeds = sweep.accuracies.mean(axis=1), sweep.accuracies.shape[1]
    if np.ptp(means) < 1e-12:
        return f"Every eta gives the same mean {scored_on} accuracy, {percent(means[0])}."
    names = np.array([f"{eta:g}" for eta in sweep.etas])
    equal = means > means.max() - 1e-12
    best = (
        f"Eta {listed(names[equal].tolist())} did best, with a mean {scored_on} accuracy of "
        f"{percent(means.max())} over {seeds} seeds."
    )
    worse = sweep.clearly_worse
    if not worse.any():
        return f"{best} Its lead is within seed noise: another eta could win with other seeds."
    close = names[~worse & ~equal].tolist()
    rest = f" Against {listed(close)}, it is within seed noise." if close else ""
    return f"{best} Its lead over {listed(names[worse].tolist())} is more than seed noise.{rest}"


def separability(result: Result, separator: Separator | None) -> str:
    line = "line" if len(result.problem.data.inputs) == 2 else "flat boundary"
    if separator is None:
        return (
            f"The training rows are not linearly separable: a linear program proves that no {line} "
            "has each class wholly on its own side. Some row is always wrong, so the updates would "
            "never end by themselves. The kernel learner can bend the boundary."
        )
    ending = (
        ""
        if result.train_accuracy == 1
        else (
            f" The kept weights are at {percent(result.train_accuracy)}: "
            "with patience 0 and enough epochs, training would get there."
        )
    )
    return (
        f"The training rows are linearly separable: a linear program finds a {line} that gets "
        f"every one right, so the classic perceptron must find one too.{ending}"
    )


def mistake_bound(result: Result, separator: Separator) -> dict[str, str]:
    bound = separator.mistake_bound(result.problem.starting_weights(), result.settings.eta)
    return {
        "Mistakes made": f"{int(result.epochs()['mistakes'].sum()):,}",
        "Novikoff's bound": f"{bound:,.0f}" if bound < 1e12 else "over 10¹²",
        "Margin": number(separator.margin),
        "Radius": number(separator.radius),
    }


def summary(result: Result) -> str:
    """What the command line prints."""
    lines = [
        headline(result),
        setup(result),
        *(f"Note: {note}" for note in result.data.notes),
        why_it_stopped(result),
    ]
    scores = {"Training accuracy": result.train_score}
    if result.test_accuracy is None:
        lines.append(NO_TEST_ROWS)
    else:
        scores["Test accuracy"] = result.score
    scores["Naive Bayes"] = result.bayes_score
    lines += [
        f"{name + ':':19}{percent(score.accuracy):>6}  ({right_out_of(score)})"
        for name, score in scores.items()
    ]
    lines.append(difference(result.score, result.bayes_score, result.test_accuracy is not None))
    if (weights := result.shown_weights) is not None:
        lines.append("Weights, bias last: " + ", ".join(map(number, weights)))
    return "\n".join(lines)


def exercise(problem: Problem) -> str:
    """What a student's program is taken to do."""
    settings, (plus, minus) = problem.settings, problem.classes
    order = "in file order" if settings.order == "file" else "in our shuffled order"
    scaled = "unscaled" if settings.scale == "none" else f"after {settings.scale} scaling"
    return (
        f"The exercise, as set in the sidebar: {problem.data.name}, "
        f"{counted(len(problem.train.rows), 'training row')} "
        f"{order}, {scaled}. Class {plus} is +1 and class {minus} is −1; "
        f"a sum of exactly 0 gives {'+1' if settings.zero == 'positive' else '−1'}."
    )
