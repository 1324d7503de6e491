"""The RBF SVMs of every class and every C in one solve, for cross-validation.

They share a kernel, so ADMM on their duals needs one inverse, and then one product an iteration. Fitting
each by itself would be most of a benchmark's time. A trial's final model is still scikit-learn's.
"""

from dataclasses import dataclass

import numpy as np

from .._core import one_hot
from .._models import Classifier, Kernel, Model, TrainingSet, rbf_gamma, rbf_kernel
from .._numerics import reused_last

_MOST_ROWS, _MOST_ITERATIONS = 3000, 300
_TOLERANCE = 1e-3
"""On the decision values, as in libsvm."""
_PENALTY, _RELAXATION = 1.0, 1.6


@dataclass(frozen=True, eq=False)
class SvmPath(Classifier):
    """Trains for its own C, having solved for all of ``prices`` at once."""

    prices: tuple[float, ...] = ()

    def _learn(self, training: TrainingSet) -> Model:
        X, classes = training.X, training.classes
        if self.kind != "rbf-svm" or len(classes) < 2 or len(X) > _MOST_ROWS:
            return super()._learn(training)
        weights = np.ones(len(X)) if training.weights is None else training.weights

        def solve() -> tuple[float, tuple[np.ndarray, np.ndarray] | None]:
            gamma, signs = rbf_gamma(X), 2 * one_hot(training.labels, classes) - 1
            limits = np.hstack([C * weights[:, None] * signs for C in self.prices])
            return gamma, _duals(rbf_kernel(X, X, gamma), limits, training)

        gamma, solved = reused_last("svm path", [X, training.labels, weights], solve, self.prices)
        if solved is None:
            return super()._learn(training)
        first = self.prices.index(self.C) * len(classes)
        duals, bias = (part[..., first : first + len(classes)] for part in solved)
        return _SharingKernel(classes, X, duals, bias, gamma)


class _SharingKernel(Kernel):
    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        kernel = reused_last("held-out kernel", [X, self.rows], lambda: rbf_kernel(X, self.rows, self.gamma))
        return kernel @ self.weights + self.bias


def _duals(
    kernel: np.ndarray, limits: np.ndarray, training: TrainingSet
) -> tuple[np.ndarray, np.ndarray] | None:
    """For each column, the b between 0 and ``limits`` that sums to 0 and minimises ``b'Kb / 2 - y'b``, with
    its bias; y is the limits' sign. None if that takes too long, as it can in few dimensions."""
    inverse = np.linalg.inv(kernel + _PENALTY * np.eye(len(kernel)))
    totals = inverse.sum(0)
    to_bias = totals / totals.sum()
    step = (inverse - np.outer(totals, to_bias)).astype(np.float32)
    signs, low, high = (
        part.astype(np.float32) for part in (np.sign(limits), limits.clip(None, 0), limits.clip(0))
    )
    # A small C scales every decision value down, and what tells the classes apart with them.
    tolerances = _TOLERANCE * np.minimum(np.abs(limits).mean(0), 1)
    duals, excess = np.zeros_like(signs), np.zeros_like(signs)
    for iteration in range(1, _MOST_ITERATIONS):
        pull = signs + _PENALTY * (duals - excess)
        change = step @ pull - duals
        excess += duals + _RELAXATION * change
        duals = excess.clip(low, high)
        excess -= duals
        if iteration % 5 == 0:
            training.report()
            if (np.abs(change).max(0) < tolerances).all():
                return duals.astype(float), to_bias @ pull
    return None
