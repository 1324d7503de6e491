"""All that differs between predicting classes and predicting numbers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np

from .._core import Classes, Domain, Fixable
from .._models import Learner
from .predictions import Predictions, Scores, Truth


@dataclass(frozen=True, eq=False)
class Labels:
    """Of several domains. Numbers count as one class, so whatever draws or hides rows serves both tasks."""

    classes: Classes
    codes: list[np.ndarray]
    values: list[np.ndarray] | None = None
    """For regression: floats, with NaN where the code is UNLABELLED."""


class Suits(Protocol):
    def needs_classes(self) -> str: ...
    def needs_numbers(self) -> str: ...


class Checked(Protocol):
    """An audit's result."""

    @property
    def estimate(self) -> tuple[float, float, float] | None:
        """The score and the ends of its 95% interval, in the unit of the task's ``score_axis``."""
        ...

    @property
    def figure(self) -> str: ...


class Task(ABC):
    key: ClassVar[str]
    title: ClassVar[str]
    has_classes: ClassVar[bool]
    model_option: ClassVar[str]
    """The setting that chooses the ``learner``'s kind."""
    learner: ClassVar[type[Learner]]
    score_name: ClassVar[str]
    score_axis: ClassVar[str]
    fifty_tell: ClassVar[str]
    """What an audit of 50 rows tells."""

    @abstractmethod
    def labels(self, domains: Sequence[Domain]) -> Labels: ...

    @abstractmethod
    def refusal(self, method: Suits, title: str) -> Fixable | None:
        """For a method that cannot serve this task."""

    @abstractmethod
    def notes(self, labels: Labels, domains: Sequence[Domain]) -> list[str]:
        """What bears on reading the scores. ``domains`` ends with the target."""

    @abstractmethod
    def decide(self, columns: np.ndarray, raw: np.ndarray) -> np.ndarray:
        """The predictions, from a model's scores."""

    @abstractmethod
    def spelled(self, values: np.ndarray, classes: Classes) -> np.ndarray:
        """Predictions as the user's own labels."""

    @abstractmethod
    def typed(self, labels: np.ndarray, classes: Classes) -> np.ndarray:
        """Labels as people type them, spelled as the data spells them."""

    @abstractmethod
    def encoded(self, labels: np.ndarray, classes: Classes) -> tuple[np.ndarray, tuple[str, ...]]:
        """The inverse of ``spelled``, and the names of the classes that had to be added."""

    @abstractmethod
    def score(self, predictions: Predictions, truth: Truth) -> Scores: ...

    @abstractmethod
    def audit(self, predictions: Predictions, truth: Truth) -> Any:
        """A `Checked`: the scores of a sample, with an interval."""

    @abstractmethod
    def losses(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """What each prediction costs."""

    @abstractmethod
    def guess(self, labels: np.ndarray) -> np.ndarray:
        """The best that one answer for all rows can do."""

    @abstractmethod
    def guess_in_words(self, predictions: Predictions) -> str:
        """As "always answering ...", with its score."""

    @abstractmethod
    def change(self, before: Any, after: Any) -> str:
        """Between two Scores, from their figures as shown."""

    @abstractmethod
    def remarks(self, before: Predictions, after: Predictions) -> list[str]:
        """What the main score leaves unsaid."""

    @abstractmethod
    def movement(self, before: Predictions, after: Predictions) -> tuple[str, str]:
        """With no label to score: a figure of what adapting did, and what it is of."""

    @abstractmethod
    def warnings(self, predictions: Predictions, source_labels: np.ndarray) -> list[str]:
        """What is amiss with any method's predictions, as far as it shows without target labels."""

    def truth(self, rows: np.ndarray, labels: np.ndarray, classes: Classes, population: int) -> Truth:
        """From ``labels`` as the user has them."""
        encoded, unknown = self.encoded(self.typed(labels, classes), classes)
        return Truth(rows, encoded, population, unknown)
