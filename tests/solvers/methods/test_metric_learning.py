import itertools

import numpy as np
import pytest

from shiftlens.solvers import Domain, ShiftlensError
from shiftlens.solvers._methods.cross_domain_metric import CrossDomainMetric
from shiftlens.solvers._methods.itml import ITML
from shiftlens.solvers._pipeline import Experiment, Settings, run


def bregman_projections(X, y, pairs, gamma, sweeps=400):
    """Algorithm 1 of Davis et al., with the step that makes gamma the weight of the slacks."""
    differences = np.array([X[i] - X[j] for i, j in pairs])
    near, far = np.percentile((differences**2).sum(1), [5, 95])
    signs = np.array([1 if y[i] == y[j] else -1 for i, j in pairs])
    A, slack, dual = np.eye(X.shape[1]), np.where(signs > 0, near, far), np.zeros(len(pairs))
    for _, (k, v) in itertools.product(range(sweeps), enumerate(differences)):
        distance, sign = v @ A @ v, signs[k]
        step = min(dual[k], sign * gamma / (gamma + 1) * (1 / distance - 1 / slack[k]))
        slack[k] = gamma * slack[k] / (gamma + sign * step * slack[k])
        dual[k] -= step
        A += sign * step / (1 - sign * step * distance) * np.outer(A @ v, A @ v)
    return A


@pytest.mark.parametrize(("width", "gamma"), [(4, 1.0), (14, 0.3)])
@pytest.mark.parametrize(
    ("kind", "pairs"),
    [
        (ITML, list(itertools.combinations(range(10), 2))),
        (CrossDomainMetric, list(itertools.product(range(6), range(6, 10)))),
    ],
)
def test_it_finds_the_metric_that_the_papers_projections_find(kind, pairs, width, gamma):
    y = np.arange(10) % 2
    X = np.random.default_rng(0).standard_normal((10, width)) + 2 * np.eye(2, width)[y]
    root = kind(gamma).fit(Domain("s", X[:6], y[:6]), Domain("t", X[6:], y[6:])).transform(np.eye(width))
    expected = bregman_projections(X, y, pairs, gamma)
    assert np.linalg.norm(expected - np.eye(width)) > 0.5
    assert np.linalg.norm(root @ root.T - expected) < 0.02 * np.linalg.norm(expected)


def nuisance(seed, rows):
    """The classes differ in the first feature, and the others are loud noise."""
    y = np.arange(rows) % 2
    X = np.random.default_rng(seed).standard_normal((rows, 12)) * np.r_[0.2, np.full(11, 5.0)]
    return Domain(str(seed), X + np.outer(2 * y, np.eye(12)[0]), y)


@pytest.mark.parametrize("method", ["itml", "metric"])
def test_it_mutes_features_that_hide_the_classes_even_from_a_sample_of_the_rows(method):
    settings = Settings(method, {"max_rows": 60, "gamma": 30}, "none", target_per_class=20)
    result = run(Experiment((nuisance(0, 100),), nuisance(1, 200), settings))
    assert result.baseline.scores.accuracy < 0.75 < 0.97 < result.predictions.scores.accuracy
    assert "60 of 140 labelled rows" in " ".join(result.notes)


def test_the_metric_does_not_depend_on_the_unit_or_fail_on_repeated_rows():
    source = nuisance(0, 20)
    X, y = np.vstack([source.X, source.X[:2]]), np.r_[source.y, 0, 0]
    roots = [ITML().fit(Domain("s", unit * X, y), X).transform(np.eye(12)) for unit in (1e-6, 1e6)]
    np.testing.assert_allclose(*roots, atol=1e-3 * np.abs(roots[0]).max())


@pytest.mark.parametrize(
    ("X", "y", "cause"), [(np.eye(4), [1, 1, 1, 1], "two classes"), (np.ones((4, 4)), [0, 1, 0, 1], "differ")]
)
def test_it_names_what_the_labelled_rows_lack(X, y, cause):
    with pytest.raises(ShiftlensError, match=cause):
        ITML().fit(Domain("s", X, y), X)
