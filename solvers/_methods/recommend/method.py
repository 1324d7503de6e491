"""Recommend as a method: it decides on an average or a blend, and is then that."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from ..._core import UNLABELLED, Enough, Progress, ShiftlensError, listed
from ..._models import Blend, Learner, Model, check_threshold
from ..._numerics import trained_once
from ..average import Average
from ..base import Method, Needs
from ..baselines import NaiveCombination
from ..blending import Blending
from ..decision import Decision
from ..goal import GOAL
from ..member_cache import source_arrays
from ..members import MEMBERS
from ..problem import Problem
from ..recentring import ERASES_CHANGE
from ..record import Fit, Fitted
from .class_rule import decide_classes
from .number_rule import decide_numbers

_FEWEST_NUMBERS = 3
_OWN_IN_AVERAGE, _OWN_IN_BLEND = 0.33, 0.5
"""The members' weights sum to 1, so the user's model has a quarter of an average, and half of a blend."""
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
        parameters = {**decision.parameters, **_for_what_is_known(decision, problem), **goal}
        fit = _KINDS[decision.method](**parameters).adapt(problem, progress)
        return replace(
            fit,
            notes=(*decision.notes, *(note for note in fit.notes if note is not ERASES_CHANGE)),
            summary=fit.summary if decision.complete else "stopped early",
            _trainer=partial(_train, fit, decision),
            _decision=decision,
            _carried_out=parameters,
        )

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return max(
            Needs.of(member.kind()).memory(source_rows, target_rows, width) for member in MEMBERS.values()
        )


def _train(fit: Fit, decision: Decision, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
    model = replace(fitted, fit=fit).train(classifier, progress)
    if isinstance(model, Blend) and model.half_width is None:
        return replace(model, half_width=decision.half_width, trusted=False)
    return model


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


def _for_what_is_known(decision: Decision, problem: Problem) -> dict[str, Any]:
    """Parameters that follow the user's labels, class mix and model, with no new search."""
    parameters: dict[str, Any] = {}
    if (
        decision.method == "blend"
        and problem._outputs is not None
        and decision.parameters["transfer"] == "nothing"
    ):
        parameters["own"] = _OWN_IN_BLEND
    if decision.method != "average":
        return parameters
    if problem._outputs is not None:
        parameters["own"] = _OWN_IN_AVERAGE
    if (problem.target_codes != UNLABELLED).any() and problem._shares is None:
        parameters["rare"] = "held"
    return parameters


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
