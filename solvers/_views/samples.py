"""Every plotted row of a run, the sources' first and the target's last."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np
from scipy import sparse

from .._core import UNLABELLED, Domain, Media, folded, number_text, row_numbers, shown_media
from .._methods import OutlierScores
from .._pipeline import Prepared, Result
from .._tasks import Errors, Predictions, Tone

Side = Literal["before", "after"]
_MOST_CLASSES = 5


@dataclass(frozen=True, eq=False)
class Samples(ABC):
    """Arrays hold a value for each sample. Class codes are UNLABELLED, and scores NaN, where unknown."""

    unknown: ClassVar[float]
    noun: ClassVar[str]
    moves: ClassVar[tuple[str, str]]
    """What is said of the rows that ``moved``."""

    domain_names: tuple[str, ...]
    class_names: tuple[str, ...]
    domains: tuple[Domain, ...]
    """As they were loaded, with all their rows."""
    domain: np.ndarray
    row: np.ndarray
    number: np.ndarray
    """The row as users count it."""
    truth: np.ndarray
    tested: np.ndarray
    predicted: dict[Side, np.ndarray]
    outlier_score: np.ndarray
    is_outlier: np.ndarray
    unusual: np.ndarray | None = None
    """How unlike the other side each is. It is found only when someone asks."""

    @classmethod
    def of(cls, prepared: Prepared) -> "Samples":
        domains = prepared.experiment.domains
        domain = np.repeat(np.arange(len(domains)), [len(rows) for rows in prepared.rows])
        kind = ClassSamples if prepared.values is None else NumberSamples
        unknown = np.full(len(domain), kind.unknown)
        return kind(
            tuple(given.name for given in domains),
            prepared.classes.names,
            domains,
            domain,
            np.concatenate(prepared.rows),
            np.concatenate([row_numbers(d)[rows] for d, rows in zip(domains, prepared.rows, strict=True)]),
            np.concatenate(prepared.values or prepared.truth),
            np.pad(prepared.tested, (len(domain) - len(prepared.tested), 0)),
            {"before": unknown, "after": unknown},
            np.full(len(domain), np.nan),
            np.zeros(len(domain), bool),
        )

    def completed(self, result: Result | None, outliers: OutlierScores | None) -> "Samples":
        predicted: dict[Side, np.ndarray] = {
            "before": self.spread(result and result.baseline),
            "after": self.spread(result and result.predictions),
        }
        score, flagged = self.outlier_score.copy(), self.is_outlier.copy()
        if outliers is not None:
            score[~self.in_target] = np.concatenate(outliers.scores)
            flagged = score > np.array([*outliers.thresholds, np.inf])[self.domain]
        return replace(self, predicted=predicted, outlier_score=score, is_outlier=flagged)

    def spread(self, predictions: Predictions | None) -> np.ndarray:
        """The target's predictions, with the sources' rows unknown."""
        values = np.full(len(self), self.unknown)
        if predictions is not None:
            values[self.in_target] = predictions.values
        return values

    def __len__(self) -> int:
        return len(self.domain)

    @property
    def in_target(self) -> np.ndarray:
        return self.domain == len(self.domain_names) - 1

    def name(self, index: int) -> str:
        names = self.domains[self.domain[index]].row_names
        return "" if names is None else str(names[self.row[index]])

    def media(self, index: int) -> Media | None:
        """Of that sample's domain."""
        return shown_media(self.domains[self.domain[index]], self.domains)

    def keys(self) -> np.ndarray:
        """A number for each sample that means the same row in any other Samples of these domains."""
        return (self.domain.astype(np.int64) << 32) + self.row

    @abstractmethod
    def moved(self, right: bool) -> np.ndarray:
        """The rows that adapting put ``right``, or else put wrong."""

    @abstractmethod
    def known(self, labels: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def label_text(self, label: Any) -> str: ...

    @abstractmethod
    def tone(self, index: int, side: Side) -> Tone:
        """Of that prediction."""

    @abstractmethod
    def scores_of(self, rows: np.ndarray) -> list[tuple[str, str]]:
        """How well those rows were predicted, by name."""

    @abstractmethod
    def labels_of(self, rows: np.ndarray) -> list[tuple[str, str]]:
        """What those rows truly are, in brief."""

    @abstractmethod
    def agreement(self, other: "Samples") -> str:
        """With another run on the same target rows."""

    def outlier_text(self, index: int) -> str:
        if np.isnan(score := self.outlier_score[index]):
            return ""
        return f"{score:.3g} (outlier)" if self.is_outlier[index] else f"{score:.3g}"

    def describe(self, index: int, side: Side) -> str:
        facts = {
            "name": self.name(index),
            self.noun: self.label_text(self.truth[index]),
            "prediction": self.label_text(self.predicted[side][index]),
            "outlier score": self.outlier_text(index),
        }
        where = f"{self.domain_names[self.domain[index]]}, row {self.number[index]}"
        return "\n".join([where, *(f"{what}: {value}" for what, value in facts.items() if value)])


class ClassSamples(Samples):
    """Labels are class codes."""

    unknown, noun, moves = UNLABELLED, "class", ("put wrong", "put right")

    def moved(self, right: bool) -> np.ndarray:
        before, after = (predicted == self.truth for predicted in self.predicted.values())
        return self.tested & (before != after) & (after == right)

    def known(self, labels: np.ndarray) -> np.ndarray:
        return labels != UNLABELLED

    def label_text(self, label: Any) -> str:
        return "" if label == UNLABELLED else self.class_names[label]

    def tone(self, index: int, side: Side) -> Tone:
        predicted, truth = self.predicted[side][index], self.truth[index]
        return "even" if UNLABELLED in (predicted, truth) else "gain" if predicted == truth else "loss"

    def scores_of(self, rows: np.ndarray) -> list[tuple[str, str]]:
        return [
            (f"Right {side}", f"{np.mean(predicted[scored] == self.truth[scored]):.0%}")
            for side, predicted in self.predicted.items()
            if (scored := rows & self.tested & self.known(predicted)).any()
        ]

    def labels_of(self, rows: np.ndarray) -> list[tuple[str, str]]:
        counts = Counter(self.truth[rows & self.known(self.truth)].tolist()).most_common(_MOST_CLASSES)
        return [(f"Class {self.label_text(code)}", f"{count:,}") for code, count in counts]

    def agreement(self, other: "Samples") -> str:
        a, b = ([s.label_text(label) for label in s.predicted["after"][s.in_target]] for s in (self, other))
        return f"The two agree on {np.mean(np.equal(a, b)):.1%} of the target's predictions."


class NumberSamples(Samples):
    """Of a regression: labels are floats, NaN where unknown, and the one class name is the quantity's."""

    unknown, noun, moves = np.nan, "value", ("further off", "brought closer")

    def known(self, labels: np.ndarray) -> np.ndarray:
        return ~np.isnan(labels)

    def label_text(self, label: Any) -> str:
        return number_text(label, 5)

    def residuals(self, side: Side) -> np.ndarray:
        return np.where(self.tested, self.predicted[side] - self.truth, np.nan)

    def errors(self, side: Side, rows: np.ndarray | bool = True) -> Errors | None:
        scored = rows & self.known(self.residuals(side))
        return Errors.of(self.predicted[side][scored], self.truth[scored])

    def moved(self, right: bool) -> np.ndarray:
        """By more than a tenth of the labels' spread."""
        gain = np.abs(self.residuals("before")) - np.abs(self.residuals("after"))
        least = 0.1 * self.truth[self.tested].std() if self.tested.any() else 0
        return (gain if right else -gain) > least

    def tone(self, index: int, side: Side) -> Tone:
        if side == "before":
            return "even"
        return "gain" if self.moved(True)[index] else "loss" if self.moved(False)[index] else "even"

    def scores_of(self, rows: np.ndarray) -> list[tuple[str, str]]:
        found = {side: errors.texts() for side in self.predicted if (errors := self.errors(side, rows))}
        return [
            (f"{name} {side}", found[side][key])
            for key, name in (("RMSE", "RMSE"), ("bias", "Bias"))
            for side in found
        ]

    def labels_of(self, rows: np.ndarray) -> list[tuple[str, str]]:
        values = self.truth[rows & self.known(self.truth)]
        return (
            [("True values", f"{number_text(values.min())} to {number_text(values.max())}")]
            if len(values)
            else []
        )

    def agreement(self, other: Samples) -> str:
        a, b = (s.predicted["after"][s.in_target] for s in (self, other))
        return f"Their predictions differ by {number_text(np.abs(a - b).mean(), 3)} on average."


def feature_names(domain: Domain) -> Sequence[str]:
    return domain.feature_names or [f"column {number + 1}" for number in range(domain.X.shape[1])]


def column_values(samples: Samples, name: str) -> np.ndarray | None:
    """Each sample's value as loaded: floats, or text with None for blank. None unless every domain has it."""
    parts = [_column(domain, name) for domain in samples.domains] if name else [None]
    if any(part is None for part in parts):
        return None
    return np.concatenate(
        [part[samples.row[samples.domain == at]] for at, part in enumerate(parts) if part is not None]
    )


def _column(domain: Domain, name: str) -> np.ndarray | None:
    if name in domain.provenance.categorical:
        return domain.provenance.categorical[name]
    names = list(feature_names(domain))
    if name not in names:
        names, name = [folded(own) for own in names], folded(name)
    if name not in names:
        return None
    column = domain.X[:, [names.index(name)]]
    return (column.toarray() if sparse.issparse(column) else column)[:, 0].astype(float)
