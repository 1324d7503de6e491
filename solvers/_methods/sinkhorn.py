"""Entropic optimal transport (Cuturi 2013) for adaptation (Courty, Flamary, Tuia and Rakotomamonjy 2017)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from .._core import Progress, Update, row_blocks
from .._numerics import Affine
from .base import Method
from .iterations import Iteration
from .parameters import Number
from .problem import Problem
from .record import Fit
from .size_limit import check_rows

_MOST_ROWS = 15_000
_TOLERANCE = 1e-3
_FARTHEST = 150.0
"""A pair that costs more blurs than this gets no mass worth the name, and would underflow."""


@dataclass(frozen=True)
class _Step(Iteration):
    _captions: ClassVar[Mapping[str, str]] = {
        "objective": "The mean squared distance of a move. It rises as every target row gets its share.",
        "residuals": "The part of the source that is still misplaced. It is solved under the dashed line.",
    }


class Sinkhorn(Method):
    """Move each source row to the target rows that it is matched with, moving all as little as possible."""

    fails_when = (
        "It fails when the class shares differ, as every target row must get its share of the source."
    )
    parameters = (
        Number(
            "blur",
            "Blur (ε)",
            "How widely a row is spread over the target, in standard deviations of the costs.",
            0.01,
            10,
            log=True,
        ),
        Number(
            "max_iter",
            "Iterations",
            "Stop here at the latest.",
            10,
            2000,
            least=1,
            integer=True,
            advanced=True,
        ),
    )

    def __init__(self, blur: float = 0.5, max_iter: int = 500) -> None:
        self.blur = blur
        self.max_iter = max_iter

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        check_rows("Sinkhorn", problem, _MOST_ROWS)
        plans = []
        for X in problem.sources:
            progress(Update("Comparing rows"))
            plans.append(_Plan(X, problem.target, self.blur))
        done, misplaced = 0, np.inf
        while done < self.max_iter and misplaced >= _TOLERANCE:
            stride = min(1 + done // 5, self.max_iter - done)  # each report costs many iterations
            cost, misplaced = np.array([plan.improve(stride) for plan in plans]).T
            done, misplaced = done + stride, float(misplaced.max())
            moved = partial(_moved, [plan.mapping() for plan in plans], problem)
            step = _Step(
                done,
                float(cost.mean()),
                residuals={"misplaced mass": misplaced},
                tolerance=_TOLERANCE,
                sources=moved,
            )
            progress(Update("Iterating", done, self.max_iter, step))
        warnings, summary = [], f"converged in {done} iterations"
        if misplaced >= _TOLERANCE:
            summary = f"not converged after {done} iterations"
            warnings.append(
                f"After {done} iterations {misplaced:.1%} of the source is misplaced. Raise the blur."
            )
        return Fit([plan.mapping() for plan in plans], Affine(), warnings=warnings, summary=summary)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 8 * (
            5 * min(source_rows * target_rows, _MOST_ROWS**2 // 4) + 2 * (source_rows + target_rows) * width
        )


def _moved(maps: list["_Barycentres"], problem: Problem) -> list[np.ndarray]:
    return [mapping(X) for mapping, X in zip(maps, problem.sources, strict=True)]


class _Plan:
    """Of one source. A constant added to a row or a column of costs changes no plan, so they start at 0."""

    def __init__(self, source: np.ndarray, target: np.ndarray, blur: float) -> None:
        self._source_mean, self._target_mean = source.mean(0, dtype=float), target.mean(0, dtype=float)
        source, self._target = source - self._source_mean, target - self._target_mean
        costs = -2 * source @ self._target.T
        self._blur = blur * float(costs.std()) or 1.0
        squares = np.einsum("ij,ij->i", self._target, self._target)
        costs += squares
        nearest = costs.min(1)
        costs -= nearest[:, None]
        spare = costs.min(0)
        costs -= spare
        self._offsets = (spare - squares) / self._blur
        gap = self._source_mean - self._target_mean
        self._least_cost = float(
            nearest.mean() + spare.mean() + np.vdot(source, source) / len(source) + gap @ gap
        )
        self._costs = np.minimum(costs / self._blur, _FARTHEST)
        self._potentials = np.zeros(len(source)), np.zeros(len(target))

    def improve(self, iterations: int) -> tuple[float, float]:
        """The cost after some more iterations, and the share of the mass that misses its target row."""
        import ot  # slow to import

        plan: Any
        plan, log = ot.sinkhorn(
            [],
            [],
            self._costs,
            1.0,
            numItermax=iterations,
            stopThr=0,
            log=True,
            warn=False,
            warmstart=self._potentials,
        )
        self._potentials = np.log(log["u"]), np.log(log["v"])
        cost = self._least_cost + self._blur * float(np.vdot(plan, self._costs))
        return cost, float(np.abs(plan.sum(0) - 1 / plan.shape[1]).sum() / 2)

    def mapping(self) -> "_Barycentres":
        return _Barycentres(
            self._source_mean,
            self._target_mean,
            self._target,
            self._offsets + self._potentials[1],
            self._blur,
        )


@dataclass(frozen=True, eq=False)
class _Barycentres:
    """The mean of the target rows that a row goes to. The target's potentials give it for unseen rows too."""

    source_mean: np.ndarray
    target_mean: np.ndarray
    target: np.ndarray
    offsets: np.ndarray
    blur: float

    def __call__(self, X: np.ndarray) -> np.ndarray:
        from scipy.special import softmax  # slow to import

        moved = np.empty_like(X)
        for rows in row_blocks(len(X), len(self.target)):
            closeness = (X[rows] - self.source_mean) * (2 / self.blur) @ self.target.T
            moved[rows] = softmax(closeness + self.offsets, axis=1) @ self.target + self.target_mean
        return moved
