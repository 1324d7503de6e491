"""What a column usually holds, in a form that can be saved with a model and gives away no row."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from .._core import MOST_CATEGORIES, check_sizes, is_labelled, storable

_QUANTILES = 41
# Each quantile is the mean of this many rows, and no rarer category is named.
_CROWD = 5


@storable("column summary")
@dataclass(frozen=True, eq=False)
class ColumnSummary:
    name: str
    rows: int
    """That have a value."""
    gaps: float
    """As a share of all rows."""
    commonest: float = 0.0
    """The share of the commonest value, among the rows that have one."""
    quantiles: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """At the middles of equal parts. None for categories, or for a handful of rows."""
    mean: float = 0.0
    spread: float = 0.0
    """Mean and standard deviation are those of the quantiles, so that a stray value moves neither."""
    step: float = 0.0
    """The resolution at which the numbers were recorded; 0 if they show none."""
    categories: tuple[str, ...] = ()
    shares: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """Of the categories. What they leave of 1 belongs to rare ones."""

    def __post_init__(self) -> None:
        check_sizes([len(self.categories), len(self.shares)])

    @classmethod
    def of(cls, name: str, values: np.ndarray) -> "ColumnSummary":
        """From numbers with NaN for a gap, or from text (dtype object) with None."""
        known = filled_cells(values)
        rows, gaps = len(known), 1 - len(known) / max(len(values), 1)
        if rows < _CROWD:
            return cls(name, rows, gaps)
        if values.dtype == object:
            counts = Counter(map(str, known.tolist())).most_common(MOST_CATEGORIES)
            named = {value: count / rows for value, count in counts if count >= _CROWD}
            shares = np.array(list(named.values()))
            return cls(name, rows, gaps, counts[0][1] / rows, categories=tuple(named), shares=shares)
        ordered = np.sort(known.astype(float))
        distinct, repeats = np.unique(ordered, return_counts=True)
        quantiles = _quantiles(ordered)
        mean, spread = float(quantiles.mean()), float(quantiles.std())
        return cls(name, rows, gaps, float(repeats.max() / rows), quantiles, mean, spread, _step(distinct))


def filled_cells(values: np.ndarray) -> np.ndarray:
    return values[is_labelled(values) if values.dtype == object else np.isfinite(values)]


def quantile_count(rows: int) -> int:
    return min(_QUANTILES, rows // _CROWD)


def _quantiles(ordered: np.ndarray) -> np.ndarray:
    count = quantile_count(len(ordered))
    starts = ((np.arange(count) + 0.5) * len(ordered) / count - _CROWD / 2).astype(int)
    crowds = ordered[starts[:, None] + np.arange(_CROWD)]
    return np.where(crowds[:, 0] == crowds[:, -1], crowds[:, 0], crowds.mean(axis=1))


def _step(distinct: np.ndarray) -> float:
    steps = np.diff(distinct)
    if len(steps) < _CROWD:
        return 0.0
    # The lower quartile passes over the odd value that was interpolated between two steps.
    step = float(np.quantile(steps, 0.25, method="lower"))
    multiples = steps / step
    return float(f"{step:.4g}") if (np.abs(multiples - multiples.round()) < 0.02).mean() > 0.8 else 0.0
