"""The proximal steps of the nuclear norm and of the sum of row norms."""

import math

import numpy as np

from ..._numerics import gram, row_norms

_SPARE_DIRECTIONS = 16


def shrink_rows(X: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """X with each row shortened by ``threshold``, and the new lengths."""
    norms = row_norms(X)
    lengths = np.maximum(norms - threshold, 0)
    return X * (lengths / np.maximum(norms, np.finfo(X.dtype).tiny))[:, None], lengths


class SingularValueShrinker:
    """Lowers the singular values of a matrix that changes little from one call to the next.

    While few stay above the threshold, subspace iteration from the last call's singular vectors takes the
    place of a full decomposition, unless ``exact``.
    """

    def __init__(self, *, exact: bool) -> None:
        self._exact = exact
        self._guess: np.ndarray | None = None

    def __call__(self, X: np.ndarray, threshold: float, out: np.ndarray) -> np.ndarray:
        """Write the result to ``out``, and return the singular values that stay above zero, falling."""
        if X.shape[0] < X.shape[1]:
            return self(X.T, threshold, out.T)
        if X.shape[1] == 2 and X.dtype == np.float64:
            return _shrink_plane(X, threshold, out)
        squares, vectors = self._leading(X, threshold) or np.linalg.eigh(gram(X))
        squares, vectors = squares[::-1], vectors[:, ::-1]
        rank = int(np.count_nonzero(squares > threshold**2))
        tracked = rank + rank // 4 + _SPARE_DIRECTIONS
        worthwhile = not self._exact and 2 * tracked < X.shape[1]
        self._guess = _padded(vectors[:, :tracked], tracked).astype(X.dtype) if worthwhile else None
        values = np.sqrt(squares[:rank])
        half = (vectors[:, :rank] * np.sqrt(1 - threshold / values)).astype(X.dtype, copy=False)
        if 2 * rank < len(half):
            np.matmul(X @ half, half.T, out=out)
        else:
            np.matmul(X, half @ half.T, out=out)
        return values - threshold

    def _leading(self, X: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray] | None:
        """Rising eigenpairs of X'X, or None unless several fall below the threshold's square."""
        basis = self._guess
        if basis is None:
            return None
        for _ in range(2):
            pulled = X.T @ (X @ basis)
            pulled /= np.maximum(row_norms(pulled.T), np.finfo(X.dtype).tiny)
            overlaps, directions = np.linalg.eigh(gram(pulled))
            if overlaps[0] < 1e-10:
                return None
            basis = (pulled @ (directions / np.sqrt(overlaps))).astype(X.dtype)
        squares, directions = np.linalg.eigh(gram(X @ basis))
        return (squares, basis @ directions) if squares[_SPARE_DIRECTIONS // 2] < threshold**2 else None


def _shrink_plane(X: np.ndarray, threshold: float, out: np.ndarray) -> np.ndarray:
    """Two columns in closed form, which is what keeps a toy's sliders live."""
    (a, b), (_, d) = (X.T @ X).tolist()
    middle, radius, twice = (a + d) / 2, math.hypot((a - d) / 2, b), math.atan2(b, (a - d) / 2)
    values = math.sqrt(middle + radius), math.sqrt(max(middle - radius, 0))
    major, minor = (1 - threshold / value if value > threshold else 0.0 for value in values)
    mean, half = (major + minor) / 2, (major - minor) / 2
    along, across = half * math.cos(twice), half * math.sin(twice)
    np.matmul(X, np.array([[mean + along, across], [across, mean - along]]), out=out)
    return np.array([value - threshold for value in values if value > threshold])


def _padded(vectors: np.ndarray, count: int) -> np.ndarray:
    extra = np.random.default_rng(0).standard_normal((len(vectors), count - vectors.shape[1]))
    return np.hstack([vectors, extra])
