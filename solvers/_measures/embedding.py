"""t-SNE, in steps that can be cancelled."""

from collections.abc import Sequence

import numpy as np
from openTSNE import TSNEEmbedding, affinity, initialization, nearest_neighbors
from sklearn.neighbors import NearestNeighbors

from .._core import Progress, ShiftlensError, Update, row_blocks
from .._numerics import principal
from .projection import Projection

_STEPS = ((150, 12.0), (350, 1.0))  # iterations and exaggeration


def tsne(parts: Sequence[np.ndarray], start: np.ndarray, seed: int, progress: Progress) -> Projection:
    """Beginning from the layout ``start`` keeps the result's orientation close to that one's."""
    if len(start) < 8:
        raise ShiftlensError(f"t-SNE needs at least 8 rows, and there are {len(start)}.")
    basis = principal(parts, 50, progress).basis
    if not basis.size:
        raise ShiftlensError("t-SNE has nothing to lay out: every row is the same.")
    rows = np.concatenate([X @ basis.astype(X.dtype) for X in parts], dtype=np.float64)
    perplexity = min(30, (len(rows) - 1) // 3)
    affinities = affinity.PerplexityBasedNN(
        knn_index=_neighbours(rows, 3 * perplexity, progress), perplexity=perplexity
    )
    layout = start + (1e-3 * start.std() or 1) * np.random.default_rng(seed).standard_normal(start.shape)
    embedding = TSNEEmbedding(initialization.rescale(layout - layout.mean(0)), affinities, random_state=seed)
    done, total = 0, sum(steps for steps, _ in _STEPS)

    def report(*_: object) -> None:
        nonlocal done
        done += 10
        progress(Update("t-SNE", done, total))

    for steps, exaggeration in _STEPS:
        embedding.optimize(
            steps, exaggeration=exaggeration, inplace=True, callbacks=report, callbacks_every_iters=10
        )
    return Projection(
        np.array(embedding),
        f"t-SNE, perplexity {perplexity}",
        "t-SNE 1",
        "t-SNE 2",
        caption="Rows that are close here are close in the data. Larger distances mean nothing.",
    )


def _neighbours(rows: np.ndarray, count: int, progress: Progress) -> nearest_neighbors.PrecomputedNeighbors:
    search = NearestNeighbors(n_neighbors=count + 1).fit(rows)
    distances, indices = np.empty((len(rows), count)), np.empty((len(rows), count), np.intp)
    for block in row_blocks(len(rows), len(rows), 1 << 24):
        progress(Update("Finding neighbours", block.start, len(rows)))
        near, who = search.kneighbors(rows[block])
        distances[block], indices[block] = near[:, 1:], who[:, 1:]
    return nearest_neighbors.PrecomputedNeighbors(indices, distances)
