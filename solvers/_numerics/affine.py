"""The form that every method's map of target rows takes, so that it can be saved as plain arrays."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Affine:
    """``X @ matrix + offset``. With neither it is the identity, and returns X itself."""

    matrix: np.ndarray | None = None
    offset: np.ndarray | None = None

    def __call__(self, X: np.ndarray) -> np.ndarray:
        mapped = X if self.matrix is None else X @ self.matrix.astype(X.dtype, copy=False)
        return mapped if self.offset is None else mapped + self.offset.astype(X.dtype, copy=False)

    @classmethod
    def projecting(cls, mean: np.ndarray, basis: np.ndarray) -> "Affine":
        return cls(basis, -mean @ basis)
