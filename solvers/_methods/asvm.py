"""The adaptive SVM (Yang, Yan and Hauptmann, ACM Multimedia 2007)."""

from dataclasses import replace
from typing import Literal

import numpy as np

from .._core import Progress, one_hot
from .._models import (
    Kernel,
    Learner,
    Linear,
    Model,
    check_kernel_size,
    rbf_gamma,
    rbf_kernel,
)
from .._numerics import perturbation_weights, row_norms
from .baselines import NaiveCombination
from .parameters import AUTO, Number
from .record import Fitted


class AdaptiveSVM(NaiveCombination):
    """Train an SVM on the sources, then change it as little as will fit the labelled target rows.

    The features stay as they are. Each class has ``f = f_s + w' phi(x)``; several sources share one f_s.
    """

    fails_when = "It needs labelled target rows, and helps only near them."
    _own_classifier = "A-SVM"
    parameters = (
        Number(
            "target_C",
            "Cost of a target error (C)",
            "The price of an error on a target row. Lower stays nearer to the sources' SVM. Automatic: C.",
            1e-3,
            1000,
            log=True,
            auto=True,
        ),
    )

    def __init__(self, target_C: float | Literal["auto"] = "auto") -> None:
        self.target_C = target_C

    def needs_classes(self) -> str:
        return "it moves the borders between classes"

    def needs_target_labels(self) -> bool:
        return True

    def _stand_in(self, classifier: Learner) -> Learner:
        if classifier.kind in ("linear-svm", "rbf-svm"):
            return classifier
        return replace(classifier, kind="linear-svm" if classifier.kind == "logistic" else "rbf-svm")

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        adapted, classifier = fitted.adapted, self._stand_in(classifier)
        source = classifier.train(*adapted.labelled_sources(), progress)
        X, codes = adapted.labelled_target()
        X = X.astype(float)
        classes = np.union1d(source.classes, codes)
        # The sources' machines, with "never" for a class that only the target has.
        widen = one_hot(source.classes, classes)
        assert isinstance(source, Linear | Kernel)
        weights, bias = source.weights @ widen, source.bias @ widen - (1 - widen.sum(0))
        scores = source.scores(X, progress) @ widen - (1 - widen.sum(0))
        signs = 2 * one_hot(codes, classes) - 1
        C = classifier.C if self.target_C == AUTO else float(self.target_C)

        if classifier.kind == "linear-svm":
            duals = perturbation_weights(
                lambda a: X @ (X.T @ a), row_norms(X) ** 2, signs, scores, C, progress
            )
            return Linear(classes, weights + X.T @ duals, bias)
        check_kernel_size(len(X))
        gamma = source.gamma if isinstance(source, Kernel) else rbf_gamma(X)
        kernel = rbf_kernel(X, X, gamma)
        duals = perturbation_weights(lambda a: kernel @ a, kernel.diagonal(), signs, scores, C, progress)
        if isinstance(source, Kernel):  # it is a constant where the sources have one class
            X, duals = np.concatenate([source.rows, X]), np.concatenate([weights, duals])
        return Kernel(classes, X, duals, bias, gamma)
