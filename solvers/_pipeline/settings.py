"""Everything that decides a result, frozen."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

import numpy as np

from .._classifiers import CLASSIFIERS, Classifier
from .._core import Domain, ShiftlensError
from .._methods import Choice, Method, Number, method_entry
from .preprocess import RECIPES


@dataclass(frozen=True)
class Settings:
    """These names are stored in project files."""

    method: str = "rdalr"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The method's, where they differ from its defaults."""
    preprocess: str = "auto"
    classifier: str = "1nn"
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

    def check(self) -> None:
        self.build_method()
        Choice("preprocess", "", "", ("auto", *RECIPES)).check(self.preprocess)
        Choice("classifier", "", "", tuple(CLASSIFIERS)).check(self.classifier)
        Number("C", "", "", 0, 0).check(self.C)
        for name in ("source_per_class", "target_per_class", "max_rows", "pca", "seed"):
            if (name, getattr(self, name)) != ("target_per_class", "all"):
                Number(name, "", "", 0, 0, least=0, integer=True).check(getattr(self, name))

    def build_method(self) -> Method:
        return method_entry(self.method).build(self.parameters)

    def build_classifier(self) -> Classifier:
        return Classifier(self.classifier, self.C)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Settings":
        if unknown := set(stored) - {setting.name for setting in fields(cls)}:
            raise ShiftlensError(f"There is no setting {sorted(unknown)[0]!r}.")
        settings = cls(**stored)
        settings.check()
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

    @property
    def domains(self) -> tuple[Domain, ...]:
        return (*self.sources, self.target)
