"""One student's printout: the verdict, the working, and how each line was read."""

from functools import partial

import streamlit as st

from perceptron.charts.checked_run import charts_of_run
from perceptron.checking.checker import check_against
from perceptron.checking.example import example_printout
from perceptron.checking.exercise import Exercise
from perceptron.checking.printout import to_text
from perceptron.checking.readings import Corrections
from perceptron.checking.slips import SLIPS, Slip
from perceptron.checking.verdict import RIGHT, UNCLEAR, WRONG, Step, Verdict
from perceptron.core.errors import InputError
from perceptron.core.progress import Progress
from perceptron.report import check_words, worked
from perceptron.report.check_documents import hand_in
from perceptron.sharing import link
from perceptron.sharing.files import File
from perceptron.ui import components, display, navigation
from perceptron.ui.panels import file_input
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State
from perceptron.ui.work.compute import compute
from perceptron.ui.work.memory import exporter_bytes_to_come

PASTED = "printout"


def show(state: State, exercise: Exercise) -> None:
    if not (file := _printout(state, exercise)):
        return
    start = state.get("start")
    text = file.content.decode(errors="replace") if file.name == PASTED else to_text(file.content)
    result, reading = st.container(), st.container()
    with reading:
        display.heading("How each line was read")
        answers = _corrections(state)
    try:
        corrections = Corrections.from_text(*answers)
        key = (*exercise.key, file.reference, start, answers)

        def work(progress: Progress) -> Verdict:
            progress.expect(0.1 + len(text) / 1e6, 60 * len(text))
            return check_against(exercise, text, start, corrections)

        verdict = compute("Checking", key, work)
    except InputError as error:
        result.error(display.plain(str(error)))
        return
    with result:
        _verdict(state, exercise, verdict)
    with reading:
        display.long_table(check_words.lines_as_read(text, verdict, corrections.skipped))
    display.caption(check_words.CANNOT_PROVE)


def site(state: State) -> str:
    """The address of the app's first page."""
    return navigation.address(state).partition("?")[0].rpartition("/")[0] + "/"


def _printout(state: State, exercise: Exercise) -> File | None:
    def store(file: File | None) -> None:
        state.change(printed=file or "", corrections="")

    def example() -> None:
        store(File(PASTED, example_printout(exercise).encode()))

    file = state.file("printed")
    if file is None and state.query.get("printed"):
        st.info("A link does not hold the printout itself. Paste or upload it again.")
    left, right = st.columns([2, 1])
    with left:
        file_input.paste_box(
            "What your program printed",
            PASTED,
            file,
            store,
            height=170,
            placeholder="Weights, an accuracy for each epoch, or Naive Bayes figures, with any "
            "other lines. Then press Ctrl+Enter or click outside the box.",
        )
    with right:
        uploaded = file if file and file.name != PASTED else None
        file_input.uploader("Or upload it", "printout file", uploaded, store, most_mb=8)
        if not exercise.is_bayes:
            st.button(
                "Show me an example", on_click=example, disabled=bool(file or state.get("start"))
            )
    return state.file("printed")


def _corrections(state: State) -> tuple[str, str]:
    """Both answers share one parameter of the link."""

    def answers() -> list[str]:
        return list(state.get("corrections").partition(";")[::2])

    def box(place: int, label: str, hint: str) -> None:
        def store(text: str) -> None:
            both = answers()
            both[place] = text.replace(";", ",")
            state.change(corrections=";".join(both) if any(both) else "")

        name = f"correction {place}"
        widgets.bound(st.text_input, label, name, answers()[place], store, placeholder=hint)

    left, right = st.columns(2)
    with left:
        box(0, "Misread? Give a line that holds your weights", "Its number, such as 4")
    with right:
        box(1, "Lines to leave out", "Such as 3, 7-9")
    weights_line, skipped = answers()
    return weights_line, skipped


def _verdict(state: State, exercise: Exercise, verdict: Verdict) -> None:
    alert = {RIGHT: st.success, WRONG: st.error, UNCLEAR: st.warning}[verdict.verdict]
    lead = "**Unclear.** " if verdict.verdict == UNCLEAR else ""
    alert(lead + display.plain(verdict.summary))
    for sentence in check_words.suspicions(verdict):
        st.info(display.plain(sentence))
    if verdict.conventions:
        departures = "".join(f"\n- {display.plain(each.sentence)}" for each in verdict.conventions)
        st.markdown(f"Where you depart from the exercise, which is no mistake:\n{departures}")
    if verdict.print_line:
        st.markdown("Add this to your program, and check again:")
        st.code(verdict.print_line, language=verdict.language.lower() or None, wrap_lines=True)
    for slip in map(SLIPS.__getitem__, verdict.slips):
        _fix(slip)
    if verdict.step:
        _wrong_step(verdict.step, exercise.problem.data.inputs)
    if verdict.run:
        grid = display.chart_grid()
        for chart in charts_of_run(exercise, verdict.run):
            with grid.container():
                display.draw(chart)
    with st.container(horizontal=True, vertical_alignment="center"):
        components.download_button(
            "Download a report of my run",
            "my-run.html",
            partial(_report, exercise, verdict, site(state)),
        )
        if verdict.link:
            # In a new tab, since it may be other data, and the printout is to stay.
            address = link.address(site(state), verdict.link)
            st.link_button("Open my run on Train", address, icon=":material/open_in_new:")
        elif verdict.verdict == RIGHT and verdict.run:
            st.caption("Your rows, as your program saw them, are too many for a link.")


def _report(exercise: Exercise, verdict: Verdict, address: str) -> bytes:
    def work(progress: Progress) -> bytes:
        progress.expect(2, exporter_bytes_to_come())
        return hand_in(exercise, verdict, address)

    return compute("Writing the report", (id(verdict), address), work, keep=False)


def _fix(slip: Slip) -> None:
    lines = {"Python": slip.python, "MATLAB": slip.matlab}
    for place, (language, line) in zip(display.side_by_side(), lines.items(), strict=True):
        place.caption(f"The fix in {language}")
        place.code(line, language=language.lower(), wrap_lines=True)


def _wrong_step(step: Step, inputs: tuple[str, ...]) -> None:
    display.heading(f"The first wrong step: {step.place}")
    left, right = display.side_by_side()
    with left:
        for sentence in worked.step_sentences(step):
            display.say(sentence)
        for name, weights in worked.outcomes(step).items():  # A phone cuts off the table.
            display.say(f"{name}: {weights}")
    with right:
        display.small_table(worked.step_table(step, inputs))
