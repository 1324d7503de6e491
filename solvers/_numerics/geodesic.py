"""The shortest path between two subspaces, and the kernel that integrates along it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Geodesic:
    """``Phi(t) = start cos(t angles) + direction sin(t angles)``, with the principal angles rising.

    A column of ``direction`` is zero where its angle is.
    """

    start: np.ndarray
    direction: np.ndarray
    angles: np.ndarray

    @classmethod
    def between(cls, source: np.ndarray, target: np.ndarray) -> "Geodesic":
        """From two orthonormal bases of equal size. No complement or generalised SVD is needed."""
        left, cosines, right = np.linalg.svd(source.T @ target)
        start = source @ left
        away = target @ right.T - start * cosines
        sines = np.linalg.norm(away, axis=0)
        sines[sines < 1e-12] = 0
        direction = np.divide(away, sines, out=np.zeros_like(away), where=sines > 0)
        return cls(start, direction, np.arctan2(sines, cosines))

    def at(self, t: float) -> np.ndarray:
        return self.start * np.cos(t * self.angles) + self.direction * np.sin(t * self.angles)

    def stretches(self) -> tuple[np.ndarray, np.ndarray]:
        """The kernel's eigenvalues in each pair's plane: along the direction halfway, and across it."""
        sinc = np.sinc(self.angles / np.pi)
        return (1 + sinc) / 2, (1 - sinc) / 2

    def kernel_factor(self) -> np.ndarray:
        """L, of D x 2d, with ``L L'`` the integral of ``Phi(t) Phi(t)'`` over [0, 1] (Gong et al., Eq. 4).

        About its midpoint the flow is ``M cos(s) + N sin(s)`` for s in +-angle/2, so the cross terms cancel.
        """
        half = self.angles / 2
        across = self.direction * np.cos(half) - self.start * np.sin(half)
        major, minor = np.sqrt(self.stretches())
        return np.hstack([self.at(0.5) * major, across * minor])
