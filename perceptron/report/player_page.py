"""The playground's player as one HTML page, for a file or a notebook."""

from typing import Any

from jinja2 import Environment

from perceptron.analysis.steps import Paging
from perceptron.core.errors import InputError
from perceptron.core.progress import Progress
from perceptron.experiment.result import Result
from perceptron.report import playback, words
from perceptron.report.web import parts_of, text_of

_MOST_PAGES = 25


def player_page(result: Result, progress: Progress) -> str:
    stage = playback.Stage(result) if playback.is_flat(result) else None
    run: dict[str, Any]
    if rule := playback.stepping_rule(result):
        paging = Paging.of(result)
        steps = min(paging.steps, _MOST_PAGES * paging.size)
        run = playback.by_steps(result, rule, range(steps))
        if steps < paging.steps:
            ending = f"This file holds the first {steps:,} of the run's {paging.steps:,} steps."
            run |= {"total": steps, "ending": ending, "kept": None}
    elif stage:
        run = stage.by_epochs(progress)
    else:
        raise InputError("The player needs two features, or two classes and a linear learner.")
    data = {**playback.about(result), **run, "plane": stage and stage.plane()}
    parts = parts_of("player")
    parts["js"] = parts["js"].replace("export default ", "")
    return (
        Environment(autoescape=True)
        .from_string(text_of("offline.html"))
        .render(
            title=words.headline(result),
            setup=words.setup(result),
            data=data | {"value": {"position": None, "edits": {}}},
            **parts,
        )
    )
