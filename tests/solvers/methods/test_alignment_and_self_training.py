"""Subspace alignment, CORAL and self-training against their plain formulas."""

import numpy as np
import pytest
from scipy import linalg
from sklearn.decomposition import PCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers import Domain
from shiftlens.solvers._export import FittedModel
from shiftlens.solvers._methods import self_training
from shiftlens.solvers._methods.coral import CORAL
from shiftlens.solvers._methods.subspace_alignment import SubspaceAlignment
from shiftlens.solvers._models import KernelView
from shiftlens.solvers._models.transduction import balanced
from shiftlens.solvers._numerics import spread_rows
from shiftlens.solvers._pipeline import Experiment, Settings, fit_scaling, run
from shiftlens.solvers._pipeline.recipe_choice import looks_like_amounts


def clouds(rows, width):
    rng = np.random.default_rng(0)
    return [rng.standard_normal((rows, width)) @ rng.standard_normal((width, width)) + i for i in range(2)]


def test_subspace_alignment_gives_the_papers_similarity():
    S, T = clouds(50, 8)
    (source,), target = SubspaceAlignment(3).fit_transform(S, T)
    Ps, Pt = (PCA(3).fit(X).components_.T for X in (S, T))
    expected = (S - S.mean(0)) @ Ps @ Ps.T @ Pt @ Pt.T @ (T - T.mean(0)).T
    np.testing.assert_allclose(source @ target.T, expected, atol=1e-8)


@pytest.mark.parametrize("shape", [(60, 5), (10, 30)])
def test_coral_matches_matrix_square_roots(shape):
    S, T = clouds(*shape)
    (source,), target = CORAL(ridge=0.5).fit_transform(S, T)
    Cs, Ct = (np.cov(X.T, bias=True) + 0.5 * X.var(0).mean() * np.eye(shape[1]) for X in (S, T))
    expected = (S - S.mean(0)) @ linalg.inv(linalg.sqrtm(Cs)) @ linalg.sqrtm(Ct) + T.mean(0)
    np.testing.assert_allclose(source, expected, atol=1e-8)
    np.testing.assert_array_equal(target, T)


def test_a_view_scores_each_row_as_a_fit_without_it_would():
    rng = np.random.default_rng(0)
    X, Y = rng.standard_normal((35, 4)), rng.standard_normal((35, 3))
    view = KernelView(X[:20], Y[:20], X[20:], 0.2, lambda: None)
    fit = KernelRidge(0.1, kernel="rbf", gamma=0.2).fit(X[1:20], Y[1:20])
    np.testing.assert_allclose(view.left_out_scores()[0], fit.predict(X[:1])[0], atol=1e-9)
    scores = view.scores(Y[20:])
    weights = np.repeat([10.0, 1.0], [20, 15])
    for row in range(20, 35):
        others = np.arange(35) != row
        fit = KernelRidge(kernel="rbf", gamma=0.2).fit(X[others], Y[others], weights[others])
        np.testing.assert_allclose(scores[row - 20], fit.predict(X[[row]])[0], atol=1e-9)


def test_self_training_finds_classes_outside_the_leading_directions():
    rng, labels = np.random.default_rng(0), np.arange(300) % 2
    S, T = rng.standard_normal((2, 300, 30)) * np.repeat([1.5, 0.1], [10, 20])
    S[:, -1] += labels
    T[:, -1] += labels
    settings = Settings("self-training", {"n_components": 3}, preprocess="none")
    assert (
        run(
            Experiment((Domain("s", S, labels),), Domain("t", T, labels), settings)
        ).predictions.scores.accuracy
        > 0.8
    )


def test_balancing_runs_from_no_pull_to_exact_shares():
    logits, shares = (
        np.random.default_rng(0).standard_normal((200, 3)) + np.array([2, 0, 0]),
        np.array([0.2, 0.3, 0.5]),
    )
    none, half, full = (np.exp(balanced(logits, shares, strength)).mean(0) for strength in (0, 0.5, 1))
    np.testing.assert_allclose(none, (np.exp(logits) / np.exp(logits).sum(1, keepdims=True)).mean(0))
    np.testing.assert_allclose(full, shares, atol=1e-6)
    assert full[0] < half[0] < none[0]


def test_spread_rows_keep_every_class_whatever_the_order():
    rng = np.random.default_rng(0)
    X, codes, order = rng.standard_normal((300, 4)), np.repeat([0, 1, 2], [200, 98, 2]), rng.permutation(300)
    chosen = spread_rows(X, 30, codes)
    assert np.bincount(codes[chosen]).tolist() == [20, 10, 1]
    np.testing.assert_array_equal(order[spread_rows(X[order], 30, codes[order])], chosen)


def self_trained(source, target, **parameters):
    return run(
        Experiment((source,), target, Settings("self-training", {"n_components": 8, **parameters}, "root"))
    )


def test_self_training_recovers_from_a_change_of_style(counts):
    source, target = counts("a", 1), counts("b", 2, (60,) * 4, style=1.2)
    trained, plain = (
        self_trained(source, target, **p) for p in ({}, {"centre": "sources", "rounds": 0, "balance": 0})
    )
    assert trained.adapted.target.shape[1] == 16
    assert trained.predictions.scores.accuracy > plain.predictions.scores.accuracy + 0.03


def test_self_training_labels_rows_beyond_those_it_learns_from(counts, monkeypatch, tmp_path):
    monkeypatch.setattr(self_training, "_MOST_ROWS", 100)
    result = self_trained(counts("a", 1), counts("b", 2, (100,) * 4, style=0.3))
    assert result.predictions.scores.accuracy > 0.8
    assert "100 rows a side" in result.notes[-1]
    FittedModel.of(result).save(tmp_path / "model.npz")
    saved = FittedModel.load(tmp_path / "model.npz").classifier
    np.testing.assert_array_equal(saved.predict(result.adapted.target), result.predictions.values)


def test_a_shared_recipe_is_fitted_on_the_pooled_sources_alone(table):
    first, second, target = table("a", 1), table("b", 2, offset=1), table("c", 3, offset=5)
    prepared = run(Experiment((first, second), target, Settings("nc", preprocess="standard"))).prepared
    expected = StandardScaler().fit(np.vstack([first.X, second.X])).transform(target.X)
    np.testing.assert_allclose(prepared.problem.target, expected)
    np.testing.assert_allclose(prepared.target_scaling(target.X), expected)


def test_the_root_recipe_damps_the_z_score_of_root_histograms(counts):
    X = counts("a", 1).X.astype(float)
    roots = np.sqrt(X / X.sum(1, keepdims=True))
    expected = (roots - roots.mean(0)) / np.sqrt(roots.var(0) + roots.var(0).mean())
    np.testing.assert_allclose(fit_scaling(X, "root")(X), expected)


def test_amounts_are_told_from_tables(counts):
    X = counts("a", 1).X
    variants = X, X - 1, X + 1, X[:, :10], np.column_stack([X, np.full(len(X), 1000)])
    assert [looks_like_amounts(Domain("", each)) for each in variants] == [True, False, False, False, False]
