"""Telling the values of an axis, such as wavelengths, from a sample measured along it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .numbers import any_number, is_number

_FEWEST = 4
_FEWEST_BY_STEPS = 6
_LOWEST_AXIS = 100


def is_axis(values: np.ndarray, samples: np.ndarray) -> bool:
    """Whether ``values`` run one way, and are nothing like ``samples``, which has a row for each."""
    if len(values) < _FEWEST or len(samples) < 2 or not _runs_one_way(values[None])[0]:
        return False
    samples = samples[np.isfinite(samples).any(axis=1)]
    if len(samples) < 2:
        return False
    low, high = np.nanmin(samples), np.nanmax(samples)
    is_far = np.mean(np.maximum(values - high, low - values) > 3 * (high - low)) > 0.7
    steps = np.abs(np.diff(values))
    is_regular = bool(np.all(np.maximum(steps[1:], steps[:-1]) < 1.3 * np.minimum(steps[1:], steps[:-1])))
    if is_regular and len(values) >= _FEWEST_BY_STEPS and not _runs_one_way(samples).any():
        return bool(len(samples) >= 5 or is_far or len(values) >= 20)
    return bool(is_far and (values.min() >= _LOWEST_AXIS or (is_regular and len(samples) >= 5)))


def _runs_one_way(rows: np.ndarray) -> Any:
    with np.errstate(invalid="ignore"):
        steps = np.diff(rows, axis=1)
    return (steps > 0).all(axis=1) | (steps < 0).all(axis=1)


def starts_with_axis(rows: Sequence[Sequence[Any]], numeric: list[int]) -> bool:
    """Whether the first row has wavelengths or the like over nearly all the columns of numbers."""
    columns = [at for at in numeric if rows and at < len(rows[0]) and is_number(rows[0][at])]
    if len(columns) < len(numeric) - 3:
        return False
    values = [
        [any_number(row[at]) if at < len(row) else math.nan for at in columns[:200]] for row in rows[:20]
    ]
    return bool(values) and is_axis(np.array(values[0]), np.array(values[1:]))
