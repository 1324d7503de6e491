"""What a model keeps of its target to tell drift: summaries of its columns and of its main directions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import Progress, check_sizes, storable
from .._numerics import principal, shuffled_rows
from .change_words import ColumnChange, column_change
from .column_summary import ColumnSummary, quantile_count
from .shift import FEWEST_ROWS, sample_rows, size_of_auc

_MOST_ROWS, _MOST_DIRECTIONS, _ROWS_A_DIRECTION = 2000, 24, 5
_SIGNIFICANT = 0.005
"""For each of the two tests."""
_SMALLEST_DEVIATIONS = 0.25


@dataclass(frozen=True)
class Drift:
    size: str
    """As of a ``Shift``."""
    changes: Sequence[ColumnChange] = ()


@storable("directions")
@dataclass(frozen=True, eq=False)
class Directions:
    """The principal directions of standardised rows. They show a change in how columns go together."""

    centre: np.ndarray
    gain: np.ndarray
    basis: np.ndarray
    spreads: np.ndarray
    own: Sequence[ColumnSummary] = ()
    held_out: Sequence[ColumnSummary] = ()
    """Of the ``scores`` of all rows, and of those that had no part in finding the directions."""

    def __post_init__(self) -> None:
        width, count = self.basis.shape
        check_sizes((width, len(self.centre), len(self.gain)), (count, len(self.spreads)))
        check_sizes((len(self.own), len(self.held_out), count + 2 if self.own else 0))
        _check_whole([*self.own, *self.held_out])

    @classmethod
    def of(cls, X: np.ndarray, progress: Progress) -> "Directions":
        first = X[: len(X) // 2]
        centre, spread = first.mean(0), (first - first[0]).std(0)
        gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        count = min(_MOST_DIRECTIONS, len(first) // _ROWS_A_DIRECTION)
        found = principal([(first - centre) * gain], count, progress)
        real = found.variances > 1e-8
        bare = cls(centre, gain, found.basis[:, real], np.sqrt(found.variances[real]))
        scores = bare.scores(X)
        own, held_out = (
            [ColumnSummary.of("", row) for row in part] for part in (scores, scores[:, len(first) :])
        )
        return replace(bare, own=own, held_out=held_out)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Along each direction, and the distances within and from them all. Rounding takes away the noise."""
        standard = (X - self.centre) * self.gain
        along = standard @ self.basis
        within = np.linalg.norm(along / self.spreads, axis=1)
        return np.vstack([along.T, within, np.linalg.norm(standard - along @ self.basis.T, axis=1)]).round(4)


@storable("usual rows")
@dataclass(frozen=True, eq=False)
class UsualRows:
    columns: Sequence[ColumnSummary]
    """As they were recorded."""
    count: int
    mean: np.ndarray
    variance: np.ndarray
    """Of the rows as a model takes them."""
    directions: Directions | None

    def __post_init__(self) -> None:
        widths = (len(self.directions.centre),) if self.directions else ()
        check_sizes((len(self.mean), len(self.variance), *widths))
        _check_whole(self.columns)

    @classmethod
    def of(cls, X: np.ndarray, columns: Mapping[str, np.ndarray], progress: Progress) -> "UsualRows | None":
        """From the rows as a model takes them, and any of their ``columns``. A few would show through."""
        if len(X) < FEWEST_ROWS:
            return None
        X = X[shuffled_rows(X)[:_MOST_ROWS]].astype(float)
        directions = Directions.of(X, progress) if len(X) >= 4 * _ROWS_A_DIRECTION else None
        summaries = [ColumnSummary.of(name, values) for name, values in columns.items()]
        return cls(summaries, len(X), X.mean(0), (X - X[0]).var(0), directions)

    def drift(self, X: np.ndarray, columns: Mapping[str, np.ndarray]) -> Drift | None:
        """By Smirnov's test of each summary with Bonferroni's correction, and a test of the mean."""
        from scipy.special import ndtr  # slow to import

        if len(X) < FEWEST_ROWS:
            return None
        tests = len(self.columns) + (len(self.directions.own) if self.directions else 0)
        found = (_beyond_chance(own, columns[own.name], tests) for own in self.columns if own.name in columns)
        changes, X = [change for change in found if change], sample_rows(X)
        distances = [self._mean_distance(X), *(_deviations(change) for change in changes)]
        if (known := self.directions) is not None:
            along = [
                min(_deviations(_beyond_chance(usual, scores, tests)) for usual in both)
                for *both, scores in zip(known.own, known.held_out, known.scores(X), strict=True)
            ]
            distances += [math.hypot(*along[:-2]), *along[-2:]]
        if not changes and max(distances) < _SMALLEST_DEVIATIONS:
            return Drift("none")
        return Drift(size_of_auc(float(ndtr(max(distances) / math.sqrt(2)))), changes)

    def _mean_distance(self, X: np.ndarray) -> float:
        """In deviations along the way that the mean moved; 0 within chance.

        The test is of the sum of squared t statistics, with Satterthwaite's degrees of freedom.
        """
        from scipy.special import chdtrc  # slow to import

        moved, share = X.mean(0) - self.mean, len(X) / (len(X) + self.count)
        variance = share * (X - X[0]).var(0) + (1 - share) * self.variance + share * (1 - share) * moved**2
        varies = np.sqrt(variance) > 1e-6 * np.abs(self.mean)
        if not varies.any():
            return 0.0
        moved, rows = (own[..., varies] / np.sqrt(variance[varies]) for own in (moved, X - X.mean(0)))
        products, width = (rows @ rows.T)[np.triu_indices(len(rows), 1)], len(moved)
        freedom = width**2 / float(np.clip(np.mean(products**2), width, width**2))
        by_chance, squares = width * (1 / len(X) + 1 / self.count), float(moved @ moved)
        if chdtrc(freedom, freedom * squares / by_chance) > _SIGNIFICANT / 5:  # its tail is too thin
            return 0.0
        return (squares - by_chance) / (float((rows @ moved).std()) or 1e-9)


def _check_whole(summaries: Sequence[ColumnSummary]) -> None:
    for own in summaries:
        if len(own.quantiles) not in (0, quantile_count(own.rows)):
            raise ValueError("a summary is not whole")


def _beyond_chance(usual: ColumnSummary, values: np.ndarray, tests: int) -> ColumnChange | None:
    change = column_change(usual, values)
    if change is None or (change.is_fault and usual.name):
        return change
    coefficient = math.sqrt(math.log(2 * tests / _SIGNIFICANT) / 2)
    by_chance = coefficient * math.sqrt(1 / len(values) + 1 / (usual.rows or math.inf))
    return change if change.size > by_chance else None


def _deviations(change: ColumnChange | None) -> float:
    """How far apart two normal samples are that differ as much."""
    from scipy.special import ndtri  # slow to import

    return 2 * float(ndtri((1 + min(change.size, 0.999)) / 2)) if change else 0.0
