"""Any scikit-learn classifier as a Model. It stays an object, so it cannot be saved."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .models import Model
from .training_set import TrainingSet

_DRAWS_A_ROW = 3


@dataclass(frozen=True, eq=False)
class ForeignModel(Model):
    estimator: Any
    spelling: np.ndarray
    """What the estimator calls each of ``classes``, rising."""

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return scores if hasattr(self.estimator, "predict_proba") else super().probabilities(scores)

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        winners = np.searchsorted(self.spelling, np.ravel(self.estimator.predict(X)))
        scores = np.zeros((len(X), len(self.classes)))
        for name in ("predict_proba", "decision_function"):
            if hasattr(self.estimator, name):
                own = np.asarray(getattr(self.estimator, name)(X), float)
                own = np.column_stack([-own, own]) if own.ndim == 1 else own
                scores = own if own.shape == scores.shape else scores
                break
        # Its own prediction stands, even where its scores tie or point elsewhere, as an SVC's can.
        rows = np.flatnonzero(scores.argmax(1) != winners)
        scores[rows, winners[rows]] = np.nextafter(scores[rows].max(1), np.inf)
        return scores


def train_foreign(estimator: Any, training: TrainingSet, labels: np.ndarray | None) -> ForeignModel:
    """It sees the user's own ``labels`` where it can, as its parameters may name them."""
    usable = labels is not None and labels.dtype.kind in "iubU" and (labels[1:] > labels[:-1]).all()
    spelling = labels if labels is not None and usable else np.arange(training.classes[-1] + 1)
    training.report()
    firsts = np.unique(training.labels, return_index=True)[1]
    fresh = fit_weighted(estimator, training.X, spelling[training.labels], training.weights, firsts)
    return ForeignModel(training.classes, fresh, spelling[training.classes])


def fit_weighted(
    estimator: Any, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None, kept: np.ndarray | None = None
) -> Any:
    """A fitted copy. If it takes no weights, rows are repeated in proportion, the ``kept`` at least once."""
    from sklearn.base import clone  # slow to import
    from sklearn.utils.validation import has_fit_parameter  # slow to import

    fresh: Any = clone(estimator)
    if weights is None:
        fresh.fit(X, y)
    elif has_fit_parameter(fresh, "sample_weight"):
        fresh.fit(X, y, sample_weight=weights)
    else:
        counts = np.diff(np.round(_DRAWS_A_ROW * np.cumsum(weights)), prepend=0).astype(int)
        if kept is not None:
            counts[kept] = counts[kept].clip(1)
        fresh.fit(X.repeat(counts, 0), y.repeat(counts))
    return fresh
