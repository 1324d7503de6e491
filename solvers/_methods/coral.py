"""Correlation alignment (Sun, Feng and Saenko, AAAI 2016)."""

from dataclasses import dataclass

import numpy as np

from .._core import Progress
from .._numerics import Affine, Principal, principal
from .base import Method
from .parameters import Number
from .problem import Problem
from .record import Fit


class CORAL(Method):
    """Whiten each source, then give it the target's mean and covariance.

    Centred source rows become ``x (Cs + r I)^-1/2 (Ct + r I)^1/2``, and target rows stay as they are.
    """

    fails_when = "It fails when the class shares differ, as they change the covariance too."
    parameters = (
        Number(
            "ridge",
            "Caution (ridge)",
            "Added to each covariance, in units of its mean variance. The paper adds 1 to z-scored features.",
            1e-3,
            100,
            log=True,
        ),
    )

    def __init__(self, ridge: float = 1.0) -> None:
        self.ridge = ridge

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        *sources, target = (
            principal([X], min(X.shape), progress) for X in (*problem.sources, problem.target)
        )
        return Fit([_Recolouring(source, target, self.ridge) for source in sources], Affine())

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 8 * width * (8 * min(width, source_rows + target_rows) + 4 * source_rows)


@dataclass(frozen=True, eq=False)
class _Recolouring:
    source: Principal
    target: Principal
    ridge: float

    def __call__(self, X: np.ndarray) -> np.ndarray:
        white = self._times_power(X - self.source.mean.astype(X.dtype), self.source, -0.5)
        return self._times_power(white, self.target, 0.5) + self.target.mean.astype(X.dtype)

    def _times_power(self, X: np.ndarray, spread: Principal, power: float) -> np.ndarray:
        """``X (C + r I)^power`` from C's eigenvectors, with no matrix of D x D for wide data."""
        floor = self.ridge * spread.total_variance / X.shape[1] or 1.0
        extra = ((spread.variances + floor) ** power - floor**power).astype(X.dtype)
        basis = spread.basis.astype(X.dtype, copy=False)
        return X * floor**power + (X @ basis * extra) @ basis.T
