"""How well classes were predicted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._core import listed
from .._numerics import auc
from .audit_words import comparisons, sample_remarks
from .predictions import Predictions, Truth

_MOST_CLASSES = 50
"""For what takes a pass over every class."""
_BINS = 10


class ClassScores:
    """Dicts go by class code."""

    def __init__(self, predictions: Predictions, truth: Truth) -> None:
        self._predictions, self._truth = predictions, truth
        self.names = (*predictions.classes.names, *truth.unknown)
        self.predicted = predictions.values[truth.rows]
        self.right = self.predicted == truth.labels
        self.sizes, self.hits, self.drawn = (
            np.bincount(codes, minlength=len(self.names))
            for codes in (truth.labels, truth.labels[self.right], self.predicted)
        )
        self.accuracy = float(self.right.mean())
        self.majority_accuracy = float(self.sizes.max() / len(truth))
        self.recalls = {
            int(code): float(self.hits[code] / self.sizes[code]) for code in np.flatnonzero(self.sizes)
        }
        self.precisions = {
            int(code): float(self.hits[code] / self.drawn[code]) for code in np.flatnonzero(self.drawn)
        }
        self.balanced_accuracy = float(np.mean(list(self.recalls.values())))

    @property
    def figure(self) -> str:
        return f"{self.accuracy:.1%}"

    @property
    def beats_guessing(self) -> bool:
        return self.accuracy > self.majority_accuracy or self.accuracy == 1

    def facts(self) -> dict[str, float | None]:
        return {"accuracy": self.accuracy, "balanced_accuracy": self.balanced_accuracy}

    def by_name(self, values: dict[int, float]) -> dict[str, float]:
        return {self.names[code]: value for code, value in values.items()}

    @cached_property
    def confusion(self) -> dict[str, dict[str, int]]:
        """Rows by their true class and then their predicted one. Empty cells are left out."""
        cells, counts = np.unique([self._truth.labels, self.predicted], axis=1, return_counts=True)
        found: dict[str, dict[str, int]] = {}
        for (true, predicted), count in zip(cells.T.tolist(), counts.tolist(), strict=True):
            found.setdefault(self.names[true], {})[self.names[predicted]] = count
        return found

    @cached_property
    def auc(self) -> float | None:
        """Of each class against the rest, averaged."""
        probabilities, columns, labels = (
            self._predictions.probabilities,
            self._predictions.columns,
            self._truth.labels,
        )
        if probabilities is None or len(self.recalls) < 2 or len(columns) > _MOST_CLASSES:
            return None
        areas = [
            auc(probabilities[self._truth.rows, at], labels == code)
            for at, code in enumerate(columns)
            if self.sizes[code]
        ]
        return float(np.mean(areas)) if areas else None

    @cached_property
    def reliability(self) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
        """For bins of equally many rows: the mean confidence, the share that is right, and the rows."""
        confidence = self._predictions.confidence
        if confidence is None or not self._predictions.probable:
            return None
        confidence = confidence[self._truth.rows]
        edges = np.quantile(confidence, np.linspace(0, 1, np.clip(len(confidence) // 20, 1, _BINS) + 1)[1:-1])
        bins = np.unique(np.searchsorted(edges, confidence), return_inverse=True)[1]
        rows = np.bincount(bins)
        return np.bincount(bins, confidence) / rows, np.bincount(bins, self.right) / rows, rows

    @property
    def calibration_error(self) -> float | None:
        """The expected calibration error (Naeini et al. 2015)."""
        if self.reliability is None:
            return None
        confidence, right, rows = self.reliability
        return float(np.average(np.abs(confidence - right), weights=rows))

    def details(self) -> dict[str, Any]:
        return {
            "majority_accuracy": self.majority_accuracy,
            "recall": self.by_name(self.recalls),
            "precision": self.by_name(self.precisions),
            "confusion": self.confusion,
            "auc": self.auc,
            "calibration_error": self.calibration_error,
        }


@dataclass(frozen=True)
class Audit:
    """How good the predictions are, by rows that were labelled for the purpose.

    Attributes
    ----------
    accuracy : float or None
        The fraction of the counted rows that were predicted right. None if no row counts.
    low, high : float
        Its 95% Clopper-Pearson interval, for all target rows that were not trained on.
    rows : int
        How many rows count.
    ignored : int
        Labelled rows that do not, as they were trained on or were not in play.
    fair : bool
        Whether the rows are the first of ``rows_to_audit``. If not, the interval may mislead.
    unknown : tuple of str
        Classes among the labels that the sources lack.
    baseline, before_labelling : Audit or None
        The same before adapting, and before any target label was trained on.
    p_value : float or None
        In those two: of McNemar's exact test against these predictions.
    balanced_accuracy, majority_accuracy, recall, precision, confusion, auc, calibration_error
        As in the JSON of ``recommend``.

    Examples
    --------
    >>> round(Audit.of(np.arange(50) < 40, 1000).low, 2)
    0.66
    """

    accuracy: float | None
    low: float
    high: float
    rows: int
    ignored: int = 0
    fair: bool = True
    baseline: "Audit | None" = None
    before_labelling: "Audit | None" = None
    p_value: float | None = None
    unknown: tuple[str, ...] = ()
    balanced_accuracy: float | None = None
    majority_accuracy: float | None = None
    recall: dict[str, float] = field(default_factory=dict)
    precision: dict[str, float] = field(default_factory=dict)
    confusion: dict[str, dict[str, int]] = field(default_factory=dict)
    auc: float | None = None
    calibration_error: float | None = None

    @classmethod
    def of(cls, right: np.ndarray, population: int) -> "Audit":
        from scipy.special import betaincinv  # slow to import

        rows, hits = len(right), int(right.sum())
        if not rows:
            return cls(None, 0.0, 1.0, 0)
        if rows == population:
            return cls(hits / rows, hits / rows, hits / rows, rows)
        low = betaincinv(hits, rows - hits + 1, 0.025) if hits else 0.0
        high = betaincinv(hits + 1, rows - hits, 0.975) if hits < rows else 1.0
        return cls(hits / rows, float(low), float(high), rows)

    @classmethod
    def of_predictions(cls, predictions: Predictions, truth: Truth) -> "Audit":
        if not len(truth) or (truth.labels >= len(predictions.classes)).all():
            return replace(cls.of(np.empty(0), 0), unknown=truth.unknown)
        scores = ClassScores(predictions, truth)
        return replace(
            cls.of(scores.right, truth.population),
            fair=truth.fair,
            unknown=truth.unknown,
            balanced_accuracy=scores.balanced_accuracy,
            **scores.details(),
        )

    @property
    def estimate(self) -> tuple[float, float, float] | None:
        return None if self.accuracy is None else (100 * self.accuracy, 100 * self.low, 100 * self.high)

    @property
    def figure(self) -> str:
        return f"{self.accuracy:.1%} (95% interval {self.low:.0%} to {self.high:.0%})"

    def in_short(self) -> str:
        """What it adds to a verdict, which has the accuracy."""
        if self.accuracy is None:
            return str(self)
        said = f"Its 95% interval is {self.low:.0%} to {self.high:.0%}."
        return " ".join([said, *sample_remarks(self.ignored, self.fair, self.unknown)])

    def __str__(self) -> str:
        if self.accuracy is None:
            said = "No row has been checked yet."
            if self.unknown:
                said = f"No checked row has a class of the sources, but {listed(map(repr, self.unknown), 8)}."
            return " ".join([said, *sample_remarks(self.ignored, True)])
        said = [
            f"On {self.rows:,} checked rows the accuracy is {self.figure}; "
            "the interval is Clopper and Pearson's, for all the target's rows that were not trained on."
        ]
        said += comparisons(self.baseline, self.before_labelling)
        return " ".join([*said, *sample_remarks(self.ignored, self.fair, self.unknown)])
