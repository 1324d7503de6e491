"""Inexact ALM for RDALR (Jhuo et al. 2012, Eq. 5 and 6).

minimise  sum_i (|Z_i|_* + alpha |E_i|_2,1) + beta |[W_1 S_1 ... W_M S_M]|_*
such that W_i S_i = T Z_i + E_i, with each W_i orthogonal.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from ..._core import Progress, ShiftlensError, Update
from .alm_state import JointState, Options, SourceState
from .polar import FEW_FEATURES
from .reduction import Reduction


class StopReason(StrEnum):
    CONVERGED = "converged"
    """The constraints hold to the tolerance. That means feasible, not optimal."""
    MAX_ITER = "max_iter"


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
    median = _median(scores)
    # Where half of the rows have no error, as on a toy, they have no spread either.
    spread = _median(np.abs(scores - median)) if median else 0.0
    return max(median + 3 * 1.4826 * spread, 0.1 * unit)


def _median(values: np.ndarray) -> float:
    """The upper one. np.median's overhead would be a tenth of a toy's iteration."""
    return float(np.sort(values)[len(values) // 2])


def solve(
    reduction: Reduction, options: Options, progress: Progress
) -> tuple[list[SourceState], list[Iteration], StopReason]:
    states = [
        SourceState(source, reduction.target_values, alpha, options)
        for source, alpha in zip(reduction.sources, options.alphas, strict=True)
    ]
    joint = JointState(states, options) if len(states) > 1 else None

    def project(axes: np.ndarray) -> np.ndarray:
        reduced = (reduction.scale * (reduction.basis.T @ axes)).astype(states[0].WS.dtype)
        return np.concatenate([state.WS @ reduced - state.E @ reduced for state in states])

    # A growing mu freezes W, which in many dimensions keeps it from drifting. In two or three it would
    # freeze W halfway through its turn, so there mu waits while W keeps turning one way.
    patient = len(reduction.basis) <= FEW_FEATURES and not options.paper_start
    history: list[Iteration] = []
    for number in range(1, options.max_iter + 1):
        mu = min(state.mu for state in states)
        pause = Update("Iterating", number - 1, options.max_iter)  # a chance to cancel between the steps
        for index, state in enumerate(states):
            state.update_f()
            progress(pause)
            state.update_w(*((None, 0.0) if joint is None else (joint.pull(index), joint.nu)))
            progress(pause)
        waiting = patient and number <= options.max_iter // 2 and any(state.turning for state in states)
        rho = 1.0 if waiting else options.rho
        for state in states:
            state.update_rest(rho)
        if joint is not None:
            joint.update(rho)
        record = _record(number, mu, states, joint, options)
        if not np.isfinite(record.objective):
            raise ShiftlensError(f"The solver diverged at iteration {number}. Lower mu or rho.")
        history.append(record)
        progress(Update("Iterating", number, options.max_iter, replace(record, _project=project)))
        if max(record.residuals.values()) < options.tol:
            return states, history, StopReason.CONVERGED
    return states, history, StopReason.MAX_ITER


def _record(
    number: int, mu: float, states: Sequence[SourceState], joint: JointState | None, options: Options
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
    flagged = sum(np.count_nonzero(state.e_norms > outlier_threshold(state.e_norms)) for state in states)
    share = float(flagged / sum(len(state.e_norms) for state in states))
    rank = max(len(state.z_values) for state in states)
    return Iteration(number, sum(terms.values()), terms, residuals, options.tol, mu, rank, share)
