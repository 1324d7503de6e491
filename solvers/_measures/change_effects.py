"""What a column's change does to predictions: how they differ once that column alone is as usual again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Indicator
from .column_summary import ColumnSummary

MOST_EFFECT_ROWS = 500
NOTABLE_EFFECT = 0.01


@dataclass(frozen=True, eq=False)
class Effects:
    """Of some rows as they are predicted, whose last features are ``indicators``."""

    X: np.ndarray
    indicators: Sequence[Indicator]
    predict: Callable[[np.ndarray], np.ndarray]
    predicted: np.ndarray
    unit: float | None
    """For numbers, their usual spread."""

    def of(self, usual: ColumnSummary, column: int | None) -> float:
        """The share of predictions that change; of numbers, their mean move in ``unit``, up to 1.

        ``column`` is None for a column of categories.
        """
        X, rng = self.X.astype(float), np.random.default_rng(0)
        if column is None:
            self._restore_categories(X, usual, rng)
        elif len(usual.quantiles):
            # Each row keeps its rank. Those of an empty or stuck column are drawn.
            ranks = np.lexsort((rng.random(len(X)), X[:, column])).argsort()
            X[:, column] = usual.quantiles[((ranks + 0.5) * len(usual.quantiles) / len(X)).astype(int)]
        restored = self.predict(X)
        if self.unit is None:
            return float(np.mean(restored != self.predicted))
        return min(1.0, float(np.abs(restored - self.predicted).mean()) / (self.unit or 1.0))

    def _restore_categories(self, X: np.ndarray, usual: ColumnSummary, rng: np.random.Generator) -> None:
        """As few rows as possible change their category."""
        start, shares = (
            X.shape[1] - len(self.indicators),
            dict(zip(usual.categories, usual.shares, strict=True)),
        )
        own = {start + at: one.value for at, one in enumerate(self.indicators) if one.column == usual.name}
        if not own:
            return
        marks = X[:, list(own)]
        codes = np.where(marks.any(1), marks.argmax(1), len(own))
        wanted = np.array([shares.get(value, 0.0) * (1 - usual.gaps) for value in own.values()])
        wanted, now = (
            np.r_[wanted, max(0.0, 1 - wanted.sum())],
            np.bincount(codes, minlength=len(own) + 1) / len(X),
        )
        if (lacking := (wanted - now).clip(0)).any():
            moving = rng.random(len(X)) > wanted[codes] / now[codes]
            codes[moving] = rng.choice(len(wanted), int(moving.sum()), p=lacking / lacking.sum())
            X[:, list(own)] = codes[:, None] == np.arange(len(own))


def effect_in_words(effect: float, *, has_classes: bool) -> str:
    if effect < NOTABLE_EFFECT:
        return "hardly moves the predictions"
    if has_classes:
        return f"changes {effect:.0%} of the predictions"
    return f"moves the predictions by {'their whole' if effect >= 1 else f'{effect:.0%} of their'} spread"
