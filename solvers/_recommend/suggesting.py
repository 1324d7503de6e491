"""Which rows are most worth labelling."""

from collections.abc import Collection

import numpy as np

from .._core import Progress, Update
from .._models import Neighbourhood, neighbour_graph, rbf_kernel, unit_rows
from .._numerics import RidgeSystem, shuffled_rows

TO_LABEL = 20
_POOL = 1200
_NEIGHBOURS = 10
_DIFFUSION = 0.95
_BASE_DOUBT = 0.2
"""Under a shift even a confident row may be wrong."""


def worth_labelling(
    target: np.ndarray,
    confidence: np.ndarray,
    known: np.ndarray,
    skipped: Collection[int],
    progress: Progress,
) -> np.ndarray:
    """Rows that each stand for many doubtful ones that no label covers yet (greedy facility location)."""
    pause = lambda: progress(Update("Choosing rows to label"))  # noqa: E731
    order = shuffled_rows(target)
    offered = ~known & ~np.isin(np.arange(len(target)), list(skipped))
    pool = np.concatenate([order[offered[order]][:_POOL], order[known[order]][: _POOL // 2]])
    if not offered.any():
        return pool[:0]
    places = Neighbourhood.of(target, progress)(target[pool])
    kernel = rbf_kernel(places, places, 1.0)
    # Rows are also alike if a walk along neighbours leads from both to the same places.
    walks = unit_rows(
        RidgeSystem(-_DIFFUSION * neighbour_graph(kernel, _NEIGHBOURS).toarray(), 1.0, pause).inverse()
    )
    alike = (kernel + walks @ walks.T).astype(np.float32)
    doubt = (1 + _BASE_DOUBT - confidence[pool]).astype(np.float32)
    covered, taken = alike[known[pool]].max(0, initial=0), known[pool].copy()
    chosen = []
    for _ in range(min(TO_LABEL, int(np.sum(~taken)))):
        pause()
        best = int(np.where(taken, -1, np.maximum(alike - covered, 0) @ doubt).argmax())
        chosen.append(best)
        covered, taken[best] = np.maximum(covered, alike[best]), True
    return pool[chosen]
