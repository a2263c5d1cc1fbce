import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import oracles
import pytest
import students
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB

from perceptron import InputError, Settings, check, load, run
from perceptron.checking.example import example_printout
from perceptron.checking.exercise import Exercise
from perceptron.checking.printout import read_printout
from perceptron.checking.readings import Corrections
from perceptron.checking.statements import after_success

FRUIT, LAB = load("fruit"), Settings.preset("lab")
ROWS, START = oracles.rows_of(FRUIT), [0.3, -0.2, 0.6]
STEPS = list(oracles.steps(START, ROWS, 0.1, 300, -1))
UPDATES = [w for _, error, w in STEPS if error]
EPOCHS = [w for _, _, w in STEPS[12::13]]


def printed(sets, form="{:.4f}"):
    return "\n".join(" ".join(form.format(w) for w in each) for each in sets)


@pytest.mark.parametrize(
    ("name", "sets", "conventions", "slips"),
    [
        ("octave-disp", 4, [], []),
        ("matlab-small-value", 3, [], []),
        ("closing-summary", 3, [], []),
        ("spaced-labels", 3, [], []),
        ("inputs-read-as-weights", 4, [], []),
        ("every-second-epoch", 4, [], []),
        ("own-row-order", 5, ["own-order"], []),
        ("two-slips", 5, [], ["stale-errors", "bias-after-loop"]),
        ("textbook-step", 4, ["textbook-step"], []),
        ("textbook-step-swapped-classes", 5, ["textbook-step", "swapped-classes"], []),
        ("no-bias", 2, ["textbook-step", "fixed-threshold"], []),
    ],
)
def test_small_cases_of_each_kind(name, sets, conventions, slips):
    about, start, text = (
        (Path(__file__).parent / f"printouts/{name}.txt").read_text().split("\n", 2)
    )
    about = json.loads(about)
    data = load(about.pop("data"))
    found = check(data, Settings.preset(about.pop("preset"), **about), text, start).to_dict()
    assert found["verdict"] == ("wrong" if slips else "right")
    assert (found["sets"], found["conventions"], found["slips"]) == (sets, conventions, slips)
    assert json.loads(json.dumps(found)) == found


@pytest.mark.parametrize(
    "write",
    [
        lambda i, w: f"Epoch {i}: w1 = {w[0]:.4f}, w2 = {w[1]:.4f}, b = {w[2]:.4f}, errors: 3",
        lambda i, w: f"{i}\t{w[0]:.4f}\t{w[1]:.4f}\t{w[2]:.4f}".replace(".", ","),
        lambda i, w: f"w1 =\n\n  {w[0]:.4f}\n\nw2 =\n\n  {w[1]:.4f}\n\nb =\n\n  {w[2]:.4f}\n",
        lambda i, w: "w =\n\n   1.0e-03 *\n\n" + printed([1000 * np.array(w)]) + "\n",
        lambda i, w: f"эпоха {i}: веса {w[0]:.4f} {w[1]:.4f} {w[2]:.4f}",
        lambda i, w: np.array2string(np.array(w), max_line_width=20),
        lambda i, w: ",".join(f"{each:.4f}" for each in w).replace("-", "−"),
        lambda i, w: printed([np.round(w, 3)], "{:f}"),
    ],
)
def test_forms_that_the_test_programs_lack(write):
    text = "\n".join(write(i, w) for i, w in enumerate([START, *EPOCHS[:20]]))
    found = check(FRUIT, LAB, text, "0,3; -0,2; 0,6")
    assert (found.verdict, found.sets, found.conventions) == ("right", 21, ())


def test_whole_numbers_between_commas_are_three_numbers():
    steps = oracles.steps([0, 0, 0], oracles.rows_of(load("and")), 0.5, 20, -1)
    text = "\n".join(",".join(f"{each:g}" for each in w) for _, error, w in steps if error)
    found = check(load("and"), Settings.preset("lab", eta=0.5), text, "0,0,0")
    assert (found.verdict, found.finished) == ("right", True)


@pytest.mark.parametrize("name", ["plain.py", "template.m", "table.c"])
def test_the_program_itself_is_told_from_its_output(name):
    source = (Path(__file__).parent / "programs" / "whole" / name).read_text()
    assert repr(check(FRUIT, LAB, source)).startswith("unclear: This looks like the program itself")


def test_accuracies_of_other_letters_name_the_letters_that_were_checked(letters):
    own = run(letters, Settings.preset("letters", classes="H,K", max_epochs=5)).to_dict()
    lines = [f"accuracy {epoch['train_accuracy']:.4f}" for epoch in own["epochs"][1:]]
    text = "\n".join([f"start {own['starting_weights']}", *lines])
    assert "a right run on A and B" in check(letters, Settings(), text).summary
    assert check(letters, Settings(classes="H,K"), text).verdict == "right"


def test_an_unfinished_run_says_so_first():
    part, whole = (check(FRUIT, LAB, printed(sets), START) for sets in (UPDATES[:9], UPDATES))
    assert (part.verdict, part.finished, whole.finished) == ("right", False, True)
    assert part.summary.startswith("Your run has not finished")


def test_the_start_eta_and_final_weights_are_found_in_the_printout():
    text = f"Initial: {START}\n{printed(EPOCHS[:5])}\nFinal weights: {UPDATES[-1]}"
    found = check(FRUIT, Settings.preset("lab", eta=0.7), text).to_dict()
    assert (found["verdict"], found["finished"], found["eta"]) == ("right", True, 0.1)
    assert (found["start"], found["conventions"]) == (START, ["own-eta"])


ETA_ONE = printed(w for _, error, w in oracles.steps(START, ROWS, 1, 300, -1) if error)


@pytest.mark.parametrize(
    ("chosen", "heading", "slips", "suspected"),
    [
        (None, "", (), ("eta-forgotten",)),
        (None, "error rate = 0.25", (), ("eta-forgotten",)),
        (None, "Learning rate: 0.1", ("eta-forgotten",), ()),
        (LAB, "", ("eta-forgotten",), ()),
        (LAB, "eta = 1", (), ()),
        (Settings.preset("lab", eta=1), "", (), ()),
    ],
)
def test_eta_is_forgotten_only_if_it_is_known_to_be_another(chosen, heading, slips, suspected):
    found = check(FRUIT, chosen, f"{heading}\n{ETA_ONE}", START)
    assert (found.slips, found.suspected) == (slips, suspected)
    assert found.verdict == ("wrong" if slips else "right")


@pytest.mark.parametrize(("left_out", "verdict"), [(9, "right"), (0, "wrong")])
def test_a_row_left_out_is_a_slip_only_at_an_end_of_the_table(left_out, verdict):
    rows = ROWS[:left_out] + ROWS[left_out + 1 :]
    sets = [w for _, error, w in oracles.steps(START, rows, 0.1, 60, -1) if error]
    found = check(FRUIT, LAB, printed(sets), START)
    assert (found.verdict, found.slips + found.suspected) == (verdict, ("skipped-row",))


def test_an_unstated_threshold_is_not_held_against_a_run():
    steps = oracles.steps([0.3, -0.2, 0.6 - 0.37], ROWS, 0.1, 40, -1)
    sets = np.array([w for _, error, w in steps if error]) + np.array([0, 0, 0.37])
    assert check(FRUIT, LAB, printed(sets), START).verdict != "wrong"


@pytest.mark.parametrize(
    ("ending", "claims"),
    [("Converged", True), ("converged: False", False), ("nekonvergavo", False)],
)
def test_a_denial_is_no_claim_of_success(ending, claims):
    assert (after_success(read_printout(f"1 2 3\n{ending}", ""), 1) is not None) == claims


def test_a_sum_whose_sign_rounding_hides_may_go_either_way():
    x = ROWS[0][0]
    start = [0.5, -0.5, round(-0.5 * (x[0] - x[1]), 4)]
    start[2] += 4e-5 * (-1 if oracles.output(start, x) > 0 else 1)
    assert oracles.output(start, x) != oracles.output(np.round(start, 4), x)
    epochs = [w for _, _, w in oracles.steps(start, ROWS, 0.1, 9, -1)][12::13]
    found = check(FRUIT, LAB, printed(epochs), printed([start]))
    assert (found.verdict, found.conventions) == ("right", ())


def test_a_stray_number_is_found_at_its_step_with_the_right_arithmetic():
    sets = np.array(UPDATES[:30])
    sets[6, 1] += 0.001
    found = check(FRUIT, LAB, "my weights\n" + printed(sets), START)
    place, (total, error, w) = [each for each in enumerate(STEPS) if each[1][1]][6]
    assert (found.verdict, found.wrong_line, found.slips) == ("wrong", 8, ())
    step = found.step
    assert (step.epoch, step.row, step.error) == (place // 13 + 1, place % 13 + 1, error)
    assert [step.total, *step.after] == pytest.approx([total, *w], abs=2e-4)


def test_an_unlisted_slip_is_found_at_its_first_step():
    w, sets = np.array(START), []
    for x, t in ROWS * 9:
        if error := t - oracles.output(w, x, -1):
            sets.append(w := w + 0.1 * error * np.array([x[0] ** 2, x[1], 1]))
    found = check(FRUIT, LAB, printed(sets), START)
    assert (found.verdict, found.wrong_line, found.step.epoch, found.step.row) == (
        "wrong",
        1,
        1,
        10,
    )


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (printed(UPDATES[:30]), [0.31, -0.2, 0.6]),
        (printed(UPDATES[:20] + UPDATES[:20]), START),
        (printed([*UPDATES[:20], np.mean(UPDATES[:20], axis=0)]), START),
        (printed(UPDATES[:8]) + "\n...\n" + printed(UPDATES[-8:]), START),
        (printed(EPOCHS[9:60:10]) + "\nConverged", START),
    ],
    ids=["mistyped start", "two runs", "averaged at the end", "a gap", "tenth epochs"],
)
def test_a_right_run_that_is_hard_to_read_is_not_wrong(text, start):
    assert check(FRUIT, LAB, text, start).verdict != "wrong"


def test_a_run_on_other_data_is_unclear_with_a_print_line_in_its_language():
    found = check(students.moved(FRUIT), LAB, "\n".join(map(str, UPDATES)), START)
    assert (found.verdict, found.print_line[:6]) == ("unclear", "print(")


def test_a_student_can_correct_the_reading():
    text = printed([*UPDATES[:3], [9.5, 9.5, 9.5], *UPDATES[3:5]])
    assert check(FRUIT, LAB, text, START).verdict == "unclear"
    found = check(FRUIT, LAB, text, START, Corrections.from_text("1", "4"))
    assert (found.verdict, sorted(found.roles)) == ("right", [1, 2, 3, 5, 6])


def test_the_example_shows_a_slip(letters):
    for data, chosen in ((FRUIT, LAB), (letters, Settings())):
        assert check(data, chosen, example_printout(Exercise(data, chosen))).slips == (
            "stale-errors",
        )


@pytest.mark.parametrize("form", ["Epoch {i}: accuracy {a:.4f}", "{p:.1f}%", "{i} {a}"])
def test_the_letter_exercise_by_accuracies_or_final_weights(letters, form):
    rows, chosen = (
        oracles.letter_rows("H", "K")[0],
        Settings.preset("letters-strict", classes="H,K"),
    )
    start = np.random.default_rng(1).uniform(-1, 1, 17).tolist()
    epochs = [w for _, _, w in oracles.steps(start, rows, 0.2, 6, 1)][len(rows) - 1 :: len(rows)]
    shares = [np.mean([oracles.output(w, x, 1) == t for x, t in rows]) for w in epochs]
    lines = [form.format(i=i, a=a, p=100 * a) for i, a in enumerate(shares, 1)]
    found = check(letters, chosen, "\n".join(lines), start)
    assert (found.verdict, found.kind, found.sets) == ("right", "accuracy", 6)
    assert check(letters, chosen, "\n".join(lines[::-1]), start).verdict == "unclear"
    assert check(letters, chosen, "\n".join(lines)).verdict == "unclear"
    assert check(letters, chosen, f"Final: {np.array(epochs[-1])}", start).verdict == "right"


def bayes_printout(lost=0, change=lambda model: None):
    model = GaussianNB(var_smoothing=0).fit(FRUIT.x, FRUIT.y)
    model.var_ *= (model.class_count_ / (model.class_count_ - lost))[:, None]
    text = f"priors {model.class_prior_}\nmeans\n{model.theta_}\n"
    change(model)
    return f"{text}variances\n{model.var_}\nposteriors\n{model.predict_proba(FRUIT.x).round(4)}"


@pytest.mark.parametrize("lost", [0, 1])
@pytest.mark.parametrize("learner", ["classic", "naive-bayes"])
def test_naive_bayes_with_either_variance(lost, learner):
    found = check(FRUIT, Settings.preset("lab", learner=learner), bayes_printout(lost)).to_dict()
    assert (found["verdict"], found["finished"]) == ("right", True)
    assert found["conventions"] == ["sample-variance"] * lost
    assert "priors, means, variances, posteriors agree" in found["summary"]


def test_naive_bayes_may_add_a_little_to_its_variances():
    text = bayes_printout(0, lambda model: model.var_.__iadd__(1e-6))
    assert check(FRUIT, Settings.preset("lab", learner="naive-bayes"), text).verdict == "right"


def test_naive_bayes_slips():
    chosen = Settings.preset("lab", learner="naive-bayes")
    doubled = check(FRUIT, chosen, bayes_printout(0, lambda model: model.var_.__imul__(2)))
    assert (doubled.verdict, doubled.wrong_line) == ("wrong", 6)
    even = check(FRUIT, chosen, bayes_printout(0, lambda model: model.class_prior_.fill(0.5)))
    assert even.slips == ("prior-left-out",)


@pytest.mark.parametrize(
    ("text", "start", "cause"),
    [
        ("print(w)", None, "no numbers"),
        ("1 2 3", "1 2 3 4", "give 3 numbers"),
        ("1 2 3", "1 nan 3", "not a finite"),
        ("1 " * 1_000_001, None, "over the limit"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), None, "not plain text"),
    ],
    ids=range(5),
)
def test_bad_input_names_its_cause(text, start, cause):
    with pytest.raises(InputError, match=cause):
        check(FRUIT, LAB, text, start)


PIECES = st.sampled_from(
    [*"0123456789.-e, =[]:\n\n\r", "w1", "mean", "nan", "1e999", "1e-400", "0.25 ", "1.0e+99 *\n"]
)
LINES = st.lists(st.lists(st.floats(width=32) | st.integers(-2, 2), min_size=2, max_size=4))


@pytest.mark.filterwarnings("error")
@settings(max_examples=80)
@given(
    st.text() | st.lists(PIECES).map("".join) | LINES.map(lambda sets: printed(sets, "{}")),
    st.sampled_from([None, START, [0, 0]]),
    st.sampled_from(["fruit", "and"]),
)
def test_any_text_gives_a_verdict_or_a_message(text, start, name):
    with suppress(InputError):
        found = check(load(name), LAB, text, start).to_dict()
        assert found["verdict"] in ("right", "wrong", "unclear")
        assert bool(found["print_line"]) == (found["verdict"] == "unclear")
        json.dumps(found, allow_nan=False)


@pytest.mark.parametrize("form", ["{:.0f}", "{:.2f}", "{:.4f}"])
@pytest.mark.parametrize("width", [1, 3, 7])
def test_random_numbers_are_unclear(form, width):
    text = printed(np.random.default_rng(width).normal(size=(600, width)), form)
    assert check(FRUIT, LAB, text).verdict == "unclear"
