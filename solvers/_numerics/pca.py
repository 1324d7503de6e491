"""Exact leading principal directions, without a full decomposition."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Progress, ShiftlensError, Update, row_blocks, silent
from .lanczos import leading_eigenpairs
from .reuse import reused

_STAGE = "Finding subspaces"


@dataclass(frozen=True, eq=False)
class Principal:
    """``basis`` has orthonormal columns, by falling variance, and no more of them than the data's rank."""

    mean: np.ndarray
    basis: np.ndarray
    variances: np.ndarray
    total_variance: float


def principal(parts: Sequence[np.ndarray], count: int, progress: Progress = silent) -> Principal:
    """Up to ``count`` principal directions of the rows of all ``parts`` together."""
    return reused(("principal", count), parts, lambda: _principal(parts, count, progress))


def column_means(X: np.ndarray) -> np.ndarray:
    blocks = (X[rows] for rows in row_blocks(*X.shape))
    return np.array([np.ones(len(block), X.dtype) @ block for block in blocks], np.float64).sum(0) / len(X)


def total_variance(parts: Sequence[np.ndarray]) -> float:
    rows = sum(map(len, parts))
    mean = np.sum([len(X) * column_means(X) for X in parts], 0) / rows
    blocks = (X[block] - mean.astype(X.dtype) for X in parts for block in row_blocks(*X.shape))
    return sum(float(np.vdot(block, block)) for block in blocks) / rows


def scatter(parts: Sequence[np.ndarray], progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
    """The mean of all rows and their sum of squares about it, put together from each part's own."""
    moments = [reused("scatter", [X], lambda X=X: _scatter(X, progress)) for X in parts]
    if len(parts) == 1:
        return moments[0]
    sizes = np.array([len(X) for X in parts])
    means = np.array([mean for mean, _ in moments])
    mean = sizes @ means / sizes.sum()
    between = (means - mean) * np.sqrt(sizes)[:, None]
    total = between.T @ between
    for _, within in moments:
        total += within
    return mean, total


def _scatter(X: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    mean = column_means(X)
    total = None
    for rows in row_blocks(*X.shape, values=1 << 24):
        progress(Update(_STAGE, rows.start, len(X)))
        block = X[rows] - mean.astype(X.dtype)
        product = block.T @ block
        total = product.astype(np.float64, copy=False) if total is None else np.add(total, product, out=total)
    assert total is not None
    return mean, total


def _principal(parts: Sequence[np.ndarray], count: int, progress: Progress) -> Principal:
    progress(Update(_STAGE))
    rows, width = sum(map(len, parts)), parts[0].shape[1]
    centred = None
    with np.errstate(over="ignore", invalid="ignore"):
        if rows >= width:
            mean, gram = scatter(parts, progress)
        else:
            centred = np.concatenate(parts, dtype=np.float64)
            mean = centred.mean(0)
            centred -= mean
            gram = centred @ centred.T
    total = float(np.trace(gram))
    if not np.isfinite(total):
        raise ShiftlensError("The features are too large to square. Rescale them.")
    values, vectors = leading_eigenpairs(gram, min(count, len(gram)), lambda: progress(Update(_STAGE)))
    # Rounding leaves a trace in directions with no spread: from the products, and from the centring.
    precision = float(np.finfo(parts[0].dtype).eps)
    noise = max(
        values[0] * max(precision, len(gram) * np.finfo(float).eps),
        rows * (8 * precision) ** 2 * float(mean @ mean),
    )
    keep = values > noise
    values, vectors = values[keep], vectors[:, keep]
    if centred is not None:
        vectors = centred.T @ (vectors / np.sqrt(values))
        vectors = vectors @ (1.5 * np.eye(len(values)) - 0.5 * vectors.T @ vectors)  # polish weak directions
    largest = vectors[np.abs(vectors).argmax(0), np.arange(len(values))]
    return Principal(mean, vectors * np.sign(largest), values / rows, total / rows)
