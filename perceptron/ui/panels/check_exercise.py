"""Which exercise a printout is checked against: its data, its rows, eta and the start."""

import streamlit as st

from perceptron.checking.exercise import Exercise
from perceptron.core.errors import InputError
from perceptron.core.formatting import counted
from perceptron.core.settings import Settings
from perceptron.learners.table import BASELINE
from perceptron.sharing import link
from perceptron.sharing.files import File
from perceptron.sharing.own_table import OwnTable, is_lab_table
from perceptron.ui import display
from perceptron.ui.panels import controls, file_input, results
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State

EXERCISES = {
    "letters": "The letter exercise",
    "lab": "The lab: perceptron",
    "lab-template": "The lab: perceptron, on the template's five rows",
    "bayes": "The lab: Naive Bayes",
    "other": "Other data",
}
_LAB = ("lab", "lab-template", "bayes")
_KEPT = ("own_eta", "start", "printed", "corrections", "printouts")
_PASTED = "Data.txt"


def choose(state: State) -> Exercise | None:
    """None until the exercise has its data."""
    name = _current(state)
    left, middle, right = st.columns([5, 3, 5])
    with left:
        widgets.bound(
            st.selectbox,
            "Which exercise?",
            "exercise",
            name,
            lambda chosen: _switch(state, chosen),
            options=list(EXERCISES),
            format_func=EXERCISES.get,
        )
    if name in _LAB and not _has_lab_table(state):
        _ask_for_lab_table(state, name)
        return None
    if name != "bayes":
        with middle:
            why = "Give it, and we can tell whether your update leaves it out."
            widgets.text(state, "own_eta", "Your eta, if not printed", placeholder="Any", help=why)
        with right:
            hint = "In the order that you print them"
            widgets.text(state, "start", "Your starting weights, if not printed", placeholder=hint)
    with st.container(horizontal=True, width=640):
        if name == "other":
            controls.show(state, ["data"])
        # Of just two classes, the printout shows which is +1.
        if (data := state.data_if_any) and len(data.classes) > 2:
            controls.show(state, ["classes"])
    if results.needs_two_classes(state, "A run is checked for"):
        return None
    exercise = Exercise(
        state.training_data, _settings(state, name), eta_given=bool(_own_eta(state))
    )
    first, second = exercise.problem.classes
    drawn = " These are not the numbers in the lab's Data.txt." if _is_drawn_fruit(state) else ""
    display.caption(
        f"Checked against {exercise.data.name}: {counted(len(exercise.train), 'training row')}, "
        f"with class {first} as +1 and class {second} as −1.{drawn}"
    )
    return exercise


def _own_eta(state: State) -> str:
    """It is not the `eta` setting, which always has a value and which other pages change."""
    return state.get("own_eta").strip()


def _settings(state: State, name: str) -> Settings:
    """The exercise's own, and not those of the experiment on the other pages."""
    chosen = state.settings
    preset = {"letters": "letters-strict", "lab-template": name}.get(name, "lab")
    if name == "other" and state.preset in ("lab-template", "textbook", "letters-strict"):
        preset = state.preset
    eta = "" if name == "bayes" else _own_eta(state).replace(",", ".")
    return Settings.preset(
        preset,
        classes=chosen.classes,
        features=chosen.features if name == "other" else (),
        **({"eta": eta} if eta else {}),
        learner=BASELINE if name == "bayes" else "classic",
    )


def _current(state: State) -> str:
    """The data has the last word, since other pages can change it."""
    chosen = state.get("exercise")
    if chosen in (*_LAB, "other"):
        return chosen
    if state.query["data"] == "letters":
        return "letters"
    if not (_has_lab_table(state) or _is_drawn_fruit(state)):
        return "other"
    return "lab-template" if state.preset == "lab-template" else "lab"


def _is_drawn_fruit(state: State) -> bool:
    return state.query["data"] == "fruit"


def _has_lab_table(state: State) -> bool:
    data = state.data_if_any
    return data is not None and not data.built_in and is_lab_table(data)


def _switch(state: State, name: str) -> None:
    # A change of data starts afresh, but what the student gave here is to stay.
    entered = {each: state.query[each] for each in _KEPT if each in state.query}
    if name == "letters" and state.query["data"] != "letters":
        state.choose_source("letters")
    elif name in _LAB and state.query["data"] == "letters":
        state.choose_source(link.OWN)  # the Data.txt from before, if there was one
    state.change(**entered, exercise=name)


def _ask_for_lab_table(state: State, name: str) -> None:
    def take(file: File | None) -> None:
        if file is not None:
            state.revise(OwnTable(file, {}))
            state.change(**link.preset_text("lab"), exercise=name)

    st.info(
        "Give the lab's Data.txt, the file that your program reads. "
        "Our own apples and pears have other numbers."
    )
    left, right = display.side_by_side()
    with left:
        file_input.uploader("Upload it", "lab table", None, take)
    with right:
        file_input.paste_box("Or paste it", _PASTED, state.file("upload"), take, height=100)
    if _is_drawn_fruit(state):
        st.button("My program used your apples and pears", on_click=_switch, args=(state, "other"))
    if (own := state.own) is not None:
        raise InputError(
            own.error or "That is not the lab's Data.txt, which has two numbers and 1 or -1 a line."
        )
