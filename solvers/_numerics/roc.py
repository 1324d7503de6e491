"""The area under the ROC curve."""

import numpy as np


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive row outscores another, where a tie counts half."""
    others = np.sort(scores[~positive])
    below, up_to = (np.searchsorted(others, scores[positive], side) for side in ("left", "right"))
    return float((below + up_to).mean() / (2 * len(others)))
