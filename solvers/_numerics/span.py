"""Coordinates in the span of some samples, where there may be far fewer of them than features."""

from functools import reduce

import numpy as np

from .._core import row_blocks

# A Gram matrix squares the singular values, so below this share of the largest they are rounding.
_RESOLUTION = 1e-6


def gram(X: np.ndarray) -> np.ndarray:
    """``X'X`` in double precision, without a double copy of X."""
    if X.dtype == np.float64:
        return X.T @ X
    blocks = (X[rows].astype(np.float64) for rows in row_blocks(*X.shape))
    return reduce(np.add, (block.T @ block for block in blocks))


def row_span(X: np.ndarray, scale: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """X's right singular vectors as columns, and its falling singular values.

    Those that are negligible beside the largest, or beside ``scale``, are left out.
    """
    tall = X.shape[0] >= X.shape[1]
    squares, vectors = np.linalg.eigh(gram(X if tall else X.T))
    values = np.sqrt(np.maximum(squares[::-1], 0))
    rank = int(np.sum(values > _RESOLUTION * max(scale, values[0])))
    values, vectors = values[:rank], vectors[:, ::-1][:, :rank]
    return (np.ascontiguousarray(vectors) if tall else X.T @ (vectors / values)), values


def row_norms(X: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", X, X))
