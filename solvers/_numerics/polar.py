"""The orthogonal Procrustes step: the nearest matrix with orthonormal columns."""

import numpy as np

from .span import gram

FEW_FEATURES = 3


def polar_factor(M: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The polar factor of a tall M. In directions that M leaves undecided it follows ``previous``.

    In a plane or in space it never mirrors ``previous``: one overshoot could flip a thin cloud for good.
    """
    few = len(M) <= FEW_FEATURES
    if (
        M.dtype == np.float32 and not few
    ):  # the Gram matrix is accurate enough, and its eigh twice as fast as an SVD
        squares, vectors = np.linalg.eigh(gram(M))
        if squares[0] > 1e-12 * squares[-1]:
            half = vectors / squares**0.25
            return (M @ (half @ half.T)).astype(M.dtype)
    nudge = 10 * float(np.finfo(M.dtype).eps) * float(np.linalg.norm(M)) or 1.0
    left, _, right = np.linalg.svd(M + nudge * previous, full_matrices=False)
    if few and np.linalg.det(previous.T @ left @ right) < 0 and M.shape[0] == M.shape[1]:
        left[:, -1] *= -1
    return left @ right
