"""The two exercises as plain Python, written from their statements. They use no product code."""

import re
from decimal import Decimal
from pathlib import Path

LETTER_FILE = Path(__file__).parents[1] / "data" / "letter-recognition.data"
LINES = [line.split(",") for line in LETTER_FILE.read_text().splitlines()]


def letter_rows(plus, minus):
    """Training and test rows, as (inputs, target): each letter's first half trains."""
    totals = {letter: sum(line[0] == letter for line in LINES) for letter in (plus, minus)}
    seen, train, test = dict.fromkeys(totals, 0), [], []
    for letter, *values in LINES:
        if letter in totals:
            seen[letter] += 1
            part = train if seen[letter] <= totals[letter] // 2 else test
            part.append(([int(value) for value in values], 1 if letter == plus else -1))
    return train, test


def weighted_sum(w, x):
    total = 0.0
    for weight, value in zip(w, [*x, 1], strict=True):
        total += weight * value
    return total


def output(w, x, at_zero=1):
    total = weighted_sum(w, x)
    return at_zero if total == 0 else 1 if total > 0 else -1


def accuracy(w, rows, at_zero=1):
    return sum(output(w, x, at_zero) == t for x, t in rows) / len(rows)


def steps(w, rows, eta, epochs, at_zero=1):
    """(sum, error, weights afterwards) for every row of every epoch."""
    found = []
    for x, t in rows * epochs:
        total, error = weighted_sum(w, x), t - output(w, x, at_zero)
        w = [weight + eta * error * value for weight, value in zip(w, [*x, 1], strict=True)]
        found.append((total, error, w))
    return found


def weights_by_epoch(w, rows, eta, epochs, at_zero=1):
    return [w] + [
        step[2] for step in steps(w, rows, eta, epochs, at_zero)[len(rows) - 1 :: len(rows)]
    ]


def rows_of(data):
    """A two-class data set as (inputs, target)."""
    return [(x, -1 if y else 1) for x, y in zip(data.x.tolist(), data.y, strict=True)]


def rounds_to(value, printed):
    """Whether a value is within half a unit of the printed number's last digit."""
    printed = Decimal(printed)
    return abs(Decimal(value) - printed) <= Decimal(10) ** printed.as_tuple().exponent / 2


def checks_on_a_calculator(expression, printed):
    exact = re.sub(r"\d[\d.]*(e[-+]?\d+)?", r'Decimal("\g<0>")', expression.replace("×", "*"))
    return rounds_to(eval(exact, {"Decimal": Decimal, "exp": Decimal.exp}), printed)
