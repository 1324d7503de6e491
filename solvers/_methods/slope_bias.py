"""Correcting a regressor's predictions by a line, fitted on a few labelled target rows."""

from typing import Literal

import numpy as np

from .._classifiers import ONE_COLUMN, Blend, Classifier, Model, predicted_values
from .._core import Progress
from .baselines import SourceOnly
from .parameters import Choice
from .record import Fitted

_FEWEST_FOR_SLOPE = 3


class SlopeBias(SourceOnly):
    """Train on the sources, then correct the predictions by a line through the labelled target rows."""

    fails_when = (
        "It needs a few target labels that span the range, and mends nothing that differs row by row."
    )
    parameters = (
        Choice(
            "correct",
            "Correct",
            f"The bias alone is safer with few labels. A slope needs at least {_FEWEST_FOR_SLOPE}.",
            ("both", "bias"),
        ),
    )

    def __init__(self, correct: Literal["both", "bias"] = "both") -> None:
        self.correct = correct

    def needs_target_labels(self) -> bool:
        return True

    def needs_numbers(self) -> str:
        return "it fits a line to the predictions"

    def _train(self, fitted: Fitted, classifier: Classifier, progress: Progress) -> Model:
        model, (rows, truth) = super()._train(fitted, classifier, progress), fitted.adapted.labelled_target()
        predicted, slope = predicted_values(model, rows, progress), 1.0
        varies = np.ptp(predicted) > 1e-9 * np.abs(predicted).max()
        if self.correct == "both" and len(truth) >= _FEWEST_FOR_SLOPE and varies:
            slope = np.cov(predicted, truth)[0, 1] / predicted.var(ddof=1)
        return Blend(ONE_COLUMN, (model,), np.array([slope]), float(np.mean(truth - slope * predicted)))
