"""The weighted average that Recommend arrives at."""

from typing import Literal

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError
from .._models import (
    BesideOutputs,
    Learner,
    Mixture,
    Model,
    Outputs,
    corrected_by_labels,
    with_rare_classes_held,
)
from .._numerics import Affine
from .base import Method, Needs
from .goal import GOAL, with_goal
from .members import MEMBERS
from .parameters import Choice, Number
from .problem import Problem
from .record import Fit, Fitted

_LABELS_TO_HALVE = 50
"""The weight of the user's own model, which has not learned from them."""


class Average(Method):
    """Average the class probabilities of several methods, then let labelled target rows correct them.

    Each member adapts the features in its own way, inside the classifier, so the rows stay as they are.
    """

    fails_when = "It is only as good as its weights: Recommend sets them from the data."
    _own_classifier = "Weighted average"
    parameters = (
        *(
            Number(name, member.title, "Its weight. Only the ratios count.", 0, 1, least=0, advanced=True)
            for name, member in MEMBERS.items()
        ),
        Number(
            "own",
            "Your own model",
            "Its weight, where the target has its outputs.",
            0,
            1,
            least=0,
            advanced=True,
        ),
        Choice(
            "rare",
            "With target labels",
            "Held, a rare class keeps its rows unless the labels speak against them.",
            ("free", "held"),
            advanced=True,
        ),
        *GOAL,
    )

    def __init__(
        self,
        *,
        logistic: float = 1.0,
        trees: float = 1.0,
        z_scored: float = 0.0,
        ranked: float = 0.0,
        clusters: float = 0.0,
        ranked_clusters: float = 0.0,
        spreading: float = 0.0,
        in_place: float = 0.0,
        self_training: float = 0.0,
        own: float = 0.0,
        rare: Literal["free", "held"] = "free",
        aim: Literal["accuracy", "balanced"] = "accuracy",
        threshold: float = 0.0,
    ) -> None:
        self.logistic = logistic
        self.trees = trees
        self.z_scored = z_scored
        self.ranked = ranked
        self.clusters = clusters
        self.ranked_clusters = ranked_clusters
        self.spreading = spreading
        self.in_place = in_place
        self.self_training = self_training
        self.own, self.rare = own, rare
        self.aim = aim
        self.threshold = threshold

    def _weights(self) -> dict[str, float]:
        return {name: weight for name in MEMBERS if (weight := getattr(self, name))}

    def needs_classes(self) -> str:
        return "it averages class probabilities"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        if not self._weights():
            raise ShiftlensError("The average needs a weight above zero for at least one member.")
        summary = f"{len(self._weights())} averaged; each adapts the features inside its classifier"
        return Fit.shared(
            problem,
            Affine(),
            summary=summary,
            _trainer=self._train,
            _takes_shares=True,
            _reads_outputs=bool(self.own) and problem._outputs is not None,
        )

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        problem, weights = fitted.adapted, self._weights()
        members = [MEMBERS[name].fit(problem, progress)[1] for name in weights]
        model: Model = Mixture(members[0].classes, members, np.array(list(weights.values()), float))
        rows, codes = problem.labelled_sources()
        if known := int(np.sum(problem.target_codes != UNLABELLED)):
            blind = model
            model = corrected_by_labels(
                model, (rows, codes), problem.target, problem.target_codes, classifier.seed, progress
            )
            if self.rare == "held":
                model = with_rare_classes_held(model, blind, codes, known, problem.target, progress)
        if fitted.fit._reads_outputs:
            own = Outputs(members[0].classes)
            parts = BesideOutputs(model.classes, model, len(own.classes)), own
            shares = sum(weights.values()), self.own / (1 + known / _LABELS_TO_HALVE)
            model = Mixture(model.classes, parts, np.array(shares, float))
        return with_goal(model, problem, fitted.model_inputs(), self.aim, self.threshold, progress)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        needs = (Needs.of(MEMBERS[name].kind()).memory for name in self._weights())
        return max((memory(source_rows, target_rows, width) for memory in needs), default=0)
