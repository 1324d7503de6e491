"""The quadratic programme of the adaptive SVM (Yang, Yan and Hauptmann, ACM Multimedia 2007).

    minimise  |w|^2 / 2 + C sum_i max(0, 1 - y_i (f_s(x_i) + w' phi(x_i)))

The perturbation has no bias, so the dual has only box constraints: with ``w = sum_i a_i y_i phi(x_i)``,

    minimise  |w|^2 / 2 - sum_i a_i (1 - y_i f_s(x_i)),  0 <= a_i <= C.
"""

from collections.abc import Callable

import numpy as np

from .._core import Progress, Update


def perturbation_weights(
    kernel_times: Callable[[np.ndarray], np.ndarray],
    diagonal: np.ndarray,
    signs: np.ndarray,
    source_scores: np.ndarray,
    C: float,
    progress: Progress,
) -> np.ndarray:
    """``a_i y_i`` for each row and each one-against-all problem, a column of ``signs`` and ``source_scores``.

    The kernel matrix is given by its product with a matrix, and its diagonal.
    """
    # In units of 1 / K_ii the problem is the same whatever the features' scale.
    from scipy.optimize import Bounds, minimize  # slow to import

    unit = float(diagonal.mean()) or 1.0
    shortfall = 1 - signs * source_scores

    def dual(flat: np.ndarray) -> tuple[float, np.ndarray]:
        progress(Update("Adapting the classifier"))
        a = flat.reshape(signs.shape)
        gain = signs * kernel_times(a * signs) / unit
        return float(np.sum(a * (gain / 2 - shortfall))), (gain - shortfall).ravel()

    options = {"ftol": 1e-13, "gtol": 1e-6, "maxiter": 5000}
    start, box = np.zeros(signs.size), Bounds(0, C * unit)  # pyright: ignore[reportArgumentType]
    found = minimize(dual, start, jac=True, method="L-BFGS-B", bounds=box, options=options)
    return found.x.reshape(signs.shape) * signs / unit
