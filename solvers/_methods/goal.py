"""What the user knows and wants of the classes: their mix, and where the line between them lies."""

import numpy as np

from .._core import Progress
from .._models import AIMS, Model, with_equal_classes, with_shares, with_threshold
from .parameters import Choice, Number
from .problem import Problem

GOAL = (
    Choice("aim", "Aim at", "Balanced accuracy counts a rare class as much as a common one.", AIMS),
    Number(
        "threshold",
        "Threshold",
        "Of two classes, the sources' rarer one is predicted from this probability. 0 follows the aim.",
        0,
        0.99,
        least=0,
        advanced=True,
    ),
)


def with_goal(
    model: Model, problem: Problem, inputs: np.ndarray, aim: str, threshold: float, progress: Progress
) -> Model:
    """``inputs`` are the target's rows as the model reads them."""
    codes = problem.labelled_sources()[1]
    if problem._shares is not None:
        model = with_shares(model, problem._shares, inputs, progress)
    if threshold:
        return with_threshold(model, codes, threshold)
    return with_equal_classes(model, codes, inputs, progress) if aim == "balanced" else model
