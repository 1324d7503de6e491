"""Adjusting a classifier to the target's class shares, by EM (Saerens, Latinne and Decaestecker 2002)."""

from .._core import Progress, one_hot
from .._models import Learner, Model, Tilted, probabilities_over
from .._numerics import Affine
from .base import Method
from .problem import Problem
from .record import Fit, Fitted

_ROUNDS = 100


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
        trained = one_hot(codes, model.classes).mean(0)
        odds = probabilities_over(model.classes, model, fitted.adapted.target, progress) / trained
        shares = trained
        for _ in range(_ROUNDS):  # one imagined row of each class keeps every share above zero
            shares = (shares * ((1 / (odds @ shares)) @ odds) + 1) / (len(odds) + len(shares))
        return Tilted(model.classes, model, shares / trained)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 0
