"""Everything that decides a result, frozen."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal

import numpy as np

from .._core import Domain, Fixable, Remedy, ShiftlensError, TaskInDoubt, task_doubt
from .._measures import ColumnChange
from .._methods import Choice, Method, Needs, Number, as_method, method_entry, methods, title_of
from .._models import Learner
from .._tasks import TASK_KINDS, Task
from .preprocess import RECIPES


@dataclass(frozen=True)
class Settings:
    """These names are stored in project files."""

    method: Any = "auto"
    """An id. The library may give an estimator here and as the classifier, which no file can hold."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The method's, where they differ from its defaults."""
    preprocess: str = "auto"
    classifier: Any = "1nn"
    C: float = 1.0
    source_per_class: int = 0
    """Labelled source rows drawn from each class; 0 takes them all."""
    target_per_class: int | Literal["all"] = 0
    """Labelled target rows of each class that training may use. The rest serve for scoring only."""
    max_rows: int = 0
    """Rows drawn from each domain; 0 takes them all."""
    pca: int = 0
    """Reduce the preprocessed features to this many principal directions; 0 keeps them."""
    seed: int = 0
    task: str = "auto"
    """A key of TASK_KINDS. "auto" is classification, unless the labels look like a quantity: an error."""
    regressor: Any = "ridge"
    """In regression it takes the classifier's place, and counts "per class" are of all rows."""
    shares: Mapping[Any, float] | Literal["source", "labels"] | None = None
    """The target's class mix: by class, like the sources', as its known labels say, or unknown."""
    stop_after: int = 0
    """An iterative method's result is that of this iteration; 0 lets it run to its end."""

    def check(self) -> None:
        self.build_method()
        Choice("preprocess", "", "", ("auto", *RECIPES)).check(self.preprocess)
        Choice("task", "", "", ("auto", *TASK_KINDS)).check(self.task)
        for task in TASK_KINDS.values():
            option, model = task.model_option, getattr(self, task.model_option)
            if isinstance(model, str):
                Choice(option, "", "", tuple(task.learner.built_in())).check(model)
            elif isinstance(model, type) or not all(
                hasattr(model, name) for name in ("fit", "predict", "get_params")
            ):
                raise ShiftlensError(f"{option} must be an id or a scikit-learn {option}, not {model!r}.")
        if not (isinstance(self.regressor, str) and isinstance(self.classifier, str)):
            self._check_estimators()
        Number("C", "", "", 0, 0).check(self.C)
        self._check_shares()
        for name in ("source_per_class", "target_per_class", "max_rows", "pca", "seed", "stop_after"):
            if (name, getattr(self, name)) != ("target_per_class", "all"):
                Number(name, "", "", 0, 0, least=0, integer=True).check(getattr(self, name))

    def _check_estimators(self) -> None:
        from sklearn.base import ClassifierMixin, RegressorMixin  # slow to import

        if isinstance(self.regressor, ClassifierMixin):
            raise ShiftlensError(f"{type(self.regressor).__name__} predicts classes, and not numbers.")
        if isinstance(self.classifier, RegressorMixin):
            raise Fixable(
                f"{type(self.classifier).__name__} is a regressor.",
                Remedy("Predict the labels as numbers", "task", "regression"),
            )

    def _check_shares(self) -> None:
        if self.shares is None:
            return
        if self.predicts_numbers:
            raise Fixable(
                "A class mix is about classes, and does not apply to regression.",
                Remedy("Leave it unknown", "shares", None),
            )
        if isinstance(self.shares, Mapping):
            for name, share in self.shares.items():
                Number(f"The share of {name}", "", "", 0, 0, least=0).check(share)
        elif self.shares not in ("source", "labels"):
            raise ShiftlensError(
                f'shares must give a share by class, or be "source" or "labels", not {self.shares!r}.'
            )

    def build_method(self) -> Method:
        if isinstance(self.method, str):
            return method_entry(self.method).build(self.parameters)
        from sklearn.base import clone  # slow to import

        return as_method(clone(self.method).set_params(**self.parameters) if self.parameters else self.method)  # pyright: ignore[reportAttributeAccessIssue]

    def build_classifier(self, labels: np.ndarray | None = None) -> Learner:
        """Or the regressor, if that is the task's model."""
        task = self.task_kind
        return task.learner(getattr(self, task.model_option), self.C, self.seed, labels)

    @property
    def task_kind(self) -> Task:
        return TASK_KINDS.get(self.task, TASK_KINDS["classification"])

    @property
    def predicts_numbers(self) -> bool:
        return self.task == "regression"

    def with_regressor(self, regressor: Any) -> "Settings":
        """As callers give it: naming one chooses regression, where a classifier that is set serves as one."""
        if regressor is not None:
            return replace(self, regressor=regressor, task="regression" if self.task == "auto" else self.task)
        if self.predicts_numbers and self.classifier != Settings.classifier:
            return replace(self, regressor=self.classifier, classifier=Settings.classifier)
        return self

    @property
    def method_title(self) -> str:
        """That of a plug-in that is not loaded is its id."""
        if not isinstance(self.method, str):
            return title_of(self.method)
        return methods()[self.method].title if self.method in methods() else self.method

    @property
    def classifier_title(self) -> str:
        """Of the classifier after adaptation."""
        return Needs.of(self.build_method()).own_classifier or self.build_classifier().title

    def as_json(self) -> dict[str, Any]:
        """Those of regression, the class mix and a kept iteration are left out at their defaults."""
        unused = [
            name
            for name in ("task", "regressor", "shares", "stop_after")
            if getattr(self, name) == getattr(Settings, name)
        ]
        return {name: value for name, value in asdict(self).items() if name not in unused}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], plugins: Container[str] = ()) -> "Settings":
        """The parameters of ``plugins`` are checked when they run, as they may not be loaded yet."""
        if unknown := set(stored) - {setting.name for setting in fields(cls)}:
            raise ShiftlensError(f"There is no setting {sorted(unknown)[0]!r}.")
        settings = cls(**stored)
        (replace(settings, method="nc", parameters={}) if settings.method in plugins else settings).check()
        return settings


@dataclass(frozen=True, eq=False)
class Split:
    """Row indices, from 0, into the domains as given."""

    source_train: tuple[np.ndarray, ...]
    target_train: np.ndarray
    target_test: np.ndarray | None = None
    """None tests on every other labelled target row."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """Raw domains with all their labels, and what to do with them."""

    sources: tuple[Domain, ...]
    target: Domain
    settings: Settings = field(default_factory=Settings)
    split: Split | None = None
    """In place of the one that the settings would draw."""
    excluded: tuple[frozenset[int], ...] = ()
    """Rows to leave out: none, or a set for each source and then the target's."""
    labels: Mapping[int, Any] = field(default_factory=dict)
    """What the user says that target rows are, by index. Training uses these, whatever the settings."""
    rerun: Callable[[Mapping[int, ColumnChange]], Mapping[str, np.ndarray]] | None = None
    """The outputs of the user's own model, for the target with those columns put back."""

    @property
    def doubt(self) -> TaskInDoubt | None:
        """If nobody has chosen the task, and the labels may be a quantity."""
        if self.settings.task != "auto":
            return None
        return task_doubt(self.sources)

    @property
    def domains(self) -> tuple[Domain, ...]:
        return (*self.sources, self.target)

    def with_sources(self, used: Sequence[int]) -> "Experiment":
        """With only the sources of those indices."""
        if len(used) == len(self.sources):
            return self
        excluded = self.excluded and tuple(self.excluded[index] for index in (*used, -1))
        return replace(self, sources=tuple(self.sources[index] for index in used), excluded=excluded)

    def with_settings(self, **changes: Any) -> "Experiment":
        return replace(self, settings=replace(self.settings, **changes))

    def check(self) -> None:
        """What can be told without looking at the features."""
        if not self.sources:
            raise ShiftlensError("At least one source domain is needed.")
        if doubt := self.doubt:
            raise doubt
