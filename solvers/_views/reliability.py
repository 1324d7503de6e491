"""Whether a confidence of 80% is right four times in five."""

import numpy as np

from .._core import Curves, Series
from .._tasks import ClassScores, Predictions, Truth


def reliability_chart(predictions: Predictions, truth: Truth) -> Curves | None:
    scores = predictions.against(truth).scores
    if not isinstance(scores, ClassScores) or scores.reliability is None or len(scores.reliability[0]) < 3:
        return None
    confidence, right, _ = scores.reliability
    ends = np.array([100 * min(confidence.min(), right.min()), 100])
    return Curves(
        "Calibration",
        "confidence (%)",
        "right (%)",
        (Series("labelled rows", 100 * confidence, 100 * right), Series("calibrated", ends, ends, colour=-1)),
        caption="Below the diagonal, the model is surer than it should be.",
    )
