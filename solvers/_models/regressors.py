"""Training the regressors. Ridge and PLS choose their own parameters, from the training rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .._numerics import folds_of, pls_basis, spread_rows
from .foreign import fit_weighted
from .forest import grow_trees
from .learner import Learner, LearnerEntry
from .models import Linear, Model
from .number_models import ONE_COLUMN, Blend, ForeignRegressor, NeighbourMean
from .training_set import TrainingSet

_PENALTIES = np.logspace(-5, 5, 21)
"""In units of the features' mean variance."""
_MOST_TUNING_ROWS = 4000
_MOST_COMPONENTS = 25
_NEIGHBOURS = 5
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Regressor(Learner):
    """An id in REGRESSORS or a scikit-learn regressor."""

    kind: Any = "ridge"

    @classmethod
    def built_in(cls) -> Mapping[str, LearnerEntry]:
        return REGRESSORS

    def _classes(self, labels: np.ndarray) -> np.ndarray:
        return ONE_COLUMN

    def _learn(self, training: TrainingSet) -> Model:
        X, labels, weights = training.X, training.labels, training.weights
        training.report()
        if not np.ptp(labels) or not np.ptp(X, axis=0).any():
            return Linear(ONE_COLUMN, np.zeros((X.shape[1], 1)), np.array([np.average(labels, 0, weights)]))
        if isinstance(self.kind, str):
            return REGRESSORS[self.kind].train(training)
        return ForeignRegressor(ONE_COLUMN, fit_weighted(self.kind, X, labels, weights))


def _ridge(training: TrainingSet) -> Model:
    """With the penalty of the least leave-one-out error."""
    from sklearn.linear_model import Ridge, RidgeCV  # slow to import

    X, y, weights = training.X, training.labels, training.weights
    rows = spread_rows(X, _MOST_TUNING_ROWS)
    sample = X[rows].astype(float)
    ridge: Any = RidgeCV(_PENALTIES * (sample.var(0).mean() or 1.0))  # pyright: ignore[reportArgumentType]
    ridge.fit(sample, y[rows], None if weights is None else weights[rows])
    if len(rows) < len(X):
        training.report()
        ridge = Ridge(ridge.alpha_).fit(X.astype(float, copy=False), y, weights)
    return Linear(ONE_COLUMN, ridge.coef_[:, None], np.array([ridge.intercept_]))


def _pls_path(X: np.ndarray, y: np.ndarray, weights: np.ndarray, count: int) -> Linear:
    """A column of predictions for each number of components from 0 to ``count``."""
    centre, level, root = np.average(X, 0, weights), np.average(y, 0, weights), np.sqrt(weights)[:, None]
    X, column = (X - centre) * root, (y - level)[:, None] * root
    basis = pls_basis(X, column, count)
    scores, triangle = np.linalg.qr(X @ basis)
    steps = basis @ np.linalg.pinv(triangle) * (scores.T @ column).T
    path = np.cumsum(np.pad(steps, ((0, 0), (1, count - basis.shape[1]))), axis=1)
    return Linear(np.arange(count + 1), path, level - centre @ path)


def _pls(training: TrainingSet) -> Model:
    """With the number of components of the least cross-validated error."""
    X, y = training.X.astype(float, copy=False), training.labels
    weights = np.ones(len(X)) if training.weights is None else training.weights
    most = max(1, min(_MOST_COMPONENTS, X.shape[1], len(X) * 4 // 5 - 1))
    errors = np.zeros(most + 1)
    for done, held in enumerate(folds_of(X, _FOLDS, training.seed)):
        training.report(done, _FOLDS)
        path = _pls_path(X[~held], y[~held], weights[~held], most)
        errors += weights[held] @ (path.scores(X[held]) - y[held, None]) ** 2
    path = _pls_path(X, y, weights, 1 + int(errors[1:].argmin()))
    return Linear(ONE_COLUMN, path.weights[:, -1:], path.bias[-1:])


def _neighbours(training: TrainingSet) -> Model:
    X, centre = training.X, training.X.mean(0)
    weights = np.ones(len(X)) if training.weights is None else training.weights
    return NeighbourMean(ONE_COLUMN, X - centre, centre, training.labels, weights, min(_NEIGHBOURS, len(X)))


def features_tried(width: int) -> int:
    """At each split of a tree. Trying every one of thousands would take minutes."""
    return min(width, max(100, round(3 * width**0.5)))


def _trees(extra: bool, training: TrainingSet) -> Model:
    from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor  # slow to import

    tried = features_tried(training.X.shape[1])
    kind = partial(ExtraTreesRegressor if extra else RandomForestRegressor, max_features=tried)
    level, unit = scale_for_trees(training.labels)
    if (level, unit) == (0, 1):
        return grow_trees(kind, training)
    forest = grow_trees(kind, replace(training, labels=(training.labels - level) / unit))
    return Blend(ONE_COLUMN, (forest,), np.array([unit]), level)


def scale_for_trees(labels: np.ndarray) -> tuple[float, float]:
    """An offset and a unit. scikit-learn stops splitting at a fixed variance, and loses a large offset's
    digits.
    """
    level, spread = float(labels.mean()), float(labels.std()) or 1.0
    return (0.0, 1.0) if spread > 1e-3 * max(1, abs(level)) else (level, spread)


REGRESSORS = {
    "ridge": LearnerEntry("Ridge", _ridge),
    "pls": LearnerEntry("PLS", _pls),
    "knn": LearnerEntry(f"{_NEIGHBOURS}-NN", _neighbours),
    "random-forest": LearnerEntry("Random forest", partial(_trees, False)),
    "extra-trees": LearnerEntry("Extra trees", partial(_trees, True)),
}
