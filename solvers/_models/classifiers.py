"""Training the classifiers."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .._core import ShiftlensError
from .._numerics import reused_by_content, scipy_on_one_thread
from .foreign import train_foreign
from .forest import grow_forest
from .learner import Learner, LearnerEntry
from .models import Kernel, Linear, Model, Neighbours, rbf_kernel
from .training_set import TrainingSet

_LARGEST_KERNEL = 12_000
_INTRINSIC_DIMENSION = 10
"""Real rows seldom fill more dimensions than this, however many features they have."""


@dataclass(frozen=True, eq=False)
class Classifier(Learner):
    """An id in CLASSIFIERS or a scikit-learn classifier. It trains on class codes."""

    kind: Any = "1nn"

    @classmethod
    def built_in(cls) -> Mapping[str, LearnerEntry]:
        return CLASSIFIERS

    def _classes(self, labels: np.ndarray) -> np.ndarray:
        return np.unique(labels)

    def _learn(self, training: TrainingSet) -> Model:
        if len(training.classes) == 1:
            return Linear(training.classes, np.zeros((training.X.shape[1], 1)), np.ones(1))
        if not isinstance(self.kind, str):
            return train_foreign(self.kind, training, self.labels)
        if not CLASSIFIERS[self.kind].uses_C:  # only those iterate
            return CLASSIFIERS[self.kind].train(training)
        from sklearn.exceptions import ConvergenceWarning  # slow to import

        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return CLASSIFIERS[self.kind].train(training)


def rbf_gamma(X: np.ndarray) -> float:
    """One over the total variance, so that the kernel does not depend on the features' unit."""
    return 1 / (float(X.var(0, dtype=np.float64).sum()) or 1.0)


def _neighbours(training: TrainingSet) -> Model:
    order = np.argsort(training.labels, kind="stable")
    centre = training.X.mean(0)
    rows = training.X[order]
    rows -= centre
    half_squares = np.einsum("ij,ij->i", rows, rows) / 2
    starts, scales = np.searchsorted(training.labels[order], training.classes), None
    if training.weights is not None:  # a row of twice the weight rules twice the volume
        scales = training.weights[order] ** (2 / min(rows.shape[1], _INTRINSIC_DIMENSION))
        scales = scales.clip(1e-12).astype(rows.dtype)
    return Neighbours(training.classes, rows, centre, half_squares, starts, scales)


def _linear_svm(training: TrainingSet) -> Model:
    from sklearn.svm import LinearSVC  # slow to import

    X = training.X
    if len(X) > 4000 or len(X) > 4 * X.shape[1]:
        machines = [
            LinearSVC(C=training.C, loss="hinge", random_state=0).fit(X, members, training.weights)
            for members in training.one_against_all()
        ]
        weights = np.vstack([machine.coef_ for machine in machines]).T
        return Linear(training.classes, weights, np.hstack([machine.intercept_ for machine in machines]))
    # With few rows for their width, all classes share one small kernel matrix.
    mean = X.mean(0)
    centred = X - mean
    duals, bias = _solve_duals(centred @ centred.T, training)
    weights = centred.T @ duals
    return Linear(training.classes, weights, bias - mean @ weights)


def check_kernel_size(rows: int) -> None:
    if rows > _LARGEST_KERNEL:
        raise ShiftlensError(
            f"The RBF SVM trains on at most {_LARGEST_KERNEL:,} rows, and there are {rows:,}. "
            "Sample fewer source rows, or choose another classifier."
        )


def _rbf_svm(training: TrainingSet) -> Model:
    X = training.X
    check_kernel_size(len(X))
    gamma = rbf_gamma(X)
    duals, bias = _solve_duals(rbf_kernel(X, X, gamma), training)
    support = duals.any(1)
    return Kernel(training.classes, X[support], duals[support], bias, gamma)


def _solve_duals(kernel: np.ndarray, training: TrainingSet) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.svm import SVC  # slow to import

    duals, bias = np.zeros((len(kernel), len(training.classes))), np.zeros(len(training.classes))
    kernel = kernel.astype(np.float64, copy=False)
    for column, members in enumerate(training.one_against_all()):
        machine: Any = SVC(C=training.C, kernel="precomputed", max_iter=200 * len(kernel))
        machine.fit(kernel, members, training.weights)
        duals[machine.support_, column] = np.ravel(machine.dual_coef_)
        bias[column] = machine.intercept_[0]
    return duals, bias


def _logistic(training: TrainingSet) -> Model:
    return reused_by_content(("logistic", training.C), training.arrays(), lambda: _fit_logistic(training))


def _fit_logistic(training: TrainingSet) -> Model:
    from sklearn.linear_model import LogisticRegression  # slow to import

    rounds, steps = 25, 40  # in rounds, because a fit cannot be cancelled
    regression = LogisticRegression(C=training.C, max_iter=steps, warm_start=True)
    with scipy_on_one_thread():
        for done in range(rounds):
            training.report(done, rounds)
            if regression.fit(training.X, training.labels, training.weights).n_iter_.max() < steps:
                break
    weights, bias = np.asarray(regression.coef_).T, np.asarray(regression.intercept_)
    if len(training.classes) == 2:  # one score for each class, whose softmax is still the probability
        weights, bias = weights * [-0.5, 0.5], bias * [-0.5, 0.5]
    return Linear(training.classes, weights, bias)


CLASSIFIERS = {
    "1nn": LearnerEntry("1-NN", _neighbours),
    "linear-svm": LearnerEntry("Linear SVM", _linear_svm, uses_C=True),
    "rbf-svm": LearnerEntry("RBF SVM", _rbf_svm, uses_C=True),
    "logistic": LearnerEntry("Logistic regression", _logistic, uses_C=True, probable=True),
    "random-forest": LearnerEntry("Random forest", partial(grow_forest, False), probable=True),
    "extra-trees": LearnerEntry("Extra trees", partial(grow_forest, True), probable=True),
}
