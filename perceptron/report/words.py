"""A result in plain sentences. All of it is plain text, which holds users' labels."""

import re

import numpy as np

from perceptron.analysis.advice import Advice, advise, guessing, needs_advice
from perceptron.analysis.separability import Separator
from perceptron.analysis.studies import Repeats, Sweep
from perceptron.core.dataset import Dataset
from perceptron.core.errors import listed, quoted
from perceptron.core.formatting import counted, number, percent
from perceptron.core.names import name_key
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.metrics import Score, mcnemar
from perceptron.experiment.result import Result
from perceptron.learners.epochs import History
from perceptron.learners.fitting import wrapper

NO_TEST_ROWS = (
    "There are no test rows, so every figure is on the training rows, which flatters a model."
)


def headline(result: Result) -> str:
    classes = result.classes
    if len(classes) == 2:
        numbered = "class " if isinstance(name_key(classes[0]), float) else ""
        return f"{numbered.capitalize()}{classes[0]} against {numbered}{classes[1]}"
    return f"{'All ' if len(classes) == len(result.data.classes) else ''}{len(classes)} classes"


def setup(result: Result) -> str:
    settings, problem = result.settings, result.problem
    classes = len(result.classes)
    many = {
        "": "",
        "pairs": f", a vote of {classes * (classes - 1) // 2:,} pairs,",
        "rest": ", each class against the rest,",
        "argmax": ", a weight vector a class,",
    }[wrapper(settings, classes)]
    tested = f" from {result.data.test_name}" if result.data.test_rows else ""
    eta = f"eta {settings.eta:g}, " if settings.uses("eta") else ""
    return (
        f"{settings.method.title}{many} on {result.data.name}, "
        f"{counted(len(problem.data.columns), 'feature')}, {eta}seed {settings.seed}; "
        f"{counted(len(problem.train.rows), 'training row')} and "
        f"{counted(len(problem.test.rows), 'test row')}{tested}."
    )


def how_read(data: Dataset) -> str:
    """What a reader of the figures must know about a user's table."""
    if data.built_in:
        return ""
    left_out = [note.partition(". Name it")[0].removesuffix(".") + "." for note in data.left_out]
    more = f" And {len(left_out) - 4} more." if len(left_out) > 4 else ""
    return f"The label is {quoted(data.label)}. {' '.join(left_out[:4])}{more}".strip()


def right_out_of(score: Score) -> str:
    return f"{score.correct:,} of {score.rows:,} right"


def why_it_stopped(result: Result) -> str:
    kept = f" {_what_was_kept(result, result.history)}" if result.history else ""
    return how_it_ended(result) + kept


def how_it_ended(result: Result) -> str:
    history, settings = result.history, result.settings
    if history is None:
        return (
            _how_the_vote_went(result) or "This learner needs no epochs: one pass gives its model."
        )
    last = history.last_epoch
    all_right = history.train_correct[-1] == len(result.train_predicted) and not settings.uses(
        "margin"
    )
    spell = f"{settings.patience:,} epochs in a row" if settings.patience > 1 else "an epoch"
    reason = {
        "perfect": "no training row was wrong" if all_right else "no row needed another update",
        "patience": f"{spell} brought no new best training accuracy",
        "max_epochs": "that is the most epochs allowed",
        "max_updates": f"it had made the {counted(settings.max_updates, 'update')} allowed",
        "diverged": "it diverged: in the next epoch its weights grew without limit",
    }[history.stop]
    when = f"after epoch {last:,}" if last else "at its starting weights"
    return f"Training stopped {when} because {reason}."


def _what_was_kept(result: Result, history: History) -> str:
    if history.kept == "average":
        return "It kept the mean of all the weights that it held, which is what each epoch scores."
    if not history.last_epoch:
        return "It kept those."
    at_the_end = history.kept_update == history.updates.sum() and history.kept == "pocket"
    if at_the_end or (history.kept != "pocket" and history.kept_epoch == history.last_epoch):
        kept = "It kept its last weights."
    elif history.kept == "best":
        kept = (
            f"It kept epoch {history.kept_epoch:,}, the earliest with the best training accuracy."
        )
    elif history.kept_update:
        kept = (
            "It kept the pocket's weights, the best on the training rows after any update: "
            f"those of update {history.kept_update:,}, in epoch {history.kept_epoch:,}."
        )
    else:
        kept = "It kept the starting weights, which no update bettered."
    if history.train_correct[-1] == history.train_correct.max() and kept.endswith("last weights."):
        return kept
    on = result.problem.scored_on
    curve = result.epochs()["test_accuracy" if on == "test" else "train_accuracy"]
    return (
        f"{kept} The last epoch's {on} accuracy is {percent(curve[-1])}, and that of epoch "
        f"{history.best_epoch:,}, the best in training, is {percent(curve[history.best_epoch])}."
    )


def what_differs(then: Result, now: Result) -> str:
    found = []
    if then.data.fingerprint != now.data.fingerprint:
        names = [
            " ".join([each.name, *(f"({key} {text})" for key, text in each.recipe)])
            for each in (then.data, now.data)
        ]
        found.append(
            "the data's rows"
            if len(set(names)) == 1
            else "the data was {}, and is {}".format(*names)
        )
    before, after = then.settings.to_text(), now.settings.to_text()
    found += [
        f"{name} was {_said(before[name])}, and is {_said(after[name])}"
        for name in before
        if before[name] != after[name] and (then.settings.uses(name) or now.settings.uses(name))
    ]
    return (
        f"What differs: {'; '.join(found)}." if found else "Nothing differs yet. Change anything."
    )


def _said(setting: str) -> str:
    return setting.removesuffix(".0") if re.fullmatch(r"\d+\.0", setting) else setting or "empty"


def little_better(result: Result, advice: Advice) -> str:
    if result.diverged:
        return f"This run diverged. {advice.why}"
    return (
        f"This is little better than guessing: always answering the commonest class scores "
        f"{percent(guessing(result.score))}. {advice.why}"
    )


def spread(found: Repeats, scored_on: str) -> str:
    runs = len(found.errors)
    if np.ptp(found.errors) == 0 and not np.ptp(found.updates) > 0:
        return (
            "Every run is the same, because nothing here is left to chance. Random starting "
            "weights, a random row order or a random split would make them differ."
        )
    low, high = np.quantile(found.errors, [0.05, 0.95], method="inverted_cdf")
    return (
        f"Nine runs in ten have a {scored_on} error from {percent(low)} to {percent(high)}. "
        f"{found.finished.sum():,} of the {runs:,} ended with nothing left to learn."
    )


def _how_the_vote_went(result: Result) -> str:
    if result.tied is None:
        return ""
    stops = result.stops
    reasons = {
        "perfect": "had nothing left to learn",
        "patience": "stopped improving",
        "max_epochs": "reached the most epochs allowed",
        "max_updates": "reached the most updates allowed",
        "diverged": "diverged",
        "": "needed no epochs",
    }
    ends = [f"{stops.count(stop):,} {reason}" for stop, reason in reasons.items() if stop in stops]
    ties = "No vote was tied."
    if tied := int(result.tied.sum()):
        rows = counted(tied, f"{result.problem.scored_on} row")
        ties = (
            f"The vote was tied on {rows}; there, "
            "the margins summed over the tied classes' contests decided."
        )
    return (
        "Each pair of classes has its own model, and the class with most wins is the answer. "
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
    line = "line" if result.problem.input_count == 2 else "flat boundary"
    line += " through the origin" if result.settings.bias == "no" else ""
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
            "with patience 0 and enough epochs, the classic learner would get there."
        )
    )
    return (
        f"The training rows are linearly separable: a linear program finds a {line} that gets "
        f"every one right, so the classic perceptron must find one too.{ending}"
    )


def mistake_bound(result: Result, separator: Separator, step: float) -> dict[str, str]:
    bound = separator.mistake_bound(result.problem.starting_weights(), step)
    return {
        "Mistakes made": f"{result.updates:,}",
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
    if needs_advice(result):
        advice = advise(result, Progress())
        flags = (
            f"--{name.replace('_', '-')} {Settings.declared()[name].write(value) or repr('')}"
            for name, value in advice.changes.items()
        )
        lines.append(
            little_better(result, advice) + (f" Try {' '.join(flags)}" if advice.changes else "")
        )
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
