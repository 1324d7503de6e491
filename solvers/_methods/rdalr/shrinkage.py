"""The proximal steps of the nuclear norm and of the sum of row norms."""

import math

import numpy as np

from ..._numerics import gram, row_norms

Triplets = tuple[np.ndarray, np.ndarray, np.ndarray]

_SPARE_DIRECTIONS = 16
_WIDENING = 4
_WIDE = 400
"""With fewer columns, a full decomposition is about as quick as a start from nothing."""
_STEADY = 0.25
"""While the rank grows by less than this part, one pass of subspace iteration keeps up."""


def shrink_rows(X: np.ndarray, threshold: float, out: np.ndarray) -> np.ndarray:
    """Write X to ``out`` with each row shortened by ``threshold``, and return the new lengths."""
    norms = row_norms(X)
    lengths = np.maximum(norms - threshold, 0)
    np.multiply(X, (lengths / np.maximum(norms, np.finfo(X.dtype).tiny))[:, None], out=out)
    return lengths


class SingularValueShrinker:
    """Lowers the singular values of a matrix that changes little from one call to the next.

    While few stay above the threshold, subspace iteration from the last call's singular vectors takes the
    place of a full decomposition, unless ``exact``.
    """

    def __init__(self, *, exact: bool) -> None:
        self._exact = exact
        self.guess: np.ndarray | None = None
        self._rank, self._steady, self._first = 0, False, True

    def follow(self, guess: np.ndarray | None) -> None:
        """Start the next call from the ``guess`` of a call on a similar matrix, whose rank may be lower."""
        if guess is not None:
            guess = _padded(guess, guess.shape[1] + guess.shape[1] // 4).astype(guess.dtype)
        self.guess, self._steady, self._first = guess, True, False

    def __call__(self, X: np.ndarray, threshold: float, out: np.ndarray) -> np.ndarray:
        """Write the result to ``out``, and return the singular values that stay above zero, falling."""
        if X.shape[0] < X.shape[1]:
            return self(X.T, threshold, out.T)
        if X.shape[1] == 2 and X.dtype == np.float64:
            return _shrink_plane(X, threshold, out)
        if leading := self._leading(X, threshold):
            left, values, right = leading
        else:
            squares, right = np.linalg.eigh(gram(X))
            left, values, right = None, np.sqrt(squares[::-1].clip(0)), right[:, ::-1]
        rank = int(np.count_nonzero(values > threshold))
        tracked = rank + _SPARE_DIRECTIONS + (rank // 4 if rank > self._rank else 0)
        self._rank, self._steady = rank, rank - self._rank <= _STEADY * rank
        worthwhile = not self._exact and 2 * tracked < X.shape[1]
        self.guess = _padded(right[:, :tracked], tracked).astype(X.dtype) if worthwhile else None
        kept = values[:rank] - threshold
        if left is not None:
            np.matmul(left[:, :rank] * kept.astype(X.dtype), right[:, :rank].T, out=out)
            return kept
        half = (right[:, :rank] * np.sqrt(kept / values[:rank])).astype(X.dtype, copy=False)
        if 2 * rank < len(half):
            np.matmul(X @ half, half.T, out=out)
        else:
            np.matmul(X, half @ half.T, out=out)
        return kept

    def _leading(self, X: np.ndarray, threshold: float) -> Triplets | None:
        """The first part of X's SVD, down to several values below the threshold, if that is a small part."""
        guess, steady = self.guess, self._steady
        if self._first and not self._exact and X.shape[1] >= _WIDE:
            guess = np.eye(X.shape[1], 2 * _SPARE_DIRECTIONS, dtype=X.dtype)  # Z's columns fall in length
        self._first = False
        while guess is not None and (found := _subspace_step(X, guess, twice=not steady)):
            _, values, right = found
            if values[-1 - _SPARE_DIRECTIONS // 2] < threshold:
                return found
            wider = _WIDENING * len(values)
            guess = _padded(right, wider).astype(X.dtype) if 2 * wider < X.shape[1] else None
            steady = False
        return None


def _subspace_step(X: np.ndarray, guess: np.ndarray, *, twice: bool) -> Triplets | None:
    """Leading singular triplets from a guess at the right vectors, or None where X's rank runs out."""
    pushed = X @ guess
    if twice:
        if (left := _orthonormal_span(pushed)) is None:
            return None
        pushed = X @ (X.T @ left)
    # After a good guess the columns are nearly orthogonal, and their Gram matrix needs no double precision.
    left = None if twice else _orthonormal_span(pushed, roughly=True)
    is_good = left is not None
    if left is None and (left := _orthonormal_span(pushed)) is None:
        return None
    pulled = X.T @ left
    squares, mixes = np.linalg.eigh((pulled.T @ pulled).astype(float) if is_good else gram(pulled))
    if not squares[0] > 0:
        return None
    values, mixes = np.sqrt(squares[::-1]), mixes[:, ::-1]
    return left @ mixes.astype(X.dtype), values, pulled @ (mixes / values).astype(X.dtype)


def _orthonormal_span(X: np.ndarray, *, roughly: bool = False) -> np.ndarray | None:
    """By Cholesky's factor, or None if X's columns are nearly dependent."""
    overlaps = (X.T @ X).astype(float) if roughly else gram(X)
    try:
        factor = np.linalg.cholesky(overlaps)
    except np.linalg.LinAlgError:
        return None
    if (factor.diagonal() ** 2 < (0.05 if roughly else 1e-8) * overlaps.diagonal()).any():
        return None
    return X @ np.linalg.inv(factor).T.astype(X.dtype)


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
