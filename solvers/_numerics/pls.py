"""Partial least squares directions (de Jong's SIMPLS)."""

import numpy as np


def pls_basis(X: np.ndarray, Y: np.ndarray, count: int) -> np.ndarray:
    """An orthonormal basis of the first ``count`` SIMPLS weights, or of fewer if X explains Y sooner."""
    centred = X - X.mean(0)
    covariance = (centred.T @ (Y - Y.mean(0)).astype(X.dtype)).astype(float)
    floor = 1e-10 * np.linalg.norm(covariance)
    weights, loadings = np.empty((X.shape[1], 0)), np.empty((X.shape[1], 0))
    while weights.shape[1] < count and np.linalg.norm(covariance) > floor:
        weight = covariance @ np.linalg.eigh(covariance.T @ covariance)[1][:, -1]
        loading = centred.T @ (centred @ weight.astype(X.dtype))
        weights, loadings = _extend(weights, weight), _extend(loadings, loading)
        covariance -= loadings @ (loadings.T @ covariance)
    return weights


def _extend(basis: np.ndarray, vector: np.ndarray) -> np.ndarray:
    for _ in range(2):  # Gram-Schmidt needs a second pass to stay orthogonal
        vector = vector - basis @ (basis.T @ vector)
    return np.column_stack([basis, vector / np.linalg.norm(vector)])
