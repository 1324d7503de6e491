"""Labelling all target rows together, so that each learns from the others' likely classes."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from .._core import UNLABELLED, Progress, Update
from .._numerics import ridge_factor, ridge_inverse
from .models import rbf_kernel

_LABEL_RIDGE = 0.1
_GUESS_RIDGE = 1.0
"""A guessed label is trusted ten times less than a given one."""
_CLOSE_RIDGE = 0.01
_NEIGHBOURS = 10
_SMOOTHING = 0.5
_TEMPERATURE = 0.5
"""In standard deviations of the scores."""


class KernelView:
    """Kernel ridge regression on one set of features, with labelled rows and guessed target rows.

    ``labels`` and guesses are class probabilities less the classes' shares. Both inverses are taken
    once, so a round of self-training costs one product.
    """

    def __init__(
        self,
        rows: np.ndarray,
        labels: np.ndarray,
        target: np.ndarray,
        gamma: float,
        pause: Callable[[], object],
    ) -> None:
        self._pause = pause
        self._factor = ridge_factor(rbf_kernel(rows, rows, gamma), _LABEL_RIDGE, pause)
        self._across = rbf_kernel(target, rows, gamma)
        duals = self._factor.T @ (self._factor @ labels)
        self.first_scores = self._across @ duals
        self.left_out_scores = labels - duals / np.einsum("ij,ij->j", self._factor, self._factor)[:, None]
        """Each labelled row's scores from a fit on the other labelled rows."""
        pause()
        self._within = rbf_kernel(target, target, gamma)
        self.graph = neighbour_graph(self._within, _NEIGHBOURS)

    @cached_property
    def _inverse(self) -> np.ndarray:
        """The target's block of the joint inverse, by its Schur complement."""
        through = self._across @ self._factor.T
        self._pause()
        return ridge_inverse(self._within - through @ through.T, _GUESS_RIDGE, self._pause)

    def scores(self, guesses: np.ndarray) -> np.ndarray:
        """Each target row's scores from a fit that leaves its own guess out, so no guess confirms itself."""
        return _left_out(self._inverse, guesses, self.first_scores)


class Clusters:
    """The target's rows alone, as a kernel and a graph of neighbours."""

    def __init__(self, places: np.ndarray, pause: Callable[[], object]) -> None:
        kernel = rbf_kernel(places, places, 1.0)
        self.graph = neighbour_graph(kernel, _NEIGHBOURS)
        self.inverse = ridge_inverse(kernel, _GUESS_RIDGE, pause)
        self._close_fit = ridge_factor(kernel, _CLOSE_RIDGE, pause)

    def duals(self, values: np.ndarray) -> np.ndarray:
        """Of the kernel regression that repeats ``values``, and extends them to unseen rows."""
        return self._close_fit.T @ (self._close_fit @ values)


class ClusterView:
    """As KernelView, with another classifier's ``first_scores`` in place of the labelled rows."""

    def __init__(self, clusters: Clusters, first_scores: np.ndarray) -> None:
        self._inverse, self.graph, self.first_scores = clusters.inverse, clusters.graph, first_scores

    def scores(self, guesses: np.ndarray) -> np.ndarray:
        return _left_out(self._inverse, guesses, self.first_scores)


View = TypeVar("View", KernelView, ClusterView)


def _left_out(inverse: np.ndarray, guesses: np.ndarray, first_scores: np.ndarray) -> np.ndarray:
    return guesses - inverse @ (guesses - first_scores) / np.diag(inverse)[:, None]


def neighbour_graph(similarity: np.ndarray, count: int) -> sparse.csr_array:
    """The symmetric, degree-normalised graph of nearest neighbours. Rows that tie all count."""
    size = len(similarity)
    count = min(count, size // 5)  # in a small target, ten neighbours would span the classes
    cut = np.partition(similarity, size - 1 - count, axis=1)[:, size - 1 - count, None]
    near = similarity >= cut - 1e-12
    np.fill_diagonal(near, False)
    links = sparse.csr_array(near).astype(float)
    links = links + links.T
    scale = sparse.diags_array(np.maximum(links.sum(1), 1) ** -0.5)
    return sparse.csr_array(scale @ links @ scale)


def smoothed(scores: np.ndarray, graph: sparse.csr_array) -> np.ndarray:
    """Label spreading (Zhou et al. 2004), about the mean so that well-linked rows gain no bias."""
    mean = scores.mean(0)
    spread = start = scores - mean
    for _ in range(10):
        spread = _SMOOTHING * (graph @ spread) + (1 - _SMOOTHING) * start
    return spread + mean


def balanced(logits: np.ndarray, shares: np.ndarray, strength: float) -> np.ndarray:
    """Log probabilities pulled toward ``shares``: not at all at strength 0, and exactly at 1.

    These are Sinkhorn's iterations for transport with a soft constraint on the classes' side.
    """
    odds, weights = softmax(logits, axis=1) + 1e-12, np.ones(len(shares))
    for _ in range(30):
        weights = (shares * len(odds) / ((1 / (odds @ weights)) @ odds)) ** strength
    return log_softmax(logits + np.log(weights), axis=1)


def self_train(
    views: Mapping[View, float],
    shares: np.ndarray,
    known: np.ndarray,
    balance: float,
    rounds: int,
    progress: Progress,
    log_prior: np.ndarray | float = 0.0,
) -> list[np.ndarray]:
    """The target's log probabilities before the first round and after each.

    ``views`` gives each view its weight. ``known`` holds the class column of each target row whose label is
    given, and UNLABELLED elsewhere.
    """
    given = known != UNLABELLED
    scores, history = [view.first_scores for view in views], []
    for done in range(rounds + 1):
        progress(Update("Self-training", done, rounds + 1))
        if history:
            guesses = np.exp(history[-1])
            guesses[given] = np.eye(len(shares))[known[given]]
            scores = [view.scores(guesses - shares) for view in views]
        opinions = [smoothed(own, view.graph) for view, own in zip(views, scores, strict=True)]
        mean = np.average(opinions, 0, list(views.values()))
        spread = max(float((mean - mean.mean(0)).std()), 1e-3)
        history.append(balanced(mean / (_TEMPERATURE * spread) + log_prior, shares, balance))
    return history
