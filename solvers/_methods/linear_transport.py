"""The optimal transport between two Gaussians, which is linear (Flamary, Lounici and Ferrari 2019)."""

from collections.abc import Sequence

import numpy as np

from .._core import Progress, Update
from .._numerics import Affine, scatter
from .base import Method
from .parameters import Number
from .problem import Problem
from .record import Fit


class LinearTransport(Method):
    """Give the target the sources' mean and covariance, moving its rows as little as possible."""

    fails_when = "It fails when the class shares differ, or with fewer rows than features."
    parameters = (
        Number(
            "ridge", "Ridge", "Added to each covariance, in units of its mean variance.", 1e-3, 10, log=True
        ),
    )

    def __init__(self, ridge: float = 0.1) -> None:
        self.ridge = ridge

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        source_mean, source = self._moments(problem.sources, progress)
        target_mean, target = self._moments([problem.target], progress)
        root = _power(target, 0.5)
        progress(Update("Transporting"))
        inverse_root = np.linalg.inv(root)
        matrix = inverse_root @ _power(root @ source @ root, 0.5) @ inverse_root
        return Fit([Affine()] * len(problem.sources), Affine(matrix, source_mean - target_mean @ matrix))

    def _moments(self, parts: Sequence[np.ndarray], progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        mean, squares = scatter(parts, progress)
        covariance = squares / sum(map(len, parts))
        return mean, covariance + (self.ridge * np.diag(covariance).mean() or 1.0) * np.eye(len(mean))

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 8 * width * (10 * width + target_rows)


def _power(matrix: np.ndarray, power: float) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.maximum(values, 0) ** power @ vectors.T
