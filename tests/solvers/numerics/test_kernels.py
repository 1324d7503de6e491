"""The fast kernel steps against plain ones."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import ThreadpoolController, threadpool_limits

from shiftlens.solvers import Domain
from shiftlens.solvers._models import Classifier, rbf_kernel, transduction
from shiftlens.solvers._numerics import RidgeSystem, allowed_threads, reusing, threads
from shiftlens.solvers._pipeline import Experiment, Settings, run


@pytest.mark.parametrize("size", [1, 192, 450])
def test_a_ridge_system_agrees_with_the_dense_inverse(size):
    rng = np.random.default_rng(0)
    X, values, ridge = (
        rng.standard_normal((size, 20)),
        rng.standard_normal((size, 3)),
        rng.uniform(0.1, 1, size),
    )
    system, inverse = RidgeSystem(X @ X.T, ridge, lambda: None), np.linalg.inv(X @ X.T + np.diag(ridge))
    np.testing.assert_allclose(system.inverse(), inverse, atol=1e-9)
    np.testing.assert_allclose(system.solve(values), inverse @ values, atol=1e-9)
    np.testing.assert_allclose(system.inverse_diagonal, np.diag(inverse), atol=1e-9)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-8), (np.float32, 2e-6)])
@pytest.mark.parametrize("far", [0, 1000])
def test_the_rbf_kernel_keeps_its_digits_far_from_the_centre(dtype, tolerance, far):
    X = (0.3 * np.random.default_rng(0).standard_normal((60, 5)) + 50).astype(dtype)
    X[::2] += far
    kernel = rbf_kernel(X[:40], X, 0.7)
    assert kernel.dtype == dtype
    np.testing.assert_allclose(kernel, np.exp(-0.7 * cdist(X[:40], X, "sqeuclidean")), atol=tolerance)


def awkward(kind):
    rng, labels = np.random.default_rng(0), np.arange(900) % 3
    S, T = rng.standard_normal((2, 900, 40 if kind == "wide" else 2)) + 1.5 * labels[:, None]
    if kind == "repeated":
        S, T = (S > 1.5).astype(float), (T > 1.5).astype(float)
    if kind == "far":
        T[:100] += 3000
    return Domain("s", S, labels), Domain("t", T, labels)


@pytest.mark.parametrize("kind", ["wide", "narrow", "repeated", "far"])
def test_self_training_in_single_precision_labels_as_in_double(kind, monkeypatch):
    source, target = awkward(kind)
    experiment = Experiment((source,), target, Settings("self-training", preprocess="none"))
    single = run(experiment).predictions.values
    monkeypatch.setattr(transduction, "_MOST_IN_DOUBLE", 10_000)
    assert np.mean(run(experiment).predictions.values == single) > 0.995


def test_one_thread_limit_holds_for_all_work():
    with threadpool_limits(1):
        assert allowed_threads() == 1


def test_with_no_blas_in_sight_work_still_gets_every_core_that_it_may_use(monkeypatch):
    """As with Apple's Accelerate."""
    monkeypatch.setattr(threads, "_libraries", lambda: ThreadpoolController().select(user_api="none"))
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    for limit, allowed in ((1, 1), (3, 3), (16, 8)):
        with threadpool_limits(limit, "openmp"):
            assert allowed_threads() == allowed


def test_a_shared_forest_grown_on_threads_is_scikit_learns():
    X = np.random.default_rng(0).standard_normal((400, 80))
    labels = (X[:, 0] > 0) + (X[:, 1] > 0).astype(int)
    with reusing(), threadpool_limits(2):
        trees = Classifier("random-forest")
        first, again, other = (
            trees.train(X[:300].copy(), each[:300]) for each in (labels, labels, 2 - labels)
        )
    assert again is first and other is not first
    plain = RandomForestClassifier(random_state=0).fit(X[:300], labels[:300])
    np.testing.assert_allclose(first.scores(X[300:]), plain.predict_proba(X[300:]), atol=1e-12)
