"""Transfer component analysis (Pan, Tsang, Kwok and Yang 2011), in the linear form of Long et al. 2013."""

from typing import ClassVar

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError
from .._numerics import Affine, principal
from .base import Method
from .parameters import Number, Parameter
from .problem import Problem
from .record import Fit

_SEARCHED = 256
"""The components are sought among at least this many principal directions."""


class TCA(Method):
    """Keep the directions of most variance in which the domains' means differ least."""

    fails_when = "It matches only the means, so after each domain is centred it is plain PCA."
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Number(
            "n_components", "Directions kept (d)", "The components, at most.", 1, 200, least=1, integer=True
        ),
        Number(
            "ridge",
            "Caution (λ)",
            "Higher stays nearer to PCA; lower closes the gap between the means.",
            1e-3,
            100,
            log=True,
        ),
    )

    def __init__(self, n_components: int = 30, ridge: float = 1.0) -> None:
        self.n_components = n_components
        self.ridge = ridge

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        space = PooledSpace(problem, self.n_components, progress)
        contrasts = mean_contrasts(space.from_target, np.full(len(space.rows), UNLABELLED))
        components = space.components(contrasts, self.ridge)
        return Fit.shared(problem, space.mapping(components), summary=f"d = {components.shape[1]}")


class PooledSpace:
    """All rows, the sources' first, along their principal directions."""

    def __init__(self, problem: Problem, count: int, progress: Progress) -> None:
        parts = [*problem.sources, problem.target]
        self._count, self._pooled = count, principal(parts, max(_SEARCHED, 2 * count), progress)
        if not len(self._pooled.variances):
            raise ShiftlensError("All rows are equal, so there is no direction to keep.")
        self.rows = np.concatenate(
            [Affine.projecting(self._pooled.mean, self._pooled.basis)(X) for X in parts]
        )
        self.from_target = np.arange(len(self.rows)) >= len(self.rows) - len(problem.target)

    def components(self, contrasts: np.ndarray, ridge: float) -> np.ndarray:
        """The leading solutions of ``X H X' a = v (X M X' + ridge I) a``, for ``M = C C'`` of norm 1.

        Rows count as of length 1, on average. With no gap, each a is a principal direction of length 1.
        """
        gaps = (contrasts.T.astype(self.rows.dtype) @ self.rows).astype(float)
        price = 1 / (np.linalg.norm(contrasts.T @ contrasts) * self._pooled.total_variance * ridge)
        _, sizes, along = np.linalg.svd(gaps, full_matrices=False)
        squeeze = np.eye(gaps.shape[1]) - along.T * (1 - (1 + price * sizes**2) ** -0.5) @ along
        vectors = np.linalg.eigh(squeeze * self._pooled.variances @ squeeze)[1]
        return squeeze @ vectors[:, ::-1][:, : self._count]

    def mapping(self, components: np.ndarray) -> Affine:
        return Affine.projecting(self._pooled.mean, self._pooled.basis @ components)


def mean_contrasts(from_target: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Columns c with ``c'X`` the sources' mean less the target's: of all rows, then of each shared class."""
    shared = np.setdiff1d(np.intersect1d(codes[from_target], codes[~from_target]), UNLABELLED)
    members = np.column_stack([np.ones(len(codes), bool), codes[:, None] == shared])
    source, target = members & ~from_target[:, None], members & from_target[:, None]
    return source / source.sum(0) - target / target.sum(0)
