"""Optional steps before and after RDALR's solver, which let its rows train beside labelled target rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..._core import UNLABELLED, one_hot
from ..._numerics import row_norms, row_span
from .rotation import Rotation

# The means of a few rows are noisy, and turning all the way to them does worse than not turning.
_PULL_TO_IDENTITY = 0.5


def class_mean_turn(
    source: np.ndarray, source_codes: np.ndarray, target: np.ndarray, target_codes: np.ndarray
) -> Rotation | None:
    """The orthogonal W that minimises ``|W M_s - M_t|^2 + pull |W - I|^2`` for the shared classes' means.

    None when the means say nothing: no class is labelled in both domains, or all lie at the origin.
    """
    shared = np.setdiff1d(np.intersect1d(source_codes, target_codes), UNLABELLED)
    if not len(shared):
        return None
    source_means, target_means = _means(source, source_codes, shared), _means(target, target_codes, shared)
    if not source_means.any() or not target_means.any():
        return None
    basis = row_span(np.concatenate([source_means, target_means]))[0]
    product = (target_means @ basis).T @ (source_means @ basis)
    product += _PULL_TO_IDENTITY * np.linalg.norm(product, 2) * np.eye(len(product))
    left, _, right = np.linalg.svd(product)
    return Rotation(basis, basis @ left @ right)


def _means(X: np.ndarray, codes: np.ndarray, classes: np.ndarray) -> np.ndarray:
    members = one_hot(codes, classes)
    return ((members / members.sum(0)).T.astype(X.dtype) @ X).astype(float)


def _at_length(X: np.ndarray, length: float, negligible: np.ndarray | float = 0.0) -> np.ndarray:
    """Each row at ``length``. One no longer than ``negligible`` has no direction, and becomes zero."""
    norms = row_norms(X)
    return X * np.divide(length, norms, out=np.zeros_like(norms), where=norms > negligible)[:, None]


def finished_rows(turned: np.ndarray, kept: np.ndarray, output: str) -> np.ndarray:
    """The adapted rows from ``W S`` and ``W S - E``, in units of the target's root-mean-square length."""
    if output == "plain":
        return kept
    # Where E takes a whole row, what is left is the solver's residual.
    rows = _at_length(kept, 1, negligible=0.01 * row_norms(turned))
    return rows if output == "rescaled" else _at_length(rows + _at_length(turned, 1), 1)


@dataclass(frozen=True, eq=False)
class SourceMap:
    """Unseen source rows: the starting turn, the solver's turn, and then the target's length, if any."""

    start: Callable[[np.ndarray], np.ndarray] | None
    turn: Callable[[np.ndarray], np.ndarray]
    length: float | None

    def __call__(self, X: np.ndarray) -> np.ndarray:
        turned = self.turn(X if self.start is None else self.start(X))
        return turned if self.length is None else _at_length(turned, self.length)
