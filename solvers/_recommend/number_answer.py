"""An answer whose predictions are numbers."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._core import Errors, storable
from .._models import reach_of
from .answer import Answer
from .candidates import Candidate
from .plans import BASELINE, CHOSEN, RECOMMENDED


@storable("number-answer")
@dataclass(frozen=True, eq=False)
class NumberAnswer(Answer):
    """Its one class is the quantity, and it has no probabilities. Its candidates' predictions are floats."""

    truth: np.ndarray = field(default_factory=lambda: np.empty(0))
    """NaN where a row has no label."""
    source_quantiles: np.ndarray = field(default_factory=lambda: np.empty(0))
    """Of the sources' labels, at even steps."""
    source_reach: float | None = None
    """Half the width of an interval that holds on the sources."""
    target_reach: float | None = None
    """The same from target labels, for the candidate that is shown."""

    @property
    def predictions(self) -> np.ndarray:
        """A label that was trained on is returned as it is."""
        return np.where(self.known, self.truth, self.shown.predicted)

    @property
    def confidence(self) -> np.ndarray:
        return np.empty(0)

    @property
    def reach(self) -> float | None:
        if self.target_reach is not None:
            return self.target_reach
        return self.source_reach if self.shown_key == RECOMMENDED else None

    @property
    def intervals(self) -> np.ndarray | None:
        """Low and high for each row."""
        if self.reach is None:
            return None
        return self.predictions[:, None] + np.outer(~self.known, [-self.reach, self.reach])

    def showing(self, key: str) -> "NumberAnswer":
        after = self.results[key].after
        assert after is not None
        return replace(self, shown_key=key, target_reach=reach_of(after.model))

    def errors(self, candidate: Candidate, rows: np.ndarray | None = None) -> Errors | None:
        """On the rows that are scored, unless ``rows`` are given."""
        rows = self.scored if rows is None else rows
        return Errors.of(candidate.predicted[rows], self.truth[rows])

    def baseline_errors(self) -> Errors | None:
        return self.errors(self.candidate(BASELINE))

    def candidate_facts(self, candidate: Candidate) -> dict[str, Any]:
        blind = candidate.key != RECOMMENDED and self.candidates[0].key != CHOSEN
        errors, known = self.errors(candidate), self.errors(candidate, self.known & blind)
        return {
            "title": candidate.title,
            "settings": {**candidate.settings, "parameters": dict(candidate.settings["parameters"])},
            "sources": [self.source_names[index] for index in self.used],
            "weight": candidate.weight,
            "mean": float(candidate.predicted.mean()),
            "held_out_rmse": candidate.held_out,
            "known_rmse": known and known.rmse,
            "rmse": errors and errors.rmse,
            "bias": errors and errors.bias,
        }
