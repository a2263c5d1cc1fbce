"""The learners as a scikit-learn classifier. Nothing else in the package needs scikit-learn."""

import warnings
from dataclasses import replace
from functools import lru_cache
from inspect import Parameter, Signature
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.metrics import accuracy_score
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data
except ImportError as error:
    raise ImportError(
        "PerceptronClassifier needs scikit-learn: pip install -U scikit-learn"
    ) from error

from perceptron.core.arrays import Floats
from perceptron.core.dataset import Column, Dataset
from perceptron.core.errors import InputError, listed, quoted
from perceptron.core.names import class_order
from perceptron.core.progress import Progress
from perceptron.core.settings import Settings
from perceptron.experiment.run import run
from perceptron.experiment.scaling import expanded
from perceptron.experiment.split import Part, Problem
from perceptron.learners.epochs import Past
from perceptron.learners.online import learn_batch, learns_online
from perceptron.learners.table import LEARNERS
from perceptron.learners.task import Examples, Task, frozen

Labels = NDArray[Any]

# In cross-validation, the average gained nothing from more than ten epochs.
_START = Settings.preset(
    "table", learner="classic", multiclass="argmax", max_epochs=10, patience=5, split="none"
)
# The average is kept wherever there is one, since it did best in cross-validation.
_BY_LEARNER = {name for learner in LEARNERS.values() for name in learner.suits} - {"keep"}
_DEFAULTS = {
    name: None if name in _BY_LEARNER else getattr(_START, name)
    for name in Settings.declared()
    if name not in ("classes", "features", "split")  # The caller chooses the rows and columns.
}


def _learns_online(estimator: "PerceptronClassifier") -> bool:
    try:
        return learns_online(Settings(learner=estimator.learner, multiclass=estimator.multiclass))
    except InputError:  # The call itself will say what is wrong.
        return True


class PerceptronClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Its parameters are the `Settings`, except `classes`, `features` and `split`.

    One that is None takes the value that suits the learner. After fitting, `settings_` holds those
    with which `run` gives the same model.
    """

    settings_: Settings

    def __init__(self, **settings: Any) -> None:
        if unknown := settings.keys() - _DEFAULTS.keys():
            raise TypeError(
                f"PerceptronClassifier has no parameter {quoted(min(unknown))}. "
                f"It has {listed(list(_DEFAULTS))}."
            )
        self.__dict__.update(_DEFAULTS, **settings)

    # scikit-learn reads the parameters and their defaults from here.
    __init__.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter("self", Parameter.POSITIONAL_OR_KEYWORD),
            *(
                Parameter(name, Parameter.KEYWORD_ONLY, default=_DEFAULTS[name])
                for name in _DEFAULTS
            ),
        ]
    )

    @classmethod
    def _get_param_names(cls) -> list[str]:
        """A search asks this so often that reading the signature would take longer than fitting."""
        own = cls.__init__ is PerceptronClassifier.__init__
        return sorted(_DEFAULTS) if own else super()._get_param_names()

    def fit(self, X: Any, y: Any) -> Self:
        """Train afresh, on every row."""
        self.__dict__.pop("_past", None)  # A fit that fails leaves no older model behind.
        x, labels = self._examples(X, y, reset=True)
        classes, _ = np.unique(labels, return_counts=True)  # This sorts, which beats hashing.
        self._start(classes)
        result = run(self._dataset(x, labels), self.settings_)
        if result.diverged:
            warnings.warn("Training diverged. Lower eta.", ConvergenceWarning, stacklevel=2)
        history, pairs = result.history, result.pair_figures
        self._see_as(result.problem)
        self._past = Past(result.model, history.kept_epoch * len(x) if history else 0)
        self.n_iter_ = history.last_epoch if history else int(pairs.epochs.max()) if pairs else 1
        return self

    @available_if(_learns_online)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Train on for one epoch, in the order given. The first call fixes the scaling."""
        past = self.__dict__.get("_past")
        x, labels = self._examples(X, y, reset=not past)
        if not past:
            if classes is None:
                raise InputError("classes must be passed on the first call to partial_fit.")
            self._start(np.unique(classes))
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"classes must stay as they were: {listed(_names(self.classes_))}.")
        if len(unknown := np.setdiff1d(labels, self.classes_)):
            raise InputError(f"y has labels that are not in classes: {listed(_names(unknown))}.")
        data = self._dataset(x, labels)
        if not past:
            rows = Part(np.arange(len(x)), data.y)
            self._see_as(Problem(data, self.settings_, rows, rows))
        # Only the step may change on the way, as in a schedule of falling learning rates.
        self.settings_ = replace(self.settings_, eta=self._chosen_settings().eta)
        x, count = self._seen(x), len(self.classes_)
        train, test = Examples(x, data.y), Examples(x[:0], data.y[:0])
        task = Task(train, test, count, self.settings_, Progress(), float(np.abs(x).max()))
        self._past, self.n_iter_ = learn_batch(task, past), 1
        return self

    def predict(self, X: Any) -> Labels:
        x = self._inputs(X)
        return np.asarray(self.classes_[self._order[self._past.model.predict(x)]])

    def decision_function(self, X: Any) -> Floats:
        """Rows by classes. For two classes, one number a row: above 0 means `classes_[1]`."""
        x, model = self._inputs(X), self._past.model
        scores = model.scores(x)[:, self._order.argsort()]
        if len(self.classes_) == 2:  # A perceptron's two scores are its sum and minus its sum.
            single = model.weights and model.weights.single is not None
            lead = scores[:, 1] if single else scores[:, 1] - scores[:, 0]
            scores = np.column_stack([np.zeros(len(x)), lead])
        # The model has its own way to break a tie. Its choice is given the least possible lead.
        tied = np.flatnonzero((scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1)
        winners = self._order[model.predict(x[tied])]
        later = winners != scores[tied].argmax(axis=1)
        cells = tied[later], winners[later]
        scores[cells] = np.nextafter(scores[cells], np.inf)
        return scores if len(self.classes_) > 2 else scores[:, 1]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy."""
        answers = self.predict(X)
        if sample_weight is None and _are_plain_labels(y, len(answers)):
            labels = np.asarray(y)
            if labels.dtype.kind == answers.dtype.kind:
                return float(np.mean(answers == labels))
        return float(accuracy_score(y, answers, sample_weight=sample_weight))

    @property
    def coef_(self) -> Floats:
        """A row for each class, or one row for two classes, in the units of X."""
        return self._lines()[:, :-1]

    @property
    def intercept_(self) -> Floats:
        return self._lines()[:, -1]

    def __sklearn_is_fitted__(self) -> bool:
        return "_past" in self.__dict__

    def _chosen_settings(self) -> Settings:
        given = {name: value for name in _DEFAULTS if (value := getattr(self, name)) is not None}
        learner = Settings.declared()["learner"].read(self.learner)
        return replace(_START, **{**LEARNERS[learner].suits, **given})

    def _start(self, classes: Labels) -> None:
        """The core orders classes as it does a table's: its first of two is the target +1."""
        names = _names(classes)
        if len(classes) < 2:
            raise InputError(f"y has only one class, {listed(names)}. A perceptron needs two.")
        self.classes_, self.settings_ = classes, self._chosen_settings()
        self._order = np.array([names.index(name) for name in class_order(names)])

    def _dataset(self, x: Floats, labels: Labels) -> Dataset:
        y = self._order.argsort()[self.classes_.searchsorted(labels)]
        return Dataset("X", _columns(x.shape[1]), x, y, tuple(_names(self._order)))

    def _see_as(self, problem: Problem) -> None:
        """The problem itself is not kept, because it holds the training rows."""
        self._scaling = problem.scaling if problem.scale != "none" else None
        self._expand = problem.expand

    def _seen(self, x: Floats) -> Floats:
        x = self._scaling.scaled(frozen(x), np.arange(len(x))) if self._scaling else x
        return frozen(expanded(x, self._expand))

    def _lines(self) -> Floats:
        self._check_fitted()
        weights = self._past.model.weights
        voting = weights and weights.pairs is not None and weights.single is None
        if not weights or voting or weights.hidden is not None or self._expand != "none":
            raise AttributeError(
                "coef_ and intercept_ need a linear learner with no added inputs and, for more "
                "than two classes, multiclass set to rest or argmax."
            )
        if weights.single is None:
            lines = weights.outputs[self._order.argsort()]
        else:
            lines = weights.outputs * (1 if self._order[0] == 1 else -1)
        if self._scaling:
            lines[:, :-1] /= self._scaling.spread
            lines[:, -1] -= lines[:, :-1] @ self._scaling.offset
        return lines

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)

    # scikit-learn's own checks take longer than fitting a small table. So plain, sound input
    # skips most of them, and anything else gets their conversions and their messages.

    def _inputs(self, X: Any) -> Floats:
        self._check_fitted()
        return self._seen(self._numbers(X, reset=False))

    def _numbers(self, X: Any, reset: bool) -> Floats:
        x = np.asarray(X) if type(X) is np.ndarray or hasattr(X, "iloc") else np.empty(0)
        if x.ndim == 2 and x.size and x.dtype.kind in "biuf" and _is_finite(x):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return frozen(x)
        return frozen(validate_data(self, X, reset=reset, dtype=np.float64))

    def _examples(self, X: Any, y: Any, reset: bool) -> tuple[Floats, Labels]:
        x = self._numbers(X, reset)
        if not _are_plain_labels(y, len(x)):
            _, y = check_X_y(x, y, estimator=self)
            check_classification_targets(y)
        return x, np.asarray(y)


@np.errstate(all="ignore")
def _is_finite(x: NDArray[Any]) -> bool:
    return x.dtype.kind != "f" or bool(np.isfinite(np.einsum("ij->", x)))  # faster than sum


def _are_plain_labels(y: Any, rows: int) -> bool:
    kind = getattr(y, "dtype", None)
    return isinstance(kind, np.dtype) and kind.kind in "biuU" and y.shape == (rows,)


def _names(classes: Labels) -> list[str]:
    return [str(label) for label in classes.tolist()]


@lru_cache(8)
def _columns(count: int) -> tuple[Column, ...]:
    return tuple(Column(f"x{i + 1}") for i in range(count))
