"""Labels that are numbers: reading them, telling them from classes, and scoring predictions of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .domain import Domain, row_numbers
from .errors import Fixable, Remedy
from .labels import is_labelled, plain_key

_MOST_LOOKED_AT = 20_000
_FEWEST_ROWS_A_CLASS = 3


def as_numbers(labels: np.ndarray) -> np.ndarray:
    """Floats, with NaN for a label that is missing or is no number."""
    if labels.dtype.kind in "biuf":  # by its digits, so that a float32 8.132 stays 8.132
        return (labels.astype(str) if labels.dtype == np.float32 else labels).astype(float)
    keys = (
        plain_key(value) if known else "" for value, known in zip(labels, is_labelled(labels), strict=True)
    )
    return np.array([np.nan if isinstance(key, str) else key for key in keys], float)


def label_values(domain: Domain) -> np.ndarray:
    """A float for each row, and NaN where it has no label."""
    if domain.y is None:
        return np.full(domain.X.shape[0], np.nan)
    values = as_numbers(domain.y)
    for row in np.flatnonzero(is_labelled(domain.y) & ~np.isfinite(values))[:1]:
        raise Fixable(
            f"Regression needs labels that are numbers, and row {row_numbers(domain)[row]} of {domain.name} "
            f"has {str(domain.y[row])!r}.",
            Remedy("Predict classes", "task", "classification"),
        )
    return values


def quantity_name(domains: Sequence[Domain]) -> str:
    """What the files call the label."""
    return next(
        (d.provenance.header.label for d in domains if d.provenance.header and d.provenance.header.label),
        "value",
    )


def number_text(value: float, digits: int = 4, *, signed: bool = False) -> str:
    """To ``digits`` places, with no exponent for numbers of everyday size. NaN is empty."""
    if np.isnan(value):
        return ""
    style = ",.0f" if 10 ** (digits - 1) <= abs(value) < 1e12 else f".{digits}g"
    return format(value + 0.0, "+" * signed + style)


class TaskInDoubt(Fixable):
    """The labels may be a quantity. It is ``certain`` where classes could give no useful result."""

    def __init__(self, cause: str, certain: bool) -> None:
        keeping = [Remedy("Keep them as classes", "task", "classification")]
        super().__init__(cause, Remedy("Predict them as numbers", "task", "regression"), *keeping)
        self.certain = certain


def task_doubt(sources: Sequence[Domain]) -> TaskInDoubt | None:
    """Whole numbers are never certain: they stay classes unless the user says otherwise."""
    given = [d.y[:: len(d.y) // _MOST_LOOKED_AT + 1] for d in sources if d.y is not None]
    given = [labels[is_labelled(labels)] for labels in given]
    if not any(map(len, given)) or any(np.isnan(as_numbers(labels[:20])).any() for labels in given):
        return None
    values = np.concatenate([as_numbers(labels) for labels in given])
    distinct = np.unique(values)
    if len(distinct) <= 6 or not np.isfinite(distinct).all():
        return None
    # Several domains may hold the same samples, so the largest counts.
    whole = (distinct == distinct.round()).all()
    sparse = max(map(len, given)) < _FEWEST_ROWS_A_CLASS * len(distinct)
    # Classes are numbered without gaps, or are few.
    if whole and (np.ptp(distinct) < 1.1 * len(distinct) or not (sparse or len(distinct) > 50)):
        return None
    return TaskInDoubt(
        f"The labels look like a continuous quantity: {len(distinct):,} different values in {len(values):,} "
        f"rows, from {number_text(distinct[0])} to {number_text(distinct[-1])}.",
        certain=bool(sparse and not whole),
    )


@dataclass(frozen=True)
class Errors:
    """How far predicted numbers are from the true ones, in the label's units.

    Attributes
    ----------
    rmse, mae : float
        The root mean squared and the mean absolute error.
    bias : float
        The mean of predicted minus true.
    r2 : float or None
        The share of the labels' variance that is explained. None if the labels do not vary.

    Examples
    --------
    >>> Errors.of(np.array([2.0, 4.0]), np.array([1.0, 3.0]))
    Errors(rmse=1.0, mae=1.0, bias=1.0, r2=0.0)
    """

    rmse: float
    mae: float
    bias: float
    r2: float | None

    @classmethod
    def of(cls, predicted: np.ndarray, truth: np.ndarray) -> "Errors | None":
        """Over the rows whose truth is not NaN; None if there are none."""
        known = ~np.isnan(truth)
        if not known.any():
            return None
        residuals, truth = predicted[known] - truth[known], truth[known]
        squared = float(np.mean(residuals**2))
        r2 = 1 - squared / float(truth.var()) if np.ptp(truth) else None
        return cls(squared**0.5, float(np.abs(residuals).mean()), float(residuals.mean()), r2)

    def texts(self) -> dict[str, str]:
        return {
            "RMSE": number_text(self.rmse, 3),
            "MAE": number_text(self.mae, 3),
            "bias": number_text(self.bias * (abs(self.bias) > 1e-6 * self.rmse), 3, signed=True),
            "R²": "undefined" if self.r2 is None else f"{self.r2:,.2f}",
        }

    def __str__(self) -> str:
        return ", ".join(f"{name} {text}" for name, text in self.texts().items())


def error_steps(before: Errors, after: Errors) -> list[str]:
    """Each score as "RMSE 0.9 → 0.2"."""
    return [f"{name} {text} → {after.texts()[name]}" for name, text in before.texts().items()]


def error_change(before: Errors, after: Errors) -> tuple[str, Literal["gain", "loss", "even"]]:
    """Of the RMSE, in a few words."""
    if abs(after.rmse - before.rmse) <= 0.01 * before.rmse + 1e-12:
        return "no change", "even"
    if after.rmse < before.rmse:
        return f"{min(1 - after.rmse / before.rmse, 0.99):.0%} less error", "gain"
    return (
        f"{after.rmse / before.rmse - 1:.0%} more error"
        if after.rmse < 10 * before.rmse
        else "far more error"
    ), "loss"
