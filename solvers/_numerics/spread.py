"""Choosing rows by their content, so that the choice does not depend on their order."""

import numpy as np


def content_order(X: np.ndarray) -> np.ndarray:
    """The row indices, sorted along one fixed direction. Only equal rows keep their given order."""
    direction = np.random.default_rng(0).standard_normal(X.shape[1])
    return np.argsort(np.einsum("ij,j->i", X, direction), kind="stable")


def spread_rows(X: np.ndarray, most: int, codes: np.ndarray | None = None) -> np.ndarray:
    """About ``most`` row indices at even steps through the content order, class by class with ``codes``.

    Every class keeps its share, and at least one row.
    """
    order = content_order(X)
    groups = [order] if codes is None else [order[codes[order] == code] for code in np.unique(codes)]
    share = min(1.0, most / len(X))
    chosen = []
    for group in groups:
        count = max(1, round(share * len(group)))
        chosen.append(group[((np.arange(count) + 0.5) * len(group) / count).astype(int)])
    return np.concatenate(chosen)


def shuffled_rows(X: np.ndarray, seed: int = 0) -> np.ndarray:
    """The row indices in a random order, which puts the same rows first however they were given."""
    return np.random.default_rng(seed).permutation(content_order(X))
