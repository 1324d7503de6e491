"""What a run gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .._core import ShiftlensError
from .._methods import Fit, Fitted, Problem
from .._numerics import Trained
from .._tasks import Predictions, Task
from .leaderboard import Leaderboard
from .preparation import Prepared
from .preprocess import RECIPES
from .settings import Experiment, Settings


@dataclass(frozen=True, eq=False)
class Result:
    given: Experiment
    used: Sequence[int]
    """Which of its sources were learned from."""
    prepared: Prepared
    fitted: Fitted
    predictions: Predictions | None
    """None when there is no label to train on."""
    baseline: Predictions | None = None
    """Of a model for which nothing was fitted on the target."""
    rescaled: Predictions | None = None
    """Of the same model after the preprocessing, where that is fitted on the target."""
    baseline_settings: Settings | None = None
    """None where the baseline is the user's own model."""
    at_home: Predictions | None = None
    """That model's, of the sources."""
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    leaderboard: Leaderboard | None = None
    trained: Trained = field(default_factory=dict)
    found: dict[Any, Any] = field(default_factory=dict, init=False)
    """What has been worked out about it since."""

    @property
    def fit(self) -> Fit:
        return self.fitted.fit

    @property
    def adapted(self) -> Problem:
        return self.fitted.adapted

    @property
    def experiment(self) -> Experiment:
        """With the sources that were used."""
        return self.prepared.experiment

    @property
    def task(self) -> Task:
        return self.experiment.settings.task_kind

    def noting(self, notes: Sequence[str]) -> "Result":
        """With ``notes``, such as how its files were read, before its own."""
        noted = replace(self, notes=tuple(dict.fromkeys([*notes, *self.notes])))
        noted.found.update(self.found)
        return noted

    def pair(self) -> tuple[Predictions, Predictions]:
        """Before and after, for whatever cannot do without them."""
        if self.baseline is None or self.predictions is None:
            raise ShiftlensError("There are no predictions, as the sources have no labels.")
        return self.baseline, self.predictions


def recipe_of(prepared: Prepared, model: str) -> str:
    """The preprocessing and the model, in words."""
    settings, said = prepared.experiment.settings, [RECIPES[prepared.recipe].title]
    if prepared.reduction.matrix is not None:
        said.append(f"PCA to {prepared.problem.target.shape[1]}")
    if settings.source_per_class:
        said.append(f"{settings.source_per_class} source rows a class")
    return "; ".join([*said, model])
