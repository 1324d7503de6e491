"""Trained regressors. Each is a Model whose one column of scores is the prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import Progress, check_sizes, silent, storable
from .._numerics import nearest
from .models import Model

ONE_COLUMN = np.zeros(1, int)
"""The ``classes`` of every regressor."""


def predicted_values(model: Model, X: np.ndarray, progress: Progress = silent) -> np.ndarray:
    return model.scores(X, progress)[:, 0]


@storable("neighbour-mean")
@dataclass(frozen=True, eq=False)
class NeighbourMean(Model):
    """The weighted mean ``values`` of the ``count`` nearest ``rows``, which are less their ``centre``."""

    rows: np.ndarray
    centre: np.ndarray
    values: np.ndarray
    weights: np.ndarray
    count: int

    def __post_init__(self) -> None:
        rows, width = self.rows.shape
        check_sizes((rows, len(self.values), len(self.weights)), (width, len(self.centre)))

    def _values_per_row(self) -> int:
        return 2 * len(self.rows)

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        near = nearest(X - self.centre, self.rows, self.count)[0]
        return np.average(self.values[near], 1, self.weights[near])[:, None]


@storable("blend")
@dataclass(frozen=True, eq=False)
class Blend(Model):
    """A weighted sum of regressors, plus ``offset``. Of one member it is a slope and bias correction."""

    members: Sequence[Model]
    weights: np.ndarray
    offset: float = 0.0
    half_width: float | None = None
    """Of a prediction interval."""
    trusted: bool = True
    """Whether target labels set that. One from the sources ignores the shift."""

    def __post_init__(self) -> None:
        check_sizes((len(self.members), len(self.weights)))

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return np.hstack([member.scores(X) for member in self.members]) @ self.weights[:, None] + self.offset


@dataclass(frozen=True, eq=False)
class ForeignRegressor(Model):
    """Any scikit-learn regressor. It stays an object, so it cannot be saved."""

    estimator: Any

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.estimator.predict(X), float).reshape(len(X), 1)
