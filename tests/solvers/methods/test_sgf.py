import numpy as np
from scipy.linalg import expm, null_space, subspace_angles
from sklearn.cross_decomposition import PLSSVD
from sklearn.decomposition import PCA

from shiftlens.solvers import GFK, Domain
from shiftlens.solvers._methods.sgf import SGF

RNG = np.random.default_rng(0)
Y = np.arange(60) % 3
SOURCE = RNG.standard_normal((60, 10)) @ RNG.standard_normal((10, 10)) + 3 * np.eye(3, 10)[Y]
TARGET = RNG.standard_normal((50, 10)) @ RNG.standard_normal((10, 10))


def super_vectors(X, d, count):
    """Steps i to iii as Gopalan et al. write them, by a matrix exponential."""
    source, target = (PCA(d).fit(rows).components_.T for rows in (SOURCE, TARGET))
    rest = null_space(source.T)
    left, tangents, right = np.linalg.svd(rest.T @ target @ np.linalg.inv(source.T @ target), False)
    velocity = (left * np.arctan(tangents)) @ right
    generator = np.block([[np.zeros((d, d)), -velocity.T], [velocity, np.zeros((10 - d, 10 - d))]])
    flow = [np.hstack([source, rest]) @ expm(t * generator)[:, :d] for t in np.linspace(0, 1, count)]
    assert subspace_angles(flow[-1], target).max() < 1e-7
    return np.hstack([X @ basis for basis in flow]) / np.sqrt(count)


def test_it_reduces_the_joined_projections_by_pca():
    adapted = SGF(3, 5, 4, "pca").fit_transform(SOURCE, TARGET)[1]
    axes = PCA(4).fit(super_vectors(np.vstack([SOURCE, TARGET]), 3, 5)).components_.T
    np.testing.assert_allclose(np.abs(adapted), np.abs(super_vectors(TARGET, 3, 5) @ axes), atol=1e-7)


def test_its_first_pls_feature_covaries_most_with_the_classes():
    adapted = SGF(3, 5, 2).fit_transform(Domain("s", SOURCE, Y), TARGET)[1]
    weights = PLSSVD(1, scale=False).fit(super_vectors(SOURCE, 3, 5), np.eye(3)[Y]).x_weights_
    assert adapted.shape == (50, 2)
    np.testing.assert_allclose(
        np.abs(adapted[:, :1]), np.abs(super_vectors(TARGET, 3, 5) @ weights), atol=1e-7
    )


def test_many_subspaces_and_no_reduction_give_the_geodesic_flow_kernel():
    sampled = SGF(2, 150, 4, "pca").fit_transform(SOURCE, TARGET)[1]
    integrated = GFK(2).fit_transform(SOURCE, TARGET)[1]
    kernel = integrated @ integrated.T
    assert np.linalg.norm(sampled @ sampled.T - kernel) < 0.01 * np.linalg.norm(kernel)


def test_it_says_when_it_cannot_reduce_as_asked():
    method = SGF(2, n_reduced=9).fit(SOURCE, TARGET)
    assert method.n_reduced_ == 4
    assert ["PCA reduces" in method.notes_[0], "4 directions, not 9" in method.notes_[1]] == [True, True]
