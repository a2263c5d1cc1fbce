"""The playground's player as one HTML page, for a file or a notebook."""

from jinja2 import Environment

from perceptron.analysis.steps import Paging
from perceptron.core.progress import Progress
from perceptron.experiment.result import Result
from perceptron.report import playback, words
from perceptron.report.web import parts_of, text_of

_MOST_PAGES = 25


def player_page(result: Result, progress: Progress) -> str:
    stage = playback.Stage(result) if playback.is_flat(result) else None
    paging = Paging.of(result)
    steps = min(paging.steps, _MOST_PAGES * paging.size)
    data = playback.run_of(result, stage, range(steps), progress)
    if "frames" not in data and steps < paging.steps:
        ending = f"This file holds the first {steps:,} of the run's {paging.steps:,} steps."
        data |= {"total": steps, "ending": ending, "kept": None}
    data |= {"plane": stage and stage.plane(), "value": {"position": None, "edits": {}}}
    parts = parts_of("player")
    parts["js"] = parts["js"].replace("export default ", "")
    return (
        Environment(autoescape=True)
        .from_string(text_of("offline.html"))
        .render(
            title=words.headline(result),
            setup=words.setup(result),
            data=data,
            **parts,
        )
    )
