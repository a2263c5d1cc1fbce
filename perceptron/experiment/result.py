"""What an experiment found. Every page, report and printout is a view of this."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from perceptron.core.arrays import Columns, Flags, Floats, Ints, records
from perceptron.core.caching import cached_property
from perceptron.core.dataset import Dataset
from perceptron.core.formatting import without_noise
from perceptron.core.settings import Settings
from perceptron.experiment.metrics import Score
from perceptron.experiment.split import Part, Problem
from perceptron.learners import naive_bayes
from perceptron.learners.epochs import History, PairFigures
from perceptron.learners.model import Model
from perceptron.learners.naive_bayes import CategoricalBayes, GaussianBayes
from perceptron.learners.table import BASELINE


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    data: Dataset  # the whole table
    problem: Problem
    model: Model
    train_predicted: Ints
    test_predicted: Ints
    history: History | None  # not for a vote, whose pairs each have their own epochs
    pair_figures: PairFigures | None
    tied: Flags | None  # of a vote: the scored rows on which summed margin broke a tie

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    def with_settings(self, settings: Settings) -> "Result":
        """For settings that differ from this run's only where its learner does not read them."""
        spelled = replace(settings, classes=self.classes, split=self.settings.split)
        return replace(self, problem=replace(self.problem, settings=spelled))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.problem.classes

    @property
    def weights(self) -> Floats | None:
        """The kept weights, bias last, where the model is a single perceptron."""
        return None if (weights := self.model.weights) is None else weights.single

    @property
    def updates(self) -> int | None:
        """How many times a row changed the weights."""
        counted = self.history or self.pair_figures
        return None if counted is None else int(counted.updates.sum())

    @property
    def stops(self) -> list[str]:
        """Why training ended; for a vote, why each pair's did."""
        if self.history:
            return [self.history.stop]
        return self.pair_figures.stop if self.pair_figures else []

    @property
    def diverged(self) -> bool:
        return "diverged" in self.stops

    @property
    def shown_weights(self) -> Floats | None:
        """The same, with 0 where a student's arithmetic gives 0 and a float's gives 1e-17."""
        if self.weights is None:
            return None
        largest = np.abs(self.seen(self.problem.scaling.training_range)).max(axis=0)
        return without_noise(self.weights, self.settings.eta * np.append(largest, 1))

    @cached_property
    def train_score(self) -> Score:
        return Score(self.problem.train.y, self.train_predicted, len(self.classes))

    @cached_property
    def score(self) -> Score:
        """On the test rows, or on the training rows if there are none."""
        if not len(self.test_predicted):
            return self.train_score
        return Score(self.problem.test.y, self.test_predicted, len(self.classes))

    @property
    def train_accuracy(self) -> float:
        return self.train_score.accuracy

    @property
    def test_accuracy(self) -> float | None:
        return self.score.accuracy if len(self.test_predicted) else None

    def predict(self, rows: Any) -> list[str]:
        """Labels for unscaled rows with a value for each chosen feature, or for a DataFrame."""
        return [self.classes[i] for i in self.answer(self.problem.data.encode(rows))]

    def answer(self, x: Floats) -> Ints:
        """Places in `classes`, for unscaled inputs."""
        return self.model.predict(self.seen(x))

    def seen(self, x: Floats) -> Floats:
        """Unscaled inputs as the learner sees them."""
        return self.problem.seen(x)

    def standings(self, x: Floats) -> Floats:
        """The model's scores, rows by classes, for unscaled inputs."""
        return self.model.scores(self.seen(x))

    def rows_where(self, cell: tuple[int, int] | None = None) -> Ints:
        """Places among the scored rows: one cell of the confusion matrix, or else all mistakes."""
        truth, predicted = self.score.truth, self.score.predicted
        if cell is None:
            return np.flatnonzero(truth != predicted)
        return np.flatnonzero((truth == cell[0]) & (predicted == cell[1]))

    @cached_property
    def bayes(self) -> GaussianBayes | CategoricalBayes:
        """Naive Bayes on the same training rows, in the features' own units."""
        baseline = replace(self.settings, learner=BASELINE)
        nothing = Part(*(each[:0] for each in self.problem.test))
        return naive_bayes.fit(replace(self.problem, settings=baseline, test=nothing).task())

    def bayes_scores(self, x: Floats) -> Floats:
        return self.bayes.scores(self.problem.scaling.filled(x))

    def bayes_answer(self, x: Floats) -> Ints:
        return self.bayes.predict(self.problem.scaling.filled(x))

    def bayes_on(self, examples: Part) -> Score:
        predicted = list(map(self.bayes_answer, self.problem.data.blocks(examples.rows)))
        return Score(examples.y, np.concatenate(predicted), len(self.classes))

    @cached_property
    def bayes_score(self) -> Score:
        return self.bayes_on(self.problem.scored)

    def epochs(self) -> Columns:
        """The epoch table, a column at a time. Test accuracy is NaN without test rows."""
        if self.history is None:
            return {}
        return {
            "epoch": np.arange(self.history.last_epoch + 1),
            "mistakes": self.history.updates,
            "train_accuracy": self.history.train_correct / len(self.train_predicted),
            "test_accuracy": self.history.test_correct / (len(self.test_predicted) or np.nan),
            **({} if self.history.loss is None else {"loss": self.history.loss}),
        }

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON. Without test rows, confusion matrices count training rows."""
        tested = self.test_accuracy is not None
        found: dict[str, Any] = {
            "data": {
                "name": self.data.name,
                "rows": len(self.data.y) - self.data.test_rows,
                "features": list(self.data.features),
                "label": self.data.label,
                "classes": list(self.data.classes),
                "notes": list(self.data.notes),
                **({"test": self.data.test_name} if self.data.test_rows else {}),
            },
            "settings": {
                name: list(value) if isinstance(value, tuple) else value
                for name, value in asdict(self.settings).items()
            },
            "classes": list(self.classes),
            "inputs": list(self.problem.inputs),
            "updates": self.updates,
            "train_rows": len(self.train_predicted),
            "test_rows": len(self.test_predicted),
            "train_accuracy": self.train_accuracy,
            "test_accuracy": self.test_accuracy,
            "scored_on": self.problem.scored_on,
            "confusion": self.score.confusion.tolist(),
            "naive_bayes": {
                "train_accuracy": self.bayes_on(self.problem.train).accuracy,
                "test_accuracy": self.bayes_score.accuracy if tested else None,
                "confusion": self.bayes_score.confusion.tolist(),
            },
        }
        if self.history is not None:
            epochs = self.epochs()
            if not tested:
                epochs["test_accuracy"] = [None] * len(epochs["epoch"])
            found["epochs"] = records(epochs)
            found["kept_epoch"], found["stop"] = self.history.kept_epoch, self.history.stop
            found["kept"], found["kept_update"] = self.history.kept, self.history.kept_update
        if self.weights is not None:
            found["weights"] = self.weights.tolist()
            found["starting_weights"] = self.problem.starting_weights().tolist()
        elif (weights := self.model.weights) and weights.pairs is None:
            found["class_weights"] = weights.outputs.tolist()
            if weights.hidden is not None:
                found["hidden_weights"] = weights.hidden.tolist()
        if self.tied is not None:
            found["ties"] = int(self.tied.sum())
        return found

    @property
    def nbytes(self) -> int:
        """Roughly the memory of this result. Its table is counted with the visitor who holds it."""
        return (
            self.model.nbytes
            + (0 if self.problem.data is self.data else self.problem.data.x.nbytes)
            + (100 * len(self.pair_figures.pairs) if self.pair_figures else 0)
            + 32 * (len(self.train_predicted) + len(self.test_predicted))
            + 32 * (self.history.last_epoch if self.history else 0)
            + 64 * len(self.classes) * (len(self.classes) + len(self.data.inputs))
        )
