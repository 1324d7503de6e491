"""Adjusting a classifier to the target's class shares, by EM (Saerens, Latinne and Decaestecker 2002)."""

from .._core import Progress, one_hot
from .._models import Learner, Model, with_estimated_shares
from .._numerics import Affine
from .base import Method
from .problem import Problem
from .record import Fit, Fitted


class ClassShares(Method):
    """Estimate how common each class is in the target, and adjust the classifier's probabilities to that."""

    fails_when = "It fails when the features have shifted too, which it takes for a change of shares."

    def needs_classes(self) -> str:
        return "it estimates the share of each class"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        return Fit.shared(problem, Affine(), _trainer=self._train)

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        rows, codes = fitted.adapted.labelled_rows()
        model = classifier.train(rows, codes, progress)
        return with_estimated_shares(
            model, one_hot(codes, model.classes).mean(0), fitted.adapted.target, progress
        )

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 0
