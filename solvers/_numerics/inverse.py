"""Inverting a positive definite matrix in pieces."""

from collections.abc import Callable

import numpy as np


def inverse_factor(A: np.ndarray, pause: Callable[[], object]) -> np.ndarray:
    """The inverse M of A's Cholesky factor, so that ``M.T @ M`` is the inverse of A.

    By halves: matrix products do the work, which release the GIL, and ``pause`` can cancel between them.
    """
    if len(A) <= 64:
        return np.linalg.inv(np.linalg.cholesky(A))
    half = len(A) // 2
    M = np.zeros_like(A)
    first = M[:half, :half] = inverse_factor(A[:half, :half], pause)
    pause()
    below = A[half:, :half] @ first.T
    second = M[half:, half:] = inverse_factor(A[half:, half:] - below @ below.T, pause)
    M[half:, :half] = -second @ (below @ first)
    return M


def ridge_factor(kernel: np.ndarray, ridge: float | np.ndarray, pause: Callable[[], object]) -> np.ndarray:
    """The ``inverse_factor`` of ``kernel`` with ``ridge`` added to its diagonal."""
    A = kernel.astype(np.float64)
    A[np.diag_indices_from(A)] += ridge
    return inverse_factor(A, pause)


def ridge_inverse(kernel: np.ndarray, ridge: float, pause: Callable[[], object]) -> np.ndarray:
    M = ridge_factor(kernel, ridge, pause)
    return M.T @ M
