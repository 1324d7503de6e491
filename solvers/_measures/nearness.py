"""How near the rows of one domain lie to another's: which source to take, and which rows are unusual."""

from collections.abc import Sequence

import numpy as np

from .._core import Progress, Update, row_blocks, silent
from .._numerics import nearest, shuffled_rows, spread_rows, squared_gaps

_FEW_FEATURES = 20
_CLOSENESS_ROWS = 500
_REFERENCE_ROWS = 2000
_MOST_PAIRS = 20_000_000
"""With very many rows, each is compared with fewer."""
_NEAREST = 5
_ALIKE = 10


def _placed(X: np.ndarray) -> np.ndarray:
    """With many features only a row's direction counts, as by cosine distance."""
    if X.shape[1] < _FEW_FEATURES:
        return X.astype(float)
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return (X / np.where(lengths == 0, 1, lengths)).astype(np.float32)


def closeness_sample(X: np.ndarray) -> np.ndarray:
    return X[shuffled_rows(X)[:_CLOSENESS_ROWS]]


def nearest_distances(target: np.ndarray, sources: Sequence[np.ndarray]) -> np.ndarray:
    """From each target row (across) to its nearest row in each source (down). All share one scaling."""
    placed = _placed(target)
    # Half the squared distance is the cosine distance, for rows of length 1.
    return np.array([squared_gaps(placed, _placed(X)).min(1) / 2 for X in sources], float)


def unusual_scores(X: np.ndarray, others: Sequence[np.ndarray], progress: Progress = silent) -> np.ndarray:
    """How far each row lies from the nearest rows of ``others``, as a multiple of X's median for that.

    A row's own neighbours count too, so a class that the other side lacks stands out as a whole.
    """
    most = min(_REFERENCE_ROWS, max(300, _MOST_PAIRS // len(X)))
    other = np.vstack([part[spread_rows(part, most // len(others) + 1)] for part in others])
    other, own = _placed(other), _placed(X[spread_rows(X, most)])

    def gaps(rows: np.ndarray) -> np.ndarray:
        return nearest(rows, other, _NEAREST)[1].mean(1)

    own_gaps, count, scores = gaps(own), max(1, min(_ALIKE, len(own) // 5)), np.empty(len(X))
    for block in row_blocks(len(X), max(X.shape[1], most)):
        progress(Update("Finding unusual rows", block.start, len(X)))
        rows = _placed(X[block])
        alike = nearest(rows, own, count)[0]
        scores[block] = (gaps(rows) + 2 * own_gaps[alike].mean(1)) / 3
    scores = np.sqrt(scores)
    return scores / (np.median(scores) or scores.max() or 1.0)
