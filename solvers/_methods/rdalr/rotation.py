"""A rotation of the whole feature space, kept as factors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .polar import orthonormal


@dataclass(frozen=True, eq=False)
class Rotation:
    """The orthogonal map that takes the columns of ``before`` to those of ``after``, and is otherwise
    as near to the identity as it can be."""

    before: np.ndarray
    after: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        inside = X @ self.before
        turned = inside @ self.after.T
        if self.before.shape[0] == self.before.shape[1]:
            return turned
        # The rest turns only in the planes of the principal vectors a and b, by their angles.
        rest = X - inside @ self.before.T
        left, cosines, right = np.linalg.svd(self.before.T @ self.after)
        a, b = self.before @ left, self.after @ right.T
        return turned + rest - (rest @ b / (1 + cosines)) @ (a + b).T


@dataclass(frozen=True, eq=False)
class LooseRotation:
    """Its ``after`` is only nearly orthonormal. It is mended on first use, as few runs map unseen rows."""

    before: np.ndarray
    after: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return self._mended(X)

    @cached_property
    def _mended(self) -> Rotation:
        tidied = orthonormal(self.after.copy())
        return Rotation(self.before, self.after if tidied is None else tidied)


@dataclass(frozen=True, eq=False)
class ReducedRotation:
    """A Rotation in the coordinates of ``basis``, whose columns are orthonormal. The rest stays."""

    basis: np.ndarray
    within: Rotation | LooseRotation

    def __call__(self, X: np.ndarray) -> np.ndarray:
        inside = X @ self.basis
        return X + (self.within(inside) - inside) @ self.basis.T
