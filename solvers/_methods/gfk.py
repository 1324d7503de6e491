"""The Geodesic Flow Kernel (Gong, Shi, Sha and Grauman, CVPR 2012)."""

from typing import Literal

import numpy as np

from .._core import Progress
from .._measures import subspace
from .._numerics import Affine, Geodesic
from .diagnostics import Formula, Workings
from .parameters import Choice
from .problem import Problem
from .record import Fit
from .subspace import DIMENSION, SubspaceMethod

_BASES = ("pca", "pls")
_WORKINGS = Workings(
    Formula(
        "goal",
        "Compare two rows in every subspace on the way",
        r"\int_0^1 (\Phi(t)^\top x)^\top (\Phi(t)^\top y)\,dt \ =\ x^\top G\,y",
        "No single subspace is trusted: the kernel adds up the views from all of them.",
    ),
    (
        Formula(
            "subspaces",
            "Find each domain's subspace",
            r"P_S,\ P_T \in \mathbb{R}^{D \times d}",
            "Each domain is summed up by its d main directions.",
        ),
        Formula(
            "angles",
            "Pair their directions",
            r"P_S^\top P_T = U \cos\Theta\ V^\top",
            "The principal angles Θ say how far each direction of the source is from its partner.",
        ),
        Formula(
            "flow",
            "Turn each pair, by t",
            r"\Phi(t) = P_S U \cos t\Theta + R \sin t\Theta",
            "Each direction turns in a plane of its own, toward R, from the source's subspace at t = 0 to "
            "the target's at t = 1.",
        ),
        Formula(
            "",
            "Add up the whole flow",
            r"G = \int_0^1 \Phi(t)\,\Phi(t)^\top dt",
            "G keeps the direction halfway between each pair, damps the one in which the two differ, and "
            "drops all others.",
        ),
    ),
)


class GFK(SubspaceMethod):
    """Compare rows in every subspace on the way from the source's to the target's.

    Adapted rows are ``X L``, of 2d columns, whose inner products are ``x' G y``. Several sources are pooled.

    Parameters
    ----------
    n_components : int or "auto"
        The subspaces' dimension d. "auto" takes the first d at which the domains' subspaces disagree.
    source_basis, target_basis : "pca" or "pls"
        A "pls" basis is fitted on a domain's labelled rows, and a "pca" basis on all of them.

    Attributes
    ----------
    n_components_ : int
    angles_ : array of (d,)
        The principal angles, in radians.
    source_basis_, target_basis_ : arrays of (features, d)
    components_ : array of (2d, features)
        L transposed.

    Examples
    --------
    >>> source, target = load_example("subspace-shift")
    >>> (adapted_source,), adapted_target = GFK(5).fit_transform([source], target)
    >>> adapted_target.shape[1]
    10
    """

    title = "GFK"
    parameters = (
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
        self._check_fitted("_maps")
        return self.components_.T @ self.components_

    def needs_target_labels(self) -> bool:
        return self.target_basis == "pls"

    def _workings(self, sources: int) -> Workings:
        return _WORKINGS

    def _adapt_subspaces(self, problem: Problem, d: int, progress: Progress) -> Fit:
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
        flow = Geodesic.between(self.source_basis_, self.target_basis_)
        self.angles_, self.components_ = flow.angles, flow.kernel_factor().T
        return Fit.shared(problem, Affine(self.components_.T), diagnostics=(flow,))
