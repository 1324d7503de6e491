"""What is kept of each candidate as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import Classes, one_hot, storable
from .._models import rbf_gamma, rbf_kernel
from .._numerics import spread_rows
from .._pipeline import Result

_CIRCULAR_ROWS = 200


@storable("candidate")
@dataclass(frozen=True, eq=False)
class Candidate:
    key: str
    title: str
    settings: Mapping[str, Any]
    """As JSON."""
    recipe: str
    predicted: np.ndarray
    """Class codes of the answer."""
    weight: float | None
    """Its share of the average; None if it is only there to compare."""
    objection: str
    held_out: float | None
    """The accuracy, or the RMSE, on held-out source rows."""
    circular: float | None


def held_out_accuracy(result: Result) -> float:
    """Adapted source rows labelled right from the others, by leave-one-out kernel ridge regression."""
    rows, codes = result.adapted.labelled_sources()
    kept = spread_rows(rows, _CIRCULAR_ROWS)
    rows, labels = rows[kept].astype(float), one_hot(codes[kept], np.unique(codes[kept]))
    inverse = np.linalg.inv(rbf_kernel(rows, rows, rbf_gamma(rows) / 2) + 0.3 * np.eye(len(rows)))
    scores = labels - inverse @ labels / np.diag(inverse)[:, None]
    return float(np.mean(scores.argmax(1) == labels.argmax(1)))


def circular_accuracy(result: Result) -> float:
    """Source rows labelled right from the predicted target, by kernel ridge regression (Zhong et al. 2010).

    It favours whatever is easy to undo, so nothing is chosen by it.
    """
    assert result.after is not None
    rows, codes = result.adapted.labelled_sources()
    back, there = spread_rows(rows, _CIRCULAR_ROWS), spread_rows(result.adapted.target, _CIRCULAR_ROWS)
    target, guessed = result.adapted.target[there].astype(float), result.after.predicted[there]
    gamma, classes = rbf_gamma(target) / 2, np.unique(guessed)
    duals = np.linalg.solve(
        rbf_kernel(target, target, gamma) + 0.3 * np.eye(len(target)), one_hot(guessed, classes)
    )
    scores = rbf_kernel(rows[back].astype(float), target, gamma) @ duals
    return float(np.mean(classes[scores.argmax(1)] == codes[back]))


def recoded(codes: np.ndarray, old: Classes, new: Classes) -> np.ndarray:
    """A run that saw other labels numbers its classes otherwise."""
    return new.encode(old.values, len(old))[codes]
