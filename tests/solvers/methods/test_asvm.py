import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from sklearn.metrics.pairwise import rbf_kernel

from shiftlens.solvers import Domain
from shiftlens.solvers._models import Classifier
from shiftlens.solvers._pipeline import Experiment, Settings, run


def clouds(seed, rows, shift, classes=3):
    y = np.arange(rows) % classes
    return 2 * np.eye(4)[y] + np.random.default_rng(seed).standard_normal((rows, 4)) + shift, y


def adapt(source, target, classifier, C=1.0, per_class="all", **parameters):
    settings = Settings("asvm", parameters, "none", classifier, C, target_per_class=per_class)
    return run(Experiment((Domain("s", *source),), Domain("t", *target), settings))


def primal_perturbation(features, signs, source_scores, C):
    """The paper's primal, with its slacks, by a general solver."""
    rows, width = features.shape
    margins = LinearConstraint(
        np.hstack([signs[:, None] * features, np.eye(rows)]), 1 - signs * source_scores
    )
    found = minimize(
        lambda v: v[:width] @ v[:width] / 2 + C * v[width:].sum(),
        np.r_[np.zeros(width), np.full(rows, 10.0)],
        jac=lambda v: np.r_[v[:width], np.full(rows, C)],
        method="SLSQP",
        bounds=[(None, None)] * width + [(0, None)] * rows,
        constraints=margins,
        options={"ftol": 1e-10, "maxiter": 500},
    )
    return features @ found.x[:width]


@pytest.mark.parametrize("C", [0.1, 5.0])
@pytest.mark.parametrize("classifier", ["linear-svm", "rbf-svm"])
def test_it_solves_the_perturbation_problem(classifier, C):
    source, (X, y) = clouds(0, 60, 0), clouds(1, 18, np.array([1.5, -1, 0, 1]))
    auxiliary = Classifier(classifier, C).train(*source)
    features = X if classifier == "linear-svm" else np.linalg.cholesky(rbf_kernel(X, gamma=auxiliary.gamma))
    before = auxiliary.scores(X)
    change = np.column_stack(
        [primal_perturbation(features, np.where(y == c, 1.0, -1.0), before[:, c], C) for c in range(3)]
    )
    assert np.abs(change).max() > 0.1
    np.testing.assert_allclose(
        adapt(source, (X, y), classifier, C).predictions.raw, before + change, atol=2e-3
    )


def test_a_tiny_target_price_leaves_the_source_machine():
    source, target = clouds(0, 60, 0), clouds(1, 18, 1)
    scores = adapt(source, target, "rbf-svm", target_C=1e-9).predictions.raw
    np.testing.assert_allclose(scores, Classifier("rbf-svm").train(*source).scores(target[0]), atol=1e-6)


@pytest.mark.parametrize("source_classes", [1, 2])
@pytest.mark.parametrize("classifier", ["linear-svm", "rbf-svm"])
def test_it_learns_classes_that_only_the_target_has(classifier, source_classes):
    X, y = clouds(1, 150, 0)
    result = adapt(
        clouds(0, 40, 0, source_classes), (X + 3 * np.eye(4)[y], y), classifier, 10.0, per_class=10
    )
    assert result.predictions.scores.balanced_accuracy > 0.9


def test_it_says_when_an_svm_stands_in_for_the_classifier():
    assert any(
        "RBF SVM stands in for 1-NN" in n for n in adapt(clouds(0, 30, 0), clouds(1, 9, 1), "1nn").notes
    )
