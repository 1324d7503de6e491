"""What E says of a source's rows: which are outliers, and how much each should count in training.

Both go by the rows with the least error. Those are clean even where nearly half of a source is not, while
the median and the spread about it grow with the share of outliers.
"""

import numpy as np
from scipy import sparse

from ..._core import UNLABELLED

_ALWAYS_TRUSTED = 0.4
"""E's part of a row, up to which the row counts fully however well the others fit."""
_STEEP, _GENTLE = 32, 8
_BELIEVED = (0.8, 0.9)
"""The share of the better half of the rows that bear out their labels, from which E counts, and fully."""


def outlier_threshold(scores: np.ndarray, unit: float = 1.0) -> float:
    """Three robust standard deviations above the median, within bounds that many outliers do not raise.

    ``unit`` is the length of a typical target row.
    """
    ordered = np.sort(scores)
    median = _quantile(ordered, 0.5)
    # Where half of the rows have no error, as on a toy, they have no spread either.
    spread = _quantile(np.sort(np.abs(scores - median)), 0.5) if median else 0.0
    ceiling = max(1.6 * _quantile(ordered, 0.25), 0.7 * unit)
    return min(max(median + 3 * 1.4826 * spread, 0.1 * unit), ceiling)


def row_weights(
    errors: np.ndarray, lengths: np.ndarray, adapted: np.ndarray, codes: np.ndarray
) -> np.ndarray:
    """1 while E's part of a row is near that of the best tenth of the rows, and falling beyond.

    It falls steeply for a row that lies nearer to another class. The best row of each class counts fully, so
    that a class which fits badly is not lost. Where even the rows with little error are mixed up, as in bags
    of words, a long E says nothing of a label, and all count alike.
    """
    parts = np.divide(errors, lengths, out=np.zeros(len(errors)), where=lengths > 0)
    ordered, known = np.sort(parts), codes != UNLABELLED
    better = known & (parts <= _quantile(ordered, 0.5))
    parts = np.maximum(parts, max(1.2 * _quantile(ordered, 0.1), _ALWAYS_TRUSTED))
    classes, places = np.unique(codes, return_inverse=True)
    best = np.full(len(classes), np.inf)
    np.minimum.at(best, places, parts)
    if (best[places] == parts).all() or not better.any():
        return np.ones(len(parts))
    agrees = np.ones(len(parts), bool)
    agrees[known] = _nearest_to_own_class(adapted[known], codes[known])
    belief = np.interp(agrees[better].mean(), _BELIEVED, (0, 1))
    return (best[places] / parts) ** (belief * np.where(agrees, _GENTLE, _STEEP))


def _nearest_to_own_class(rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """By the angle to each class's mean direction, which is taken without the row itself."""
    directions = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-30)
    places, each = np.unique(codes, return_inverse=True)[1], np.arange(len(rows))
    sums = sparse.csr_array((np.ones(len(rows), rows.dtype), (places, each))) @ directions
    products, squares = directions @ sums.T, np.einsum("ij,ij->i", sums, sums)
    own = products[each, places]
    cosines = products / np.sqrt(squares.clip(1e-9))
    cosines[each, places] = (own - 1) / np.sqrt((squares[places] - 2 * own + 1).clip(1e-4))
    return cosines.argmax(1) == places


def _quantile(ordered: np.ndarray, share: float) -> float:
    """np.quantile's overhead would be a fifth of a toy's iteration."""
    return float(ordered[int(share * len(ordered))])
