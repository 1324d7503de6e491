"""The model's score in each period, and what each policy would have made of the same periods."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._core import Progress, Update, quietly
from .._numerics import deal
from .._tasks import Predictions, Scores, paired_p_value
from .alarms import Alarms
from .history import History, Predictor
from .policies import POLICIES, Policies
from .signals import some_of

_MOST_REFITS = 36
_MOST_SCORED, _FEWEST_SCORED = 80_000, 200
_FOLDS = 4
_BLOCKS = 48
_CLEARLY = 0.1
"""Two-sided, so 5% for the one side that counts."""
_POINT, _SHARE_OF_ERROR = 0.01, 0.04
"""The least gain that is worth more work: a point of accuracy, or 2% of the RMSE."""


@dataclass(frozen=True, eq=False)
class Scored:
    """One policy's predictions."""

    history: History
    rows: Mapping[int, np.ndarray]
    """By period, those that are predicted."""
    predictions: Mapping[int, Predictions]

    def pooled(self, periods: Iterable[int]) -> Predictions | None:
        """Of those periods together, to be scored by their labels. None if none has any."""
        found = [at for at in periods if at in self.predictions and at in self.history.labelled]
        if not found:
            return None
        values = np.concatenate([self.predictions[at].values for at in found])
        truth = self.history.truth(np.concatenate([self.rows[at] for at in found]))
        bare = replace(self.predictions[found[0]], raw=np.zeros((len(values), 0)), values=values)
        return bare.against(truth)

    def scores(self, periods: Iterable[int]) -> Scores | None:
        pooled = self.pooled(periods)
        return pooled and pooled.scores

    def score(self, periods: Iterable[int]) -> float | None:
        """The accuracy as a fraction, or the RMSE."""
        scores = self.scores(periods)
        return None if scores is None else scores.facts()[self.history.task.score_name.lower()]

    def losses(self, periods: Iterable[int]) -> np.ndarray:
        """Of the labelled rows, in order of time."""
        pooled = self.pooled(periods)
        if pooled is None or (truth := pooled.truth) is None:
            return np.zeros(0)
        return pooled.task.losses(pooled.values[truth.rows], truth.labels)

    @cached_property
    def by_period(self) -> np.ndarray:
        return np.array([self.score([at]) for at in range(len(self.history.calendar.periods))], float)


@dataclass(frozen=True, eq=False)
class Backtest:
    history: History
    policies: Mapping[str, Scored]
    """The simplest first. Only "keep" has the reference's periods too."""
    tested: Sequence[int]
    """The labelled periods after the reference."""
    latest: Mapping[str, Predictor]
    """What each policy would use next. The user's own model is not among them."""
    is_own: bool
    notes: tuple[str, ...]

    @property
    def kept(self) -> Scored:
        return self.policies["keep"]

    def title(self, key: str) -> str:
        if key == "keep" and self.is_own:
            return "Keep your model"
        return POLICIES[key].format(noun=self.history.calendar.noun)

    @cached_property
    def totals(self) -> dict[str, float]:
        found = {key: scored.score(self.tested) for key, scored in self.policies.items()}
        return {key: score for key, score in found.items() if score is not None}

    def clearly_beats(self, first: str, second: str) -> bool:
        """By a margin that matters, and steadily: rows close in time are alike, so blocks are compared."""
        new, old = (self.policies[key].losses(self.tested) for key in (first, second))
        margin = _POINT if self.history.task.has_classes else _SHARE_OF_ERROR * old.mean()
        if old.mean() - new.mean() <= margin:
            return False
        blocks = np.array([block.mean() for block in np.array_split(old - new, min(_BLOCKS, len(old)))])
        return max(paired_p_value(old - new), paired_p_value(blocks)) < _CLEARLY

    @cached_property
    def advice(self) -> str | None:
        """The simplest policy that no other clearly beats. None with nothing to compare."""
        keys = list(self.totals)
        if len(keys) < 2:
            return None
        return next(key for key in keys if not any(self.clearly_beats(other, key) for other in keys))


def run_backtest(
    history: History, alarms: Alarms, own: Predictions | None, delay: int, progress: Progress
) -> Backtest | None:
    """``own`` is the user's model on all rows. None without one and without labels in the reference."""
    calendar, reference, notes = history.calendar, alarms.reference, []
    filled = [at for at in np.flatnonzero(calendar.sizes).tolist() if at >= reference.start]
    later = [at for at in filled if at >= reference.stop]
    taught = np.intersect1d(history.labelled, reference)
    most = max(_MOST_SCORED // len(filled), _FEWEST_SCORED)
    rows = {at: some_of(calendar.periods[at].rows, most) for at in filled}
    if calendar.sizes.max() > most:
        notes.append(f"A {calendar.noun} is scored on at most {most:,} of its rows, drawn at random.")
    found: dict[str, dict[int, Predictions]] = {"keep": {}}
    latest: dict[str, Predictor] = {}
    if own is not None:
        found["keep"] = {at: _of_rows(own, rows[at]) for at in filled}
    if len(taught):
        kept = history.train(history.labelled_rows(taught), quietly(progress, Update("Training the model")))
        if own is None:
            found["keep"] = _held_out(history, reference, rows, progress)
        stride = -(-len(later) // _MOST_REFITS) or 1
        if stride > 1:
            notes.append(f"The backtest retrains every {stride} {calendar.noun}s.")
        steps = _Steps(progress, len(later))
        policies, latest = Policies(history, alarms, kept, steps), {} if own else {"keep": kept}
        for steps.done, at in enumerate(later):
            steps(Update(""))
            if steps.done % stride == 0:
                latest |= policies.retrained(at - delay) | policies.gradual(at)
            latest["adapt"] = policies.adapted(at)
            answers: dict[Predictor, Predictions] = {}
            for key, predictor in latest.items():
                answers[predictor] = answers.get(predictor) or history.predict(predictor, rows[at])
                found.setdefault(key, {})[at] = answers[predictor]
        latest |= policies.retrained(len(calendar.periods))
    elif own is None:
        return None
    scored = {key: Scored(history, rows, found[key]) for key in POLICIES if key in found}
    tested = [at for at in later if at in history.labelled]
    return Backtest(history, scored, tested, latest, own is not None, tuple(notes))


@dataclass
class _Steps:
    """Reports the period that is in hand, whatever a model says of its own training."""

    progress: Progress
    total: int
    done: int = 0

    def __call__(self, update: Update) -> None:
        self.progress(Update("Backtesting", self.done, self.total, is_steady=True))


def _of_rows(predictions: Predictions, rows: np.ndarray) -> Predictions:
    return replace(predictions, raw=predictions.raw[rows], values=predictions.values[rows])


def _held_out(
    history: History, reference: range, rows: Mapping[int, np.ndarray], progress: Progress
) -> dict[int, Predictions]:
    """The reference's periods, each by a model of the others. A lone period has no such score."""
    taught, found = np.intersect1d(history.labelled, reference), {}
    for done, held in enumerate(deal(taught, _FOLDS) if len(taught) > 1 else ()):
        report = quietly(progress, Update("Scoring the reference", done, _FOLDS))
        predictor = history.train(history.labelled_rows(np.setdiff1d(taught, held)), report)
        found |= {at: history.predict(predictor, rows[at]) for at in held.tolist()}
    return found
