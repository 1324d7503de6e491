"""Classifying with no adaptation."""

from .._classifiers import Classifier, Model
from .._core import Progress
from .._numerics import Affine
from .base import Adaptation, Method, Problem


class NaiveCombination(Method):
    """No adaptation: train on the labelled rows of the sources and the target together."""

    def _fit(self, problem: Problem, progress: Progress) -> Adaptation:
        return Adaptation.shared(problem, Affine())

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 0


class SourceOnly(NaiveCombination):
    """No adaptation: train on the sources alone."""

    def _train(self, adapted: Problem, classifier: Classifier, progress: Progress) -> Model:
        return classifier.train(*adapted.labelled_sources(), progress)


class TargetOnly(NaiveCombination):
    """No adaptation: train on the labelled target rows alone."""

    def _needs_target_labels(self) -> bool:
        return True

    def _train(self, adapted: Problem, classifier: Classifier, progress: Progress) -> Model:
        return classifier.train(*adapted.labelled_target(), progress)
