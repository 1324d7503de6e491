"""What a fitted method can show. The window picks a view by type, never by the method's name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Curves, Heatmap
from .._numerics import Geodesic


@dataclass(frozen=True, eq=False)
class Page:
    """Charts shown side by side under one tab."""

    name: str
    charts: tuple[Curves | Heatmap, ...]


@dataclass(frozen=True, eq=False)
class OutlierScores:
    """A diagnostic that colours the source rows, and fills the table of outliers.

    Parameters
    ----------
    scores : list of arrays
        For each source, a score of at least 0 for each row.
    thresholds : list of float
        For each source, the score above which a row counts as an outlier.

    Examples
    --------
    >>> OutlierScores([np.array([0.1, 3.0])], [1.0]).thresholds
    [1.0]
    """

    scores: Sequence[np.ndarray]
    thresholds: Sequence[float]


@dataclass(frozen=True, eq=False)
class Coupling:
    """How much each target row serves to rebuild each source row: ``sources[i] @ target.T``."""

    sources: Sequence[np.ndarray]
    target: np.ndarray
    singular_values: Sequence[np.ndarray]
    terms: Callable[[int, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]
    """W S, T Z and E in the problem's features, from a source's index and some of its rows."""


@dataclass(frozen=True)
class Formula:
    """A line of a method's workings."""

    key: str
    words: str
    tex: str
    """In the part of TeX that matplotlib typesets."""
    reason: str


@dataclass(frozen=True)
class Workings:
    """How a method works: what it is after, and the steps by which it gets there."""

    goal: Formula
    steps: tuple[Formula, ...]


Diagnostic = Page | Curves | OutlierScores | Coupling | Geodesic
