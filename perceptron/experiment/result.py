"""What an experiment found. Every page, report and printout is a view of this."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from perceptron.core.arrays import Columns, Flags, Floats, Ints, records
from perceptron.core.dataset import Dataset
from perceptron.core.formatting import without_noise
from perceptron.core.settings import Settings
from perceptron.experiment.metrics import Score
from perceptron.experiment.split import Problem
from perceptron.learners.all_pairs import Examples, LinearModel, PairFigures
from perceptron.learners.history import History
from perceptron.learners.kernel import KernelModel
from perceptron.learners.linear import ANSWERING
from perceptron.learners.naive_bayes import (
    CategoricalBayes,
    GaussianBayes,
    fit_categorical,
    fit_gaussian,
)
from perceptron.learners.scaling import SPREAD, filled, scaled_rows


@dataclass(frozen=True, eq=False)
class Result:
    data: Dataset  # the whole table
    problem: Problem
    model: LinearModel | KernelModel
    train_predicted: Ints
    test_predicted: Ints
    history: History | None = None  # not for a vote, whose pairs each have their own epochs
    epoch_weights: Floats | None = (
        None  # two classes, linear: epochs by (held, answering) by weights
    )
    pair_figures: PairFigures | None = None  # a vote
    tied: Flags | None = None  # a vote: the scored rows on which summed margin broke a tie

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    @property
    def classes(self) -> tuple[str, ...]:
        return self.problem.classes

    @property
    def weights(self) -> Floats | None:
        """The kept weights, bias last, where the model is a single perceptron."""
        if self.epoch_weights is None or self.history is None:
            return None
        return np.asarray(self.epoch_weights[self.history.kept_epoch, ANSWERING])

    @property
    def shown_weights(self) -> Floats | None:
        """The same, with 0 where a student's arithmetic gives 0 and a float's gives 1e-17."""
        if self.weights is None:
            return None
        largest = np.abs(self.seen(np.array(self.problem.training_range))).max(axis=0)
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
        """Labels for unscaled rows that hold one value for each chosen feature."""
        return [self.classes[i] for i in self.answer(self.problem.data.encode(rows))]

    def answer(self, x: Floats) -> Ints:
        """Places in `classes`, for unscaled inputs."""
        return self.model.predict(self.seen(x))

    def seen(self, x: Floats) -> Floats:
        """Unscaled inputs as the learner sees them."""
        return scaled_rows(x, self.problem.scaling)

    def standings(self, x: Floats) -> Floats:
        """Rows by classes: the sum and its negative, the votes, or the kernel's scores."""
        if not isinstance(self.model, LinearModel):
            return self.model.scores(self.seen(x))
        votes, sums = self.model.tally(self.seen(x))
        return np.hstack([sums, -sums]) if len(self.classes) == 2 else votes

    def rows_where(self, cell: tuple[int, int] | None = None) -> Ints:
        """Places among the scored rows: one cell of the confusion matrix, or else all mistakes."""
        truth, predicted = self.score.truth, self.score.predicted
        if cell is None:
            return np.flatnonzero(truth != predicted)
        return np.flatnonzero((truth == cell[0]) & (predicted == cell[1]))

    @cached_property
    def bayes(self) -> GaussianBayes | CategoricalBayes:
        """Naive Bayes on the same training rows, in the features' own units."""
        problem = self.problem
        x = filled(problem.data.x[problem.train.rows], problem.scaling)
        if self.settings.bayes == "gaussian":
            return fit_gaussian(x, problem.train.y, problem.scaling[SPREAD])
        levels = [
            2 if each.categories else each.levels
            for each in problem.data.columns
            for _ in each.inputs
        ]
        return fit_categorical(x, problem.train.y, levels)

    def bayes_scores(self, x: Floats) -> Floats:
        return self.bayes.scores(filled(x, self.problem.scaling))

    def bayes_answer(self, x: Floats) -> Ints:
        return self.bayes.predict(filled(x, self.problem.scaling))

    def bayes_on(self, examples: Examples) -> Score:
        predicted = self.bayes_answer(self.problem.data.x[examples.rows])
        return Score(examples.y, predicted, len(self.classes))

    @cached_property
    def bayes_score(self) -> Score:
        return self.bayes_on(self.problem.scored)

    def epochs(self) -> Columns:
        """The epoch table, a column at a time. Test accuracy is NaN without test rows."""
        if self.history is None:
            return {}
        return {
            "epoch": np.arange(self.history.last_epoch + 1),
            "mistakes": self.history.mistakes,
            "train_accuracy": self.history.train_correct / len(self.train_predicted),
            "test_accuracy": self.history.test_correct / (len(self.test_predicted) or np.nan),
        }

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON. Without test rows, confusion matrices count training rows."""
        tested = self.test_accuracy is not None
        found: dict[str, Any] = {
            "data": {
                "name": self.data.name,
                "rows": len(self.data.y),
                "features": list(self.data.features),
                "label": self.data.label,
                "classes": list(self.data.classes),
                "notes": list(self.data.notes),
            },
            "settings": {
                name: list(value) if isinstance(value, tuple) else value
                for name, value in asdict(self.settings).items()
            },
            "classes": list(self.classes),
            "inputs": list(self.problem.data.inputs),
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
        if self.weights is not None:
            found["weights"] = self.weights.tolist()
            found["starting_weights"] = self.problem.starting_weights().tolist()
        if self.tied is not None:
            found["ties"] = int(self.tied.sum())
        return found

    @property
    def nbytes(self) -> int:
        """Roughly the memory this result keeps alive, a user's table included."""
        tables = {self.data, self.problem.data} - ({self.data} if self.data.built_in else set())
        records = (self.epoch_weights, self.tied, *(self.pair_figures or ()))
        return (
            self.model.nbytes
            + sum(table.x.nbytes + 2 * table.y.nbytes for table in tables)
            + sum(record.nbytes for record in records if record is not None)
            + 32 * (len(self.train_predicted) + len(self.test_predicted))
            + 24 * (self.history.last_epoch if self.history else 0)
            + 64 * len(self.classes) * (len(self.classes) + len(self.data.inputs))
        )
