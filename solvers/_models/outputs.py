"""Models of rows that end with the outputs of the user's own model."""

from dataclasses import dataclass, fields

import numpy as np

from .._core import storable
from .models import Model


@storable("outputs")
@dataclass(frozen=True, eq=False)
class Outputs(Model):
    """The user's model itself: the last columns, one for each of ``classes``."""

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return X[:, -len(self.classes) :]


@storable("beside-outputs")
@dataclass(frozen=True, eq=False)
class BesideOutputs(Model):
    """``model`` on the features, which leave out the last ``count`` columns."""

    model: Model
    count: int

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return self.model.probabilities(scores)

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return self.model.scores(X[:, : -self.count])


def beside_outputs(model: Model) -> Model | None:
    """The part of ``model`` that reads the features alone, if it has one."""
    if isinstance(model, BesideOutputs):
        return model.model
    held = (getattr(model, each.name) for each in fields(model))
    parts = (part for own in held for part in (own if isinstance(own, tuple | list) else [own]))
    return next(filter(None, (beside_outputs(part) for part in parts if isinstance(part, Model))), None)
