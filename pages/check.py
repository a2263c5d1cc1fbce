"""Check my work: is a student's own run right, and if not, where did it go wrong?"""

import hashlib

import streamlit as st

from perceptron.checking.example import half_step_example
from perceptron.checking.verdict import Verdict, check_run, with_exercises_rule
from perceptron.experiment.split import Problem, split_rows
from perceptron.report import words, worked
from perceptron.sharing.files import File
from perceptron.ui import display, frame
from perceptron.ui.panels import file_input, results
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import compute

PRINTOUT = "printout"


def draw(state: State) -> None:
    data = state.data
    display.title(
        "Check my work",
        "Paste the weights that your own program printed. "
        "We redo the run from your starting weights, "
        "allow for your rounding, and compare. Your code is never run.",
    )
    assumptions = st.container()
    left, right = st.columns([3, 1])
    with left:
        hint = "w1, w2, … and the bias, in the order that you print them"
        start = widgets.text(state, "start", "Your starting weights", placeholder=hint)
    with right:
        widgets.setting(state, "eta", "your eta", label="Your eta")
    file_input.paste_box(
        "The weights after each update, or after each epoch",
        PRINTOUT,
        state.file("printed"),
        lambda file: state.change(printed=file or ""),
        height=170,
        placeholder="One set to a line, as printed. Then press Ctrl+Enter or click outside it.",
    )
    printed = state.get("printed")
    with assumptions:
        if results.needs_two_classes(state, "A run is checked for"):
            return
        problem = split_rows(data, with_exercises_rule(state.settings))
        display.say(words.exercise(problem))

    if st.button("Show me an example", disabled=bool(start or printed)):
        start, printed = half_step_example(data, problem.settings)
        state.change(start=start, printed=File(PRINTOUT, printed.encode()))
        st.rerun()
    if start.strip() and printed.strip():
        key = (
            data.digest,
            problem.settings,
            hashlib.sha256(ascii((start, printed)).encode()).digest(),
        )
        show(compute("Checking", key, lambda _: check_run(problem, start, printed)), problem)


def show(verdict: Verdict, problem: Problem) -> None:
    (st.success if verdict.confirmed else st.error)(display.plain(worked.verdict_sentence(verdict)))
    if verdict.printed is None:
        return
    for place, loop in enumerate(verdict.slips):
        lead = "Another slip does too" if place else "This slip reproduces all your numbers"
        st.warning(f"{lead}: **{display.plain(loop.slip)}.** {display.plain(loop.advice)}")
    if not verdict.slips:
        st.info(
            "No common slip reproduces your numbers. "
            "Check that the data, split and eta above are yours."
        )

    inputs = problem.data.inputs
    left, right = display.side_by_side()
    with left:
        display.heading(f"Line {verdict.wrong_line:,}")
        display.small_table(worked.line_table(verdict, verdict.printed, inputs))
    for step in verdict.steps[:1]:
        with right:
            which = (
                "The first wrong step" if len(verdict.steps) == 1 else "That epoch's first update"
            )
            display.heading(f"{which}: epoch {step.epoch:,}, row {step.row:,}")
            for sentence in worked.step_sentences(step, problem.settings.eta):
                display.say(sentence)
            display.small_table(worked.step_table(step, problem.settings.eta, inputs))
    if len(verdict.steps) > 1:
        st.markdown(
            "The error is in one of that epoch's updates. "
            "Print your weights after each update to find which."
        )
        display.long_table(worked.updates_table(verdict.steps))


frame.show(draw)
