import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import integrate, linalg

from shiftlens.solvers import GFK, Domain, ShiftlensError, load_example, rank_of_domain
from shiftlens.solvers._measures import disagreement, rod_matrix


def clouds(seed, width=10, rows=60):
    rng = np.random.default_rng(seed)
    return [rng.standard_normal((rows, width)) @ rng.standard_normal((width, width)) + 1 for _ in range(2)]


def plain_pca(X, d):
    return np.linalg.svd(X - X.mean(0), full_matrices=False)[2][:d].T


def integrated_kernel(source, target):
    """Eq. 4 by quadrature, along the geodesic that the matrix logarithm of two reflections gives."""
    P, Q, identity = source @ source.T, target @ target.T, np.eye(len(source))
    generator = linalg.logm((identity - 2 * Q) @ (identity - 2 * P)).real / 2
    return integrate.quad_vec(lambda t: linalg.expm(t * generator) @ P @ linalg.expm(-t * generator), 0, 1)[0]


@given(st.integers(0, 1000), st.integers(1, 10))
def test_the_kernel_matches_numerical_integration(seed, d):
    S, T = clouds(seed)
    gfk = GFK(d)
    (adapted_source,), adapted_target = gfk.fit_transform([S], T)
    G = integrated_kernel(plain_pca(S, d), plain_pca(T, d))
    np.testing.assert_allclose(gfk.kernel_matrix(), G, atol=1e-8)
    np.testing.assert_allclose(adapted_source @ adapted_target.T, S @ G @ T.T, atol=1e-6)


def test_right_angles_and_zero_angles():
    S = np.kron(np.diag([3.0, 2, 0, 0]), [[1], [-1]])
    gfk = GFK(2).fit(S, S[:, [0, 2, 1, 3]])
    np.testing.assert_allclose(gfk.angles_, [0, np.pi / 2], atol=1e-12)
    expected = [[1, 0, 0, 0], [0, 0.5, 1 / np.pi, 0], [0, 1 / np.pi, 0.5, 0], [0, 0, 0, 0]]
    np.testing.assert_allclose(np.abs(gfk.kernel_matrix()), expected, atol=1e-12)


def test_sdm_matches_plain_loops_and_chooses_its_first_high_value():
    S, T = clouds(1, width=30, rows=90)
    pooled = np.concatenate([S, T])
    expected = [
        np.mean([np.sin(linalg.subspace_angles(plain_pca(X, d), plain_pca(pooled, d)).max()) for X in (S, T)])
        for d in range(1, 16)
    ]
    np.testing.assert_allclose(disagreement([S], T, 15), expected, atol=1e-8)
    assert GFK().fit(S, T).n_components_ == 1 + np.flatnonzero(np.array(expected) >= 0.95)[0]


def test_equal_domains_take_the_largest_d_and_say_so():
    S, _ = clouds(0)
    gfk = GFK().fit(S, S)
    assert gfk.n_components_ == 5
    assert "never reaches" in gfk.notes_[0]
    np.testing.assert_allclose(gfk.kernel_matrix(), plain_pca(S, 5) @ plain_pca(S, 5).T, atol=1e-9)


def test_several_sources_are_pooled_and_it_says_so():
    S, T = clouds(2)
    gfk = GFK(3).fit([S[:20], S[20:] + 1], T)
    pooled = GFK(3).fit(np.concatenate([S[:20], S[20:] + 1]), T)
    np.testing.assert_allclose(gfk.kernel_matrix(), pooled.kernel_matrix(), atol=1e-9)
    assert "pooled" in gfk.notes_[0]


def test_pls_finds_a_weak_direction_that_separates_the_classes():
    rng = np.random.default_rng(0)
    y = np.arange(4000) % 2
    X = rng.standard_normal((4000, 6)) * [2, 2, 2, 2, 2, 0.1]
    X[:, 5] += y
    pls, pca = (
        GFK(1, source_basis=basis).fit(Domain("s", X, y), X).source_basis_ for basis in ("pls", "pca")
    )
    assert abs(pls[5, 0]) > 0.9 > 0.1 > abs(pca[5, 0])


def test_transform_takes_any_name_of_a_domain_and_checks_it():
    S, T = clouds(3)
    gfk = GFK(2)
    (adapted,), _ = gfk.fit_transform([Domain("lab", S)], Domain("field", T))
    for domain in (0, "source", "lab", "field", "target"):
        np.testing.assert_allclose(gfk.transform(S, domain=domain), adapted)
    with pytest.raises(ShiftlensError, match="lab, field"):
        gfk.transform(S, domain="other")
    with pytest.raises(ShiftlensError, match="10 features, and X has 3"):
        gfk.transform(S[:, :3])


@given(st.integers(0, 1000), st.integers(1, 9))
def test_rod_matches_a_plain_loop_and_is_symmetric(seed, d):
    S, T = clouds(seed)
    left, cosines, right = np.linalg.svd(plain_pca(S, d).T @ plain_pca(T, d))
    total = 0
    for i in range(d):
        a, b = np.var(S @ plain_pca(S, d) @ left[:, i]), np.var(T @ plain_pca(T, d) @ right[i])
        total += np.arccos(min(1, cosines[i])) * (a / (2 * b) + b / (2 * a) - 1)
    if 2 * d <= 11:  # beyond that several angles are zero, and they add nothing whichever vectors they get
        assert rank_of_domain(S, T, d) == pytest.approx(rank_of_domain(T, S, d), abs=1e-9)
    assert rank_of_domain(S, T, d) == pytest.approx(total / d, abs=1e-6)


def test_rod_grows_along_the_graded_example_and_calls_ties():
    matrix = rod_matrix(load_example("graded-domains"))
    assert (np.diff(matrix.values[0]) > 0).all()
    assert matrix.verdict(0) == "step 1"
    S, T = clouds(0)
    assert "too close to call" in rod_matrix(
        [Domain("t", T), Domain("a", S), Domain("b", S * 1.001)], 3
    ).verdict(0)


def test_rod_refuses_the_d_at_which_it_is_always_zero():
    with pytest.raises(ShiftlensError, match="below the number of features"):
        rank_of_domain(*clouds(0), 10)
