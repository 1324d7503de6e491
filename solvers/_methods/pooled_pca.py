"""The simplest shared subspace."""

from .._core import Progress
from .._measures import subspace
from .._numerics import Affine
from .problem import Problem
from .record import Fit
from .subspace import SubspaceMethod


class PooledPCA(SubspaceMethod):
    """Project every domain on the principal directions of all their rows together."""

    def _adapt_subspaces(self, problem: Problem, d: int, progress: Progress) -> Fit:
        basis = subspace([*problem.sources, problem.target], d, "the pooled domains", progress)
        return Fit.shared(problem, Affine(basis))
