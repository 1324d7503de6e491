"""The only place where test labels meet predictions."""

from dataclasses import dataclass

import numpy as np

from .._classifiers import Model
from .._core import Progress
from .preparation import Prepared


@dataclass(frozen=True, eq=False)
class Outcome:
    """A classifier's answer for every target row. The accuracies are None when no row can be scored."""

    model: Model
    scores: np.ndarray
    predicted: np.ndarray
    accuracy: float | None
    class_mean_accuracy: float | None

    @property
    def probabilities(self) -> np.ndarray:
        """A column for each of the model's classes."""
        return self.model.probabilities(self.scores)


def score(model: Model, target: np.ndarray, prepared: Prepared, progress: Progress) -> Outcome:
    scores = model.scores(target, progress)
    predicted = model.classes[scores.argmax(1)]
    truth = prepared.truth[-1][prepared.tested]
    if not len(truth):
        return Outcome(model, scores, predicted, None, None)
    right = predicted[prepared.tested] == truth
    sizes = np.bincount(truth)
    by_class = np.bincount(truth, right)[sizes > 0] / sizes[sizes > 0]
    return Outcome(model, scores, predicted, float(right.mean()), float(by_class.mean()))
