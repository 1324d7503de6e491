"""Corrections that keep a model in service: they change only what is done with its outputs."""

from typing import Literal

import numpy as np

from .._core import UNLABELLED, Progress, one_hot
from .._models import ONE_COLUMN, Learner, Model, Outputs, recalibrated, with_estimated_shares
from .._numerics import Affine
from .base import Method
from .goal import GOAL, with_goal
from .parameters import Choice
from .problem import Problem
from .record import Fit, Fitted
from .slope_bias import with_line

_FEWEST_FOR_SLOPE = 8


class OutputCorrection(Method):
    """Keep the model, and correct its outputs: by new class priors, by any target labels, or by a threshold.

    The model is the user's own where the target has its outputs, and otherwise one of the sources.
    """

    fails_when = "It mends nothing that differs row by row."
    parameters = (
        Choice(
            "priors",
            "Class priors",
            "Estimating them takes any shift for a change of the class mix.",
            ("kept", "estimated"),
        ),
        *GOAL,
    )
    _estimates_target = False

    def __init__(
        self,
        priors: Literal["kept", "estimated"] = "kept",
        aim: Literal["accuracy", "balanced"] = "accuracy",
        threshold: float = 0.0,
    ) -> None:
        self.priors, self.aim, self.threshold = priors, aim, threshold

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        return Fit.shared(
            problem,
            Affine(),
            _trainer=self._train,
            _takes_shares=True,
            _reads_outputs=problem._outputs is not None,
        )

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        problem, inputs = fitted.adapted, fitted.model_inputs()
        (rows, labels), known = problem.labelled_sources(), problem.target_codes != UNLABELLED
        has_classes, truth = problem.target_values is None, problem.labelled_target()[1]
        if fitted.fit._reads_outputs:
            model: Model = Outputs(np.unique(labels) if has_classes else ONE_COLUMN)
        else:
            model = classifier.train(rows, labels, progress)
        if not has_classes:
            return (
                with_line(model, inputs[known], truth, len(truth) >= _FEWEST_FOR_SLOPE, progress)
                if known.any()
                else model
            )
        if self.priors == "estimated":
            model = with_estimated_shares(model, one_hot(labels, model.classes).mean(0), inputs, progress)
        if np.isin(truth, model.classes).any():
            model = recalibrated(model, inputs[known], truth, progress)
        return with_goal(model, problem, inputs, self.aim, self.threshold, progress)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 0
