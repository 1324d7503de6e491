"""The weighted average that Recommend arrives at."""

from typing import Literal

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError
from .._models import (
    AIMS,
    Learner,
    Mixture,
    Model,
    corrected_by_labels,
    with_equal_classes,
    with_threshold,
)
from .._numerics import Affine
from .base import Method, Needs
from .members import MEMBERS
from .parameters import Choice, Number
from .problem import Problem
from .record import Fit, Fitted

GOAL = (
    Choice("aim", "Aim at", "Balanced accuracy counts a rare class as much as a common one.", AIMS),
    Number(
        "threshold",
        "Threshold",
        "Of two classes, the sources' rarer one is predicted from this probability. 0 follows the aim.",
        0,
        0.99,
        least=0,
        advanced=True,
    ),
)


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
        return Fit.shared(problem, Affine(), summary=summary, _trainer=self._train)

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        problem, weights = fitted.adapted, self._weights()
        members = [MEMBERS[name].fit(problem, progress)[1] for name in weights]
        model: Model = Mixture(members[0].classes, members, np.array(list(weights.values()), float))
        rows, codes = problem.labelled_sources()
        if (problem.target_codes != UNLABELLED).any():
            model = corrected_by_labels(
                model, (rows, codes), problem.target, problem.target_codes, classifier.seed, progress
            )
        if self.threshold:
            return with_threshold(model, codes, self.threshold)
        return with_equal_classes(model, codes, problem.target, progress) if self.aim == "balanced" else model

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        needs = (Needs.of(MEMBERS[name].kind()).memory for name in self._weights())
        return max((memory(source_rows, target_rows, width) for memory in needs), default=0)
