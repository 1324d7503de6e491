"""What a model made of the target. Test labels meet predictions only in ``Task.outcome``, which builds it."""

from dataclasses import dataclass

import numpy as np

from .._core import Errors
from .._models import Model


@dataclass(frozen=True, eq=False)
class Outcome:
    """A model's answer for every target row. Its task's scores are None when no row can be scored."""

    model: Model
    scores: np.ndarray
    predicted: np.ndarray
    """Class codes, or numbers."""
    accuracy: float | None = None
    class_mean_accuracy: float | None = None
    errors: Errors | None = None

    @property
    def is_scored(self) -> bool:
        return self.accuracy is not None or self.errors is not None

    @property
    def probabilities(self) -> np.ndarray:
        """A column for each of the model's classes."""
        return self.model.probabilities(self.scores)
