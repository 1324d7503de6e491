"""Whether one set of predictions is better than another by more than chance."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .predictions import Predictions

Tone = Literal["gain", "loss", "even"]
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Gain:
    text: str
    """The difference of the two figures as they are shown."""
    tone: Tone
    p_value: float
    doubt: str = ""
    """Why a difference is not called a gain or a loss."""


def _fair_coin_cdf(heads: int, tosses: int) -> float:
    """Summed here, so that the window's first result does not wait for scipy.special."""
    counts = np.arange(1, heads + 1)
    log_ways = np.concatenate([[0], np.cumsum(np.log((tosses - counts + 1) / counts))])
    return float(np.exp(np.logaddexp.reduce(log_ways) - tosses * np.log(2)))


def paired_p_value(differences: np.ndarray) -> float:
    """Two-sided, for losses on the same rows: McNemar's exact test if they are 0 or 1, or else a t test."""
    if not differences.any():
        return 1.0
    if np.isin(differences, (-1, 0, 1)).all():
        better, worse = int(np.sum(differences > 0)), int(np.sum(differences < 0))
        return min(1.0, 2 * _fair_coin_cdf(min(better, worse), better + worse))
    if len(differences) < 3:
        return 1.0
    from scipy.special import stdtr  # slow to import

    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return 2 * float(stdtr(len(differences) - 1, -abs(differences.mean()) / error)) if error else 0.0


def gain_of(before: Predictions, after: Predictions) -> Gain | None:
    """On the rows that ``after`` is scored by. None if there are none."""
    if (truth := after.truth) is None or after.scores is None:
        return None
    task = after.task
    old, new = (task.losses(each.values[truth.rows], truth.labels) for each in (before, after))
    text, p_value = task.change(before.against(truth).scores, after.scores), paired_p_value(old - new)
    if text == "no change":
        return Gain(text, "even", p_value)
    if new.mean() > old.mean() and (p_value < SIGNIFICANT or not after.scores.beats_guessing):
        return Gain(text, "loss", p_value)
    if p_value >= SIGNIFICANT:
        return Gain(text, "even", p_value, f"On {len(truth):,} rows the change is within noise.")
    if not after.scores.beats_guessing:
        return Gain(text, "even", p_value, f"It is no better than {task.guess_in_words(after)}.")
    return Gain(text, "gain", p_value)
