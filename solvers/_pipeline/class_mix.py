"""The target's class mix as the user tells it. It is the one fact that the data cannot give."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._core import UNLABELLED, Fixable, Remedy, ShiftlensError, listed, one_hot
from .._tasks import Predictions
from .preparation import Prepared

_ROUNDING = 0.9
"""Shares that sum to this much were meant to be all."""
_PRIOR_ROWS = 2
_UNKNOWN = Remedy("Leave the class mix unknown", "shares", None)


def source_shares(prepared: Prepared) -> np.ndarray:
    """By class code."""
    codes = np.concatenate(prepared.problem.source_codes)
    sizes = np.bincount(codes[codes != UNLABELLED], minlength=len(prepared.classes))
    return sizes / max(sizes.sum(), 1)


def told_shares(shares: Mapping[Any, float], prepared: Prepared) -> np.ndarray:
    """By class code, with NaN for the classes that share what is left. Percentages and counts do too."""
    task, classes = prepared.experiment.settings.task_kind, prepared.classes
    taught = (source_shares(prepared) > 0) | np.isin(range(len(classes)), prepared.problem.target_codes)
    codes = task.encoded(task.typed(np.array(list(shares), object), classes), classes)[0]
    told = np.where(taught, np.nan, 0)
    for (name, share), code in zip(shares.items(), codes.tolist(), strict=True):
        if code < len(classes) and taught[code]:
            told[code] = share
        elif share:
            known = listed((classes.names[code] for code in np.flatnonzero(taught)), 12)
            raise Fixable(
                f"A share is given for {str(name)!r}, which no source has. The classes are: {known}.",
                _UNKNOWN,
            )
    total, is_whole = np.nansum(told), not np.isnan(told).any()
    if is_whole and not total:
        raise ShiftlensError("Every class has a share of 0. At least one must be in the target.")
    if 1.5 < total < 100 * _ROUNDING and not is_whole:
        return told / 100
    return np.nan_to_num(told) / total if is_whole or total >= 1 else told


def shares_by_labels(blind: Predictions, prepared: Prepared) -> np.ndarray:
    """From the labels that training may use, and never those of an audit or of scoring.

    Such rows are seldom random. So each predicted class counts by its size, with the mix of its labelled
    rows.
    """
    if not prepared.known.any():
        raise Fixable("The class mix cannot be estimated, as no target label may be learned from.", _UNKNOWN)
    assert blind.probabilities is not None
    count, columns = (
        len(prepared.classes),
        blind.task.encoded(blind.classes.values[blind.columns], prepared.classes)[0],
    )
    shares = np.zeros(count)
    for predicted in np.unique(blind.values):
        rows = blind.values == predicted
        mix = one_hot(prepared.problem.target_codes[rows & prepared.known], range(count)).sum(0)
        mix[columns] += _PRIOR_ROWS * blind.probabilities[rows].mean(0)
        shares += rows.mean() * mix / mix.sum()
    return shares
