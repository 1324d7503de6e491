"""How far apart two samples are: a domain classifier's AUC, and the maximum mean discrepancy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from .._core import Progress, Update, listed, silent
from .._numerics import RidgeSystem, content_order, shuffled_rows

MOST_ROWS = 600
"""Of each side."""
FEWEST_ROWS = 5
_FOLDS = 5
_PERMUTATIONS = 999
_SIGNIFICANT = 0.01
_RIDGE = 0.3
_INTERCEPT = 100.0
"""Added to the kernel. Without an intercept, a change of spread in many dimensions goes unseen."""
_STAGE = Update("Measuring the shift")


@dataclass(frozen=True)
class Shift:
    auc: float
    """Cross-validated. 0.5, which is also its floor, means that the sides cannot be told apart."""
    auc_error: float
    mmd: float
    """The unbiased estimate of the squared discrepancy, which can fall just below zero."""
    p_value: float
    left_out: tuple[str, ...] = ()
    """Columns that are constant within each domain. They name it, as a version does, and are no shift."""

    @property
    def size(self) -> str:
        if self.p_value > _SIGNIFICANT and self.auc - 0.5 <= max(0.05, 3 * self.auc_error):
            return "none"
        return "small" if self.auc < 0.7 else "moderate" if self.auc < 0.9 else "large"

    def in_words(self) -> str:
        meaning = {
            "none": "No shift was found: the rows of source and target look alike",
            "small": "The shift is small: source and target differ, but mostly overlap",
            "moderate": "The shift is moderate: many rows give away which domain they come from",
            "large": "The shift is large: nearly every row gives away which domain it comes from",
        }[self.size]
        figures = f"domain classifier's AUC {self.auc:.2f}; MMD² {self.mmd:.3f}, p = {self.p_value:.3f}"
        constant = f" Measured without what is constant within each domain: {listed(self.left_out)}."
        return f"{meaning} ({figures}).{constant if self.left_out else ''}"


def column_name(names: Sequence[str] | None, column: int) -> str:
    return f"column {column + 1}" if names is None else str(names[column])


def naming_columns(source: np.ndarray, target: np.ndarray, sizes: Sequence[int] = ()) -> np.ndarray:
    """The columns that differ only between domains. ``sizes`` are those of the pooled sources."""
    parts = [*np.split(source, np.cumsum(sizes)[:-1].astype(int)), target]
    columns = np.flatnonzero(np.ptp(np.array([part[0] for part in parts], float), axis=0) > 0)
    for rows in (slice(20), slice(None)):  # a few rows rule out nearly all
        for part in parts:
            columns = columns[(part[rows, columns] == part[0, columns]).all(axis=0)]
    return columns if len(columns) < source.shape[1] else columns[:0]


def sample_rows(X: np.ndarray, seed: int = 0) -> np.ndarray:
    return X[shuffled_rows(X, seed)[:MOST_ROWS]].astype(float)


def measure_shift(
    source: np.ndarray,
    target: np.ndarray,
    progress: Progress = silent,
    *,
    raw: bool = True,
    names: Sequence[str] | None = None,
    sizes: Sequence[int] = (),
) -> Shift | None:
    """None when a side has too few rows.

    ``raw`` columns are scaled on both sides together, which hides no shift. Adapted ones keep the weights
    that their method gave them. ``sizes`` are the rows of each domain that ``source`` pools.
    """
    if min(len(source), len(target)) < FEWEST_ROWS:
        return None
    progress(_STAGE)
    sides = sample_rows(source, 0), sample_rows(target, 1)
    X, in_target = np.vstack(sides), np.repeat([False, True], [len(side) for side in sides])
    X -= X[0].copy()  # so that a constant column is exactly zero
    naming = naming_columns(source, target, sizes)
    X[:, naming] = 0
    spread = X.std(0) if raw else np.ones(X.shape[1])
    X = (X - X.mean(0)) / np.where(spread > 0, spread, 1)
    kernel = median_kernel(X)
    progress(_STAGE)
    held_out = _held_out_scores(kernel, in_target, content_folds(X, _FOLDS), progress)
    left_out = tuple(column_name(names, column) for column in naming)
    area = max(0.5, auc(held_out, in_target))
    return Shift(area, auc_error(area, *map(len, sides)), *mmd_test(kernel, in_target), left_out)


def median_kernel(X: np.ndarray) -> np.ndarray:
    """The Gaussian kernel whose exponent is -1 at the median distance between different rows."""
    squares = np.einsum("ij,ij->i", X, X)
    distances = np.maximum(squares[:, None] + squares - 2 * X @ X.T, 0)
    apart = distances[distances > 1e-9 * squares.mean()]
    return np.exp(-distances / (np.median(apart) if len(apart) else 1))


def mmd_test(kernel: np.ndarray, in_target: np.ndarray) -> tuple[float, float]:
    """The unbiased squared MMD (Gretton et al. 2012, Eq. 3), and its p-value under permuted sides."""
    rng = np.random.default_rng(0)
    sides = np.vstack([in_target, rng.permuted(np.tile(in_target, (_PERMUTATIONS, 1)), axis=1)]).astype(float)
    off_diagonal = kernel - np.diag(np.diag(kernel))
    n, m = int(in_target.sum()), int((~in_target).sum())
    within_target = np.einsum("ij,ij->i", sides @ off_diagonal, sides)
    across = sides @ off_diagonal.sum(1) - within_target
    within_source = off_diagonal.sum() - within_target - 2 * across
    values = within_target / (n * (n - 1)) + within_source / (m * (m - 1)) - 2 * across / (n * m)
    return float(values[0]), float(np.mean(values >= values[0] - 1e-12))


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    n, m = int(positive.sum()), int((~positive).sum())
    return float((rankdata(scores)[positive].sum() - n * (n + 1) / 2) / (n * m))


def auc_error(area: float, n: int, m: int) -> float:
    """Hanley and McNeil's standard error."""
    first, second = area / (2 - area) - area**2, 2 * area**2 / (1 + area) - area**2
    return float(np.sqrt(max(0, area * (1 - area) + (n - 1) * first + (m - 1) * second) / (n * m)))


def content_folds(X: np.ndarray, count: int) -> np.ndarray:
    """Equal rows share a fold, or each would give its twin away."""
    order = content_order(X)
    groups = np.empty(len(X), int)
    groups[order] = np.concatenate([[0], np.cumsum((X[order][1:] != X[order][:-1]).any(1))])
    return (np.random.default_rng(0).permutation(groups.max() + 1) % count)[groups]


def _held_out_scores(
    kernel: np.ndarray, in_target: np.ndarray, folds: np.ndarray, progress: Progress
) -> np.ndarray:
    """Kernel ridge regression. Every fold's scores follow from one inverse."""
    labels = in_target - in_target.mean()
    inverse = RidgeSystem(kernel.astype(float) + _INTERCEPT, _RIDGE, lambda: progress(_STAGE)).inverse()
    duals, scores = inverse @ labels, labels.copy()
    for fold in np.unique(folds):
        held = np.flatnonzero(folds == fold)
        scores[held] -= np.linalg.solve(inverse[np.ix_(held, held)], duals[held])
    return scores.round(9)
