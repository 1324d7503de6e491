"""A model's answer for some rows, and the labels that it is scored by."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from .._core import Classes, one_hot
from .._models import Blend, Model

if TYPE_CHECKING:
    from .base import Task


@dataclass(frozen=True, eq=False)
class Truth:
    """The labels of those predicted rows that no fit has seen."""

    rows: np.ndarray
    """Places among the predictions."""
    labels: np.ndarray
    """Class codes, or numbers."""
    population: int
    """How many rows they speak for."""
    unknown: tuple[str, ...] = ()
    """Classes that the predictions lack. Their codes follow those of the known ones."""
    fair: bool = True
    """Whether the rows are a random sample."""

    def __len__(self) -> int:
        return len(self.rows)

    def first(self, count: int) -> "Truth":
        return replace(self, rows=self.rows[:count], labels=self.labels[:count])


class Scores(Protocol):
    @property
    def figure(self) -> str:
        """The main score, as it is shown everywhere."""
        ...

    @property
    def beats_guessing(self) -> bool:
        """Whether it is better than always answering the commonest class, or the mean."""
        ...

    def facts(self) -> dict[str, float | None]: ...


@dataclass(frozen=True, eq=False)
class Predictions:
    task: "Task"
    classes: Classes
    columns: np.ndarray
    """The class code of each column of ``raw``."""
    raw: np.ndarray
    """The model's own scores."""
    values: np.ndarray
    """Class codes, or numbers."""
    title: str
    """Of the model."""
    model: Model | None = None
    probable: bool = True
    """Whether the probabilities are meant as such, and do not merely order the rows."""
    given: np.ndarray | None = None
    """True where a known label is returned in place of the model's answer."""
    truth: Truth | None = None

    @classmethod
    def of(
        cls,
        task: "Task",
        classes: Classes,
        model: Model,
        raw: np.ndarray,
        title: str,
        *,
        probable: bool = True,
    ) -> "Predictions":
        return cls(task, classes, model.classes, raw, task.decide(model.classes, raw), title, model, probable)

    def of_rows(self, rows: np.ndarray) -> "Predictions":
        """Unscored."""
        given = None if self.given is None else self.given[rows]
        return replace(self, raw=self.raw[rows], values=self.values[rows], given=given, truth=None)

    def against(self, truth: Truth) -> "Predictions":
        """The same, to be scored by those labels."""
        return replace(self, truth=truth if len(truth) else None)

    def returning(self, labels: np.ndarray, known: np.ndarray) -> "Predictions":
        """With each ``known`` row's label as it is: a model cannot tell equal rows apart."""
        return replace(self, values=np.where(known, labels, self.values), given=known)

    @cached_property
    def scores(self) -> Scores | None:
        """The one place where predictions meet test labels."""
        return None if self.truth is None else self.task.score(self, self.truth)

    @property
    def labels(self) -> np.ndarray:
        """As the user's own."""
        return self.task.spelled(self.values, self.classes)

    @cached_property
    def probabilities(self) -> np.ndarray | None:
        """One for each of ``columns``. Numbers have none."""
        if not self.task.has_classes:
            return None
        found = self.raw if self.model is None else self.model.probabilities(self.raw)
        if self.given is None:
            return found
        return np.where(self.given[:, None], one_hot(self.values, self.columns), found)

    @property
    def confidence(self) -> np.ndarray | None:
        """The probability of each prediction."""
        if self.probabilities is None:
            return None
        return self.probabilities[np.arange(len(self.values)), np.searchsorted(self.columns, self.values)]

    @property
    def half_width(self) -> float | None:
        return self.model.half_width if isinstance(self.model, Blend) else None

    @property
    def intervals_trusted(self) -> bool:
        """Whether target labels set their width."""
        return isinstance(self.model, Blend) and self.model.half_width is not None and self.model.trusted

    @property
    def intervals(self) -> np.ndarray | None:
        """Low and high for each row."""
        if self.half_width is None:
            return None
        unsure = np.ones(len(self.values)) if self.given is None else ~self.given
        return self.values[:, None] + np.outer(unsure, [-self.half_width, self.half_width])
