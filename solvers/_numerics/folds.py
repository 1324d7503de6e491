"""Dealing rows into the folds of a cross-validation."""

import numpy as np

from .spread import content_order


def deal(order: np.ndarray, count: int, codes: np.ndarray | None = None) -> list[np.ndarray]:
    """The rows of each fold, dealt in ``order``. With ``codes``, each class is spread evenly."""
    if codes is not None:
        order = order[np.argsort(codes[order], kind="stable")]
    return [order[fold::count] for fold in range(min(count, len(order)))]


def folds_of(X: np.ndarray, count: int, seed: int = 0) -> list[np.ndarray]:
    """A mask of each fold's rows, whatever their order. Equal rows share one, or each would give its twin
    away.
    """
    order, groups = content_order(X), np.empty(len(X), int)
    groups[order] = np.concatenate([[0], np.cumsum((X[order][1:] != X[order][:-1]).any(1))])
    shuffled = np.random.default_rng(seed).permutation(groups.max() + 1)
    return [np.isin(groups, held) for held in deal(shuffled, count)]
