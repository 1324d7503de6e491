"""The Geodesic Flow Kernel (Gong, Shi, Sha and Grauman, CVPR 2012)."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._core import Curves, Progress, Series
from .._measures import subspace
from .._numerics import Affine, Geodesic
from .base import Adaptation, Problem
from .diagnostics import Diagnostic, Page
from .parameters import Choice
from .subspace import DIMENSION, SubspaceMethod

_BASES = ("pca", "pls")


class GFK(SubspaceMethod):
    """Compare rows in every subspace on the way from the source's to the target's.

    Adapted rows are ``X L``, of 2d columns, whose inner products are ``x' G y``. Several sources are pooled.
    A "pls" basis is fitted on a domain's labelled rows, and a "pca" basis on all of them.

    Fitted attributes: ``n_components_`` (d), ``angles_`` (the principal angles, in radians),
    ``source_basis_`` and ``target_basis_`` (D x d), and ``components_`` (L transposed).
    """

    _parameters = (
        DIMENSION,
        Choice("source_basis", "Source basis", "PLS finds directions that separate the classes.", _BASES),
        Choice("target_basis", "Target basis", "PLS needs some labelled target rows.", _BASES),
    )

    def __init__(
        self,
        n_components: int | Literal["auto"] = "auto",
        source_basis: Literal["pca", "pls"] = "pca",
        target_basis: Literal["pca", "pls"] = "pca",
    ) -> None:
        super().__init__(n_components)
        self.source_basis = source_basis
        self.target_basis = target_basis

    def kernel_matrix(self) -> np.ndarray:
        """G, of D x D: the integral of the flow's projections (Eq. 4; the paper's Eq. 6 is twice this)."""
        check_is_fitted(self, "_maps")
        return self.components_.T @ self.components_

    def _needs_target_labels(self) -> bool:
        return self.target_basis == "pls"

    def _fit(self, problem: Problem, progress: Progress) -> Adaptation:
        d = self._choose_dimension(problem, progress)
        source_name = " + ".join(problem.source_names)
        if self.source_basis == "pls":
            source = self._supervised_basis(*problem.labelled_sources(), source_name)
        else:
            source = subspace(problem.sources, d, source_name, progress)
        if self.target_basis == "pls":
            target = self._supervised_basis(*problem.labelled_target(), problem.target_name)
        else:
            target = subspace([problem.target], self.n_components_, problem.target_name, progress)
        self.source_basis_, self.target_basis_ = source[:, : self.n_components_], target
        self._flow = Geodesic.between(self.source_basis_, self.target_basis_)
        self.angles_ = self._flow.angles
        self.components_ = self._flow.kernel_factor().T
        return Adaptation.shared(problem, Affine(self.components_.T))

    def _explain(self, problem: Problem, progress: Progress) -> Iterable[Diagnostic]:
        yield from super()._explain(problem, progress)
        bars = Series("angle", np.arange(1, len(self.angles_) + 1), np.degrees(self.angles_), "bars")
        yield Page("Angles", (Curves("Principal angles", "pair of principal vectors", "degrees", (bars,)),))
        yield self._flow
