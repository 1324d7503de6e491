"""Inexact ALM for RDALR (Jhuo et al. 2012, Eq. 5 and 6), in reduced coordinates with samples as rows.

    minimise  sum_i (|Z_i|_* + alpha |E_i|_2,1) + beta |[W_1 S_1 ... W_M S_M]|_*
    such that W_i S_i = T Z_i + E_i, with each W_i orthogonal.

F stands in for Z under its nuclear norm, and J for the joined W_i S_i. Multipliers are held divided by
their penalty, so V here is the paper's V / mu.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from .._errors import ShiftlensError
from .._progress import Progress, Update
from .polar import FEW_FEATURES, polar_factor
from .reduction import ReducedSource, Reduction
from .shrinkage import shrink_rows, shrink_singular_values
from .span import gram, row_norms

_PAPER_MU = 1e-7
_LARGEST_MU = 1e10
_SETTLED = 2e-3  # radians in one iteration


class StopReason(StrEnum):
    CONVERGED = "converged"
    """The constraints hold to the tolerance. That means feasible, not optimal."""
    MAX_ITER = "max_iter"


@dataclass(frozen=True)
class Options:
    alphas: Sequence[float]
    """One for each source."""
    beta: float
    mu: float = 20.0
    """The first penalty, times the source's largest squared singular value."""
    rho: float = 1.2
    tol: float = 1e-4
    max_iter: int = 200
    paper_start: bool = False
    least_squares_w: bool = False
    squared_misfit: bool = False
    """Charge ``alpha/2 |E|_F^2`` in place of ``alpha |E|_2,1``."""


@dataclass(frozen=True)
class Iteration:
    number: int
    objective: float
    terms: dict[str, float]
    residuals: dict[str, float]
    """The largest absolute entry of each constraint's misfit."""
    tolerance: float
    mu: float
    """The smallest of the sources' penalties."""
    rank: int
    """The largest of the sources' ranks of Z."""
    outlier_share: float
    _project: Callable[[np.ndarray], np.ndarray] | None = field(default=None, repr=False, compare=False)
    """While this iteration is being reported: the adapted rows of all sources times a D x k matrix."""


def outlier_threshold(scores: np.ndarray, unit: float = 1.0) -> float:
    """Three robust standard deviations above the median, and at least a tenth of a typical target row."""
    median = float(np.median(scores))
    return max(median + 3 * 1.4826 * float(np.median(np.abs(scores - median))), 0.1 * unit)


class SourceState:
    """One source's variables. W is held as ``turned_axes``, the image of the source's singular vectors."""

    def __init__(self, source: ReducedSource, sigma: np.ndarray, alpha: float, options: Options) -> None:
        self._source, self._alpha, self._options = source, alpha, options
        self._sigma = sigma.astype(source.scores.dtype)
        self.turned_axes = source.axes
        self.WS = source.scores @ source.axes.T
        self.E, self._V = np.zeros_like(self.WS), np.zeros_like(self.WS)
        self.Z = np.zeros((len(self.WS), len(sigma)), self.WS.dtype)
        self._Y = np.zeros_like(self.Z)
        self.mu = _PAPER_MU
        if not options.paper_start:
            self.mu = options.mu / float(source.singular_values[0]) ** 2
            self.Z = self.WS[:, : len(sigma)] * (self._sigma / (1 + self._sigma**2))
            self.E = self.WS.copy()
            self.E[:, : len(sigma)] -= self.Z * self._sigma
        self.z_values = self.e_norms = np.zeros(0)
        self.fit_residual = self.split_residual = np.inf
        self._turn, self.turning = np.zeros_like(source.axes[:FEW_FEATURES]), False

    def step(self, pull: np.ndarray | None, nu: float) -> None:
        """Update F, W, Z, E and the multipliers. ``pull`` is this source's part of ``J - U``."""
        sigma, span = self._sigma, np.s_[:, : len(self._sigma)]
        F, self.z_values = shrink_singular_values(self.Z + self._Y, 1 / self.mu)

        goal = self.E - self._V
        goal[span] += self.Z * sigma
        if pull is not None:
            goal += (nu / self.mu) * pull
        self._turn_toward(goal)

        self.Z = ((self.WS[span] - self.E[span] + self._V[span]) * sigma + F - self._Y) / (1 + sigma**2)
        misfit = self.WS + self._V
        misfit[span] -= self.Z * sigma
        self.E = misfit.copy()
        if self._options.squared_misfit:
            self.E *= self.mu / (self.mu + self._alpha)
            self.e_norms = row_norms(self.E)
        else:
            self.e_norms = shrink_rows(self.E, self._alpha / self.mu)

        misfit -= self.E
        self.fit_residual = _largest(misfit - self._V)
        gap = self.Z - F
        self.split_residual = _largest(gap)
        self._V, self._Y = misfit, self._Y + gap

    def grow(self, rho: float) -> None:
        growth = min(rho, _LARGEST_MU / self.mu)
        self._V /= growth
        self._Y /= growth
        self.mu *= growth

    def _turn_toward(self, goal: np.ndarray) -> None:
        product = goal.T @ self._source.scores
        if self._options.least_squares_w:
            product /= self._source.singular_values**2
        before, self.turned_axes = self.turned_axes, polar_factor(product, self.turned_axes)
        if len(before) <= FEW_FEATURES:
            last, self._turn = self._turn, self.turned_axes - before
            self.turning = _largest(self._turn) > _SETTLED and np.vdot(last, self._turn) >= 0
        self.WS = self._source.scores @ self.turned_axes.T

    def misfit_cost(self) -> float:
        norms = self.e_norms.astype(float)
        return self._alpha * float(norms @ norms / 2 if self._options.squared_misfit else norms.sum())


class _JointState:
    """The beta term. Shrinking each source alone would make it a constant, as W keeps singular values."""

    def __init__(self, states: Sequence[SourceState], options: Options) -> None:
        self._options = options
        joined = np.concatenate([state.WS for state in states])
        self._cuts = np.cumsum([len(state.WS) for state in states])[:-1]
        self._U = np.zeros_like(joined)
        self._J, self.nu = np.zeros_like(joined), _PAPER_MU
        if not options.paper_start:
            squares = np.linalg.eigh(gram(joined))[0]
            self._J, self.nu = joined, options.mu / float(squares[-1])
        self.cost, self.residual = 0.0, np.inf

    def pulls(self) -> list[np.ndarray]:
        return np.split(self._J - self._U, self._cuts)

    def step(self, states: Sequence[SourceState]) -> None:
        joined = np.concatenate([state.WS for state in states])
        self._J, values = shrink_singular_values(joined + self._U, self._options.beta / self.nu)
        joined -= self._J
        self.cost, self.residual = self._options.beta * float(values.sum()), _largest(joined)
        self._U += joined

    def grow(self, rho: float) -> None:
        growth = min(rho, _LARGEST_MU / self.nu)
        self._U /= growth
        self.nu *= growth


def _largest(X: np.ndarray) -> float:
    return float(max(X.max(), -X.min()))


def solve(
    reduction: Reduction, options: Options, progress: Progress
) -> tuple[list[SourceState], list[Iteration], StopReason]:
    states = [
        SourceState(source, reduction.target_values, alpha, options)
        for source, alpha in zip(reduction.sources, options.alphas, strict=True)
    ]
    joint = _JointState(states, options) if len(states) > 1 else None

    def project(axes: np.ndarray) -> np.ndarray:
        reduced = (reduction.scale * (reduction.basis.T @ axes)).astype(states[0].WS.dtype)
        return np.concatenate([state.WS @ reduced - state.E @ reduced for state in states])

    # A growing mu freezes W, which in many dimensions keeps it from drifting. In two or three it would
    # freeze W halfway through its turn, so there mu waits while W keeps turning one way.
    patient = len(reduction.basis) <= FEW_FEATURES and not options.paper_start
    history: list[Iteration] = []
    for number in range(1, options.max_iter + 1):
        mu = min(state.mu for state in states)
        pulls = [None] if joint is None else joint.pulls()
        for state, pull in zip(states, pulls, strict=True):
            state.step(pull, 0.0 if joint is None else joint.nu)
            if joint is not None:  # a chance to cancel between sources
                progress(Update("Iterating", number - 1, options.max_iter))
        if joint is not None:
            joint.step(states)
        record = _record(number, mu, states, joint, options)
        if not np.isfinite(record.objective):
            raise ShiftlensError(f"The solver diverged at iteration {number}. Lower mu or rho.")
        history.append(record)
        progress(Update("Iterating", number, options.max_iter, replace(record, _project=project)))
        if max(record.residuals.values()) < options.tol:
            return states, history, StopReason.CONVERGED
        turning = any(state.turning for state in states)
        if not (patient and turning and number <= options.max_iter // 2):
            for part in [*states, *filter(None, [joint])]:
                part.grow(options.rho)
    return states, history, StopReason.MAX_ITER


def _record(
    number: int, mu: float, states: Sequence[SourceState], joint: _JointState | None, options: Options
) -> Iteration:
    terms = {
        "rank term": sum(float(state.z_values.sum()) for state in states),
        "error term": sum(state.misfit_cost() for state in states),
    }
    residuals = {
        "WS = TZ + E": max(state.fit_residual for state in states),
        "Z = F": max(state.split_residual for state in states),
    }
    if joint is not None:
        terms["joint term"], residuals["Q = J"] = joint.cost, joint.residual
    flagged = np.concatenate([state.e_norms > outlier_threshold(state.e_norms) for state in states])
    rank = max(len(state.z_values) for state in states)
    return Iteration(
        number, sum(terms.values()), terms, residuals, options.tol, mu, rank, float(flagged.mean())
    )
