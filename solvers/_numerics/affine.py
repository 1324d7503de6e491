"""The commonest map of rows."""

from dataclasses import dataclass

import numpy as np

from .._core import check_sizes, storable


@storable("affine")
@dataclass(frozen=True, eq=False)
class Affine:
    """The map ``X @ matrix + offset``, which a model file can hold.

    Parameters
    ----------
    matrix : array of (features, adapted features), optional
    offset : array of (adapted features,), optional
        With neither, it is the identity and returns X itself.

    Examples
    --------
    >>> Affine(offset=np.array([1.0, 0.0]))(np.zeros((1, 2)))
    array([[1., 0.]])
    """

    matrix: np.ndarray | None = None
    offset: np.ndarray | None = None

    def __post_init__(self) -> None:
        if self.matrix is not None and self.offset is not None:
            check_sizes((self.matrix.shape[1], len(self.offset)))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        mapped = X if self.matrix is None else X @ self.matrix.astype(X.dtype, copy=False)
        return mapped if self.offset is None else mapped + self.offset.astype(X.dtype, copy=False)

    @classmethod
    def projecting(cls, mean: np.ndarray, basis: np.ndarray) -> "Affine":
        return cls(basis, -mean @ basis)
