"""The simplest shared subspace."""

from .._core import Progress
from .._measures import subspace
from .._numerics import Affine
from .base import Adaptation, Problem
from .subspace import SubspaceMethod


class PooledPCA(SubspaceMethod):
    """Project every domain on the principal directions of all their rows together."""

    def _fit(self, problem: Problem, progress: Progress) -> Adaptation:
        d = self._choose_dimension(problem, progress)
        basis = subspace([*problem.sources, problem.target], d, "the pooled domains", progress)
        return Adaptation.shared(problem, Affine(basis))
