"""Centring a domain and turning down its strongest directions."""

from dataclasses import dataclass

import numpy as np

from .._core import storable
from .affine import Affine
from .pca import Principal

DAMPED_DIRECTIONS = 20


@storable("damping")
@dataclass(frozen=True, eq=False)
class Damping:
    """Half a whitening of the leading principal directions, which carry most of a domain's style."""

    mean: np.ndarray
    basis: np.ndarray
    removed: np.ndarray
    """The part of each direction that is taken away."""

    @classmethod
    def of(cls, spread: Principal) -> "Damping":
        count = min(DAMPED_DIRECTIONS, len(spread.mean) // 2)
        variances = spread.variances[:count]
        return cls(spread.mean, spread.basis[:, :count], 1 - (variances[-1:] / variances) ** 0.25)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        centred, basis = X - self.mean.astype(X.dtype), self.basis.astype(X.dtype)
        centred -= (centred @ basis * self.removed.astype(X.dtype)) @ basis.T
        return centred

    def then(self, columns: np.ndarray) -> Affine:
        """This map followed by a product with ``columns``."""
        return Affine.projecting(self.mean, columns - (self.basis * self.removed) @ (self.basis.T @ columns))
