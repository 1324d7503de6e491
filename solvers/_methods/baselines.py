"""Classifying with no adaptation."""

from .._core import Progress
from .._models import Learner, Model
from .._numerics import Affine
from .base import Method
from .problem import Problem
from .record import Fit, Fitted


class NaiveCombination(Method):
    """No adaptation: train on the labelled rows of the sources and the target together."""

    fails_when = "It is the baseline: it loses whatever the shift costs."
    _estimates_target = False

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        return Fit.shared(problem, Affine(), _trainer=self._train)

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        return classifier.train(*fitted.adapted.labelled_rows(), progress)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 0


class SourceOnly(NaiveCombination):
    """No adaptation: train on the sources alone."""

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        return classifier.train(*fitted.adapted.labelled_sources(), progress)


class TargetOnly(NaiveCombination):
    """No adaptation: train on the labelled target rows alone."""

    fails_when = "It needs enough labelled target rows of every class."

    def needs_target_labels(self) -> bool:
        return True

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        return classifier.train(*fitted.adapted.labelled_target(), progress)
