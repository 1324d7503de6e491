"""The orthogonal Procrustes step: the nearest matrix with orthonormal columns."""

import math

import numpy as np

from ..._numerics import gram

FEW_FEATURES = 3
_LARGEST_STEP = 0.25
"""The length, in radians, up to which a first-order step of a column stands in for the exact one."""


def polar_factor(M: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The polar factor of a tall M. In directions that M leaves undecided it follows ``previous``.

    In a plane or in space it never mirrors ``previous``: one overshoot could flip a thin cloud for good.
    """
    if M.shape == (2, 2):
        return _plane_factor(M, previous)
    few = len(M) <= FEW_FEATURES
    if M.dtype == np.float32 and not few:  # accurate enough through the Gram matrix, and twice as fast
        squares, vectors = np.linalg.eigh(gram(M))
        if squares[0] > 1e-12 * squares[-1]:
            half = vectors / squares**0.25
            return (M @ (half @ half.T)).astype(M.dtype)
    nudge = 10 * float(np.finfo(M.dtype).eps) * float(np.linalg.norm(M)) or 1.0
    left, _, right = np.linalg.svd(M + nudge * previous, full_matrices=False)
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


def polar_step(M: np.ndarray, previous: np.ndarray) -> np.ndarray | None:
    """One Newton step from ``previous`` toward the polar factor of M, or None if that is too far away.

    It takes a few matrix products in place of a decomposition. It needs ``previous' M`` to be nearly
    diagonal, as it is when the columns stand for a source's singular vectors and W changes little.
    """
    inside = previous.T @ M
    weights = inside.diagonal().copy()
    if weights.min() <= 0:
        return None
    turn = inside - inside.T
    turn /= weights[:, None] + weights
    if M.shape[0] == M.shape[1]:
        step = previous @ turn
    else:  # also tilt toward the part of M that lies outside the span
        step = previous @ (turn - inside / weights)
        step += M / weights
    longest = float(np.sqrt(np.einsum("ij,ij->j", step, step).max()))
    if longest > _LARGEST_STEP:
        return None
    step += previous
    for _ in range(6):  # Newton-Schulz squares the distance from orthonormal each time
        excess = step.T @ step
        excess.flat[:: len(excess) + 1] -= 1
        distance = float(np.sqrt(np.einsum("ij,ij->j", excess, excess).max()))
        if distance > 0.5:
            return None
        if distance > 1e-5:
            excess *= 0.5
            step -= step @ excess
        if distance < 3e-3:
            return step
    return None
