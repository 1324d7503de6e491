"""How common each class is in the target, as far as that can be told."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Curves, Progress, Series, listed
from .._methods import MEMBERS
from .._models import probabilities_over
from .._numerics import spread_rows
from .._pipeline import Result
from .finding import Finding

_SAMPLE, _HEAVY = 2000, 0.25
_GROWN = 0.1
_MISSED = 0.7
"""A class is under-predicted when it gets less than this part of the rows expected of it."""


@dataclass(frozen=True, eq=False)
class Shares:
    """Fractions, with an entry for each of ``names``."""

    names: Sequence[str]
    source: np.ndarray
    predicted: np.ndarray
    expected: np.ndarray
    """The mean probability."""
    low: np.ndarray
    high: np.ndarray
    """With ``low``: the span of those two and of the members' own estimates, plus sampling error."""

    @classmethod
    def of(
        cls, names: Sequence[str], source: np.ndarray, counts: np.ndarray, estimates: Sequence[np.ndarray]
    ) -> "Shares":
        """``counts`` are of the predictions, and the first of ``estimates`` is the answer's own."""
        rows = counts.sum()
        span = np.array([counts / rows, *estimates])
        error = 2 * np.sqrt(estimates[0] * (1 - estimates[0]).clip(0) / rows)
        low, high = (span.min(0) - error).clip(0), (span.max(0) + error).clip(max=1)
        return cls(tuple(names), source, span[0], estimates[0], low, high)

    def warnings(self) -> list[str]:
        found = []
        growth = np.minimum(self.predicted, self.expected) - self.source
        if grown := [at for at in np.argsort(-growth)[:3] if growth[at] > _GROWN]:
            told = (
                f"{self.names[at]} ({self.source[at]:.0%} of the sources; {self.predicted[at]:.0%} of the "
                f"predictions, and likely {self.low[at]:.0%} to {self.high[at]:.0%} of the target)"
                for at in grown
            )
            found.append(
                f"The class shares seem to differ: there is more of {listed(told)}. "
                "A large shift can look the same."
            )
        rare = int(self.expected.argmin())
        if (
            len(self.names) == 2
            and self.expected[rare] > 0.02
            and self.predicted[rare] < _MISSED * self.expected[rare]
        ):
            found.append(
                f"By the probabilities about {self.expected[rare]:.0%} of the rows are "
                f"{self.names[rare]}, but "
                f"{self.predicted[rare]:.0%} are predicted so, and many may be missed. "
                "To catch more, aim at balanced accuracy or lower the threshold."
            )
        return found

    def chart(self) -> Curves:
        x = np.arange(len(self.names))
        middle, half = 50 * (self.low + self.high), 50 * (self.high - self.low)
        series = (
            Series("source labels", x, 100 * self.source, "bars"),
            Series("target, predicted", x, 100 * self.predicted, "bars"),
            Series("target, likely range", x, middle, "bars", error=half),
        )
        caption = "The range spans the members' estimates. A large shift can move the truth outside it."
        return Curves(
            "Class shares", "class", "% of rows", series, x_names=tuple(self.names), caption=caption
        )


@Finding
def estimated_shares(result: Result, progress: Progress) -> Shares | None:
    """None for numbers."""
    predictions, problem = result.pair()[1], result.prepared.problem
    if predictions.probabilities is None:
        return None
    columns, estimates = predictions.columns, [predictions.probabilities.mean(0)]
    sample = problem.target[spread_rows(problem.target, _SAMPLE)]
    for name, weight in result.leaderboard.decision.weights.items() if result.leaderboard else ():
        if weight >= _HEAVY:
            model = MEMBERS[name].fit(problem, progress)[1]
            estimates.append(probabilities_over(columns, model, sample, progress).mean(0))
    codes = np.concatenate(problem.source_codes)
    source, counts = (
        np.bincount(own, minlength=len(predictions.classes))[columns]
        for own in (codes[codes >= 0], predictions.values)
    )
    return Shares.of(
        [predictions.classes.names[code] for code in columns], source / source.sum(), counts, estimates
    )
