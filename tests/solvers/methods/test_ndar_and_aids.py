"""NDAR, and the options that prepare RDALR's rows for a classifier."""

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

from shiftlens.solvers import RDALR, Domain, ShiftlensError, ShiftlensWarning
from shiftlens.solvers._methods.rdalr.aids import class_mean_turn
from shiftlens.solvers._methods.rdalr.ndar import NDAR


def clouds(seed, rows=60, degrees=0):
    y = np.arange(rows) % 3
    turn, angle = np.eye(8), np.radians(degrees)
    turn[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return (5 * np.eye(3, 8)[y] + 0.5 * np.random.default_rng(seed).standard_normal((rows, 8))) @ turn, y


def lengths(X):
    return np.linalg.norm(X, axis=1)


def test_ndar_reaches_the_optimum_of_its_squared_misfit_for_the_turn_it_found():
    S, T, alpha = clouds(0, degrees=20)[0], clouds(1, rows=6)[0], 0.5
    method = NDAR(alpha, rho=1.01, tol=1e-7, max_iter=3000)
    adapted = method.fit_transform(S, T)[0][0]
    unit = np.sqrt(np.mean(lengths(T) ** 2))
    WS, T = method.transform(S, 0) / unit, T / unit
    Z, step = np.zeros((60, 6)), 1 / (alpha * np.linalg.norm(T, 2) ** 2)
    for _ in range(2000):  # proximal gradient on |Z|_* + alpha/2 |WS - ZT|^2
        left, values, right = np.linalg.svd(Z - step * alpha * (Z @ T - WS) @ T.T, full_matrices=False)
        Z = (left * np.maximum(values - step, 0)) @ right
    assert np.linalg.norm(Z @ T - WS) > 0.1 * np.linalg.norm(WS)
    np.testing.assert_allclose(adapted / unit, Z @ T, atol=2e-3)


def test_ndar_keeps_the_outliers_that_rdalr_sets_aside():
    S, T = clouds(0)[0], clouds(1)[0]
    S[0] = 60 * np.eye(8)[7]
    robust, noisy = (kind(3, alpha_unit="collapse").fit_transform(S, T)[0][0] for kind in (RDALR, NDAR))
    assert lengths(robust)[0] < 0.2 * lengths(noisy)[0]


def test_ndar_collapses_below_the_value_that_its_squared_misfit_gives():
    S, T = 3 * clouds(0)[0], clouds(1)[0]
    collapse = np.mean(lengths(T) ** 2) / np.linalg.norm(S @ T.T, 2)
    assert NDAR(2, alpha_unit="collapse").fit(S, T).alpha_ == pytest.approx([2 * collapse])
    with pytest.warns(ShiftlensWarning, match="collapsed"):
        assert NDAR(collapse / 2, rho=1.02, tol=1e-7, max_iter=1000).fit(S, T).norm_retained_[0] < 0.01


def test_the_starting_turn_is_procrustes_on_the_class_means_drawn_to_the_identity():
    (S, source_codes), (T, target_codes) = clouds(0, degrees=50), clouds(1, rows=9)
    a, b = (
        np.array([X[y == c].mean(0) for c in range(3)]) for X, y in ((S, source_codes), (T, target_codes))
    )
    pull = np.sqrt(0.5 * np.linalg.norm(a.T @ b, 2)) * np.eye(8)
    expected = orthogonal_procrustes(np.vstack([a, pull]), np.vstack([b, pull]))[0]
    np.testing.assert_allclose(
        class_mean_turn(S, source_codes, T, target_codes)(np.eye(8)), expected, atol=1e-9
    )


def test_class_means_undo_a_turn_that_the_solver_alone_takes_the_wrong_way():
    (S, y), (T, _) = clouds(0, degrees=100), clouds(1)
    sources, target = Domain("s", S, y), Domain("t", T, np.where(np.arange(60) < 6, y, np.nan))
    alone, started = RDALR(), RDALR(start="class-means")
    assert np.mean(alone.fit_transform(sources, target)[0][0][:, :3].argmax(1) == y) < 0.7
    assert np.mean(started.fit_transform(sources, target)[0][0][:, :3].argmax(1) == y) == 1
    assert np.mean(started.transform(S, "source")[:, :3].argmax(1) == y) == 1
    np.testing.assert_array_equal(alone.fit_transform(S, T)[0][0], alone.fit_transform(sources, target)[0][0])


def test_class_means_need_labels_in_both_domains():
    (S, y), (T, _) = clouds(0), clouds(1)
    with pytest.raises(ShiftlensError, match="labelled target rows"):
        RDALR(start="class-means").fit(Domain("s", S, y), T)
    assert "starts at the identity" in RDALR(start="class-means").fit(S, Domain("t", T, y)).notes_[0]


def test_rescaled_and_blended_rows_have_the_targets_length():
    S, T = clouds(0, degrees=20)[0], 3 * clouds(1)[0]
    S[0] = 0
    length, plain = np.sqrt(np.mean(lengths(T) ** 2)), RDALR(2, alpha_unit="collapse")

    def fitted(X):
        return length * X / lengths(X)[:, None]

    kept, turned = fitted(plain.fit_transform(S, T)[0][0][1:]), fitted(plain.transform(S[1:], 0))
    for output, expected in (("rescaled", kept), ("blended", fitted(kept + turned))):
        method = RDALR(2, alpha_unit="collapse", output=output)
        np.testing.assert_allclose(method.fit_transform(S, T)[0][0], np.vstack([S[0], expected]), atol=1e-8)
        np.testing.assert_allclose(method.transform(S[1:], 0), turned, atol=1e-8)
