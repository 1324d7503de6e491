"""What classifiers and regressors share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import Progress, silent
from .models import Model
from .training_set import TrainingSet


@dataclass(frozen=True)
class LearnerEntry:
    title: str
    train: Callable[[TrainingSet], Model]
    uses_C: bool = False
    probable: bool = False
    """Whether its probabilities are meant as such. An SVM's or 1-NN's only order the rows."""


@dataclass(frozen=True, eq=False)
class Learner(ABC):
    """The id of a built-in model or a scikit-learn estimator, and the penalty on training errors."""

    kind: Any
    C: float = 1.0
    seed: int = 0
    labels: np.ndarray | None = None
    """The label that each class code stands for."""
    trees: int = TrainingSet.trees
    leaf: int = TrainingSet.leaf
    """A forest's size, and the fewest rows in one of its leaves."""

    @classmethod
    @abstractmethod
    def built_in(cls) -> Mapping[str, LearnerEntry]: ...

    @property
    def title(self) -> str:
        return self.built_in()[self.kind].title if isinstance(self.kind, str) else type(self.kind).__name__

    @property
    def probable(self) -> bool:
        if isinstance(self.kind, str):
            return self.built_in()[self.kind].probable
        return hasattr(self.kind, "predict_proba")

    def train(
        self,
        X: np.ndarray,
        labels: np.ndarray,
        progress: Progress = silent,
        weights: np.ndarray | None = None,
    ) -> Model:
        """Only the ratios of ``weights`` count, and a row of weight 0 is left out."""
        if weights is not None:
            kept = weights > 0
            X, labels, weights = X[kept], labels[kept], weights[kept] / weights[kept].mean()
        return self._learn(
            TrainingSet(
                X, labels, self._classes(labels), weights, self.C, self.seed, progress, self.trees, self.leaf
            )
        )

    @abstractmethod
    def _classes(self, labels: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _learn(self, training: TrainingSet) -> Model: ...
