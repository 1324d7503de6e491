"""Each fast step against a plain dense one."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import linalg
from sklearn.cross_decomposition import PLSRegression

from shiftlens.solvers._core import blocks
from shiftlens.solvers._methods.rdalr.polar import polar_factor, polar_step
from shiftlens.solvers._methods.rdalr.rotation import Rotation
from shiftlens.solvers._methods.rdalr.shrinkage import SingularValueShrinker, shrink_rows
from shiftlens.solvers._numerics import pca, pls_basis, reused, reusing
from shiftlens.solvers._numerics.lanczos import _band_lanczos

seeds = st.integers(0, 10_000)


def orthonormal(rng, rows, columns):
    return np.linalg.qr(rng.standard_normal((rows, columns)))[0]


def plain_shrink(X, threshold):
    left, values, right = np.linalg.svd(X, full_matrices=False)
    return left * np.maximum(values - threshold, 0) @ right


@pytest.mark.parametrize(("sizes", "width"), [([60], 12), ([9], 40), ([300, 200], 260), ([120, 130], 400)])
def test_principal_directions_match_a_full_svd(sizes, width):
    rng = np.random.default_rng(0)
    parts = [rng.standard_normal((n, width)) * np.linspace(3, 1, width) + 50 + i for i, n in enumerate(sizes)]
    X = np.concatenate(parts)
    _, values, right = np.linalg.svd(X - X.mean(0), full_matrices=False)
    found = pca.principal(parts, 6)
    np.testing.assert_allclose(np.abs(right[:6] @ found.basis), np.eye(6), atol=1e-8)
    np.testing.assert_allclose(found.variances, values[:6] ** 2 / len(X))
    assert found.total_variance == pytest.approx(X.var(0).sum()) == pca.total_variance(parts)


@pytest.mark.parametrize("repeats", [1, 2])
def test_lanczos_finds_the_leading_eigenpairs_even_in_pairs(repeats):
    vectors = orthonormal(np.random.default_rng(0), 400, 400)
    values = np.repeat(1 / np.arange(1, 401), repeats)[:400]
    found, basis = _band_lanczos(vectors * values @ vectors.T, 10, lambda: None)
    np.testing.assert_allclose(found[::-1], values[:10])
    assert linalg.subspace_angles(basis, vectors[:, :10]).max() < 1e-8


def test_single_precision_blocks_far_from_the_origin_give_the_same_subspace(monkeypatch):
    monkeypatch.setattr(pca, "row_blocks", lambda rows, width, values=0: blocks.row_blocks(rows, width, 999))
    X = np.random.default_rng(0).standard_normal((2000, 30)) * np.linspace(6, 1, 30) + 1000
    single, double = (pca.principal([X.astype(kind)], 4).basis for kind in (np.float32, float))
    assert linalg.subspace_angles(single, double).max() < 1e-3


@pytest.mark.parametrize(("rows", "width"), [(50, 8), (8, 50), (300, 250)])
def test_no_more_directions_than_the_rank(rows, width):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, 3)) @ rng.standard_normal((3, width)) + 7
    assert pca.principal([X], 6).basis.shape == (width, 3)
    assert pca.principal([np.full((rows, width), 0.1)], 6).basis.shape == (width, 0)


def test_pls_on_one_response_spans_what_nipals_finds():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((80, 15)) * np.linspace(3, 1, 15)
    y = (X[:, :1] + X[:, 9:10] > 0).astype(float)
    theirs = PLSRegression(5, scale=False).fit(X, y).x_weights_
    ours = pls_basis(X, np.hstack([y, 1 - y]), 5)
    np.testing.assert_allclose(ours.T @ ours, np.eye(5), atol=1e-12)
    assert linalg.subspace_angles(ours, theirs).max() < 1e-6


@given(seeds, st.integers(4, 20), st.integers(0, 10), st.sampled_from([np.float32, np.float64]))
def test_polar_factor_matches_scipy(seed, columns, extra, kind):
    rng = np.random.default_rng(seed)
    M = rng.standard_normal((columns + extra, columns))
    found = polar_factor(M.astype(kind), orthonormal(rng, *M.shape).astype(kind))
    np.testing.assert_allclose(found, linalg.polar(M)[0], atol=1e-3 if kind is np.float32 else 1e-9)


def test_polar_factor_keeps_undecided_directions_and_never_mirrors_a_plane():
    previous = orthonormal(np.random.default_rng(0), 6, 4)
    np.testing.assert_allclose(polar_factor(previous * [2, 1, 0, 0], previous), previous, atol=0.1)
    np.testing.assert_allclose(polar_factor(np.diag([2, -0.1]), np.eye(2)), np.eye(2), atol=1e-12)


@given(seeds, st.floats(0.01, 4))
def test_the_closed_forms_for_two_features_match_the_general_ones(seed, threshold):
    rng = np.random.default_rng(seed)
    X, M = rng.standard_normal((9, 2)), rng.standard_normal((2, 2))
    out = np.empty_like(X)
    values = SingularValueShrinker(exact=True)(X, threshold, out)
    np.testing.assert_allclose(out, plain_shrink(X, threshold), atol=1e-9)
    assert values.sum() == pytest.approx(np.linalg.norm(out, "nuc"))
    previous = orthonormal(rng, 2, 2)
    previous[:, 0] *= np.sign(np.linalg.det(previous @ M))
    np.testing.assert_allclose(polar_factor(M, previous), linalg.polar(M)[0], atol=1e-9)


@pytest.mark.parametrize("rows", [30, 45])
def test_a_newton_step_lands_near_the_polar_factor_or_declines(rows):
    rng = np.random.default_rng(0)
    previous, weights = orthonormal(rng, rows, 30), np.geomspace(50, 1, 30)
    noise = rng.standard_normal((rows, 30)) * np.sqrt(weights)
    M = previous * weights + 0.004 * noise
    exact, (stepped, _) = linalg.polar(M)[0], polar_step(M, previous, slack=np.inf)
    assert np.linalg.norm(stepped - exact) < 0.05 * np.linalg.norm(previous - exact)
    np.testing.assert_allclose(stepped.T @ stepped, np.eye(30), atol=1e-5)
    assert polar_step(previous * weights + noise, previous, 0.0) is None


@given(seeds, st.integers(1, 12), st.integers(1, 12), st.floats(0.01, 4))
def test_shrinking_matches_plain_formulas(seed, rows, columns, threshold):
    X = np.random.default_rng(seed).standard_normal((rows, columns))
    X[0] = 0
    out = np.empty_like(X)
    SingularValueShrinker(exact=True)(X, threshold, out)
    np.testing.assert_allclose(out, plain_shrink(X, threshold), atol=1e-9)
    expected = [row * max(0, 1 - threshold / np.linalg.norm(row)) if row.any() else row for row in X]
    shrink_rows(X, threshold, out)
    np.testing.assert_allclose(out, expected, atol=1e-12)


def test_warm_started_shrinking_follows_a_changing_matrix_and_a_jump_in_rank(monkeypatch):
    rng = np.random.default_rng(0)
    X = orthonormal(rng, 200, 150) * np.geomspace(10, 1e-6, 150) @ orthonormal(rng, 150, 150)
    shrink, out, sizes, eigh = (
        SingularValueShrinker(exact=False),
        np.empty(X.shape, np.float32),
        [],
        np.linalg.eigh,
    )
    monkeypatch.setattr(np.linalg, "eigh", lambda G: sizes.append(len(G)) or eigh(G))
    for threshold in (3, 2.8, 2.6, 2.4, 0.01):
        X += 2e-4 * rng.standard_normal(X.shape)
        shrink(X.astype(np.float32), threshold, out)
        np.testing.assert_allclose(out, plain_shrink(X, threshold), atol=2e-5)
    assert sizes.count(150) == 2  # the first call, and the jump


@given(seeds, st.integers(1, 8))
def test_a_rotation_is_completed_as_near_to_the_identity_as_can_be(seed, columns):
    rng = np.random.default_rng(seed)
    before = orthonormal(rng, 8, columns)
    after = linalg.polar(before + 0.3 * rng.standard_normal(before.shape))[0]
    expected = after @ before.T
    if columns < 8:
        a, b = linalg.null_space(before.T), linalg.null_space(after.T)
        expected += b @ linalg.polar(b.T @ a)[0] @ a.T
    np.testing.assert_allclose(Rotation(before, after)(np.eye(8)).T, expected, atol=1e-9)


def test_results_are_reused_only_inside_a_block_and_only_for_the_same_array():
    X, calls = np.zeros(3), []
    with reusing():
        for given_array in (X, X, X.copy()):
            reused("job", [given_array], lambda: calls.append(1))
    reused("job", [X], lambda: calls.append(1))
    assert len(calls) == 3
