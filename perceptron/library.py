"""`run` as programs and notebooks call it. Charts and tables are imported when first used."""

from collections.abc import Callable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

from perceptron.core.dataset import Dataset
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.formatting import percent
from perceptron.core.paths import LOCAL_SITE
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment import result
from perceptron.experiment.run import run as train_and_score
from perceptron.sources.loading import with_test

if TYPE_CHECKING:
    import pandas as pd


class Player:
    """A notebook shows it inline. `html` is a whole page, which needs no server."""

    def __init__(self, html: str) -> None:
        self.html = html

    def _repr_html_(self) -> str:
        frame = 'title="Player" sandbox="allow-scripts" style="width:100%;height:820px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return "A player. Show it in a notebook, or save its .html to a file."


class Result(result.Result):
    def __repr__(self) -> str:
        from perceptron.report import words

        accuracies = f"Training accuracy {percent(self.train_accuracy)}"
        if self.test_accuracy is not None:
            accuracies += f", test accuracy {percent(self.test_accuracy)}"
        return f"{words.headline(self)}\n{words.setup(self)}\n{accuracies}."

    def chart(self, name: str, **details: Any) -> Any:
        """An Altair chart. A name that is not known gets a list of those that are."""
        from perceptron.report.catalogue import CHARTS

        return _named(CHARTS, "chart", name)(self, **details).to_altair()

    def table(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        from perceptron.report.catalogue import TABLES

        if not (table := _named(TABLES, "table", name)(self)):
            raise InputError(f"This run has no {name} table.")
        return pd.DataFrame(
            {key: getattr(cells, "fractions", cells) for key, cells in table.items()}
        )

    def player(self) -> Player:
        from perceptron.report.player_page import player_page

        return Player(player_page(self, Progress()))

    def link(self, site: str = LOCAL_SITE) -> str:
        """The address of this experiment in the dashboard that is served at `site`."""
        from perceptron.sharing.link import address_of

        return address_of(site, self.data, self.settings)


def _named(known: Mapping[str, Callable[..., Any]], kind: str, name: str) -> Callable[..., Any]:
    if name not in known:
        raise InputError(f"There is no {kind} {quoted(name)}. Choose from {listed(list(known))}.")
    return known[name]


def run(
    data: Dataset,
    settings: Settings | None = None,
    progress: Progress | None = None,
    *,
    test: Any = None,
) -> Result:
    """Train and score. Without settings, the data's own preset applies.

    `test` is a separate table to score on: a data set, or anything that `load` takes.
    """
    if not isinstance(data, Dataset):
        raise InputError(f"run needs a data set, not a {type(data).__name__}. Use run(load(...)).")
    data = data if test is None else with_test(data, test)
    return Result(**vars(train_and_score(data, settings, progress)))
