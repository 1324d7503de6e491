"""A table as a model sees it, and training on a part of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from .._core import UNLABELLED, Classes, Domain, Progress, floats, take_rows
from .._models import Learner, Model
from .._numerics import Affine
from .._pipeline import Scaling, fit_scaling
from .._tasks import Predictions, Task, Truth
from .periods import Calendar
from .signals import recorded_rows, some_of

_MOST_TRAINING_ROWS, _MOST_TRAINING_VALUES = 8000, 1_000_000
_FEWEST_LABELS = 10


@dataclass(frozen=True, eq=False)
class Predictor:
    """Everything in it was fitted on ``rows``, or on rows without their labels."""

    rows: np.ndarray
    medians: np.ndarray | None
    """For the gaps. Reading filled them from the whole table, its future included."""
    scaling: Scaling
    model: Model
    adaptation: Affine


@dataclass(frozen=True, eq=False)
class History:
    table: Domain
    """With its categories as features."""
    calendar: Calendar
    task: Task
    classes: Classes
    labels: np.ndarray
    """Class codes, or numbers."""
    known: np.ndarray
    """True for each row that has a label."""
    learner: Learner

    @classmethod
    def of(cls, table: Domain, calendar: Calendar, task: Task, learner: Learner) -> "History":
        found = task.labels([table])
        labels = (found.values or found.codes)[0]
        return cls(table, calendar, task, found.classes, labels, found.codes[0] != UNLABELLED, learner)

    @cached_property
    def labelled(self) -> np.ndarray:
        """The places of the periods whose labels have come."""
        counts = np.array([self.known[period.rows].sum() for period in self.calendar.periods])
        return np.flatnonzero((counts > 0) & (counts >= np.minimum(_FEWEST_LABELS, self.calendar.sizes / 2)))

    @property
    def most_rows(self) -> int:
        """To train on. A backtest fits some hundred models."""
        return int(np.clip(_MOST_TRAINING_VALUES // self.table.X.shape[1], 2000, _MOST_TRAINING_ROWS))

    def labelled_rows(self, periods: np.ndarray | range) -> np.ndarray:
        rows = self.calendar.rows_of(periods)
        return some_of(rows[self.known[rows]], self.most_rows)

    def features(self, rows: np.ndarray, medians: np.ndarray | None) -> np.ndarray:
        if medians is None:
            return floats(Domain(self.table.name, self.table.X[rows]))
        X = recorded_rows(self.table, rows)
        return np.where(np.isnan(X), medians, X)

    def scaled(self, rows: np.ndarray, like: Predictor) -> np.ndarray:
        return like.scaling(self.features(rows, like.medians))

    def learn(self, X: np.ndarray, labels: np.ndarray, progress: Progress) -> Model:
        """A forest is kept small. Trees of numbers try every feature at each split, so they are fewer."""
        trees, rows_a_leaf = (40, 2500) if self.task.has_classes else (20, 1000)
        return replace(self.learner, trees=trees, leaf=1 + len(X) // rows_a_leaf).train(X, labels, progress)

    def train(self, rows: np.ndarray, progress: Progress) -> Predictor:
        medians = None
        if not sparse.issparse(self.table.X):
            X = recorded_rows(self.table, rows)
            X[:, np.isnan(X).all(0)] = 0
            medians = np.nanmedian(X, axis=0)
        X = self.features(rows, medians)
        is_of_one_kind = self.table.provenance.encoding or medians is None
        scaling = fit_scaling(X, "cosine" if is_of_one_kind else "standard")
        model = self.learn(scaling(X), self.labels[rows], progress)
        return Predictor(rows, medians, scaling, model, Affine())

    def predict(self, predictor: Predictor, rows: np.ndarray) -> Predictions:
        """They are not scored yet."""
        raw = predictor.model.scores(predictor.adaptation(self.scaled(rows, predictor)))
        title, probable = self.learner.title, self.learner.probable
        found = Predictions.of(self.task, self.classes, predictor.model, raw, title, probable=probable)
        raw = raw if found.probabilities is None else found.probabilities
        return replace(found, raw=raw, model=None)  # or every period would keep its forest alive

    def truth(self, rows: np.ndarray) -> Truth:
        places = np.flatnonzero(self.known[rows])
        return Truth(places, self.labels[rows[places]], len(rows))

    def training_table(self, predictor: Predictor) -> Domain:
        """Its rows, with their gaps filled as it filled them."""
        taken = take_rows(self.table, predictor.rows)
        if predictor.medians is None:
            return taken
        return replace(taken, X=self.features(predictor.rows, predictor.medians))
