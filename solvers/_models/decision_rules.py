"""Where the line between the classes lies, given their probabilities."""

import numpy as np

from .._core import Fixable, Progress, Remedy, ShiftlensError, one_hot
from .._numerics import spread_rows
from .combined import Tilted, probabilities_over
from .models import Model

AIMS = ("accuracy", "balanced")
_SAMPLE = 2000


def rarer_class(classes: np.ndarray, source_shares: np.ndarray) -> int:
    """The class that a threshold is about. Of two equally common ones, the later."""
    return int(classes[::-1][source_shares[::-1].argmin()])


def check_threshold(classes: int, threshold: float) -> None:
    if classes != 2:
        raise Fixable(
            f"A threshold needs two classes, and there are {classes}.",
            Remedy("Aim at balanced accuracy", "aim", "balanced"),
        )
    if not 0 < threshold < 1:
        raise ShiftlensError(f"threshold must lie between 0 and 1, not {threshold!r}.")


def with_threshold(model: Model, source_codes: np.ndarray, threshold: float) -> Model:
    check_threshold(len(model.classes), threshold)
    rarer = rarer_class(model.classes, one_hot(source_codes, model.classes).mean(0))
    factors = np.where(model.classes == rarer, 1 - threshold, threshold)
    return Tilted(model.classes, model, factors, only_decides=True)


def with_equal_classes(
    model: Model, source_codes: np.ndarray, target: np.ndarray, progress: Progress
) -> Model:
    """The best rule for balanced accuracy: each probability over its class's share of the target.

    A class that the target seems to lack is not blown up: it counts with half its share of the sources.
    """
    sample = target[spread_rows(target, _SAMPLE)]
    expected = probabilities_over(model.classes, model, sample, progress).mean(0)
    shares = np.maximum(expected, one_hot(source_codes, model.classes).mean(0) / 2)
    return Tilted(model.classes, model, 1 / np.maximum(shares, 1e-3), only_decides=True)
