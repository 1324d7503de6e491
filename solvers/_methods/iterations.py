"""One step of any iterative method, and the curves of all its steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .._core import Curves, Guide, Series
from .diagnostics import Diagnostic, Page

if TYPE_CHECKING:
    from .record import Fit

CONVERGENCE_PAGES = ("Convergence", "Solver state")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A copy of a method's state. It is quick to take, and any thread may work with it later."""

    fit: Callable[[], "Fit"]
    nbytes: int
    diagnostics: Callable[[], Sequence[Diagnostic]] = tuple
    chosen: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Iteration:
    """What a method passes to ``progress`` after a step. The window draws each named value as a curve.

    Parameters
    ----------
    number : int
        From 1.
    objective : float
        What the method minimises.
    terms : dict, optional
        The objective's parts, by name.
    residuals : dict, optional
        By name, whatever must fall below ``tolerance``.
    tolerance : float, optional
    statistics : dict, optional
        Anything else worth a curve, by name.
    sources : list of arrays, or a function that returns one, optional
        The adapted source rows as they stand, in the target's space. With them the plots move, the
        step is scored, and the user can keep it as the result.
    fit : function, optional
        For a method that also moves the target: it returns the `Fit` as it stands, to be scored or kept.

    Examples
    --------
    >>> Iteration(1, 0.25, statistics={"step size": 0.1}).objective
    0.25
    """

    number: int
    objective: float
    _: KW_ONLY
    terms: Mapping[str, float] = field(default_factory=dict)
    residuals: Mapping[str, float] = field(default_factory=dict)
    tolerance: float = 0.0
    statistics: Mapping[str, float] = field(default_factory=dict)
    sources: Sequence[np.ndarray] | Callable[[], Sequence[np.ndarray]] | None = field(
        default=None, repr=False, compare=False
    )

    fit: Callable[[], "Fit"] | None = field(default=None, repr=False, compare=False)
    _snapshot: Callable[[bool], Snapshot] | None = field(default=None, repr=False, compare=False)
    """It is told whether diagnostics are wanted, or only the fit."""
    _update: str = ""
    """In a report from within an iteration: the key of the update that was just made."""

    _words: ClassVar[Mapping[str, str]] = {}
    """Plain words for a name that is a formula."""
    _captions: ClassVar[Mapping[str, str]] = {
        "objective": "What the method minimises, after each step.",
        "residuals": "What is left to solve. It is solved once every line is under the dashed one.",
    }
    """How to read each chart."""

    def _bare(self) -> "Iteration":
        """Its figures alone, which hold on to none of the method's arrays."""
        return replace(self, sources=None, fit=None, _snapshot=None)


def convergence_charts(history: Sequence[Iteration]) -> dict[str, Curves]:
    """Under "residuals" if there are any, "objective", and the name of each statistic."""
    if not history:
        return {}
    last, x = history[-1], np.array([step.number for step in history])

    def lines(group: str) -> list[Series]:
        return [
            Series(
                last._words.get(name, name),
                x,
                np.array([getattr(s, group).get(name) for s in history], float),
            )
            for name in getattr(last, group)
        ]

    charts: dict[str, Curves] = {}

    def add(key: str, title: str, y_label: str, series: Sequence[Series], **more: Any) -> None:
        caption = last._captions.get(key, "Its value after each step.")
        charts[key] = Curves(
            title, "iteration", y_label, tuple(series), by_iteration=True, caption=caption, **more
        )

    if last.residuals:
        level = Guide("tolerance", last.tolerance) if last.tolerance else None
        add("residuals", "Left to solve", "residual", lines("residuals"), log_y=True, level=level)
    total = Series("total", x, np.array([step.objective for step in history], float))
    # The total is drawn first and would vanish under a term that is all of it, so such terms are left out.
    terms = lines("terms")
    add("objective", "Objective", "value", [total, *terms] if sum(t.y.any() for t in terms) > 1 else [total])
    for name, line in zip(last.statistics, lines("statistics"), strict=True):
        is_wide = bool(0 < 20 * line.y.min() < line.y.max())
        add(name, line.name[:1].upper() + line.name[1:], line.name, [line], log_y=is_wide)
    return charts


def convergence_pages(history: Sequence[Iteration]) -> list[Page]:
    charts = convergence_charts(history)
    main = tuple(charts.pop(key) for key in ("residuals", "objective") if key in charts)
    pages = map(Page, CONVERGENCE_PAGES, (main, tuple(charts.values())))
    return [page for page in pages if page.charts]
