"""The methods that Recommend brought, each against what it must undo."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.ensemble import ExtraTreesClassifier

from shiftlens.solvers import Domain, run_experiment
from shiftlens.solvers._core import silent
from shiftlens.solvers._methods import Problem
from shiftlens.solvers._methods.importance import ImportanceWeighting
from shiftlens.solvers._methods.linear_transport import LinearTransport
from shiftlens.solvers._methods.normalising import RankNormalising, ZScoring


def normal(seed, rows, width=2):
    return np.random.default_rng(seed).standard_normal((rows, width))


def test_ranks_undo_any_rising_change_and_z_scores_any_linear_one():
    X = normal(0, 200)
    for method, change in ((RankNormalising(), lambda X: np.exp(X) ** 3), (ZScoring(), lambda X: 5 * X - 9)):
        (source,), target = method.fit_transform([X], change(X))
        np.testing.assert_allclose(source, target, atol=1e-9)
        assert source.std(0) == pytest.approx(1)


def test_linear_transport_is_the_symmetric_map_that_matches_the_covariances():
    source, target = normal(0, 300) @ [[2, 1], [0, 1]], normal(1, 300) @ [[1, 0], [-1, 3]] + 4
    method = LinearTransport(1e-9)
    _, moved = method.fit_transform([source], target)
    np.testing.assert_allclose(np.cov(moved.T), np.cov(source.T), atol=1e-6)
    np.testing.assert_allclose(moved.mean(0), source.mean(0), atol=1e-9)
    matrix = method.transform(np.eye(2)) - method.transform(np.zeros((2, 2)))
    assert matrix[0, 1] == pytest.approx(matrix[1, 0]) and np.linalg.eigvalsh(matrix).min() > 0


def test_full_importance_weights_are_the_ratio_of_the_densities():
    source, target = normal(0, 3000, 1), normal(1, 2000, 1) + 0.7
    problem = Problem.of([Domain("a", source)], Domain("b", target))
    (weights,) = ImportanceWeighting(1).adapt(problem, silent).source_weights
    np.testing.assert_allclose(weights, (norm.pdf(source - 0.7) / norm.pdf(source))[:, 0], rtol=0.25)


def test_estimated_shares_move_the_line_to_where_bayes_puts_it():
    y, truth = np.arange(4000) % 2, (np.arange(4000) % 10 == 0) * 1
    source, target = normal(0, 4000, 1) + 2 * y[:, None], normal(1, 4000, 1) + 2 * truth[:, None]
    found = run_experiment(Domain("a", source, y), target, "shares", classifier="logistic", preprocess="none")
    assert target[found.predictions == 1].min() == pytest.approx(1 + np.log(9) / 2, abs=0.15)


def test_clusters_carry_labels_across_a_line_that_cuts_them():
    y = np.arange(200) % 2
    source, target = (normal(seed, 200, 6) + 3 * y[:, None] + shift for seed, shift in ((0, 0), (1, 1.3)))
    settings = {"classifier": "extra-trees", "preprocess": "standard"}
    found = run_experiment(Domain("a", source, y), Domain("b", target, y), "clusters", **settings)
    assert found.baseline_accuracy < 0.9 < 0.97 < found.accuracy


def many_classes(classes, rows_a_class):
    y, centres = np.arange(classes * rows_a_class) % classes, 3 * normal(9, classes, 8)
    return [Domain(name, centres[y] + 0.5 * normal(seed, len(y), 8), y) for seed, name in enumerate("ab")]


@pytest.mark.parametrize("method", ["clusters", "self-training"])
def test_classes_of_two_rows_are_not_smoothed_away(method):
    found = run_experiment(*many_classes(60, 2), method, classifier="extra-trees", preprocess="standard")
    assert found.accuracy > found.baseline_accuracy - 0.03 > 0.85


def test_trees_of_many_classes_do_as_well_as_those_that_split_by_gini():
    source, target = many_classes(150, 4)
    found = run_experiment(source, target, "nc", classifier="extra-trees", preprocess="none")
    exact = ExtraTreesClassifier(random_state=0).fit(source.X, source.y).predict_proba(target.X)
    assert found.accuracy > np.mean(exact.argmax(1) == target.y) - 0.02
    assert found.probabilities.sum(1) == pytest.approx(1)
    assert np.corrcoef(exact.ravel(), found.probabilities.ravel())[0, 1] > 0.97
