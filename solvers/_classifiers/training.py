"""Training the classifiers."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

from .._core import Progress, ShiftlensError, Update, silent
from .models import Kernel, Linear, Model, Neighbours, rbf_kernel

_STAGE = "Training the classifier"
_LARGEST_KERNEL = 12_000


@dataclass(frozen=True)
class Classifier:
    """A kind of classifier, by its id in CLASSIFIERS, and its penalty on training errors."""

    kind: str = "1nn"
    C: float = 1.0

    def train(self, X: np.ndarray, codes: np.ndarray, progress: Progress = silent) -> Model:
        classes = np.unique(codes)
        if len(classes) == 1:
            return Linear(classes, np.zeros((X.shape[1], 1)), np.ones(1))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return CLASSIFIERS[self.kind][1](X, codes, classes, self.C, progress)


def rbf_gamma(X: np.ndarray) -> float:
    """One over the total variance, so that the kernel does not depend on the features' unit."""
    return 1 / (float(X.var(0, dtype=np.float64).sum()) or 1.0)


def _one_against_all(codes: np.ndarray, classes: np.ndarray, progress: Progress) -> Iterator[np.ndarray]:
    for done, code in enumerate(classes):
        progress(Update(_STAGE, done, len(classes)))
        yield codes == code


def _neighbours(X: np.ndarray, codes: np.ndarray, classes: np.ndarray, C: float, progress: Progress) -> Model:
    order = np.argsort(codes, kind="stable")
    centre = X.mean(0)
    rows = X[order]
    rows -= centre
    half_squares = np.einsum("ij,ij->i", rows, rows) / 2
    return Neighbours(classes, rows, centre, half_squares, np.searchsorted(codes[order], classes))


def _linear_svm(X: np.ndarray, codes: np.ndarray, classes: np.ndarray, C: float, progress: Progress) -> Model:
    if len(X) > 4000 or len(X) > 4 * X.shape[1]:
        machines = [
            LinearSVC(C=C, loss="hinge", random_state=0).fit(X, members)
            for members in _one_against_all(codes, classes, progress)
        ]
        weights = np.vstack([machine.coef_ for machine in machines]).T
        return Linear(classes, weights, np.hstack([machine.intercept_ for machine in machines]))
    # With few rows for their width, all classes share one small kernel matrix.
    mean = X.mean(0)
    centred = X - mean
    duals, bias = _solve_duals(centred @ centred.T, codes, classes, C, progress)
    weights = centred.T @ duals
    return Linear(classes, weights, bias - mean @ weights)


def check_kernel_size(rows: int) -> None:
    if rows > _LARGEST_KERNEL:
        raise ShiftlensError(
            f"The RBF SVM trains on at most {_LARGEST_KERNEL:,} rows, and there are {rows:,}. "
            "Sample fewer source rows, or choose another classifier."
        )


def _rbf_svm(X: np.ndarray, codes: np.ndarray, classes: np.ndarray, C: float, progress: Progress) -> Model:
    check_kernel_size(len(X))
    gamma = rbf_gamma(X)
    duals, bias = _solve_duals(rbf_kernel(X, X, gamma), codes, classes, C, progress)
    support = duals.any(1)
    return Kernel(classes, X[support], duals[support], bias, gamma)


def _solve_duals(
    kernel: np.ndarray, codes: np.ndarray, classes: np.ndarray, C: float, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    duals, bias = np.zeros((len(kernel), len(classes))), np.zeros(len(classes))
    kernel = kernel.astype(np.float64, copy=False)
    for column, members in enumerate(_one_against_all(codes, classes, progress)):
        machine = SVC(C=C, kernel="precomputed", max_iter=200 * len(kernel)).fit(kernel, members)
        duals[machine.support_, column] = np.ravel(machine.dual_coef_)
        bias[column] = machine.intercept_[0]
    return duals, bias


def _logistic(X: np.ndarray, codes: np.ndarray, classes: np.ndarray, C: float, progress: Progress) -> Model:
    rounds, steps = 25, 40  # in rounds, because a fit cannot be cancelled
    regression = LogisticRegression(C=C, max_iter=steps, warm_start=True)
    for done in range(rounds):
        progress(Update(_STAGE, done, rounds))
        if regression.fit(X, codes).n_iter_.max() < steps:
            break
    weights, bias = np.asarray(regression.coef_).T, np.asarray(regression.intercept_)
    if len(classes) == 2:  # one score for each class, whose softmax is still the probability
        weights, bias = weights * [-0.5, 0.5], bias * [-0.5, 0.5]
    return Linear(classes, weights, bias)


CLASSIFIERS: dict[str, tuple[str, Callable[[np.ndarray, np.ndarray, np.ndarray, float, Progress], Model]]] = {
    "1nn": ("1-NN", _neighbours),
    "linear-svm": ("Linear SVM", _linear_svm),
    "rbf-svm": ("RBF SVM", _rbf_svm),
    "logistic": ("Logistic regression", _logistic),
}
