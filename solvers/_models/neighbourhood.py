"""Which rows of one domain are alike."""

from dataclasses import dataclass

import numpy as np

from .._core import Progress, storable
from .._numerics import DAMPED_DIRECTIONS, Damping, Ranking, principal, reused_by_content, spread_rows
from .classifiers import rbf_gamma
from .models import unit_rows

_NARROW = 20
"""With fewer features a row's length says too much to be thrown away."""
_WIDE = 200
_SAMPLE = 2000


@storable("neighbourhood")
@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Places rows so that ``rbf_kernel(a, b, 1)`` is their likeness.

    A table's columns are ranked, so that no unit or long tail rules, and the strongest directions are damped.
    """

    ranking: Ranking | None
    damping: Damping
    gain: float
    """0 scales each row to length 1."""

    @classmethod
    def of(cls, X: np.ndarray, progress: Progress) -> "Neighbourhood":
        def fit() -> "Neighbourhood":
            rows = X[spread_rows(X, _SAMPLE)].astype(float)
            ranking = Ranking.of(rows) if X.shape[1] < _WIDE else None
            rows = rows if ranking is None else ranking(rows)
            damping = Damping.of(principal([rows], DAMPED_DIRECTIONS, progress))
            return cls(ranking, damping, 0.0 if X.shape[1] >= _NARROW else rbf_gamma(damping(rows)) ** 0.5)

        return reused_by_content("neighbourhood", [X], fit)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        rows = X.astype(float, copy=False)
        rows = self.damping(rows if self.ranking is None else self.ranking(rows))
        return rows * self.gain if self.gain else unit_rows(rows)
