"""The controls that define the experiment. Each page says which it wants, and where."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from perceptron.core.recipe import Recipe
from perceptron.core.settings import PRESET, PRESETS, Settings
from perceptron.learners.table import LEARNERS
from perceptron.sharing import link
from perceptron.sources.built_in import BUILT_IN
from perceptron.sources.generated import SHAPES
from perceptron.ui.display import caption
from perceptron.ui.state.state import State
from perceptron.ui.state.widgets import bound, option_widget, setting

_STOPS = {
    "eta": (0.001, 0.002, 0.005, 0.01, 0.02, *(step / 20 for step in range(1, 21))),
    "points": (4, 10, 20, 40, 60, 100, 150, 200, 300, 500, 1000),
    "noise": (0, 0.02, 0.05, 0.08, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5),
    "gap": (0.01, 0.02, 0.03, 0.05, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8),
}
_OWN_CONTROLS = ("classes", "learner", "eta", "seed")
_TEMPLATE_ROWS = 11


def show(state: State, names: Iterable[str]) -> None:
    """`names` are those of CONTROLS or of settings. One with no use just now is left out."""
    has_data = state.data_if_any is not None
    for name in names:
        if name in CONTROLS and (has_data or name in ("data", "recipe")):
            CONTROLS[name][1](state)
        elif name in Settings.declared() and has_data and _of_use(state, name):
            setting(state, name)


def _of_use(state: State, name: str) -> bool:
    """An invalid value stays on show until it is mended."""
    idle = name == "multiclass" and not state.many_classes
    valid = Settings.declared()[name].accepts(state.query[name])
    return (state.learner.uses(name) and not idle) or not valid


def _data(state: State) -> None:
    sources = {name: each.title for name, each in BUILT_IN.items()}
    sources |= {name: shape.title for name, shape in SHAPES.items()}
    sources[link.OWN] = "Your own table"
    current = state.query["data"]
    bound(
        st.selectbox,
        "Data",
        "source",
        current,
        state.choose_source,
        options=list(sources),
        format_func=sources.get,
    )


def _slider(
    name: str, label: str, current: float, store: Callable[[float], None], **details: Any
) -> None:
    options = sorted(map(float, {*_STOPS[name], current}))
    bound(
        st.select_slider,
        label,
        f"{name}_slider",
        float(current),
        store,
        options=options,
        format_func="{:g}".format,
        **details,
    )


def _recipe(state: State) -> None:
    if (shape := state.query["data"]) not in SHAPES:
        return
    for name in ("points", "noise", "gap") if shape == "separable" else ("points", "noise"):
        option, store = Recipe.declared()[name], partial(state.change_recipe, name)
        _slider(name, option.label, getattr(state.recipe, name), store)
    another = (state.recipe.data_seed + 1) % 2**32
    st.button(
        "New points",
        on_click=state.change_recipe,
        args=("data_seed", another),
        icon=":material/casino:",
    )


def _classes(state: State) -> None:
    data, pair = state.training_data, state.pair
    noun, nouns = ("letter", "letters") if data.preset == "letters" else ("class", "classes")

    def pick(place: int, name: str) -> None:
        state.change(classes=(name, state.pair[1]) if place == 0 else (state.pair[0], name))

    if state.many_classes and len(data.classes) > 2:
        everything = f"All {len(data.classes)} {nouns}"
        setting(
            state, "classes", options=data.classes, placeholder=everything, label=nouns.capitalize()
        )
        return
    with st.container(horizontal=True, wrap=max(map(len, data.classes)) >= 8):
        for place, label in enumerate((f"First {noun} (+1)", f"Second {noun} (−1)")):
            bound(
                st.selectbox,
                label,
                f"class{place}",
                pair[place],
                partial(pick, place),
                options=data.classes,
            )


def _many(state: State) -> None:
    def widen(many: bool) -> None:
        if many:
            state.widen()
        else:
            state.choose_pair(*state.pair)

    if len(state.training_data.classes) > 2:
        nouns = "letters" if state.training_data.preset == "letters" else "classes"
        bound(st.toggle, f"More than two {nouns}", "many", state.many_classes, widen)


def _eta(state: State) -> None:
    if _of_use(state, "eta"):
        option = Settings.declared()["eta"]
        _slider(
            "eta",
            option.label,
            float(state.query["eta"]),
            lambda eta: state.change(eta=eta),
            help=option.help,
        )


def _exact_eta_and_seed(state: State) -> None:
    with st.container(horizontal=True, wrap=False):
        if _of_use(state, "eta"):
            setting(state, "eta", label="Exact eta")
        setting(state, "seed")


def _learner(state: State) -> None:
    option = replace(Settings.declared()["learner"], help=state.learner.method.sentence)
    option_widget(
        option,
        "learner",
        state.query["learner"],
        lambda name: state.change(learner=name),
        format_func=lambda name: LEARNERS[name].title,
    )


def _preset(state: State) -> None:
    data, current = state.training_data, state.preset
    if data.preset == "letters":
        offered = ["letters", "letters-strict", "textbook", "all-pairs", "best", "network"]
    else:
        offered = ["lab", "lab-template", "textbook", "table", "playground"]
        if len(data.y) < _TEMPLATE_ROWS or len(data.classes) > 2:
            offered.remove("lab-template")
    bound(
        st.selectbox,
        PRESET.label,
        "preset",
        current,
        state.choose_preset,
        options=offered if current is None or current in offered else [*offered, current],
        format_func=lambda name: PRESETS[name].title,
        placeholder="Your own settings",
        help=PRESET.help,
    )
    if current:
        caption(PRESETS[current].summary)


def _more(state: State) -> None:
    folded = st.expander("More settings", key="more", on_change="rerun")
    if folded.open:
        with folded:
            show(state, (name for name in Settings.declared() if name not in _OWN_CONTROLS))


def features(state: State, key: str = "", **details: Any) -> None:
    names = state.training_data.features
    setting(state, "features", key, options=names, placeholder=f"All {len(names)}", **details)


CONTROLS: dict[str, tuple[str, Callable[[State], None]]] = {
    "data": ("Data", _data),
    "recipe": ("Points, noise and gap", _recipe),
    "classes": ("Classes", _classes),
    "many": ("More than two classes", _many),
    "learner": ("Learner", _learner),
    "eta": ("Eta", _eta),
    "seed": ("Exact eta and seed", _exact_eta_and_seed),
    "features": ("Features", features),
    "preset": ("Preset", _preset),
    "more": ("More settings", _more),
}


def titles() -> dict[str, str]:
    """Of all that a presenting view can keep."""
    settings = {name: option.label for name, option in Settings.declared().items()}
    return {name: title for name, (title, _) in CONTROLS.items() if name != "more"} | {
        name: label for name, label in settings.items() if name not in CONTROLS
    }
