"""Checks the lab's Naive Bayes task: priors, means, variances and posteriors, in any layout."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from perceptron.checking.exercise import Exercise
from perceptron.checking.printout import Printout
from perceptron.checking.slips import SLIPS
from perceptron.checking.verdict import RIGHT, UNCLEAR, WRONG, Convention, Verdict
from perceptron.core.arrays import Flags, Floats, Ints
from perceptron.core.errors import listed
from perceptron.core.formatting import number, numbers

_WORDS = {
    "priors": r"prior",
    "means": r"\bmean|\bmu(?![a-z])|vidurk",
    "variances": r"\bvar(?!y|iab)|dispers",
    "posteriors": r"posterior",
}
_MOST_NUMBERS, _MOST_ROWS = 2000, 200
_FLOORS = (0, 1e-9, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3)  # often added to variances, to keep them above 0
_DECOYS = (0.87, 1.13)  # Among enough short numbers, wrong values are found as well as right ones.
_SAMPLE = Convention("sample-variance", "Your variances divide by n − 1. Ours divide by n.")


class _Model(NamedTuple):
    """Gaussian, as it is done by hand."""

    rows: Ints
    lost: int  # the variances divide by n less this
    priors: Floats
    means: Floats  # classes by inputs
    variances: Floats


class _Numbers:
    def __init__(self, printout: Printout) -> None:
        self.places = np.flatnonzero(~printout.whole)[:_MOST_NUMBERS]
        self.values, self.lines = printout.values[self.places], printout.lines[self.places]
        # NumPy prints 0 and 1 as "0." and "1.", which are not rounded to whole numbers.
        decimals = printout.decimals[self.places]
        self.room = 0.5 * 10.0 ** -np.where(decimals == 0, 4, decimals).clip(-20, 20)
        self.telling = printout.digits[self.places] >= 2
        # A heading names the numbers below it, until a line with other words.
        topic, topics = "", [""]
        for line in printout.text.lower().splitlines():
            named = [name for name, words in _WORDS.items() if re.search(words, line)]
            if re.search(r"[^\W\d_]{2}", line):
                topic = named[0] if len(named) == 1 else ""
            topics.append(topic)
        self.topics = np.array(topics)[self.lines]

    def agree(self, expected: Floats, slack: float = 1e-5) -> Flags:
        """Printed numbers by expected ones."""
        expected = expected.ravel()
        room = self.room[:, None] + slack * np.abs(expected)
        return np.asarray(np.abs(self.values[:, None] - expected) <= room)

    def holding(self, expected: Floats) -> Flags:
        """Which are the expected ones, if all of those were printed."""
        agree = self.agree(expected)
        by_chance = all(self.agree(expected * decoy).any(axis=0).all() for decoy in _DECOYS)
        return np.asarray(agree.any(axis=1) & (agree.any(axis=0).all() and not by_chance))


def check_bayes(exercise: Exercise, printout: Printout) -> Verdict:
    printed = _Numbers(printout)
    with np.errstate(all="ignore"):
        model, found = max(
            (
                (each, _recognised(exercise, each, printed))
                for each in _models(exercise, "variances" in printed.topics)
            ),
            key=lambda each: sum(int(flags.sum()) for flags in each[1].values()),
        )
        known = np.any(list(found.values()), axis=0)
        slip = _slip(exercise, model, printed, known)
    parts = [name for name, flags in found.items() if flags.any()]
    roles: dict[int, str] = {}
    for name in parts:
        for line in np.unique(printed.lines[found[name]]).tolist():
            values = printed.values[found[name] & (printed.lines == line)]
            text = f"{name.capitalize()}: {', '.join(numbers(values))}"
            roles[line] = f"{roles[line]}; {text}" if line in roles else text
    outcome, summary, line = _outcome(model, printed, parts, known, slip)
    conventions = [_SAMPLE] if model.lost and parts else []
    if parts and not np.array_equal(model.rows, exercise.train):
        rows = listed([str(row + 1) for row in exercise.table_rows[model.rows]], 15)
        conventions.append(
            Convention("own-rows", f"You train on rows {rows}, unlike the exercise.")
        )
    return Verdict(
        outcome,
        summary,
        outcome == RIGHT and "posteriors" in parts,
        "bayes",
        int(known.sum()),
        int(known.sum()) if "means" in parts else 0,
        conventions=() if outcome == UNCLEAR else tuple(conventions),
        slips=(slip,) if slip and outcome == WRONG else (),
        wrong_line=line,
        roles=roles,
    )


def _outcome(
    model: _Model, printed: _Numbers, parts: list[str], known: Flags, slip: str
) -> tuple[str, str, int | None]:
    if not {"means", "variances", "posteriors"} & set(parts):
        return UNCLEAR, "No means, variances or posteriors of this data are in the printout.", None
    agreed = f"Your {listed(parts)} agree."
    if slip:
        return WRONG, f"{agreed} {SLIPS[slip].sentence}", None
    expected = {"priors": model.priors, "means": model.means, "variances": model.variances}
    for name in _WORDS:
        astray = (printed.topics == name) & ~known
        if name in parts or not astray.any():
            continue
        if name == "posteriors":
            return UNCLEAR, f"{agreed} Your posteriors are not those of this table's rows.", None
        astray &= ~printed.agree(expected[name]).any(axis=1)
        if name == "priors" and (printed.values[astray] == 0.5).all():
            continue  # Equal priors are a choice.
        if astray.any():
            line, value = int(printed.lines[astray][0]), printed.values[astray][0]
            right = ", ".join(numbers(expected[name].ravel()))
            summary = f"{agreed} Line {line:,} has {number(value)}, but the {name} are {right}."
            return WRONG, summary, line
    if "posteriors" in parts:
        return RIGHT, f"Your Naive Bayes is right. {agreed}", None
    return RIGHT, f"No posteriors were found, but your Naive Bayes is right so far. {agreed}", None


def _models(exercise: Exercise, has_floor: bool) -> Iterator[_Model]:
    for rows in exercise.subsets:
        classes = [exercise.x[rows[exercise.targets[rows] == sign], :-1] for sign in (1, -1)]
        sizes = np.array([len(each) for each in classes])
        means = np.array([each.mean(axis=0) for each in classes])
        squares = np.array([len(each) * each.var(axis=0) for each in classes])
        for floor, lost in product(_FLOORS if has_floor else (0,), (0, 1)):
            variances = squares / (sizes[:, None] - lost) + floor
            yield _Model(rows, lost, sizes / len(rows), means, variances)


def _products(exercise: Exercise, priors: Floats, means: Floats, variances: Floats) -> Floats:
    """Prior × likelihood, rows by classes."""
    x = exercise.x[:_MOST_ROWS, None, :-1]
    densities = np.exp(-((x - means) ** 2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    return np.asarray(priors * densities.prod(axis=2))


def _posteriors(printed: _Numbers, products: Floats, others: Flags) -> Flags:
    """As shares, percentages, products or their logarithms. Rounded 0s and 1s show nothing."""
    shares = products / products.sum(axis=1, keepdims=True)
    telling = printed.telling & ~others & ~np.isin(printed.values, (1, 100))
    forms = (shares, 100 * shares, products, np.log(products))
    hits = [printed.agree(form, 1e-4).any(axis=1) & telling for form in forms]
    found, form = max(zip(hits, forms, strict=True), key=lambda each: each[0].sum())
    chance = max((printed.agree(form * decoy).any(axis=1) & telling).sum() for decoy in _DECOYS)
    named = telling & (printed.topics == "posteriors")
    enough = found.sum() >= 2 + 3 * chance or (found & named).any()
    return np.asarray(found & (enough and 2 * (found & named).sum() >= named.sum()))


def _recognised(exercise: Exercise, model: _Model, printed: _Numbers) -> dict[str, Flags]:
    found = {
        "priors": printed.holding(model.priors)
        | printed.holding(100 * model.priors)
        | printed.holding(np.log(model.priors)),
        "means": printed.holding(model.means),
        "variances": printed.holding(model.variances) | printed.holding(model.variances**0.5),
    }
    products = _products(exercise, model.priors, model.means, model.variances)
    others = found["priors"] | found["means"] | found["variances"]
    return found | {"posteriors": _posteriors(printed, products, others)}


def _slip(exercise: Exercise, model: _Model, printed: _Numbers, known: Flags) -> str:
    """One that gives posteriors which the right formula does not."""
    priors, means, variances = model.priors, model.means, model.variances
    right = _products(exercise, priors, means, variances)
    if _posteriors(printed, right, np.zeros_like(known)).sum() > 2:
        return ""
    faulty = {"deviation-for-variance": _products(exercise, priors, means, variances**0.5)}
    if printed.holding(priors).any():
        faulty["prior-left-out"] = _products(exercise, np.full(2, 0.5), means, variances)
    found = {name: _posteriors(printed, each, known).sum() for name, each in faulty.items()}
    return next((name for name, count in found.items() if count > 2), "")
