"""The few facts about a pair of domains that decide which candidates can be trusted."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import nnls

from .._core import UNLABELLED, Progress, one_hot
from .._measures import MOST_ROWS, median_kernel
from .._methods import Problem
from .._numerics import principal, spread_rows
from .._pipeline import fit_pooled_scaling

_WIDE = 200
_FAR_WIDE = 0.12
_FAR_TABLE = 0.2
"""Higher, because a table's columns often move for a reason that bears on the label."""
_SKEW = 0.25
_ROWS_A_CLASS = 3
_SAMPLE = 2000
_DIRECTIONS = 100


@dataclass(frozen=True, eq=False)
class Shares:
    """The classes' shares of the sources' labels and of the target's rows, as estimated."""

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
    def skew(self) -> float:
        """``moved`` as a part of the way from equal shares to a single class."""
        return self.moved / (1 - 1 / len(self.classes))


@dataclass(frozen=True, eq=False)
class Situation:
    wide: bool
    """Many features of one kind, where rows close together tend to share a class. Otherwise it is a table."""
    few_rows: bool
    """Too few different target rows to tell its mean or its class shares."""
    far: bool
    """The target is unlike every mix of the source's classes."""
    shifted: bool
    mean_shares: Shares
    """As the target's mean alone implies them."""
    shares: Shares | None = None
    """As predicted by a method that pulls them together. None until that has run."""

    @property
    def needs_recentring(self) -> bool:
        """On a table, recentring a target of other class shares does more harm than the offset."""
        return self.far and (self.wide or not self.skewed)

    @property
    def skewed(self) -> bool:
        """A shift can bias the predictions by itself, so the mean must bear them out at least halfway."""
        predicted = self.shares is not None and self.shares.skew > _SKEW
        return self.shifted and predicted and self.mean_shares.skew > _SKEW / 2


def assess(problem: Problem, amounts: bool, recipe: str, shifted: bool, progress: Progress) -> Situation:
    rows, codes = problem.labelled_sources()
    scaling = fit_pooled_scaling(problem.sources, recipe, progress)
    kept = spread_rows(rows, _SAMPLE, codes)
    target = problem.target[spread_rows(problem.target, _SAMPLE)]
    few_rows = len({row.tobytes() for row in target}) < max(20, _ROWS_A_CLASS * len(np.unique(codes)))
    source, target = (scaling(X, progress).astype(float) for X in (rows[kept], target))
    wide = amounts or rows.shape[1] >= _WIDE
    distance = unexplained_shift(source, codes[kept], target)
    far = shifted and not few_rows and distance > (_FAR_WIDE if wide else _FAR_TABLE)
    return Situation(wide, few_rows, far, shifted, shares_from_mean(source, codes[kept], target, progress))


def unexplained_shift(source: np.ndarray, codes: np.ndarray, target: np.ndarray) -> float:
    """The squared MMD from the target to the nearest mix of the source's classes.

    A change of class shares alone leaves it near zero.
    """
    kept = spread_rows(source, MOST_ROWS, codes)
    members, target = one_hot(codes[kept], np.unique(codes)), target[spread_rows(target, MOST_ROWS)]
    class_less_target = np.vstack(
        [members / members.sum(0), np.full((len(target), members.shape[1]), -1 / len(target))]
    )
    kernel = median_kernel(np.vstack([source[kept], target]))
    values, vectors = np.linalg.eigh(class_less_target.T @ kernel @ class_less_target)
    arms = (vectors * np.sqrt(np.maximum(values, 0))).T
    return float(np.sum((arms @ _shortest_mix(arms)) ** 2))


def shares_from_mean(source: np.ndarray, codes: np.ndarray, target: np.ndarray, progress: Progress) -> Shares:
    """The mix of class means nearest to the target's mean.

    Whitening comes first, to discount the directions in which a domain varies anyway.
    """
    within = principal([np.vstack([X - X.mean(0) for X in (source, target)])], _DIRECTIONS, progress)
    arms = np.array([source[codes == code].mean(0) for code in np.unique(codes)]) - target.mean(0)
    weights = _shortest_mix((arms @ within.basis / np.sqrt(within.variances)).T)
    return replace(Shares.of(codes, codes), target=weights)


def _shortest_mix(arms: np.ndarray) -> np.ndarray:
    """Weights, none negative and summing to 1, that make the weighted sum of the columns shortest."""
    unit = np.abs(arms).max(initial=0) or 1.0
    # The last row asks that the weights sum to 1; dividing by their sum makes that exact.
    system, wanted = np.vstack([arms / unit, np.ones(arms.shape[1])]), np.append(np.zeros(len(arms)), 1)
    weights = nnls(system, wanted, maxiter=100 * arms.shape[1])[0]
    return weights / weights.sum()
