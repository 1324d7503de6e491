"""What is predicted, classes or numbers: all that the pipeline does differently for the two."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .._core import (
    UNLABELLED,
    Classes,
    Domain,
    Errors,
    Fixable,
    Remedy,
    label_values,
    listed,
    quantity_name,
    task_doubt,
)
from .._methods import Method
from .._models import CLASSIFIERS, REGRESSORS, Classifier, ClassifierEntry, Model, Regressor
from .preprocess import choose_recipe
from .safety import safe_recipe
from .scoring import Outcome


@dataclass(frozen=True, eq=False)
class Labels:
    """Of several domains. Numbers count as one class, so whatever draws or hides rows serves both tasks."""

    classes: Classes
    codes: list[np.ndarray]
    values: list[np.ndarray] | None = None
    """For regression: floats, with NaN where the code is UNLABELLED."""


class Task(ABC):
    title: ClassVar[str]
    model_option: ClassVar[str]
    """The setting that chooses among ``models``."""
    models: ClassVar[Mapping[str, ClassifierEntry]]
    learner: ClassVar[type[Classifier]]

    @abstractmethod
    def labels(self, domains: Sequence[Domain]) -> Labels: ...

    @abstractmethod
    def automatic_recipe(
        self, whole: Sequence[Domain], in_play: Sequence[Domain]
    ) -> tuple[str, Sequence[str]]:
        """The preprocessing, with notes on why."""

    @abstractmethod
    def check_method(self, method: Method, title: str) -> None:
        """Raises for one that cannot serve this task."""

    @abstractmethod
    def notes(self, labels: Labels, domains: Sequence[Domain]) -> list[str]:
        """What bears on reading the scores. ``domains`` ends with the target."""

    @abstractmethod
    def outcome(self, model: Model, scores: np.ndarray, truth: np.ndarray, tested: np.ndarray) -> Outcome:
        """``truth`` holds the target's codes, or its values."""

    @abstractmethod
    def spelled(self, predicted: np.ndarray, classes: Classes) -> np.ndarray:
        """An Outcome's predictions as the user's own labels."""


class Classification(Task):
    title, model_option, models, learner = "Classes", "classifier", CLASSIFIERS, Classifier

    def labels(self, domains: Sequence[Domain]) -> Labels:
        classes = Classes.of([domain.y for domain in domains], [domain.class_names for domain in domains])
        return Labels(classes, [classes.encode(domain.y, domain.X.shape[0]) for domain in domains])

    def automatic_recipe(
        self, whole: Sequence[Domain], in_play: Sequence[Domain]
    ) -> tuple[str, Sequence[str]]:
        return safe_recipe(choose_recipe(whole), in_play)

    def check_method(self, method: Method, title: str) -> None:
        if reason := method.needs_numbers():
            raise Fixable(
                f"{title} cannot predict classes: {reason}.",
                Remedy("Predict the labels as numbers", "task", "regression"),
            )

    def notes(self, labels: Labels, domains: Sequence[Domain]) -> list[str]:
        in_sources = set(np.unique(np.concatenate(labels.codes[:-1])).tolist()) - {UNLABELLED}
        in_target = set(np.unique(labels.codes[-1]).tolist()) - {UNLABELLED}
        if not in_sources or not in_target:
            return []
        return [
            f"{sentence}: {listed([labels.classes.names[code] for code in sorted(codes)], 8)}."
            for codes, sentence in (
                (in_target - in_sources, f"Classes of {domains[-1].name} that no source has"),
                (in_sources - in_target, f"Source classes missing from the labels of {domains[-1].name}"),
            )
            if codes
        ]

    def outcome(self, model: Model, scores: np.ndarray, truth: np.ndarray, tested: np.ndarray) -> Outcome:
        predicted = model.classes[scores.argmax(1)]
        if not tested.any():
            return Outcome(model, scores, predicted)
        right, sizes = (predicted == truth)[tested], np.bincount(truth[tested])
        by_class = np.bincount(truth[tested], right)[sizes > 0] / sizes[sizes > 0]
        return Outcome(model, scores, predicted, float(right.mean()), float(by_class.mean()))

    def spelled(self, predicted: np.ndarray, classes: Classes) -> np.ndarray:
        return classes.values[predicted]


class Regression(Task):
    title, model_option, models, learner = "Numbers", "regressor", REGRESSORS, Regressor

    def labels(self, domains: Sequence[Domain]) -> Labels:
        values = [label_values(domain) for domain in domains]
        codes = [np.where(np.isnan(own), UNLABELLED, 0) for own in values]
        return Labels(Classes(np.zeros(1, int), (quantity_name(domains),)), codes, values)

    def automatic_recipe(
        self, whole: Sequence[Domain], in_play: Sequence[Domain]
    ) -> tuple[str, Sequence[str]]:
        """Scaling each domain alone would erase a true change in the label's mean, unasked."""
        return "none" if choose_recipe(whole) == "none" else "standard", ()

    def check_method(self, method: Method, title: str) -> None:
        if reason := method.needs_classes():
            raise Fixable(
                f"{title} cannot predict numbers: {reason}.", Remedy("Use recentring", "method", "recentre")
            )

    def notes(self, labels: Labels, domains: Sequence[Domain]) -> list[str]:
        assert labels.values is not None
        *sources, target = (
            set(zip(() if domain.row_names is None else domain.row_names, values.tolist(), strict=False))
            for domain, values in zip(domains, labels.values, strict=True)
        )
        seen = len(target & set().union(*sources))
        # A few rows that are merely numbered alike may share a label by chance.
        return [
            f"{seen:,} rows of {domains[-1].name} have the id and the label of a source row. The model "
            "has seen those samples, so expect larger errors on new ones."
        ] * (seen > 0.2 * len(target))

    def outcome(self, model: Model, scores: np.ndarray, truth: np.ndarray, tested: np.ndarray) -> Outcome:
        return Outcome(model, scores, scores[:, 0], errors=Errors.of(scores[tested, 0], truth[tested]))

    def spelled(self, predicted: np.ndarray, classes: Classes) -> np.ndarray:
        return predicted


TASK_KINDS: dict[str, Task] = {"classification": Classification(), "regression": Regression()}


def likely_task(task: str, domains: Sequence[Domain]) -> str:
    """A key of TASK_KINDS, for the views that train nothing and so need not ask."""
    if task != "auto":
        return task
    return "regression" if (doubt := task_doubt(domains)) and doubt.certain else "classification"
