"""What a search found, in the form that the window, the command line and the library all show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._core import UNLABELLED, Classes, one_hot, storable
from .._measures import FeatureShift, Shift
from .._pipeline import Result
from .candidates import Candidate, recoded
from .plans import BASELINE, CHOSEN, RECOMMENDED
from .shares import Shares
from .sources import SourceReport

storable("shift")(Shift)
storable("feature-shift")(FeatureShift)


@storable("unusual")
@dataclass(frozen=True, eq=False)
class Unusual:
    """How unlike the other side each row of one domain is."""

    domain: str
    rows: np.ndarray
    numbers: np.ndarray
    scores: np.ndarray


@storable("answer")
@dataclass(frozen=True, eq=False)
class Answer:
    """Plain values, which a project can keep, and beside them the ``results`` that they came from.

    Arrays have an entry for each of ``rows``, the indices of the target's rows that were in play.
    """

    source_names: Sequence[str]
    used: Sequence[int]
    """Which of the sources it learned from."""
    target_name: str
    target_size: int
    seed: int
    rows: np.ndarray
    numbers: np.ndarray
    """The rows as users count them."""
    class_values: Sequence[Any]
    class_names: Sequence[str]
    known: np.ndarray
    """True where training could use the row's label."""
    labels: np.ndarray
    """The class code of each labelled row, and UNLABELLED elsewhere."""
    source_shares: np.ndarray
    """By class code."""
    candidates: Sequence[Candidate]
    """The recommendation first."""
    shown_key: str
    """The candidate that the next three are of."""
    columns: np.ndarray
    """The class code of each column of the probabilities."""
    probabilities: np.ndarray
    codes: np.ndarray
    reason: str
    complete: bool = False
    shares: Shares | None = None
    to_label: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """Positions in ``rows``, the most useful first."""
    before: Shift | None = None
    after: Shift | None = None
    features: Sequence[FeatureShift] = ()
    source_report: SourceReport | None = None
    unusual: Sequence[Unusual] = ()
    """For each source that was used, and then the target."""
    notes: Sequence[str] = ()
    results: Mapping[str, Result] = field(default_factory=dict)
    """By candidate's key. An answer read from a project has none."""

    @property
    def classes(self) -> Classes:
        mixed = len({type(value) for value in self.class_values}) > 1
        return Classes(np.array(self.class_values, object if mixed else None), tuple(self.class_names))

    @property
    def predictions(self) -> np.ndarray:
        return self.classes.values[self.codes]

    @property
    def confidence(self) -> np.ndarray:
        """The probability of the predicted class."""
        return self.probabilities[np.arange(len(self.codes)), np.searchsorted(self.columns, self.codes)]

    @property
    def scored(self) -> np.ndarray:
        return (self.labels != UNLABELLED) & ~self.known

    @property
    def shown(self) -> Candidate:
        return self.candidate(self.shown_key)

    @property
    def result(self) -> Result:
        return self.results[self.shown_key]

    def candidate(self, key: str) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.key == key)

    def showing(self, key: str) -> "Answer":
        """With that candidate's predictions. The recommendation returns each known label as it is."""
        result = self.results[key]
        assert result.after is not None
        columns = recoded(result.after.model.classes, result.prepared.classes, self.classes)
        order = np.argsort(columns)
        answer = replace(
            self,
            shown_key=key,
            columns=columns[order],
            probabilities=result.after.probabilities[:, order],
            codes=self.candidate(key).predicted,
        )
        if key == RECOMMENDED and (known := self.known).any():  # a model cannot tell equal rows apart
            answer.probabilities[known] = one_hot(self.labels[known], answer.columns)
            answer = replace(answer, codes=np.where(known, self.labels, answer.codes))
        return replace(answer, shares=answer._estimated_shares())

    def _estimated_shares(self) -> Shares:
        estimates = [self.probabilities.mean(0)]
        for member in self.candidates:
            if member.weight and (result := self.results.get(member.key)) and result.after:
                own = np.zeros(len(self.class_names))
                columns = recoded(result.after.model.classes, result.prepared.classes, self.classes)
                own[columns] = result.after.probabilities.mean(0)
                estimates += [own[self.columns]] * (member.weight >= 0.25)
        counts = np.bincount(self.codes, minlength=len(self.class_names))[self.columns]
        names = [self.class_names[int(code)] for code in self.columns]
        return Shares.of(names, self.source_shares[self.columns], counts, estimates)

    def accuracy(self, candidate: Candidate, *, balanced: bool = False) -> float | None:
        if not self.scored.any():
            return None
        if balanced:
            return float(np.mean(list(self.recalls(candidate).values())))
        return float(np.mean((candidate.predicted == self.labels)[self.scored]))

    def recalls(self, candidate: Candidate) -> dict[int, float]:
        """By class code, over the rows that are scored."""
        truth = self.labels[self.scored]
        sizes, right = np.bincount(truth), np.bincount(truth, candidate.predicted[self.scored] == truth)
        return {int(code): float(right[code] / sizes[code]) for code in np.flatnonzero(sizes)}

    def baseline_accuracy(self) -> float | None:
        return self.accuracy(self.candidate(BASELINE))

    def majority_accuracy(self) -> float | None:
        """Of always naming the commonest class of the scored rows."""
        return (
            float(np.bincount(self.labels[self.scored]).max() / self.scored.sum())
            if self.scored.any()
            else None
        )

    def candidate_facts(self, candidate: Candidate) -> dict[str, Any]:
        blind = self.known.any() and candidate.key != RECOMMENDED and self.candidates[0].key != CHOSEN
        return {
            "title": candidate.title,
            "settings": {**candidate.settings, "parameters": dict(candidate.settings["parameters"])},
            "sources": [self.source_names[index] for index in self.used],
            "weight": candidate.weight,
            "circular": candidate.circular,
            "held_out": candidate.held_out,
            "known": float(np.mean((candidate.predicted == self.labels)[self.known])) if blind else None,
            "objection": candidate.objection or None,
            "accuracy": self.accuracy(candidate),
            "balanced_accuracy": self.accuracy(candidate, balanced=True),
        }
