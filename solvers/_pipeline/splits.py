"""Seeded choices of rows."""

import numpy as np

from .._core import UNLABELLED


def per_class(codes: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The sorted indices of ``count`` random labelled rows of each class, or all of a smaller class."""
    shuffled = rng.permutation(np.flatnonzero(codes != UNLABELLED))
    chosen = [shuffled[codes[shuffled] == code][:count] for code in np.unique(codes[shuffled])]
    return np.sort(np.concatenate(chosen)) if chosen else shuffled


def rows_in_play(total: int, excluded: frozenset[int], most: int, rng: np.random.Generator) -> np.ndarray:
    """The sorted indices of the rows not excluded, thinned at random to ``most`` unless that is 0."""
    rows = np.arange(total)
    rows = rows[~np.isin(rows, list(excluded))]
    return np.sort(rng.choice(rows, most, replace=False)) if 0 < most < len(rows) else rows
