"""Which rows are most worth labelling."""

from collections.abc import Collection

import numpy as np

from .._core import Progress, Update
from .._models import Neighbourhood, neighbour_graph, rbf_kernel, unit_rows
from .._numerics import RidgeSystem, shuffled_rows
from .._pipeline import Result
from .finding import Finding

TO_LABEL = 20
_POOL = 1200
_NEIGHBOURS = 10
_DIFFUSION = 0.95
_BASE_DOUBT = 0.2
"""Under a shift even a confident row may be wrong."""


@Finding
def to_label(result: Result, progress: Progress) -> np.ndarray:
    """Places among the predictions, the most useful first."""
    return to_label_besides(result, (), progress)


def to_label_besides(result: Result, skipped: Collection[int], progress: Progress) -> np.ndarray:
    """``skipped`` are indices into the target."""
    predictions, known, target = result.pair()[1], result.prepared.known, result.adapted.target
    offered = ~known & ~np.isin(result.prepared.rows[-1], list(skipped))
    if predictions.confidence is None:
        return _spanning(predictions.values, target, known, offered)
    return _doubtful(target, predictions.confidence, known, offered, progress)


def _doubtful(
    target: np.ndarray,
    confidence: np.ndarray,
    known: np.ndarray,
    offered: np.ndarray,
    progress: Progress,
) -> np.ndarray:
    """Rows that each stand for many doubtful ones that no label covers yet (greedy facility location)."""
    pause = lambda: progress(Update("Choosing rows to label"))  # noqa: E731
    order = shuffled_rows(target)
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


def _spanning(
    predicted: np.ndarray, target: np.ndarray, known: np.ndarray, offered: np.ndarray
) -> np.ndarray:
    """Rows at even steps through the predictions: they fix a slope, and are typical enough for intervals."""
    ranks = np.argsort(np.argsort(predicted, kind="stable")) / len(predicted)
    order = shuffled_rows(target)
    pool, grid = order[offered[order]][:1000], np.linspace(0, 1, 200)
    costs = (ranks[pool, None] - grid) ** 2
    nearest, chosen = ((ranks[order[known[order]][:1000], None] - grid) ** 2).min(0, initial=1), []
    for _ in range(min(TO_LABEL, len(pool))):
        totals = np.minimum(costs, nearest).sum(1)
        totals[chosen] = np.inf
        chosen.append(int(totals.argmin()))
        nearest = np.minimum(nearest, costs[chosen[-1]])
    return pool[chosen]
