"""The error of predicted numbers, from the labels of a random sample of rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from .._core import number_text
from .._models import COVERAGE, interval_reach


@dataclass(frozen=True)
class NumberAudit:
    """How good predicted numbers are, by rows that were labelled for the purpose.

    Attributes
    ----------
    rmse, mae, bias : float or None
        On the counted rows, in the label's units. None if no row counts.
    low, high : float or None
        The RMSE's 95% interval, for all target rows that were not trained on. None with under three rows.
    reach : float or None
        Nine predictions in ten are off by at most this. None with under nine rows.
    rows, ignored, fair, baseline
        As for classes.

    Examples
    --------
    >>> NumberAudit.of(np.array([2.0, -2.0, 2.0]), 100).rmse
    2.0
    """

    rmse: float | None = None
    low: float | None = None
    high: float | None = None
    rows: int = 0
    mae: float | None = None
    bias: float | None = None
    reach: float | None = None
    ignored: int = 0
    fair: bool = True
    baseline: "NumberAudit | None" = None

    @classmethod
    def of(cls, residuals: np.ndarray, population: int) -> "NumberAudit":
        n, squares = len(residuals), residuals**2
        if not n:
            return cls()
        rmse, ends = float(np.sqrt(squares.mean())), (None, None)
        if n == population:
            ends = rmse, rmse
        elif n >= 3:
            # On a log scale. A small sample seldom shows the largest errors, so the squares are taken to vary
            # at least as normal errors' do, and more so upward.
            seen = squares.std(ddof=1) / (squares.mean() or 1.0)
            step = stdtrit(n - 1, 0.975) / np.sqrt(n) / 2
            ends = (
                rmse * float(np.exp(-step * max(seen, 2**0.5))),
                rmse * float(np.exp(step * 1.4 * max(seen, 2**0.5))),
            )
        return cls(
            rmse,
            *ends,
            n,
            float(np.abs(residuals).mean()),
            float(residuals.mean()),
            interval_reach(residuals),
        )

    def __str__(self) -> str:
        ignored = f" {self.ignored:,} labelled rows do not count, as they were trained on or left out."
        ignored *= bool(self.ignored)
        if self.bias is None or self.baseline is None:
            return "No row has been checked yet." + ignored if self.bias is None else self._interval()
        unfair = " Rows were skipped or picked by hand, so this is not a random sample." * (not self.fair)
        most = (
            ""
            if self.reach is None
            else f" {COVERAGE:.0%} of the predictions are off by at most {number_text(self.reach, 3)}."
        )
        return (
            f"On {self.rows:,} checked rows the RMSE is {self._interval()}, and the bias "
            f"{number_text(self.bias, 3, signed=True)}. With no adaptation the RMSE is "
            f"{self.baseline._interval()}.{most}{unfair}{ignored}"
        )

    def _interval(self) -> str:
        rmse, low, high = (
            number_text(np.nan if value is None else value, 3) for value in (self.rmse, self.low, self.high)
        )
        return rmse + f" (95% interval {low} to {high})" * bool(low)
