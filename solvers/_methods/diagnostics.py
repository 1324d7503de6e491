"""What a fitted method can show. The window picks a view by type, never by the method's name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Curves, Guide, Heatmap, Series
from .._numerics import Geodesic
from .rdalr.alm import Iteration


@dataclass(frozen=True, eq=False)
class Page:
    """Charts shown side by side under one tab."""

    name: str
    charts: tuple[Curves | Heatmap, ...]


@dataclass(frozen=True, eq=False)
class OutlierScores:
    """For each source a score a row, and the score above which a row counts as an outlier."""

    scores: Sequence[np.ndarray]
    thresholds: Sequence[float]


@dataclass(frozen=True, eq=False)
class Coupling:
    """How much each target row serves to rebuild each source row: ``sources[i] @ target.T``."""

    sources: Sequence[np.ndarray]
    target: np.ndarray
    singular_values: Sequence[np.ndarray]


Diagnostic = Page | OutlierScores | Coupling | Geodesic


def convergence_pages(history: Sequence[Iteration]) -> tuple[Page, Page]:
    x = np.array([step.number for step in history])

    def line(name: str, values: Sequence[float]) -> Series:
        return Series(name, x, np.array(values, float))

    def chart(title: str, y_label: str, *series: Series, log: bool = False, tol: float = 0.0) -> Curves:
        level = Guide("tolerance", tol) if tol else None
        return Curves(title, "iteration", y_label, series, log_y=log, level=level, by_iteration=True)

    last = history[-1]
    terms = [line(name, [step.terms[name] for step in history]) for name in last.terms]
    residuals = [line(name, [step.residuals[name] for step in history]) for name in last.residuals]
    return Page(
        "Convergence",
        (
            chart("Objective", "value", line("objective", [step.objective for step in history]), *terms),
            chart("Residuals", "largest entry", *residuals, log=True, tol=last.tolerance),
        ),
    ), Page(
        "Solver state",
        (
            chart("Penalty", "mu", line("mu", [step.mu for step in history]), log=True),
            chart("Rank of Z", "rank", line("rank", [step.rank for step in history])),
            chart("Outliers", "% of source rows", line("share", [100 * s.outlier_share for s in history])),
        ),
    )
