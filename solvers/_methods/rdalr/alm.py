"""Inexact ALM for RDALR (Jhuo et al. 2012, Eq. 5 and 6).

minimise  sum_i (|Z_i|_* + alpha |E_i|_2,1) + beta |[W_1 S_1 ... W_M S_M]|_*
such that W_i S_i = T Z_i + E_i, with each W_i orthogonal.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import ClassVar

import numpy as np

from ..._core import Enough, Progress, ShiftlensError, Update
from ..iterations import Iteration, Snapshot
from .alm_state import JointState, Options, SourceState, Variables
from .outliers import outlier_threshold
from .polar import FEW_FEATURES
from .reduction import Reduction
from .trail import Trail


class StopReason(StrEnum):
    CONVERGED = "converged"
    """The constraints hold to the tolerance. That means feasible, not optimal."""
    MAX_ITER = "max_iter"
    STOPPED = "stopped"


@dataclass(frozen=True, kw_only=True)
class AlmIteration(Iteration):
    """Its residuals are the largest absolute entry of each constraint's misfit."""

    mu: float
    """The smallest of the sources' penalties."""
    rank: int
    """The largest of the sources' ranks of Z."""
    outlier_share: float

    _words: ClassVar[Mapping[str, str]] = {
        "WS = TZ + E": "rebuilding error",
        "Z = F": "low-rank error",
        "Q = J": "error between sources",
        "rank term": "cost of rank",
        "error term": "cost of outliers",
        "joint term": "cost of sources that differ",
        "mu": "penalty (μ)",
        "rank": "rank (of Z)",
        "outliers": "outliers (%)",
    }
    _captions: ClassVar[Mapping[str, str]] = {
        "residuals": "How far the turned source is from being rebuilt out of target rows. "
        "It is solved once every line is under the dashed one.",
        "objective": "The cost of the solution. It need not fall, as early steps break the constraints.",
        "mu": "The price of breaking a constraint, in the unit of First penalty (μ).",
        "rank": "Patterns that rebuild a source.",
        "outliers": "Source rows that are set aside.",
    }


def solve(
    reduction: Reduction,
    options: Options,
    progress: Progress,
    snapshot: Callable[[Sequence[Variables], bool], Snapshot],
    trails: Sequence[Trail] = (),
    *,
    stepwise: bool = False,
) -> tuple[list[SourceState], list[AlmIteration], StopReason]:
    """If ``stepwise``, each update is reported too, under its key in ``workings.py``."""
    states = [
        SourceState(source, reduction.target_values, alpha, options)
        for source, alpha in zip(reduction.sources, options.alphas, strict=True)
    ]
    joint = JointState(states, options) if len(states) > 1 else None

    units = [float(source.singular_values[0]) ** 2 for source in reduction.sources]

    def adapted() -> list[np.ndarray]:
        return [reduction.restore(state.WS - state.E) for state in states]

    def copied(
        whole: bool, variables: Callable[[SourceState], Variables] = SourceState.variables
    ) -> Snapshot:
        return snapshot([variables(state) for state in states], whole)

    def made(update: str, number: int, take: Callable[[bool], Snapshot] = copied) -> None:
        if stepwise:
            step = Iteration(number, np.nan, sources=adapted, _snapshot=take, _update=update)
            progress(Update("Iterating", number - 1, options.max_iter, step))

    # A growing mu freezes W, which in many dimensions keeps it from drifting. In two or three it would
    # freeze W halfway through its turn, so there mu waits while W keeps turning one way.
    patient = len(reduction.basis) <= FEW_FEATURES and not options.paper_start
    history: list[AlmIteration] = []
    for number in range(1, options.max_iter + 1):
        mu = min(state.mu for state in states)
        in_units = min(state.mu * unit for state, unit in zip(states, units, strict=True))
        pause = Update("Iterating", number - 1, options.max_iter)  # a chance to cancel between the steps
        for state in states:
            state.update_f()
            progress(pause)
        made("F", number)
        if number > 1 or options.paper_start:  # the other start is one that W = I fits exactly
            for state in states:
                state.update_w(joint)
                progress(pause)
        made("W", number)
        made("Z", number, partial(copied, variables=SourceState.with_next_z))
        waiting = patient and number <= options.max_iter // 2 and any(state.W.under_way for state in states)
        rho = 1.0 if waiting else options.rho
        for state in states:
            state.update_rest(rho)
        made("E", number)
        if joint is not None:
            joint.update(rho)
            made("J", number)
        for trail, state in zip(trails, states, strict=False):
            trail.record(state)
        record = _record(number, mu, in_units, states, joint, options)
        if not np.isfinite(record.objective):
            raise ShiftlensError(f"The solver diverged at iteration {number}. Lower mu or rho.")
        history.append(record)
        try:
            step = replace(record, sources=adapted, _snapshot=copied)
            progress(Update("Iterating", number, options.max_iter, step))
        except Enough:
            return states, history, StopReason.STOPPED
        if max(record.residuals.values()) < options.tol:
            return states, history, StopReason.CONVERGED
    return states, history, StopReason.MAX_ITER


def _record(
    number: int,
    mu: float,
    mu_in_units: float,
    states: Sequence[SourceState],
    joint: JointState | None,
    options: Options,
) -> AlmIteration:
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
    return AlmIteration(
        number,
        sum(terms.values()),
        terms=terms,
        residuals=residuals,
        tolerance=options.tol,
        statistics={"mu": mu_in_units, "rank": rank, "outliers": 100 * share},
        mu=mu,
        rank=rank,
        outlier_share=share,
    )
