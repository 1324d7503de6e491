"""One step of any iterative method, and the curves of all its steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

import numpy as np

from .._core import Curves, Guide, Series
from .diagnostics import Page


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
        The adapted source rows as they stand, in the target's space. With them the plots move.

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

    _words: ClassVar[Mapping[str, str]] = {}
    """Plain words for a name that is a formula."""
    _captions: ClassVar[Mapping[str, str]] = {
        "objective": "What the method minimises, after each step.",
        "residuals": "What is left to solve. It is solved once every line is under the dashed one.",
    }
    """How to read each chart."""


def convergence_pages(history: Sequence[Iteration]) -> list[Page]:
    if not history:
        return []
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

    def chart(key: str, title: str, y_label: str, series: Sequence[Series], **more: Any) -> Curves:
        caption = last._captions.get(key, "Its value after each step.")
        return Curves(title, "iteration", y_label, tuple(series), by_iteration=True, caption=caption, **more)

    total = Series("total", x, np.array([step.objective for step in history], float))
    # The total is drawn first and would vanish under a term that is all of it, so such terms are left out.
    terms = lines("terms")
    terms = terms if sum(bool(term.y.any()) for term in terms) > 1 else []
    pages = [Page("Objective", (chart("objective", "Objective", "value", [total, *terms]),))]
    if last.residuals:
        level = Guide("tolerance", last.tolerance) if last.tolerance else None
        left = chart(
            "residuals", "Left to solve", "largest error", lines("residuals"), log_y=True, level=level
        )
        pages.insert(0, Page("Convergence", (left,)))
    state = [
        chart(
            name,
            line.name[:1].upper() + line.name[1:],
            line.name,
            [line],
            log_y=bool(0 < 20 * line.y.min() < line.y.max()),
        )
        for name, line in zip(last.statistics, lines("statistics"), strict=True)
    ]
    return [*pages, Page("Solver state", tuple(state))] if state else pages
