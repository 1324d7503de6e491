"""What E says of a source's rows: which are outliers, and how much each should count in training.

Both go by the rows with the least error. Those are clean even where nearly half of a source is not, while
the median and the spread about it grow with the share of outliers.
"""

import numpy as np

_ALWAYS_TRUSTED = 0.4
"""E's part of a row, up to which the row counts fully however well the others fit."""
_STEEPNESS = 16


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


def row_weights(errors: np.ndarray, lengths: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """1 while E's part of a row is near that of the best tenth of the rows, and falling steeply beyond.

    The best row of each class counts fully, so that a class which fits badly is not lost.
    """
    parts = np.divide(errors, lengths, out=np.zeros(len(errors)), where=lengths > 0)
    parts = np.maximum(parts, max(1.2 * _quantile(np.sort(parts), 0.1), _ALWAYS_TRUSTED))
    classes, places = np.unique(codes, return_inverse=True)
    best = np.full(len(classes), np.inf)
    np.minimum.at(best, places, parts)
    return (best[places] / parts) ** _STEEPNESS


def _quantile(ordered: np.ndarray, share: float) -> float:
    """np.quantile's overhead would be a fifth of a toy's iteration."""
    return float(ordered[int(share * len(ordered))])
