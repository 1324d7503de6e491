"""Labelling all target rows together, so that each learns from the others' likely classes."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy import sparse

from .._core import UNLABELLED, Progress, Update
from .._numerics import RidgeSystem, reused_by_content
from .models import rbf_kernel

_LABEL_RIDGE = 0.1
_GUESS_RIDGE = 1.0
"""A guessed label is trusted ten times less than a given one."""
_CLOSE_RIDGE = 0.01
_NEIGHBOURS = 10
_SMOOTHING = 0.5
_TEMPERATURE = 0.5
"""In standard deviations of the scores."""
_MOST_IN_DOUBLE = 800
_FEWEST_A_CLASS = 4
T = TypeVar("T")


def in_working_precision(rows: np.ndarray) -> np.ndarray:
    """Single where the kernel is large. The ridges keep its rounding far below the scores' own noise."""
    return rows.astype(np.float32 if len(rows) > _MOST_IN_DOUBLE else np.float64, copy=False)


def has_clusters(rows: int, classes: int) -> bool:
    """With fewer rows to a class, a row's neighbours are of other classes and can only mislead it."""
    return rows >= _FEWEST_A_CLASS * classes


class KernelView:
    """Kernel ridge regression on one set of features, with labelled rows and guessed target rows.

    ``labels`` and guesses are class probabilities less the classes' shares. Both systems are factored
    once, so a round of self-training costs one solve.
    """

    def __init__(
        self,
        rows: np.ndarray,
        labels: np.ndarray,
        target: np.ndarray,
        gamma: float,
        pause: Callable[[], object],
    ) -> None:
        self._rows, self._target = in_working_precision(rows), in_working_precision(target)
        self._labels, self._gamma, self._pause = labels, gamma, pause
        self.first_scores, self.graph = self._shared("opening", self._opening)

    def _shared(self, what: str, compute: Callable[[], T]) -> T:
        return reused_by_content((what, self._gamma), [self._rows, self._labels, self._target], compute)

    def _opening(self) -> tuple[np.ndarray, sparse.csr_array]:
        duals = self._labelled.solve(self._labels)
        return self._across.T @ duals, neighbour_graph(self._within, _NEIGHBOURS)

    @cached_property
    def _labelled(self) -> RidgeSystem:
        return RidgeSystem(rbf_kernel(self._rows, self._rows, self._gamma), _LABEL_RIDGE, self._pause)

    @cached_property
    def _across(self) -> np.ndarray:
        return rbf_kernel(self._rows, self._target, self._gamma)

    @cached_property
    def _within(self) -> np.ndarray:
        self._pause()
        return rbf_kernel(self._target, self._target, self._gamma)

    @cached_property
    def _guessed(self) -> RidgeSystem:
        """The target's part of the joint system, by its Schur complement."""
        through = self._labelled.whitened(self._across)
        return RidgeSystem(self._within - through.T @ through, _GUESS_RIDGE, self._pause)

    def left_out_scores(self) -> np.ndarray:
        """Each labelled row's scores from a fit on the other labelled rows."""
        return self._shared("left out", lambda: self._labels - self._labelled.left_out_errors(self._labels))

    def scores(self, guesses: np.ndarray) -> np.ndarray:
        """Each target row's scores from a fit that leaves its own guess out, so no guess confirms itself."""
        return guesses - self._guessed.left_out_errors(guesses - self.first_scores)


class Clusters:
    """The target's rows alone, as a kernel and a graph of neighbours."""

    def __init__(self, places: np.ndarray, pause: Callable[[], object]) -> None:
        places = in_working_precision(places)
        kernel = rbf_kernel(places, places, 1.0)
        self.graph = neighbour_graph(kernel, _NEIGHBOURS)
        pause()  # not handed on, since the systems are shared with runs that may outlast this one
        self.guessed = RidgeSystem(kernel, _GUESS_RIDGE)
        pause()
        self._close_fit = RidgeSystem(kernel, _CLOSE_RIDGE)

    def duals(self, values: np.ndarray) -> np.ndarray:
        """Of the kernel regression that repeats ``values``, and extends them to unseen rows."""
        return self._close_fit.solve(values)


class ClusterView:
    """As KernelView, with another classifier's ``first_scores`` in place of the labelled rows."""

    def __init__(self, clusters: Clusters, first_scores: np.ndarray) -> None:
        self._guessed, self.graph, self.first_scores = clusters.guessed, clusters.graph, first_scores

    def scores(self, guesses: np.ndarray) -> np.ndarray:
        return guesses - self._guessed.left_out_errors(guesses - self.first_scores)


View = TypeVar("View", KernelView, ClusterView)


def neighbour_graph(similarity: np.ndarray, count: int) -> sparse.csr_array:
    """The symmetric, degree-normalised graph of nearest neighbours. Rows that tie all count."""
    size = len(similarity)
    count = min(count, size // 5)  # in a small target, ten neighbours would span the classes
    cut = np.partition(similarity, size - 1 - count, axis=1)[:, size - 1 - count, None]
    near = similarity >= cut - max(1e-12, 4 * np.finfo(similarity.dtype).eps)
    np.fill_diagonal(near, False)
    links = sparse.csr_array(near).astype(float)
    links = links + links.T
    scale = sparse.diags_array(np.maximum(links.sum(1), 1) ** -0.5)
    return sparse.csr_array(scale @ links @ scale, dtype=similarity.dtype)


def smoothed(scores: np.ndarray, graph: sparse.csr_array) -> np.ndarray:
    """Label spreading (Zhou et al. 2004), about the mean so that well-linked rows gain no bias."""
    mean = scores.mean(0)
    spread = (scores - mean).astype(graph.dtype)
    step, kept = _SMOOTHING * graph, (1 - _SMOOTHING) * spread
    for _ in range(10):
        spread = step @ spread
        spread += kept
    return spread + mean


def balanced(logits: np.ndarray, shares: np.ndarray, strength: float) -> np.ndarray:
    """Log probabilities pulled toward ``shares``: not at all at strength 0, and exactly at 1.

    These are Sinkhorn's iterations for transport with a soft constraint on the classes' side.
    """
    from scipy.special import log_softmax, softmax  # slow to import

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
    given, is_clustered = known != UNLABELLED, has_clusters(len(known), len(shares))
    scores, history, rounds = [view.first_scores for view in views], [], rounds if is_clustered else 0
    for done in range(rounds + 1):
        progress(Update("Self-training", done, rounds + 1))
        if history:
            guesses = np.exp(history[-1])
            guesses[given] = np.eye(len(shares))[known[given]]
            scores = [view.scores(guesses - shares) for view in views]
        if is_clustered:
            scores = [smoothed(own, view.graph) for view, own in zip(views, scores, strict=True)]
        mean = np.average(scores, 0, list(views.values()))
        spread = max(float((mean - mean.mean(0)).std()), 1e-3)
        history.append(balanced(mean / (_TEMPERATURE * spread) + log_prior, shares, balance))
    return history
