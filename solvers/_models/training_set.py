"""What a classifier is trained from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._core import Progress, Update


@dataclass(frozen=True, eq=False)
class TrainingSet:
    X: np.ndarray
    labels: np.ndarray
    """Class codes, or the numbers to predict."""
    classes: np.ndarray
    """The codes that occur, rising."""
    weights: np.ndarray | None
    """Above zero, with a mean of 1."""
    C: float
    seed: int
    progress: Progress
    trees: int = 100
    leaf: int = 1

    def report(self, done: int = 0, total: int = 0) -> None:
        self.progress(Update("Training the model", done, total))

    def one_against_all(self) -> Iterator[np.ndarray]:
        for done, code in enumerate(self.classes):
            self.report(done, len(self.classes))
            yield self.labels == code

    def arrays(self) -> list[np.ndarray]:
        """All that decides a fit, to know it again by."""
        return [self.X, self.labels] if self.weights is None else [self.X, self.labels, self.weights]
