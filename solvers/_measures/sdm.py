"""The subspace disagreement measure (Gong et al. 2012, Eq. 7 and 8), and the d that it chooses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Curves, Guide, Progress, Series, ShiftlensError, silent
from .._numerics import principal, reusing

THRESHOLD = 0.95
"""Eq. 8 asks for the first d with a measure of 1, which floating point never gives."""
LARGEST_AUTOMATIC = 100
FIRST_SEARCH = 24
"""Most pairs reach the threshold this early, and the first few directions are cheap."""


@dataclass(frozen=True, eq=False)
class Dimension:
    d: int
    reached: bool
    """False when no d reached the threshold, so that ``d`` is the largest that was tried."""


def disagreement(
    sources: Sequence[np.ndarray], target: np.ndarray, largest: int, progress: Progress = silent
) -> np.ndarray:
    """The measure for d = 1, 2, ... up to ``largest`` or the lower rank. Several sources are pooled."""
    with reusing():
        bases = [
            principal(parts, largest, progress).basis for parts in (sources, [target], [*sources, target])
        ]
    count = min(basis.shape[1] for basis in bases)
    overlaps = np.stack([basis[:, :count].T @ bases[2][:, :count] for basis in bases[:2]])
    cosines = np.array([np.linalg.svdvals(overlaps[:, :d, :d])[:, -1] for d in range(1, count + 1)])
    return np.sqrt(np.clip(1 - cosines**2, 0, 1)).reshape(count, 2).mean(1)


def automatic_dimension(
    sources: Sequence[np.ndarray], target: np.ndarray, progress: Progress = silent
) -> Dimension:
    """The first d whose measure reaches the threshold, up to half the features, the rank and 100."""
    limit = max(1, min(target.shape[1] // 2, LARGEST_AUTOMATIC))
    with reusing():
        curve = disagreement(sources, target, FIRST_SEARCH, progress)[:limit]
        if FIRST_SEARCH == len(curve) < limit and curve.max() < THRESHOLD:
            curve = disagreement(sources, target, LARGEST_AUTOMATIC, progress)[:limit]
    if not len(curve):
        raise ShiftlensError(
            "A domain whose rows are all the same has no subspace. It needs two that differ."
        )
    reached = np.flatnonzero(curve >= THRESHOLD)
    return Dimension(int(reached[0]) + 1, True) if len(reached) else Dimension(len(curve), False)


def subspace(parts: Sequence[np.ndarray], d: int, name: str, progress: Progress = silent) -> np.ndarray:
    """The first d principal directions, shared with the search for d where that has run."""
    count = FIRST_SEARCH if d <= FIRST_SEARCH else max(d, LARGEST_AUTOMATIC)
    basis = principal(parts, count, progress).basis
    if basis.shape[1] < d:
        raise ShiftlensError(
            f"d = {d} is above the rank of {name}, whose {sum(map(len, parts))} rows of {len(basis)} "
            f"features span {basis.shape[1]} directions once centred. Choose a smaller d."
        )
    return basis[:, :d]


def sdm_chart(curve: np.ndarray, marker: Guide, marker_sets: str = "") -> Curves:
    return Curves(
        "Subspace disagreement",
        "directions kept (d)",
        "disagreement",
        (Series("SDM", np.arange(1, len(curve) + 1), curve, "line+points"),),
        level=Guide(f"threshold {THRESHOLD}", THRESHOLD),
        marker=marker,
        caption="From the dashed line up, source and target no longer share their main directions.",
        marker_sets=marker_sets,
    )
