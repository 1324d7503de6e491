"""Labels that are numbers: reading them, and telling them from classes."""

from collections.abc import Sequence

import numpy as np

from .domain import Domain, row_numbers
from .errors import Fixable, Remedy
from .labels import is_labelled, plain_key

_MOST_LOOKED_AT = 20_000
_FEWEST_ROWS_A_CLASS = 3
_MOST_CODES = 50
"""More classes than this are numbered from 0 or 1 without gaps."""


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
    return format(value + 0.0, f"+{style}" if signed else style)


class TaskInDoubt(Fixable):
    """The labels may be a quantity, and nothing runs until the user has said."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            cause,
            Remedy("Predict them as numbers", "task", "regression"),
            Remedy("Keep them as classes", "task", "classification"),
        )


def task_doubt(sources: Sequence[Domain]) -> TaskInDoubt | None:
    """None for text, for a few values, and for whole numbers that are numbered as classes are."""
    given = [d.y[:: len(d.y) // _MOST_LOOKED_AT + 1] for d in sources if d.y is not None]
    given = [labels[is_labelled(labels)] for labels in given]
    if not any(map(len, given)) or any(np.isnan(as_numbers(labels[:20])).any() for labels in given):
        return None
    values = np.concatenate([as_numbers(labels) for labels in given])
    distinct, sizes = np.unique(values, return_counts=True)
    if len(distinct) <= 6 or not np.isfinite(distinct).all():
        return None
    # Several domains may hold the same samples, so the largest counts.
    sparse = max(map(len, given)) < _FEWEST_ROWS_A_CLASS * len(distinct)
    if (distinct == distinct.round()).all():
        numbered = np.ptp(distinct) < 1.1 * len(distinct) and distinct[0] in (0, 1)
        if (numbered or not sparse) if len(distinct) <= _MOST_CODES else (numbered and not sparse):
            return None
        if sizes.min() == sizes.max() > 1:  # only a design gives every value as many rows
            return None
    return TaskInDoubt(
        f"The labels look like a continuous quantity: {len(distinct):,} different values in {len(values):,} "
        f"rows, from {number_text(distinct[0])} to {number_text(distinct[-1])}."
    )
