"""The score where labels have not come, and that estimate's record where they have."""

from dataclasses import dataclass

import numpy as np

from .._core import Progress
from .backtest import Backtest

FEWEST_FOR_A_RECORD = 3


@dataclass(frozen=True, eq=False)
class Estimate:
    scores: np.ndarray
    """By period, from no label outside the reference. NaN where there is none."""
    awaiting: list[int]
    """The periods without labels."""
    checked: int
    """The labelled periods on which it has been tried."""
    error: float | None
    """Its mean absolute error there."""
    last_known_error: float | None
    """That of taking the last known score instead."""

    @property
    def is_shown(self) -> bool:
        if self.error is None or self.last_known_error is None or self.checked < FEWEST_FOR_A_RECORD:
            return False
        return self.error < self.last_known_error

    @property
    def shown(self) -> np.ndarray:
        """NaN but for the periods without labels, and for those too if it is withheld."""
        return np.where(
            np.isin(np.arange(len(self.scores)), self.awaiting) & self.is_shown, self.scores, np.nan
        )


def estimate_scores(backtest: Backtest, reference: range, delay: int, progress: Progress) -> Estimate | None:
    """None if every later period has its labels.

    Each row's expected loss is learned on the reference: from the model's confidence by isotonic regression,
    or for numbers from the features and the prediction.
    """
    from sklearn.isotonic import IsotonicRegression  # slow to import

    history, kept = backtest.history, backtest.kept
    later = [at for at in kept.predictions if at >= reference.stop]
    if not (awaiting := [at for at in later if at not in backtest.tested]):
        return None
    taught = [at for at in reference if at in kept.predictions and at in history.labelled]
    scores = np.full(len(history.calendar.periods), np.nan)
    if not taught:
        return Estimate(scores, awaiting, 0, None, None)

    def evidence(at: int) -> np.ndarray:
        predictions = kept.predictions[at]
        if predictions.confidence is not None:
            return predictions.confidence
        return np.column_stack(
            [history.scaled(kept.rows[at], backtest.latest["gradual"]), predictions.values]
        )

    seen = np.concatenate([evidence(at)[history.known[kept.rows[at]]] for at in taught])
    losses = kept.losses(taught)
    if history.task.has_classes:
        curve = IsotonicRegression(increasing=False, out_of_bounds="clip").fit(seen, losses)  # pyright: ignore[reportArgumentType]
        scores[later] = [1 - curve.predict(evidence(at)).mean() for at in later]
    else:
        some = slice(None, None, len(seen) // history.most_rows + 1)
        model = history.learn(seen[some], losses[some], progress)
        scores[later] = [np.sqrt(max(model.scores(evidence(at)).mean(), 0)) for at in later]
    true, known, misses = kept.by_period, [*taught, *backtest.tested], []
    for at in backtest.tested:
        last = max(other for other in known if other < max(at - delay, reference.stop))
        misses.append((abs(scores[at] - true[at]), abs(true[last] - true[at])))
    error, last_known_error = np.mean(misses, axis=0).tolist() if misses else (None, None)
    return Estimate(scores, awaiting, len(misses), error, last_known_error)
