"""Maps that treat each column by itself."""

from dataclasses import dataclass

import numpy as np

from .._core import check_sizes, storable

_KNOTS = 256


@storable("standardising")
@dataclass(frozen=True, eq=False)
class Standardising:
    """``(X - mean) * gain``. A constant column becomes zero."""

    mean: np.ndarray
    gain: np.ndarray

    def __post_init__(self) -> None:
        check_sizes((len(self.mean), len(self.gain)))

    @classmethod
    def of(cls, X: np.ndarray) -> "Standardising":
        mean, spread = X.mean(0, dtype=np.float64), X.std(0, dtype=np.float64)
        varies = spread > max(1e-12, 4 * float(np.finfo(X.dtype).eps)) * np.abs(mean)
        return cls(mean, np.divide(1, spread, out=np.zeros_like(spread), where=varies))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean.astype(X.dtype)) * self.gain.astype(X.dtype)


@storable("ranking")
@dataclass(frozen=True, eq=False)
class Ranking:
    """Each value's rank in its column, z-scored. Equal values share their middle rank.

    Row k of ``knots`` holds rising values of column k, and row k of ``levels`` what they become.
    """

    knots: np.ndarray
    levels: np.ndarray

    def __post_init__(self) -> None:
        check_sizes(*zip(self.knots.shape, self.levels.shape, strict=True))

    @classmethod
    def of(cls, X: np.ndarray) -> "Ranking":
        columns = np.sort(X.T, axis=1)
        knots = columns[:, np.linspace(0, len(X) - 1, min(len(X), _KNOTS)).round().astype(int)]
        ranks = np.array(
            [
                np.searchsorted(column, own, "left") + np.searchsorted(column, own, "right")
                for column, own in zip(columns, knots, strict=True)
            ],
            float,
        )
        return cls(knots, Standardising.of(ranks.T)(ranks.T).T)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        ranked = np.empty_like(X)
        for column, (knots, levels) in enumerate(zip(self.knots, self.levels, strict=True)):
            ranked[:, column] = np.interp(X[:, column], knots, levels)
        return ranked
