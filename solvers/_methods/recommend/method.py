"""Recommend as a method: it decides on an average or a blend, and is then that."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ..._core import Enough, Progress, ShiftlensError, listed
from ..._models import Blend, Learner, Model, check_threshold
from ..._numerics import trained_once
from ..average import GOAL, Average
from ..base import Method, Needs
from ..baselines import NaiveCombination
from ..blending import Blending
from ..decision import Decision
from ..member_cache import source_arrays
from ..members import MEMBERS
from ..problem import Problem
from ..recentring import ERASES_CHANGE
from ..record import Fit, Fitted
from .class_rule import decide_classes
from .number_rule import decide_numbers

_FEWEST_NUMBERS = 3
_KINDS = {"average": Average, "blend": Blending, "nc": NaiveCombination}


class Recommend(Method):
    """Try several methods and average those that suit the data, with nothing to tune."""

    fails_when = "It can lose where the class mix has changed, which the data alone cannot tell from a shift."
    parameters = GOAL
    _own_classifier = "Recommend"
    _estimates_target, _chooses = False, True
    decided: Decision | None = None
    """An earlier one for the same rows, which is then not made again."""

    def __init__(self, aim: Literal["accuracy", "balanced"] = "accuracy", threshold: float = 0.0) -> None:
        self.aim, self.threshold = aim, threshold

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        if lack := lacking_labels(problem):
            raise ShiftlensError(lack)
        goal = {"aim": self.aim, "threshold": self.threshold}
        if problem.target_values is not None:
            if goal != Recommend().get_params():
                raise ShiftlensError(
                    "An aim or a threshold is about classes, and does not apply to regression."
                )
            goal = {}
        elif self.threshold:
            check_threshold(len(np.unique(problem.labelled_sources()[1])), self.threshold)
        decision = self.decided or _decide(problem, progress)
        decision = replace(decision, parameters={**decision.parameters, **goal})
        fit = _KINDS[decision.method](**decision.parameters).adapt(problem, progress)

        def train(fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
            model = replace(fitted, fit=fit).train(classifier, progress)
            if isinstance(model, Blend) and model.half_width is None:
                return replace(model, half_width=decision.half_width, trusted=False)
            return model

        return replace(
            fit,
            notes=(*decision.notes, *(note for note in fit.notes if note is not ERASES_CHANGE)),
            summary=fit.summary if decision.complete else "stopped early",
            _trainer=train,
            _decision=decision,
        )

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return max(
            Needs.of(member.kind()).memory(source_rows, target_rows, width) for member in MEMBERS.values()
        )


def goal_parameters(aim: str, threshold: float | None) -> dict[str, Any]:
    """As users give them, where no threshold is None. Defaults are left out."""
    parameters: dict[str, Any] = {} if aim == "accuracy" else {"aim": aim}
    if threshold is not None:
        check_threshold(2, threshold)
        parameters["threshold"] = threshold
    return parameters


def lacking_labels(problem: Problem) -> str:
    """A sentence if the sources have too few to recommend anything, or else ""."""
    labels = problem.labelled_sources()[1]
    if problem.target_values is None:
        needed, found, enough = "source labels of two classes", len(np.unique(labels)), 2
    else:
        needed, found, enough = f"{_FEWEST_NUMBERS} source labels", len(labels), _FEWEST_NUMBERS
    if found >= enough:
        return ""
    return (
        f"Recommend needs {needed}, and found {found} in {listed(problem.source_names)}. "
        "If a label column was missed, name it with the reading option label."
    )


def _decide(problem: Problem, progress: Progress) -> Decision:
    rule, found = decide_classes if problem.target_values is None else decide_numbers, []

    def search() -> Decision:
        for decision in rule(problem, progress):
            found.append(decision)
        return found[-1]

    try:
        return trained_once((rule, problem.seed, problem._wide), source_arrays(problem), search)
    except Enough:
        return found[-1]
