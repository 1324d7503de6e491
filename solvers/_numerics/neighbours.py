"""The nearest rows, by Euclidean distance."""

import numpy as np

_GROUP = 12


def squared_gaps(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """From each of ``X`` (down) to each of ``rows``. Far from the origin, centre both first."""
    gaps = X @ (-2 * rows).T
    gaps += np.einsum("ij,ij->i", rows, rows)
    gaps += np.einsum("ij,ij->i", X, X)[:, None]
    return np.maximum(gaps, 0, out=gaps)


def smallest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's ``count`` smallest values, in no order, and those values."""
    rows, width = values.shape
    groups = width // _GROUP
    if groups < 4 * count:
        columns = np.argpartition(values, min(count, width) - 1, axis=1)[:, :count]
        return columns, np.take_along_axis(values, columns, 1)
    # They lie in the ``count`` groups of smallest minimum, which are quicker to find.
    minima = values[:, : groups * _GROUP].reshape(rows, _GROUP, groups).min(1)
    members = np.argpartition(minima, count - 1, axis=1)[:, :count, None] + groups * np.arange(_GROUP)
    rest = np.tile(np.arange(groups * _GROUP, width), (rows, 1))
    candidates = np.hstack([members.reshape(rows, -1), rest])
    best = np.argpartition(np.take_along_axis(values, candidates, 1), count - 1, axis=1)[:, :count]
    columns = np.take_along_axis(candidates, best, 1)
    return columns, np.take_along_axis(values, columns, 1)


def nearest(X: np.ndarray, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of ``X``: the indices of its ``count`` nearest ``rows``, and their squared distances."""
    return smallest(squared_gaps(X, rows), count)
