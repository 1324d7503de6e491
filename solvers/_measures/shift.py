"""How far apart two samples are: a domain classifier's AUC, and the maximum mean discrepancy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Progress, Update, listed, row_blocks, silent
from .._numerics import RidgeSystem, auc, folds_of, shuffled_rows, squared_gaps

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
        return size_of_auc(self.auc)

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


def size_of_auc(area: float) -> str:
    return "small" if area < 0.7 else "moderate" if area < 0.9 else "large"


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
    return DomainClassifier(source, target, progress, raw=raw, sizes=sizes).shift(names)


class DomainClassifier:
    """Kernel ridge regression of the side that a row is on, fitted on a sample of each."""

    def __init__(
        self, source: np.ndarray, target: np.ndarray, progress: Progress, *, raw: bool, sizes: Sequence[int]
    ) -> None:
        progress(_STAGE)
        self._progress, self._sides = progress, (source, target)
        self._sampled = [shuffled_rows(X, seed)[:MOST_ROWS] for seed, X in enumerate(self._sides)]
        X = np.vstack([X[rows] for X, rows in zip(self._sides, self._sampled, strict=True)], dtype=float)
        self._in_target = np.repeat([False, True], [len(rows) for rows in self._sampled])
        self._naming = naming_columns(source, target, sizes)
        self._centre = X[0] + (X - X[0]).mean(0)  # so that a constant column comes to exactly zero
        spread = (X - X[0]).std(0) if raw else np.ones(X.shape[1])
        self._gain = 1 / np.where(spread > 0, spread, 1)
        self._gain[self._naming] = 0
        self._rows = self.scaled(X)
        gaps = squared_gaps(self._rows, self._rows)
        self._bandwidth = _median_gap(gaps)
        self._kernel = np.exp(-gaps / self._bandwidth)
        labels = self._in_target - self._in_target.mean()
        inverse = RidgeSystem(self._kernel + _INTERCEPT, _RIDGE, lambda: progress(_STAGE)).inverse()
        self._duals, self._held_out = inverse @ labels, labels
        for held in folds_of(self._rows, _FOLDS):  # every fold's scores follow from the one inverse
            self._held_out[held] -= np.linalg.solve(inverse[np.ix_(held, held)], self._duals[held])

    def scaled(self, X: np.ndarray) -> np.ndarray:
        return (X - self._centre) * self._gain

    def shift(self, names: Sequence[str] | None = None) -> Shift:
        area = max(0.5, auc(self._held_out.round(9), self._in_target))
        error = auc_error(area, *map(len, self._sampled))
        left_out = tuple(column_name(names, column) for column in self._naming)
        return Shift(area, error, *mmd_test(self._kernel, self._in_target), left_out)

    def scores(self) -> np.ndarray:
        """Of the source's rows and then the target's, each by a fit on other rows."""
        parts = []
        for side, (X, sampled) in enumerate(zip(self._sides, self._sampled, strict=True)):
            scores = np.empty(len(X))
            for block in row_blocks(len(X), max(X.shape[1], len(self._rows))):
                self._progress(_STAGE)
                kernel = np.exp(-squared_gaps(self.scaled(X[block]), self._rows) / self._bandwidth)
                scores[block] = (kernel + _INTERCEPT) @ self._duals
            scores[sampled] = self._held_out[self._in_target == side]
            parts.append(scores)
        return np.concatenate(parts)


def _median_gap(gaps: np.ndarray) -> float:
    apart = gaps[gaps > 1e-9 * gaps.mean()]
    return float(np.median(apart)) if len(apart) else 1.0


def median_kernel(X: np.ndarray) -> np.ndarray:
    """The Gaussian kernel whose exponent is -1 at the median distance between different rows."""
    gaps = squared_gaps(X, X)
    return np.exp(-gaps / _median_gap(gaps))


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


def auc_error(area: float, n: int, m: int) -> float:
    """Hanley and McNeil's standard error."""
    first, second = area / (2 - area) - area**2, 2 * area**2 / (1 + area) - area**2
    return float(np.sqrt(max(0, area * (1 - area) + (n - 1) * first + (m - 1) * second) / (n * m)))
