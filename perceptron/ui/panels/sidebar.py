"""The sidebar, which defines the experiment."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from perceptron.core.dataset import Dataset
from perceptron.core.settings import PRESET, PRESETS, Settings
from perceptron.sharing import link
from perceptron.sharing.files import REFERENCE
from perceptron.sources.built_in import BUILT_IN
from perceptron.ui import navigation
from perceptron.ui.display import caption
from perceptron.ui.state.state import State
from perceptron.ui.state.widgets import bound, setting

_ETAS = (0.001, 0.002, 0.005, 0.01, 0.02, *(step / 20 for step in range(1, 21)))
_UP_FRONT = ("classes", "learner", "eta", "seed")
_STRICT_OR_NOT = (
    "letters waits 10 epochs for a gain and keeps the pocket's weights; "
    "letters-strict stops at the first epoch with no gain and keeps the last."
)
_TEMPLATE_ROWS = 11


def show(state: State) -> None:
    sources = {name: each.title for name, each in BUILT_IN.items()} | {link.OWN: "Your own table"}
    bound(
        st.selectbox,
        "Data",
        "source",
        state.query["data"],
        state.choose_source,
        options=list(sources),
        format_func=sources.get,
    )
    data = state.data_if_any
    if data is not None:
        _settings(state, data)
    _share(state)


def _settings(state: State, data: Dataset) -> None:
    _classes(state, data)
    learner = Settings.from_text({name: state.query[name] for name in ("learner", "kernel")})
    if learner.uses("eta") or not Settings.declared()["eta"].accepts(state.query["eta"]):
        _eta_and_seed(state)
    else:
        setting(state, "seed")
    setting(state, "learner")
    caption(learner.method.sentence)
    _presets(state, data)
    folded = st.expander("More settings", key="more", on_change="rerun")
    if folded.open:
        with folded:
            _other_settings(state, data, learner)


def _classes(state: State, data: Dataset) -> None:
    noun, nouns = (
        ("letter", "letters") if data.label == "letter" and data.built_in else ("class", "classes")
    )
    pair = state.pair

    def pick(place: int) -> Callable[[str], None]:
        return lambda name: state.change(classes=(name, pair[1]) if place == 0 else (pair[0], name))

    def widen(many: bool) -> None:
        if many:
            state.widen()
        else:
            state.choose_pair(*state.pair)

    with st.container():
        if state.many_classes and len(data.classes) > 2:
            everything = f"All {len(data.classes)} {nouns}"
            setting(
                state,
                "classes",
                options=data.classes,
                placeholder=everything,
                label=nouns.capitalize(),
            )
        else:
            row = (
                st.container(horizontal=True, wrap=False)
                if max(map(len, data.classes)) < 8
                else st.container()
            )
            for place, label in enumerate((f"First {noun} (+1)", f"Second {noun} (−1)")):
                bound(
                    row.selectbox,
                    label,
                    f"class{place}",
                    pair[place],
                    pick(place),
                    options=data.classes,
                )
        if len(data.classes) > 2:
            bound(st.toggle, f"More than two {nouns}", "many", state.many_classes, widen)


def _eta_and_seed(state: State) -> None:
    eta, declared = float(state.query["eta"]), Settings.declared()["eta"]
    bound(
        st.select_slider,
        declared.label,
        "eta_slider",
        eta,
        lambda value: state.change(eta=value),
        options=sorted({*_ETAS, eta}),
        format_func="{:g}".format,
        help=declared.help,
    )
    with st.container(horizontal=True, wrap=False):
        setting(state, "eta", label="Exact eta")
        setting(state, "seed")


def _presets(state: State, data: Dataset) -> None:
    if data.preset == "letters":
        offered = ["letters", "letters-strict", "textbook", "all-pairs", "best", "network"]
    else:
        offered = ["lab", "lab-template", "textbook", "table"]
        if len(data.y) < _TEMPLATE_ROWS or len(data.classes) > 2:
            offered.remove("lab-template")
    current = state.preset

    def choose(name: str | None) -> None:
        # A click on the lit preset unlights it; that means "apply it again".
        state.choose_preset(name or current or offered[0])

    options = offered if current is None or current in offered else [*offered, current]
    bound(
        st.pills,
        PRESET.label,
        "preset",
        current,
        choose,
        options=options,
        help=PRESET.help,
        wrap=True,
    )
    if data.preset == "letters" and current in (None, "letters", "letters-strict"):
        caption(_STRICT_OR_NOT)
    else:
        caption(PRESETS[current].summary if current else "Your settings differ from every preset.")


def _other_settings(state: State, data: Dataset, learner: Settings) -> None:
    """Those that the learner uses. One that is invalid stays until it is mended."""
    idle = [] if state.many_classes else ["multiclass"]
    for name, option in Settings.declared().items():
        if name == "features":
            features_widget(state, data)
        elif name in _UP_FRONT:
            continue
        elif (learner.uses(name) and name not in idle) or not option.accepts(state.query[name]):
            setting(state, name)


def features_widget(state: State, data: Dataset, key: str = "", **details: Any) -> None:
    setting(
        state,
        "features",
        key,
        options=data.features,
        placeholder=f"All {len(data.features)}",
        **details,
    )


def _share(state: State) -> None:
    query = state.query
    st.caption("This link reopens the experiment, as does the address bar.")
    st.code(navigation.address(state), language=None)
    if "table" in query:
        st.caption("Your table is inside the link: whoever has the link has the table.")
    elif "fingerprint" in query:
        st.caption("Your table is too big for a link, so send its file along with it.")
    if any(REFERENCE.fullmatch(query.get(name, "")) for name in link.INPUTS):
        st.caption("Photos, printouts and long inputs stay in this tab, and do not travel with it.")
