"""Giving every domain's columns the same distribution."""

from .._core import Progress
from .._numerics import Ranking, Standardising
from .base import Method
from .problem import Problem
from .record import Fit


class ZScoring(Method):
    """Give each column of each domain a mean of 0 and a spread of 1."""

    fails_when = "It fails when the class shares differ, as a true change of the mean is removed too."

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        return Fit([Standardising.of(X) for X in problem.sources], Standardising.of(problem.target))

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 16 * (source_rows + target_rows) * width


class RankNormalising(ZScoring):
    """Replace each value by its rank within its domain, which undoes any rising change of a column."""

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        return Fit([Ranking.of(X) for X in problem.sources], Ranking.of(problem.target))
