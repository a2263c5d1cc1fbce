from contextlib import suppress

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron import InputError, Settings, load
from perceptron.checking.verdict import check_run
from perceptron.experiment.split import split_rows

FRUIT = split_rows(load("fruit"), Settings.preset("lab"))
LETTERS = split_rows(load("letters"), Settings(classes="H,K"))
EXERCISES = {
    "fruit": (FRUIT, oracles.rows_of(load("fruit")), 0.1, -1, 40),
    "letters": (LETTERS, oracles.letter_rows("H", "K")[0], 0.2, 1, 4),
}


def student(w, rows, eta, at_zero, epochs, slip=None):
    """A student's program. Returns what it prints after each update, and after each epoch."""
    w, by_update, by_epoch = list(w), [], []
    at_zero = -at_zero if slip == "zero" else at_zero
    for _ in range(epochs):
        old_errors = [t - oracles.output(w, x, at_zero) for x, t in rows]
        for (x, t), old in zip(rows, old_errors, strict=True):
            e = old if slip == "reused" else t - oracles.output(w, x, at_zero)
            if e:
                factor = {"half": t, "flipped": -e}.get(slip, e)
                for i, value in enumerate(x):
                    w[i] += eta * factor * value
                if slip not in ("no bias", "late bias"):
                    w[-1] += eta * factor
                by_update.append(list(w))
        if slip == "late bias":
            w[-1] += eta * e
        by_epoch.append(list(w))
    return {"update": by_update, "epoch": by_epoch}


def printed(lines, form="{:.4f}"):
    return "\n".join(" ".join(form.format(w) for w in line) for line in lines)


@pytest.mark.parametrize("after", ["update", "epoch"])
@pytest.mark.parametrize("form", ["{:.4f}", "{!r}", "{:g}", "{:.3e}"])
@pytest.mark.parametrize("exercise", EXERCISES)
def test_right_runs_are_confirmed_with_rounded_starting_weights_too(exercise, form, after):
    problem, rows, *rule = EXERCISES[exercise]
    for seed in range(8):
        start = np.random.default_rng(seed).normal(size=len(rows[0][0]) + 1).tolist()
        if lines := student(start, rows, *rule)[after]:
            assert check_run(problem, printed([start], form), printed(lines, form)).confirmed


def test_a_sum_whose_sign_rounding_hides_may_go_either_way():
    problem, rows, *rule = EXERCISES["fruit"]
    x = rows[0][0]
    start = [0.5, -0.5, round(-0.5 * (x[0] - x[1]), 4)]
    start[2] += 4e-5 * (-1 if oracles.output(start, x) > 0 else 1)
    assert oracles.output(start, x) != oracles.output(np.round(start, 4), x)
    assert check_run(
        problem, printed([start]), printed(student(start, rows, *rule)["update"])
    ).confirmed


@pytest.mark.parametrize("after", ["update", "epoch"])
@pytest.mark.parametrize("exercise", EXERCISES)
@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("reused", "reused"),
        ("half", "half"),
        ("no bias", "not updated"),
        ("late bias", "outside the loop"),
        ("zero", "exactly 0"),
        ("flipped", "flipped"),
    ],
)
def test_each_slip_is_named(exercise, slip, words, after):
    problem, rows, *rule = EXERCISES[exercise]
    size = len(rows[0][0]) + 1
    start = [0.0] * size if slip == "zero" else np.random.default_rng(0).normal(size=size).tolist()
    verdict = check_run(
        problem, printed([start]), printed(student(start, rows, *rule, slip)[after])
    )
    assert not verdict.confirmed
    assert any(words in loop.slip for loop in verdict.slips)
    assert verdict.steps


def test_a_stray_number_is_found_at_its_step_with_the_right_arithmetic():
    problem, rows, *rule = EXERCISES["fruit"]
    start = [0.3, -0.2, 0.6]
    lines = student(start, rows, *rule)["update"]
    lines[6][1] += 0.001
    verdict = check_run(problem, "0.3 -0.2 0.6", "my weights\n" + printed(lines))
    place, (total, error, w) = [
        each for each in enumerate(oracles.steps(start, rows, 0.1, 40, -1)) if each[1][1]
    ][6]
    [step] = verdict.steps
    assert (verdict.wrong_line, verdict.slips, verdict.after) == (8, (), "update")
    assert (step.epoch, step.row, step.total, step.error, step.after.tolist()) == (
        place // 13 + 1,
        place % 13 + 1,
        total,
        error,
        w,
    )


@pytest.mark.parametrize(
    "write",
    [
        lambda i, w: f"Epoch {i}: w1 = {w[0]:.4f}, w2 = {w[1]:.4f}, b = {w[2]:.4f}, errors: 3",
        lambda i, w: f"{i}\t{w[0]:.4f}\t{w[1]:.4f}\t{w[2]:.4f}".replace(".", ","),
        lambda i, w: f"w1 =\n\n  {w[0]:.4f}\n\nw2 =\n\n  {w[1]:.4f}\n\nb =\n\n  {w[2]:.4f}\n",
        lambda i, w: f"w[0]={w[0]:.4f} w[1]={w[1]:.4f} w[2]={w[2]:.4f}",
        lambda i, w: f"after the epoch: {w[0]:.4f} {w[1]:.4f} {w[2]:.4f}",
        lambda i, w: str(list(np.round(w, 4))),
        lambda i, w: np.array2string(np.array(w), max_line_width=20),
        lambda i, w: ",".join(f"{each:.4f}" for each in w).replace("-", "−"),
    ],
)
def test_printouts_are_read_as_programs_print_them(write):
    problem, rows, *rule = EXERCISES["fruit"]
    lines = [[0.3, -0.2, 0.6], *student([0.3, -0.2, 0.6], rows, *rule)["epoch"]]
    verdict = check_run(
        problem, "0,3; -0,2; 0,6", "\n".join(write(i, w) for i, w in enumerate(lines))
    )
    assert (verdict.confirmed, verdict.lines) == (True, 40)


def test_the_bias_may_come_first():
    problem, rows, *rule = EXERCISES["fruit"]
    lines = np.roll(student([0.3, -0.2, 0.6], rows, *rule)["update"], 1, axis=1)
    verdict = check_run(problem, "0.6 0.3 -0.2", printed(lines))
    assert verdict.confirmed
    assert verdict.bias_first


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3\n1.5 2", "line 2 has 2 numbers"),
        ("print(w)", "no numbers"),
        ("1 nan 3", "not a finite"),
        ("1 2 1e999", "larger"),
    ],
)
def test_a_bad_printout_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        check_run(FRUIT, "0 0 0", text)


@given(st.lists(st.text("0123456789.-e, w=[]", max_size=20), max_size=4).map("\n".join))
def test_any_text_gives_a_verdict_or_a_message(text):
    with suppress(InputError):
        verdict = check_run(FRUIT, "0.1 0.2 0.3", text)
        assert verdict.confirmed or verdict.wrong_line
