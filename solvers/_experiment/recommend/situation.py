"""The few facts about a pair of domains that decide which candidates can be trusted."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from ..._data.preprocess import fit_pooled_scaling
from ..._labels import UNLABELLED, one_hot
from ..._methods.base import Problem
from ..._numerics.spread import spread_rows
from ..._progress import Progress

_WIDE = 200
_FAR = 0.5
_SKEW = 0.25
_ROWS_A_CLASS = 3


@dataclass(frozen=True, eq=False)
class Shares:
    """The classes' shares of the sources' labels and of the target's predictions."""

    classes: np.ndarray
    source: np.ndarray
    target: np.ndarray

    @classmethod
    def of(cls, source_codes: np.ndarray, predicted: np.ndarray) -> "Shares":
        known = source_codes[source_codes != UNLABELLED]
        classes = np.union1d(known, predicted)
        return cls(classes, one_hot(known, classes).mean(0), one_hot(predicted, classes).mean(0))

    @property
    def moved(self) -> float:
        """The share of rows that would have to change class: the total variation distance."""
        return float(np.abs(self.source - self.target).sum() / 2)

    @property
    def differ(self) -> bool:
        """Whether the target is a quarter of the way from equal shares to a single class."""
        return self.moved > _SKEW * (1 - 1 / len(self.classes))


@dataclass(frozen=True, eq=False)
class Situation:
    wide: bool
    """Many features of one kind, where rows close together tend to share a class. Otherwise it is a table."""
    few_rows: bool
    """Too few target rows to tell its mean or its class shares."""
    far: bool
    """The target's mean lies where no mix of the classes could put it."""
    shifted: bool
    shares: Shares | None = None
    """None until they have been estimated."""

    @property
    def skewed(self) -> bool:
        return self.shifted and self.shares is not None and self.shares.differ


def assess(problem: Problem, amounts: bool, recipe: str, shifted: bool, progress: Progress) -> Situation:
    rows, codes = problem.labelled_sources()
    few_rows = len(problem.target) < max(20, _ROWS_A_CLASS * len(np.unique(codes)))
    scaling = fit_pooled_scaling(problem.sources, recipe, progress)
    kept = spread_rows(rows, 2000, codes)
    target = problem.target[spread_rows(problem.target, 2000)]
    offset = unexplained_offset(scaling(rows[kept], progress), codes[kept], scaling(target, progress))
    far = shifted and not few_rows and offset > _FAR
    return Situation(amounts or rows.shape[1] >= _WIDE, few_rows, far, shifted)


def unexplained_offset(source: np.ndarray, codes: np.ndarray, target: np.ndarray) -> float:
    """The squared distance from the target's mean to the nearest mix of the class means.

    Its unit is the source's total variance. A change of class shares alone leaves it at zero.
    """
    spread = np.sqrt(source.var(0, dtype=np.float64).sum())
    if not spread:
        return 0.0
    means = np.array([source[codes == code].mean(0, dtype=np.float64) for code in np.unique(codes)])
    arms = (means - target.mean(0, dtype=np.float64)).T / spread
    # The last row asks that the weights sum to 1; dividing by their sum makes that exact.
    wanted = np.append(np.zeros(len(arms)), 1)
    weights = nnls(np.vstack([arms, np.ones(len(means))]), wanted, maxiter=100 * len(means))[0]
    return float(np.sum((arms @ weights / weights.sum()) ** 2)) if weights.any() else np.inf
