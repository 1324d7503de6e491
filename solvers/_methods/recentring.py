"""Removing the difference between the domains' means."""

import numpy as np

from .._core import Progress
from .._numerics import Affine
from .base import Method
from .problem import Problem
from .record import Fit

ERASES_CHANGE = (
    "Recentring also erases a true change in the label's mean, and only target labels can tell the two apart."
)


def pooled_mean(problem: Problem) -> np.ndarray:
    means = [X.mean(0, dtype=float) for X in problem.sources]
    return np.average(means, 0, [len(X) for X in problem.sources])


class Recentring(Method):
    """Move each domain's mean row onto the sources', which removes an instrument's constant offset."""

    fails_when = "It fails when the label's mean, or the class shares, truly differ."

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        centre = pooled_mean(problem)
        *sources, target = (
            Affine(offset=centre - X.mean(0, dtype=float)) for X in (*problem.sources, problem.target)
        )
        notes = [] if problem.source_values is None else [ERASES_CHANGE]
        return Fit(sources if len(sources) > 1 else [Affine()], target, notes=notes)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 8 * (source_rows + target_rows) * width
