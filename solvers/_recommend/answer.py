"""What a search found, in the form that the window, the command line and the library all show."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._core import UNLABELLED, Classes, Curves, Domain, Series, listed, row_numbers, write_table
from .._measures import FEWEST_ROWS, FeatureShift, Shift
from .._pipeline import Experiment
from .choice import Candidate, objection
from .situation import Shares, Situation
from .sources import SourceReport
from .validation import share_right

RANKING_CAVEAT = (
    "The first is chosen for the reason above. The rest are ranked by their evidence, "
    "which is not an estimate of accuracy on the target."
)
EVIDENCE = {
    "circular": ("Circular", "Held-out source rows labelled right from the target's predicted labels"),
    "held_out": ("Held out", "Held-out source rows labelled right from the other source rows"),
    "known": ("Known labels", "Known target labels predicted right in cross-validation"),
}


@dataclass(frozen=True, eq=False)
class Answer:
    """Arrays have an entry for each of ``rows``, the target's rows that were in play."""

    experiment: Experiment
    rows: np.ndarray
    classes: Classes
    known: np.ndarray
    """True where training could use the row's label."""
    truth: np.ndarray
    """The class code of each row that is scored, and UNLABELLED elsewhere."""
    ranked: tuple[Candidate, ...]
    reason: str
    situation: Situation
    codes: np.ndarray
    """The first candidate's predictions, but for the known labels."""
    confidence: np.ndarray
    to_label: np.ndarray
    """Positions in ``rows``, the most useful first."""
    before: Shift | None
    after: Shift | None
    features: tuple[FeatureShift, ...]
    source_report: SourceReport | None
    notes: tuple[str, ...]
    complete: bool

    @property
    def predictions(self) -> np.ndarray:
        return self.classes.values[self.codes]

    @property
    def numbers(self) -> np.ndarray:
        return row_numbers(self.experiment.target)[self.rows]

    def sources_of(self, candidate: Candidate) -> tuple[Domain, ...]:
        sources, chosen = self.experiment.sources, candidate.plan.sources
        return sources if chosen is None else tuple(sources[index] for index in chosen)

    def accuracy(self, candidate: Candidate) -> float | None:
        scored = self.truth != UNLABELLED
        return (
            float(np.mean(candidate.guess.predicted[scored] == self.truth[scored])) if scored.any() else None
        )

    def baseline_accuracy(self) -> float | None:
        return next(
            self.accuracy(candidate) for candidate in self.ranked if candidate.plan.key == "unadapted"
        )

    def candidate_facts(self, candidate: Candidate) -> dict[str, Any]:
        return {
            "title": candidate.plan.title,
            "settings": candidate.plan.settings.as_json(),
            "sources": [source.name for source in self.sources_of(candidate)],
            **{name: share_right(getattr(candidate.evidence, name)) for name in EVIDENCE},
            "objection": objection(candidate.plan, self.situation) or None,
            "accuracy": self.accuracy(candidate),
        }

    def headline(self) -> str:
        plan = self.ranked[0].plan
        return f"{'Recommended' if self.complete else 'Best so far'}: {plan.title} ({plan.recipe()})"

    def label_use(self) -> str:
        """What became of the target's labels."""
        known, scored = int(self.known.sum()), int(np.sum(self.truth != UNLABELLED))
        used = f"{known:,} target labels were used to train and to choose." if known else ""
        accuracy = self.accuracy(self.ranked[0])
        if accuracy is None:
            return used or "The target has no labels, so its accuracy is unknown."
        return (
            f"{used} {scored:,} {'others' if known else 'target labels'} served for scoring only: "
            f"accuracy {accuracy:.1%}, against {self.baseline_accuracy():.1%} with no adaptation."
        ).lstrip()

    def shift_lines(self) -> list[str]:
        if self.before is None:
            return [f"Measuring the shift needs {FEWEST_ROWS} rows on each side."]
        after = [] if self.after is None else [f"After adaptation: {self.after.in_words()}"]
        return [f"Before adaptation: {self.before.in_words()}", *after]

    def warnings(self) -> list[str]:
        shares = self.situation.shares
        if shares is None or not self.situation.skewed or self.situation.few_rows:
            return []
        gains = shares.target - shares.source
        grown = [
            f"{self.classes.names[shares.classes[at]]} ({shares.source[at]:.0%} to {shares.target[at]:.0%})"
            for at in np.argsort(-gains)[:3]
            if gains[at] > gains.max() / 4
        ]
        return [
            f"The class shares seem to differ. The target is predicted to have more of {listed(grown)}. "
            "A large shift can look the same."
        ]

    def shares_chart(self) -> Curves:
        shares = self.situation.shares
        assert isinstance(shares, Shares)
        x = np.arange(len(shares.classes))
        bars = (
            Series("source labels", x, 100 * shares.source, "bars"),
            Series("target, estimated", x, 100 * shares.target, "bars"),
        )
        names = tuple(self.classes.names[code] for code in shares.classes)
        return Curves("Class shares", "class", "% of rows", bars, x_names=names)

    def save(self, path: Path) -> None:
        """A row for each target row, in its order: .csv, .npz or .mat."""
        target, columns = self.experiment.target, {"row": self.numbers}
        if target.row_names is not None:
            columns["name"] = np.asarray(target.row_names)[self.rows]
        if target.y is not None:
            columns["label"] = target.y[self.rows]
        priority = np.full(len(self.rows), None)
        priority[self.to_label] = range(1, len(self.to_label) + 1)
        extra = {
            "prediction": self.predictions,
            "confidence": self.confidence.round(4),
            "label_next": priority,
        }
        write_table(columns | extra, path)
