"""How well numbers were predicted."""

from dataclasses import asdict, dataclass

import numpy as np

from .._core import number_text
from .._models import COVERAGE, conformal_half_width
from .audit_words import comparisons, sample_remarks

_NORMAL_SPREAD = 2**0.5
"""The standard deviation of a squared normal error, over its mean."""
_UPPER_ARM = 1.4
"""A small sample seldom shows the largest errors, so the interval reaches this much further up than down.

It is the least factor that keeps the coverage for errors with tails as heavy as Laplace's, which a test
checks.
"""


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
            "bias": number_text(self.bias if abs(self.bias) > 1e-6 * self.rmse else 0.0, 3, signed=True),
            "R²": "undefined" if self.r2 is None else f"{self.r2:,.2f}",
        }

    @property
    def figure(self) -> str:
        return self.texts()["RMSE"]

    @property
    def beats_guessing(self) -> bool:
        return self.r2 is None or self.r2 > 0

    def facts(self) -> dict[str, float | None]:
        return asdict(self)

    def __str__(self) -> str:
        return ", ".join(f"{name} {text}" for name, text in self.texts().items())


@dataclass(frozen=True)
class NumberAudit:
    """How good predicted numbers are, by rows that were labelled for the purpose.

    Attributes
    ----------
    rmse, mae, bias : float or None
        On the counted rows, in the label's units. None if no row counts.
    low, high : float or None
        The RMSE's 95% interval, for all target rows that were not trained on: Student's t on the logarithm.
        None with under three rows.
    reach : float or None
        Nine predictions in ten are off by at most this. None with under nine rows.
    rows, ignored, fair, baseline, before_labelling, p_value
        As for classes, with a paired t test of the squared errors.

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
    before_labelling: "NumberAudit | None" = None
    p_value: float | None = None

    @classmethod
    def of(cls, residuals: np.ndarray, population: int) -> "NumberAudit":
        from scipy.special import stdtrit  # slow to import

        errors, rows = Errors.of(residuals, np.zeros(len(residuals))), len(residuals)
        if errors is None:
            return cls()
        rmse, squares, ends = errors.rmse, residuals**2, (None, None)
        if rows == population:
            ends = rmse, rmse
        elif rows >= 3:
            spread = max(squares.std(ddof=1) / (squares.mean() or 1.0), _NORMAL_SPREAD)
            arm = stdtrit(rows - 1, 0.975) * spread / np.sqrt(rows) / 2
            ends = rmse * float(np.exp(-arm)), rmse * float(np.exp(_UPPER_ARM * arm))
        return cls(rmse, *ends, rows, errors.mae, errors.bias, conformal_half_width(residuals))

    @property
    def estimate(self) -> tuple[float, float, float] | None:
        return (
            None
            if self.rmse is None or self.low is None or self.high is None
            else (self.rmse, self.low, self.high)
        )

    @property
    def figure(self) -> str:
        rmse, low, high = (
            number_text(np.nan if value is None else value, 3) for value in (self.rmse, self.low, self.high)
        )
        return f"{rmse} (95% interval {low} to {high})" if low else rmse

    def in_short(self) -> str:
        """What it adds to a verdict, which has the RMSE."""
        said = sample_remarks(self.ignored, self.fair)
        if self.low is not None and self.high is not None:
            said = [f"Its 95% interval is {number_text(self.low, 3)} to {number_text(self.high, 3)}.", *said]
        return " ".join(said)

    def __str__(self) -> str:
        if self.bias is None:
            return " ".join(["No row has been checked yet.", *sample_remarks(self.ignored, True)])
        said = [
            f"On {self.rows:,} checked rows the RMSE is {self.figure}, and the bias "
            f"{number_text(self.bias, 3, signed=True)}; the interval is Student's on the logarithm, "
            "for all the "
            "target's rows that were not trained on."
        ]
        said += comparisons(self.baseline, self.before_labelling)
        if self.reach is not None:
            said.append(f"{COVERAGE:.0%} of the predictions are off by at most {number_text(self.reach, 3)}.")
        return " ".join([*said, *sample_remarks(self.ignored, self.fair)])
