"""Subspace alignment (Fernando, Habrard, Sebban and Tuytelaars, ICCV 2013)."""

import numpy as np

from .._core import Progress
from .._measures import subspace
from .._numerics import Affine
from .problem import Problem
from .record import Fit
from .subspace import SubspaceMethod


class SubspaceAlignment(SubspaceMethod):
    """Turn the source's principal subspace onto the target's, and compare rows there.

    Centred source rows become ``x Ps Ps' Pt``, and centred target rows ``x Pt``. Several sources are pooled.
    """

    def _adapt_subspaces(self, problem: Problem, d: int, progress: Progress) -> Fit:
        source = subspace(problem.sources, d, " + ".join(problem.source_names), progress)
        target = subspace([problem.target], d, problem.target_name, progress)
        sizes = [len(X) for X in problem.sources]
        mean = np.average([X.mean(0, dtype=np.float64) for X in problem.sources], 0, sizes)
        source_map = Affine.projecting(mean, source @ (source.T @ target))
        target_map = Affine.projecting(problem.target.mean(0, dtype=np.float64), target)
        return Fit([source_map] * len(sizes), target_map)
