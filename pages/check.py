"""Check my work: is a student's own run right, and if not, where did it go wrong?"""

import hashlib

import streamlit as st

from perceptron.checking.example import half_step_example
from perceptron.checking.verdict import Verdict, check_run
from perceptron.experiment.split import Problem, split_rows
from perceptron.report import words, worked
from perceptron.ui import display, frame
from perceptron.ui.panels import results
from perceptron.ui.state.visit import Visit
from perceptron.ui.state.widgets import kept, setting_widget
from perceptron.ui.work.compute import compute


def draw(visit: Visit) -> None:
    data = visit.data
    display.title(
        "Check my work",
        "Paste the weights that your own program printed. "
        "We redo the run from your starting weights, "
        "allow for your rounding, and compare. Your code is never run.",
    )
    assumptions = st.container()
    left, right = st.columns([3, 1])
    start = kept(
        visit,
        left.text_input,
        "Your starting weights",
        "start",
        "",
        placeholder="w1, w2, … and the bias, in the order that you print them",
    )
    with right:
        setting_widget(visit, "eta", "your eta", label="Your eta")
    printed = kept(
        visit,
        st.text_area,
        "The weights after each update, or after each epoch",
        "printed",
        "",
        height=170,
        placeholder=(
            "One set to a line, as printed. Then press Ctrl+Enter, or click outside the box."
        ),
    )
    with assumptions:
        if results.needs_two_classes(visit, "A run is checked for"):
            return
        problem = split_rows(data, visit.settings)
        display.say(words.exercise(problem))

    if st.button("Show me an example", disabled=bool(start or printed)):
        start, printed = half_step_example(data, problem.settings)
        visit.kept.update(start=(None, start), printed=(None, printed))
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
            display.small_table(worked.step_table(step, inputs))
    if len(verdict.steps) > 1:
        st.markdown(
            "The error is in one of that epoch's updates. "
            "Print your weights after each update to find which."
        )
        display.long_table(worked.updates_table(verdict.steps))


frame.show(draw)
