"""Check my work: is a student's own run right, and if not, where did it go wrong?"""

from perceptron.ui import display, frame
from perceptron.ui.panels import check_class, check_exercise, check_one
from perceptron.ui.state import widgets
from perceptron.ui.state.state import State

VIEWS = {"one": "One run", "class": "A whole class"}


def draw(state: State) -> None:
    display.title(
        "Check my work",
        "Give all that your program printed, as it is. We work out what it did, "
        "and whether that is a right perceptron. Your code is never run.",
    )
    view = widgets.view(state, "check_view", VIEWS)
    if (exercise := check_exercise.choose(state)) is not None:
        (check_one if view == "one" else check_class).show(state, exercise)


frame.show(draw)
