"""Every plotted row of a run, the sources' first and the target's last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .._core import UNLABELLED, Scatter, row_numbers
from .._measures import Projection
from .._methods import OutlierScores
from .._pipeline import Prepared, Result
from .._project import COLOURINGS

Side = Literal["before", "after"]


@dataclass(frozen=True, eq=False)
class Samples:
    """Arrays hold a value for each sample. Class codes are UNLABELLED, and scores NaN, where unknown."""

    domain_names: tuple[str, ...]
    class_names: tuple[str, ...]
    row_names: tuple[Sequence[str] | None, ...]
    domain: np.ndarray
    row: np.ndarray
    number: np.ndarray
    """The row as users count it."""
    truth: np.ndarray
    tested: np.ndarray
    predicted: dict[Side, np.ndarray]
    outlier_score: np.ndarray
    is_outlier: np.ndarray

    @classmethod
    def of(cls, prepared: Prepared) -> "Samples":
        domains = prepared.experiment.domains
        domain = np.repeat(np.arange(len(domains)), [len(rows) for rows in prepared.rows])
        unknown = np.full(len(domain), UNLABELLED)
        return cls(
            tuple(given.name for given in domains),
            prepared.classes.names,
            tuple(given.row_names for given in domains),
            domain,
            np.concatenate(prepared.rows),
            np.concatenate([row_numbers(d)[rows] for d, rows in zip(domains, prepared.rows, strict=True)]),
            np.concatenate(prepared.truth),
            np.pad(prepared.tested, (len(domain) - len(prepared.tested), 0)),
            {"before": unknown, "after": unknown},
            np.full(len(domain), np.nan),
            np.zeros(len(domain), bool),
        )

    def completed(self, result: Result, outliers: OutlierScores | None) -> "Samples":
        predicted = dict(self.predicted)
        for side, outcome in zip(self.predicted, (result.before, result.after), strict=True):
            if outcome is not None:
                predicted[side] = predicted[side].copy()
                predicted[side][self.in_target] = outcome.predicted
        score, flagged = self.outlier_score.copy(), self.is_outlier.copy()
        if outliers is not None:
            score[~self.in_target] = np.concatenate(outliers.scores)
            flagged = score > np.array([*outliers.thresholds, np.inf])[self.domain]
        return replace(self, predicted=predicted, outlier_score=score, is_outlier=flagged)

    def __len__(self) -> int:
        return len(self.domain)

    @property
    def in_target(self) -> np.ndarray:
        return self.domain == len(self.domain_names) - 1

    def name(self, index: int) -> str:
        names = self.row_names[self.domain[index]]
        return "" if names is None else str(names[self.row[index]])

    def class_name(self, code: int) -> str:
        return "" if code == UNLABELLED else self.class_names[code]

    def describe(self, index: int, side: Side) -> str:
        score = self.outlier_score[index]
        facts = {
            "name": self.name(index),
            "class": self.class_name(self.truth[index]),
            "prediction": self.class_name(self.predicted[side][index]),
            "outlier score": ""
            if np.isnan(score)
            else f"{score:.3g}" + " (outlier)" * bool(self.is_outlier[index]),
        }
        where = f"{self.domain_names[self.domain[index]]}, row {self.number[index]}"
        return "\n".join([where, *(f"{what}: {value}" for what, value in facts.items() if value)])

    def scatter(self, view: Projection, side: Side, colouring: str, title: str = "") -> Scatter:
        colours, names = self._colours(side, colouring)
        *sources, target = self.domain_names
        return Scatter(
            f"{title or side.capitalize()}: {view.description}",
            view.x_label,
            view.y_label,
            view.points,
            self.domain,
            (*sources, target if target == "target" else f"{target} (target)"),
            colours,
            names or self.domain_names * (colours is self.domain),
            colour_label=COLOURINGS[colouring].lower(),
        )

    def _colours(self, side: Side, colouring: str) -> tuple[np.ndarray, tuple[str, ...]]:
        predicted = self.predicted[side]
        if colouring == "class":
            return self.truth, self.class_names
        if colouring == "prediction":
            return predicted, self.class_names
        if colouring == "error":
            scored = self.tested & (predicted != UNLABELLED)
            return np.where(scored, predicted != self.truth, UNLABELLED), ("right", "wrong")
        return self.outlier_score if colouring == "outlier" else self.domain, ()
