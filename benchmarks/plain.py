"""The baselines: the papers' computations in dense NumPy, with nothing saved or reduced."""

from collections.abc import Sequence

import numpy as np


def _shrunk(X: np.ndarray, threshold: float) -> np.ndarray:
    try:
        left, values, right = np.linalg.svd(X, full_matrices=False)
    except np.linalg.LinAlgError:  # LAPACK's quick driver now and then fails on a matrix of low rank
        right, values, left = (part.T for part in np.linalg.svd(X.T, full_matrices=False))
    return left * np.maximum(values - threshold, 0) @ right


def printed_rdalr(S: np.ndarray, T: np.ndarray, alpha: float = 1.0, beta: float = 0.1) -> int:
    """Algorithm 1 for one source, with samples as columns. Returns the number of iterations.

    The two inverses never change, so they are taken once. S S' is singular with fewer samples than
    features, so S' (S S')^-1 is read as the pseudo-inverse of S.
    """
    (_, n), p = S.shape, T.shape[1]
    Z, Y = np.zeros((p, n)), np.zeros((p, n))
    J, E, U, V = (np.zeros_like(S) for _ in range(4))
    least_squares, ridge = np.linalg.pinv(S), np.linalg.inv(np.eye(p) + T.T @ T)
    mu = 1e-7
    for iteration in range(1, 301):
        F = _shrunk(Z + Y / mu, 1 / mu)
        left, _, right = np.linalg.svd((J + T @ Z + E - (U + V) / mu) @ least_squares)
        WS = left @ right @ S
        Z = ridge @ (T.T @ (WS - E + V / mu) + F - Y / mu)
        J = _shrunk(WS + U / mu, beta / mu)
        misfit = WS - T @ Z
        E = misfit + V / mu
        E *= np.maximum(1 - alpha / mu / np.maximum(np.linalg.norm(E, axis=0), 1e-300), 0)
        residuals = (Z - F, WS - J, misfit - E)
        if max(np.abs(residual).max() for residual in residuals) < 1e-4:
            return iteration
        Y, U, V = (multiplier + mu * step for multiplier, step in zip((Y, U, V), residuals, strict=True))
        mu = min(1.2 * mu, 1e10)
    raise RuntimeError("The baseline did not converge, so its time says nothing.")


def full_svds(sets: Sequence[Sequence[np.ndarray]]) -> None:
    """The PCAs alone that a plain implementation needs, one for each set of pooled domains."""
    for parts in sets:
        X = np.concatenate(parts)
        np.linalg.svd(X - X.mean(0), full_matrices=False)
