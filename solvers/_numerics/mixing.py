"""The nearest point of a convex hull."""

import numpy as np


def shortest_mix(arms: np.ndarray) -> np.ndarray:
    """Weights, none negative and summing to 1, that make the weighted sum of the columns shortest."""
    from scipy.optimize import nnls  # slow to import

    unit = np.abs(arms).max(initial=0) or 1.0
    # The last row asks that the weights sum to 1; dividing by their sum makes that exact.
    system, wanted = np.vstack([arms / unit, np.ones(arms.shape[1])]), np.append(np.zeros(len(arms)), 1)
    weights = nnls(system, wanted, maxiter=100 * arms.shape[1])[0]
    return weights / weights.sum()
