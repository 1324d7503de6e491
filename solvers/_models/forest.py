"""Forests: grown by scikit-learn, and kept as plain arrays."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from .._core import check_sizes, storable
from .._numerics import allowed_threads, reused_by_content
from .models import Model
from .training_set import TrainingSet

_BATCH = 20
_LEAF = -1
_MANY_CLASSES, _CODE_WIDTH = 100, 16
_WORTH_THREADS = 20_000
"""Values in the rows. A smaller tree takes less time to grow than to set up."""


@storable("forest")
@dataclass(frozen=True, eq=False)
class Forest(Model):
    """The nodes of all trees in one list, each tree beginning at its entry of ``roots``.

    A row goes to ``children[node, 0]`` if its ``feature`` is at most the ``threshold``. A leaf has no
    children, and its class shares are a row of the sparse matrix ``shares, columns, starts``. The scores are
    class probabilities. A regressor has one column, which holds its leaves' values.
    """

    roots: np.ndarray
    children: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    shares: np.ndarray
    columns: np.ndarray
    starts: np.ndarray

    def __post_init__(self) -> None:
        check_sizes((len(self.children), len(self.feature), len(self.threshold), len(self.starts) - 1))
        nodes = np.arange(len(self.children))[:, None]
        inner = self.children[:, 0] != _LEAF
        if ((self.children <= nodes) | (self.children >= len(nodes)))[inner].any():
            raise ValueError("a tree does not lead to its leaves")
        self._leaf_shares().check_format()

    def _leaf_shares(self) -> Any:
        return sparse.csr_array(
            (self.shares, self.columns, self.starts), (len(self.feature), len(self.classes))
        )

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def _values_per_row(self) -> int:
        return max(len(self.roots), len(self.classes))

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        values, trees = X.astype(np.float32), len(self.roots)  # the precision that the trees were grown in
        at = np.tile(self.roots, len(X))
        moving = np.arange(len(at))
        while len(moving := moving[self.children[at[moving], 0] != _LEAF]):
            nodes = at[moving]
            right = values[moving // trees, self.feature[nodes]] > self.threshold[nodes]
            at[moving] = self.children[nodes, right.view(np.uint8)]
        reached: Any = sparse.csr_array(
            (np.full(len(at), 1 / trees), at, np.arange(0, len(at) + 1, trees)), (len(X), len(self.feature))
        )
        return (reached @ self._leaf_shares()).toarray()

    @classmethod
    def of(cls, classes: np.ndarray, trees: Iterable[tuple[Any, Any]]) -> "Forest":
        """From scikit-learn's trees, each with its leaves' shares. They need not all be in memory at once."""
        roots, children, feature, threshold, shares, count = [], [], [], [], [], 0
        for tree, leaf_shares in trees:
            own = np.column_stack([tree.children_left, tree.children_right])
            roots.append(count)
            children.append(np.where(own == _LEAF, _LEAF, own + count).astype(np.int32))
            feature.append(tree.feature.clip(0).astype(np.int32))
            threshold.append(tree.threshold.copy())
            shares.append(leaf_shares)
            count += tree.node_count
        leaves: Any = sparse.vstack(shares, "csr")
        children, feature, threshold = map(np.concatenate, (children, feature, threshold))
        return cls(
            classes, np.array(roots), children, feature, threshold, leaves.data, leaves.indices, leaves.indptr
        )


def _stored_shares(tree: Any) -> Any:
    """The leaves' values, sparse. A mask is searched many times faster than numbers are."""
    values = tree.value[:, 0]
    filled = values != 0
    filled[tree.children_left != _LEAF] = False
    nodes, columns = np.divmod(np.flatnonzero(filled), values.shape[1])
    return sparse.csr_array(
        (values[nodes, columns], (nodes.astype(np.int32), columns.astype(np.int32))), values.shape
    )


def _counted_shares(tree: Any, X: np.ndarray, training: TrainingSet) -> Any:
    """Each leaf's shares of the classes, among the training rows that reach it."""
    leaves, columns = tree.apply(X).astype(np.int32), np.searchsorted(training.classes, training.labels)
    weights = np.ones(len(X)) if training.weights is None else training.weights
    return sparse.csr_array(
        (weights / np.bincount(leaves, weights)[leaves], (leaves, columns.astype(np.int32))),
        (tree.node_count, len(training.classes)),
    )


def grow_forest(extra: bool, training: TrainingSet) -> Forest:
    """scikit-learn's default random forest or ``extra`` trees."""
    from sklearn.ensemble import (  # slow to import
        ExtraTreesClassifier,
        ExtraTreesRegressor,
        RandomForestClassifier,
    )

    if extra and len(training.classes) > _MANY_CLASSES:
        return grow_trees(ExtraTreesRegressor, training, by_codes=True)
    return grow_trees(ExtraTreesClassifier if extra else RandomForestClassifier, training)


def grow_trees(kind: Callable[..., Any], training: TrainingSet, *, by_codes: bool = False) -> Forest:
    """In batches, as a fit cannot be cancelled.

    ``by_codes`` splits on a short random code of each class, whose variance stands for the Gini impurity and
    costs the same however many classes there are (Joly, Geurts and Wehenkel 2014).
    """
    # A leaf of one row would predict that row's class however little it weighs.
    lightest = 0.0 if training.weights is None else 0.4 / len(training.X)
    forest = kind(warm_start=True, random_state=training.seed, min_weight_fraction_leaf=lightest)
    X = training.X.astype(np.float32)
    forest.set_params(min_samples_leaf=training.leaf)
    forest.set_params(n_jobs=allowed_threads() if X.size > _WORTH_THREADS else 1)

    outputs = training.labels
    if by_codes:
        forest.set_params(max_features="sqrt")
        codes = np.random.default_rng(training.seed).standard_normal((len(training.classes), _CODE_WIDTH))
        outputs = codes[np.searchsorted(training.classes, training.labels)]

    def trees() -> Iterator[tuple[Any, Any]]:
        for done in range(0, training.trees, _BATCH):
            training.report(done, training.trees)
            forest.set_params(n_estimators=done + _BATCH).fit(X, outputs, sample_weight=training.weights)
            for tree in (estimator.tree_ for estimator in forest.estimators_[done:]):
                yield tree, _counted_shares(tree, X, training) if by_codes else _stored_shares(tree)
            forest.estimators_[done:] = [forest.estimator] * _BATCH  # only their number counts from here on

    return reused_by_content(
        (kind, training.seed, training.trees, training.leaf),
        training.arrays(),
        lambda: Forest.of(training.classes, trees()),
    )
