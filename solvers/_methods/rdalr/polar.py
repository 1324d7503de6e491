"""The orthogonal Procrustes step: the nearest matrix with orthonormal columns."""

import math

import numpy as np

from ..._numerics import gram

FEW_FEATURES = 3
_LARGEST_STEP = 0.35
"""The length, in radians, up to which a first-order step of a column stands in for the exact one."""
_MOST_SLACK = 3e-3


def polar_factor(M: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The polar factor of a tall M. In directions that M leaves undecided it follows ``previous``.

    In a plane or in space it never mirrors ``previous``: one overshoot could flip a thin cloud for good.
    """
    if M.shape == (2, 2):
        return _plane_factor(M, previous)
    few = len(M) <= FEW_FEATURES
    nudge = 10 * float(np.finfo(M.dtype).eps) * float(np.linalg.norm(M)) or 1.0
    M = M + nudge * previous
    if M.dtype == np.float32 and not few:  # accurate enough through the Gram matrix, and three times as fast
        squares, vectors = np.linalg.eigh(gram(M))
        if squares[0] > 1e-14 * squares[-1]:
            half = vectors / squares**0.25
            rough = M @ (half @ half.T).astype(M.dtype)
            if (polar := orthonormal(rough)) is not None:
                return polar
    left, _, right = np.linalg.svd(M, full_matrices=False)
    polar = left @ right
    if few and M.shape[0] == M.shape[1] and np.linalg.det(previous.T @ polar) < 0:
        polar -= 2 * np.outer(left[:, -1], right[-1])
    return polar


def _plane_factor(M: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """``previous``, turned by the best angle. A toy spends a sixth of its time on the general way."""
    (a, b), (c, d) = (previous.T @ M).tolist()
    angle = math.atan2(c - b, a + d)
    cosine, sine = math.cos(angle), math.sin(angle)
    return previous @ np.array([[cosine, -sine], [sine, cosine]], M.dtype)


def polar_step(M: np.ndarray, previous: np.ndarray, slack: float) -> tuple[np.ndarray, float] | None:
    """One Newton step from ``previous`` toward the polar factor of M, or None if that is too far away.

    It takes a few matrix products in place of a decomposition. It needs ``previous' M`` to be nearly
    diagonal, as it is when the columns stand for a source's singular vectors and W changes little.
    A short step leaves the orthogonal matrices by the square of its length. ``slack`` sums those squares,
    and comes back with the result, which is made orthonormal again only once they matter. For a
    tall M they matter at once: the tilt would take them for a move, and W would zigzag and never coast.
    """
    weights = np.einsum("ij,ij->j", previous, M)
    if weights.min() <= 0:
        return None
    inside = previous.T @ M
    turn = inside - inside.T
    turn /= weights[:, None] + weights
    if is_square := M.shape[0] == M.shape[1]:
        step = previous @ turn
    else:  # also tilt toward the part of M that lies outside the span
        step = previous @ (turn - inside / weights)
        step += M / weights
    if (length := _longest_column(step)) > _LARGEST_STEP:
        return None
    step += previous
    if is_square and (slack := slack + length**2) < _MOST_SLACK:
        return step, slack
    return None if (tidied := orthonormal(step)) is None else (tidied, 0.0)


def orthonormal(X: np.ndarray) -> np.ndarray | None:
    """X, overwritten by its polar factor, if that is near. Each Newton-Schulz step squares the distance."""
    for _ in range(6):
        excess = X.T @ X
        excess.flat[:: len(excess) + 1] -= 1
        distance = _longest_column(excess)
        if distance > 0.5:
            return None
        if distance > 1e-5:
            excess *= 0.5
            X -= X @ excess
        if distance < 3e-3:
            return X
    return None


def _longest_column(X: np.ndarray) -> float:
    return float(np.sqrt(np.einsum("ij,ij->j", X, X).max()))
