"""Trained classifiers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from .._core import Progress, Update, check_sizes, row_blocks, silent, storable


@dataclass(frozen=True, eq=False)
class Model(ABC):
    classes: np.ndarray
    """The class code of each column of the scores."""

    def scores(self, X: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """A row for each sample and a column for each class; the largest wins."""
        scores = np.empty((len(X), len(self.classes)))
        # Narrow rows are quickest in blocks that stay in the processor's cache, wide ones in large products.
        values = min(1 << 24, X.shape[1] << 15)
        for rows in row_blocks(len(X), max(X.shape[1], self._values_per_row()), values=values):
            progress(Update("Classifying", rows.start, len(X)))
            scores[rows] = self._block_scores(X[rows])
        return scores

    def predict(self, X: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.classes[self.scores(X, progress).argmax(1)]

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """What its ``scores`` say of each class. An SVM's or 1-NN's only order the rows."""
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def _values_per_row(self) -> int:
        return len(self.classes)

    @abstractmethod
    def _block_scores(self, X: np.ndarray) -> np.ndarray: ...


@storable("linear")
@dataclass(frozen=True, eq=False)
class Linear(Model):
    weights: np.ndarray
    bias: np.ndarray

    def __post_init__(self) -> None:
        check_sizes((len(self.classes), self.weights.shape[1], len(self.bias)))

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return X @ self.weights + self.bias


@storable("neighbours")
@dataclass(frozen=True, eq=False)
class Neighbours(Model):
    """1-NN. ``rows`` are sorted by class, less their ``centre``; each class begins at its ``starts``.

    A class's score is minus half the squared distance to its nearest row, up to a constant for each sample.
    """

    rows: np.ndarray
    centre: np.ndarray
    half_squares: np.ndarray
    starts: np.ndarray
    scales: np.ndarray | None = None
    """For weighted rows: what each one's squared distance is divided by."""

    def __post_init__(self) -> None:
        rows, width = self.rows.shape
        check_sizes(
            (len(self.classes), len(self.starts)), (rows, len(self.half_squares)), (width, len(self.centre))
        )

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """In units of a tenth of the rows' spread, so that they do not depend on the features' unit."""
        return super().probabilities(scores / (0.1 * float(self.half_squares.mean()) or 1.0))

    def _values_per_row(self) -> int:
        return len(self.rows)

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        centred = X - self.centre
        closeness = centred @ self.rows.T
        closeness -= self.half_squares
        if self.scales is not None:
            closeness -= np.einsum("ij,ij->i", centred, centred)[:, None] / 2
            closeness /= self.scales
        return np.maximum.reduceat(closeness, self.starts, axis=1)


@storable("kernel")
@dataclass(frozen=True, eq=False)
class Kernel(Model):
    """``rbf_kernel(X, rows, gamma) @ weights + bias``."""

    rows: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    gamma: float

    def __post_init__(self) -> None:
        check_sizes(
            (len(self.classes), self.weights.shape[1], len(self.bias)), (len(self.rows), len(self.weights))
        )

    def _values_per_row(self) -> int:
        return len(self.rows)

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return rbf_kernel(X, self.rows, self.gamma) @ self.weights + self.bias


@storable("angular-kernel")
@dataclass(frozen=True, eq=False)
class AngularKernel(Kernel):
    """A Kernel on rows scaled to length 1, as its own ``rows`` are."""

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return super()._block_scores(unit_rows(X))


def unit_rows(X: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return X / np.where(lengths == 0, 1, lengths)


_NEAR_CENTRE = 6.0
"""The most that a row's own square adds to an exponent in single precision. Further out, distances are small
differences of large numbers, and rounding would leave a kernel that is not positive definite."""


def rbf_kernel(X: np.ndarray, rows: np.ndarray, gamma: float) -> np.ndarray:
    """In the precision of ``rows``."""
    centre = rows.mean(0, dtype=np.float64)  # distances far from the origin would lose their digits
    left, right = (_with_squares(each, centre, gamma) for each in (X, rows))
    precision = np.result_type(rows, np.float32)
    if -min(left[:, -1].min(initial=0), right[:, -1].min(initial=0)) < _NEAR_CENTRE:
        left, right = left.astype(precision, copy=False), right.astype(precision, copy=False)
    right[:, -2:] = right[:, :-3:-1].copy()
    exponent = (left @ right.T).astype(precision, copy=False)
    return np.exp(exponent, out=exponent)


def _with_squares(X: np.ndarray, centre: np.ndarray, gamma: float) -> np.ndarray:
    """Two more columns let one product add both rows' squared lengths, which saves passes over the kernel."""
    wider = np.ones((len(X), X.shape[1] + 2))
    scaled = np.subtract(X, centre, out=wider[:, :-2])
    scaled *= (2 * gamma) ** 0.5
    wider[:, -1] = np.einsum("ij,ij->i", scaled, scaled) / -2
    return wider
