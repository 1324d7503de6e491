"""Information-theoretic metric learning (Davis, Kulis, Jain, Sra and Dhillon, ICML 2007, Eq. 4.3).

    minimise  D(A, I) + gamma sum_ij D(xi_ij, bound_ij)
    such that d_A(i, j) <= xi_ij for similar pairs, and d_A(i, j) >= xi_ij for dissimilar ones.

D is the LogDet divergence and d_A the squared distance under A. The best slack is the bound itself where
that holds and d_A elsewhere, which leaves a smooth convex function of A. L-BFGS minimises it over a factor
of A, taking all pairs at once in matrix products, where the paper projects on one pair at a time.
"""

from dataclasses import dataclass

import numpy as np

from .._core import Progress, Update


@dataclass(frozen=True, eq=False)
class Constraints:
    """Row ``first[k]`` and row ``second[k]`` should be within ``bounds[k]`` if similar, else beyond it."""

    first: np.ndarray
    second: np.ndarray
    similar: np.ndarray
    bounds: np.ndarray


@dataclass(frozen=True, eq=False)
class LearnedMetric:
    factor: np.ndarray
    """The symmetric square root of A."""
    objectives: list[float]
    converged: bool


def squared_distances(X: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    products = X @ X.T
    squares = products.diagonal()
    return np.maximum(squares[first] + squares[second] - 2 * products[first, second], 0)


def learn_metric(
    X: np.ndarray, pairs: Constraints, gamma: float, max_iter: int, progress: Progress, tol: float = 1e-5
) -> LearnedMetric:
    """``X`` should be centred, and no constrained pair may coincide."""
    from scipy.optimize import OptimizeResult, minimize  # slow to import

    rows, width = X.shape
    # Directions of high variance move the distances most. Scaling them down evens out the curvature.
    stiffness = gamma * len(pairs.bounds) * (X**2).mean(0) / (width * float(pairs.bounds.mean()))
    scale = 1 / np.sqrt(1 + stiffness)[:, None]

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        L = scale * flat.reshape(width, width)
        mapped = X @ L
        ratios = np.maximum(squared_distances(mapped, pairs.first, pairs.second) / pairs.bounds, 1e-30)
        ratios[(ratios < 1) == pairs.similar] = 1
        weights = np.zeros((rows, rows))
        weights[pairs.first, pairs.second] = gamma * (1 - 1 / ratios) / pairs.bounds
        weights += weights.T
        pull = weights.sum(1)[:, None] * mapped - weights @ mapped
        divergence = np.sum(L**2) - 2 * np.linalg.slogdet(L)[1] - width
        gradient = 2 * (L - np.linalg.inv(L).T + X.T @ pull)
        return divergence + gamma * np.sum(ratios - np.log(ratios) - 1), (scale * gradient).ravel()

    start = (np.eye(width) / scale).ravel()
    objectives = [float(objective(start)[0])]

    def report(intermediate_result: OptimizeResult) -> None:
        objectives.append(float(intermediate_result.fun))
        progress(Update("Learning the metric", len(objectives) - 1, max_iter))

    options = {"maxiter": max_iter, "ftol": tol, "gtol": 0, "maxcor": 5}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", callback=report, options=options)
    left, values, _ = np.linalg.svd(scale * found.x.reshape(width, width))
    return LearnedMetric((left * values) @ left.T, objectives, found.status != 1)
