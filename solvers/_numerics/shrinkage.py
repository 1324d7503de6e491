"""The proximal steps of the nuclear norm and of the sum of row norms."""

import numpy as np

from .span import gram, row_norms


def shrink_rows(X: np.ndarray, threshold: float) -> np.ndarray:
    """Shorten each row of X by ``threshold``, in place. Returns the new lengths."""
    norms = row_norms(X)
    lengths = np.maximum(norms - threshold, 0)
    X *= np.divide(lengths, norms, out=np.zeros_like(norms), where=lengths > 0)[:, None]
    return lengths


def shrink_singular_values(X: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """X with each singular value lowered by ``threshold``, and those that stay above zero, falling."""
    if X.shape[0] < X.shape[1]:
        shrunk, values = shrink_singular_values(X.T, threshold)
        return shrunk.T, values
    squares, vectors = np.linalg.eigh(gram(X))
    return _shrunk(X, squares, vectors, threshold)


def _shrunk(
    X: np.ndarray, squares: np.ndarray, vectors: np.ndarray, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    keep = np.flatnonzero(squares > threshold**2)[::-1]
    values = np.sqrt(squares[keep])
    half = (vectors[:, keep] * np.sqrt(1 - threshold / values)).astype(X.dtype)
    shrunk = X @ half @ half.T if 2 * len(keep) < len(half) else X @ (half @ half.T)
    return shrunk, values - threshold
