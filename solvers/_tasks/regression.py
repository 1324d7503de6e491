"""Predicting numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._core import (
    UNLABELLED,
    Classes,
    Domain,
    Fixable,
    Remedy,
    ShiftlensError,
    as_numbers,
    counted,
    label_values,
    number_text,
    quantity_name,
)
from .._models import Regressor
from .base import Labels, Suits, Task
from .number_scores import Errors, NumberAudit
from .predictions import Predictions, Truth

_MANY_OUTSIDE = 0.2
_FAR = 0.5
"""A prediction is far outside the sources' range at this share of the range beyond an end."""


class Regression(Task):
    key, title, has_classes, model_option, learner = "regression", "Numbers", False, "regressor", Regressor
    score_name, score_axis, fifty_tell = "RMSE", "RMSE", "the error to within about a quarter"

    def labels(self, domains: Sequence[Domain]) -> Labels:
        values = [label_values(domain) for domain in domains]
        codes = [np.where(np.isnan(own), UNLABELLED, 0) for own in values]
        return Labels(Classes(np.zeros(1, int), (quantity_name(domains),)), codes, values)

    def refusal(self, method: Suits, title: str) -> Fixable | None:
        if not (reason := method.needs_classes()):
            return None
        return Fixable(
            f"{title} cannot predict numbers: {reason}.", Remedy("Let Recommend choose", "method", "auto")
        )

    def notes(self, labels: Labels, domains: Sequence[Domain]) -> list[str]:
        assert labels.values is not None
        *sources, target = (
            set(zip(() if domain.row_names is None else domain.row_names, values.tolist(), strict=False))
            for domain, values in zip(domains, labels.values, strict=True)
        )
        seen = len(target & set().union(*sources))
        if seen <= 0.2 * len(target):  # a few rows that are merely numbered alike may share a label by chance
            return []
        return [
            f"{seen:,} rows of {domains[-1].name} have the id and the label of a source row. The model "
            "has seen those samples, so expect larger errors on new ones."
        ]

    def decide(self, columns: np.ndarray, raw: np.ndarray) -> np.ndarray:
        return raw[:, 0]

    def spelled(self, values: np.ndarray, classes: Classes) -> np.ndarray:
        return values

    def typed(self, labels: np.ndarray, classes: Classes) -> np.ndarray:
        values = as_numbers(labels)
        for label in labels[~np.isfinite(values)][:1]:
            raise ShiftlensError(f"The label must be a number such as 8.25, and {str(label)!r} is not.")
        return values

    def encoded(self, labels: np.ndarray, classes: Classes) -> tuple[np.ndarray, tuple[str, ...]]:
        return labels.astype(float), ()

    def score(self, predictions: Predictions, truth: Truth) -> Errors:
        errors = Errors.of(predictions.values[truth.rows], truth.labels)
        assert errors is not None
        return errors

    def audit(self, predictions: Predictions, truth: Truth) -> NumberAudit:
        residuals = predictions.values[truth.rows] - truth.labels
        return replace(NumberAudit.of(residuals, truth.population), fair=truth.fair)

    def losses(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return (values - labels) ** 2

    def guess(self, labels: np.ndarray) -> np.ndarray:
        return np.full(len(labels), labels.mean())

    def guess_in_words(self, predictions: Predictions) -> str:
        assert predictions.truth is not None
        return f"always answering the target's mean (RMSE {number_text(predictions.truth.labels.std(), 3)})"

    def change(self, before: Errors, after: Errors) -> str:
        old, new = (float(errors.figure.replace(",", "")) for errors in (before, after))
        if abs(new - old) <= 0.01 * old + 1e-300:
            return "no change"
        if new < old:
            return f"{min(1 - new / old, 0.99):.0%} less error"
        return f"{new / old - 1:.0%} more error" if new < 10 * old else "far more error"

    def remarks(self, before: Predictions, after: Predictions) -> list[str]:
        assert isinstance(before.scores, Errors) and isinstance(after.scores, Errors)
        old, new = before.scores.texts(), after.scores.texts()
        said = [f"{', '.join(f'{name} {old[name]} → {new[name]}' for name in list(old)[1:])}."]
        if not after.scores.beats_guessing:
            said.append("Always answering the target's mean would do better.")
        return said

    def movement(self, before: Predictions, after: Predictions) -> tuple[str, str]:
        means = (number_text(float(each.values.mean())) for each in (before, after))
        return " → ".join(means), f"Mean predicted {after.classes.names[0]}"

    def warnings(self, predictions: Predictions, source_labels: np.ndarray) -> list[str]:
        low, high, values = source_labels.min(), source_labels.max(), predictions.values
        if predictions.given is not None:
            values = values[~predictions.given]
        beyond = np.maximum(low - values, values - high)
        known = f"the sources' range, {number_text(low)} to {number_text(high)}"
        if far := int(np.sum(beyond > max(_FAR * (high - low), 1e-9 * abs(high)))):
            ends = f"{number_text(values.min())} to {number_text(values.max())}"
            return [f"The predictions run from {ends}, with {counted(far, 'row')} far outside {known}."]
        if len(values) and (outside := np.mean(beyond > 1e-9 * abs(high))) > _MANY_OUTSIDE:
            return [f"{outside:.0%} of the predictions lie outside {known}."]
        return []
