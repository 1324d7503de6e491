"""The orthogonal Procrustes step: the nearest matrix with orthonormal columns."""

import numpy as np

from .span import gram


def polar_factor(M: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The polar factor of a tall M. In directions that M leaves undecided it follows ``previous``."""
    if M.dtype == np.float32:  # the Gram matrix is accurate enough, and its eigh twice as fast as an SVD
        squares, vectors = np.linalg.eigh(gram(M))
        if squares[0] > 1e-12 * squares[-1]:
            half = vectors / squares**0.25
            return (M @ (half @ half.T)).astype(M.dtype)
    nudge = 10 * float(np.finfo(M.dtype).eps) * float(np.linalg.norm(M)) or 1.0
    left, _, right = np.linalg.svd(M + nudge * previous, full_matrices=False)
    return left @ right
