"""Shifts of a toy that are not a movement. Each slider only adds to what a lower setting did."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from .._core import Domain, take_rows
from .shapes import as_rows, scatter
from .toys import PLANTED

_MOST_THINNED = 0.97
"""Of the rarest class, so that it does not vanish."""


def with_rows(domain: Domain, X: np.ndarray, labels: np.ndarray, name: str) -> Domain:
    if not len(X):
        return domain
    return replace(
        domain,
        X=np.vstack([domain.X, X]),
        y=np.concatenate([domain.y, labels]),
        row_names=[*(domain.row_names or [""] * len(domain.X)), *[name] * len(X)],
    )


def spoiled(target: Domain, rng: np.random.Generator, imbalance: float, flip: float, unseen: float) -> Domain:
    """Later classes are thinned, some labels become the next class's, and a class of its own is added."""
    if not (imbalance or flip or unseen):
        return target
    classes, codes = np.unique(target.y, return_inverse=True)
    points, each = target.X @ [1, 1j], len(codes) // len(classes)
    thinning, flipping = (_ranks_within(codes, rng) for _ in range(2))
    reach = np.percentile(np.abs(points - points.mean()), 95)
    novel = points.mean() + reach * (1.15j + 0.3 + 0.14 * scatter(rng, each)[: round(unseen * each)])
    flipped = replace(target, y=classes[(codes + (flipping < flip)) % len(classes)])
    kept = thinning < (1 - _MOST_THINNED * imbalance) ** (codes / (len(classes) - 1))
    labels = np.full(len(novel), ascii_uppercase[len(classes)])
    return with_rows(take_rows(flipped, np.flatnonzero(kept)), as_rows(novel), labels, "")


def strayed(source: Domain, rng: np.random.Generator, share: float) -> Domain:
    """With its last rows thrown clear of the others."""
    points, rows = source.X @ [1, 1j], len(source.X)
    if not (count := round(share * rows)):
        return source
    reach = np.abs(points - points.mean()).max()
    strays = points.mean() + reach * rng.uniform(1.2, 2, rows) * np.exp(2j * np.pi * rng.random(rows))
    points[-count:] = strays[-count:]
    return replace(source, X=as_rows(points), row_names=[""] * (rows - count) + [PLANTED] * count)


def _ranks_within(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From 0 to 1 evenly in each class, so that a threshold takes that very share of it."""
    ranks = np.empty(len(codes))
    for code, size in enumerate(np.bincount(codes)):
        ranks[codes == code] = (rng.permutation(size) + 0.5) / size
    return ranks
