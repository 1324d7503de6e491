"""Correcting a regressor's predictions by a line, fitted on a few labelled target rows."""

from typing import Literal

import numpy as np

from .._core import Progress
from .._models import ONE_COLUMN, Blend, Learner, Model, conformal_half_width, predicted_values
from .baselines import SourceOnly
from .parameters import Choice
from .record import Fitted

_FEWEST_FOR_SLOPE = 3
_MOST_LEFT_OUT = 500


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

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        model = super()._train(fitted, classifier, progress)
        return with_line(model, *fitted.adapted.labelled_target(), self.correct == "both", progress)


def with_line(model: Model, rows: np.ndarray, truth: np.ndarray, sloped: bool, progress: Progress) -> Blend:
    predicted = predicted_values(model, rows, progress)
    slope, bias = _line(predicted, truth, sloped)
    unseen = []
    for row in range(0, len(truth), 1 + len(truth) // _MOST_LEFT_OUT) if len(truth) > 1 else ():
        other_slope, other_bias = _line(np.delete(predicted, row), np.delete(truth, row), sloped)
        unseen.append(other_slope * predicted[row] + other_bias - truth[row])
    return Blend(ONE_COLUMN, (model,), np.array([slope]), bias, conformal_half_width(np.array(unseen)))


def _line(predicted: np.ndarray, truth: np.ndarray, sloped: bool) -> tuple[float, float]:
    slope, varies = 1.0, np.ptp(predicted) > 1e-9 * np.abs(predicted).max()
    if sloped and len(truth) >= _FEWEST_FOR_SLOPE and varies:
        slope = float(np.cov(predicted, truth)[0, 1] / predicted.var(ddof=1))
    return slope, float(np.mean(truth - slope * predicted))
