"""Sparse domains that are too large to make dense, such as the words of many documents.

Centring would fill them, so a Scaling's mean and gain are applied inside each matrix product instead.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from .._core import Domain, Progress, ShiftlensError, Update, floats, take_columns
from .._measures import column_name
from .._numerics import Affine
from .preprocess import Scaling, fit_scalings, sparse_step

DIRECTIONS = 256
_WIDEST_DENSE, _MOST_DENSE_VALUES = 20_000, 1 << 29
_FULLEST = 2000
_PASSES, _SPARE = 5, 16


def _is_wide(domain: Domain) -> bool:
    return sparse.issparse(domain.X) and domain.X.shape[1] > _WIDEST_DENSE


def stays_sparse(domains: Sequence[Domain], rows: int = 0) -> bool:
    """``rows`` counts those in play, where that is not all of them."""
    rows = rows or sum(domain.X.shape[0] for domain in domains)
    return all(map(_is_wide, domains)) and rows * domains[0].X.shape[1] > _MOST_DENSE_VALUES


class _Scaled:
    """``scaling(X)``, known by its products."""

    def __init__(self, X: Any, scaling: Scaling) -> None:
        self.values, self.offset = sparse_step(X, scaling.rows), np.zeros(X.shape[1], X.dtype)
        if scaling.mean is not None and scaling.gain is not None:
            self.values.data *= scaling.gain[self.values.indices]
            self.offset = (scaling.mean * scaling.gain).astype(X.dtype)

    def times(self, columns: np.ndarray) -> np.ndarray:
        return self.values @ columns - self.offset @ columns


def _finite(domain: Domain, dtype: Any) -> Any:
    X = domain.X.astype(dtype, copy=False)
    if not np.isfinite(X.data).all():
        raise ShiftlensError(f"{domain.name} has a missing or infinite value.")
    return X


def reduced_sparse(
    domains: Sequence[Domain], recipe_id: str, count: int, progress: Progress, *, by_sources: bool = False
) -> tuple[list[np.ndarray], Scaling, Affine]:
    """The scaled rows in ``count`` pooled principal directions, the target's scaling, and the directions."""
    data = [_finite(domain, np.float32) for domain in domains]
    scalings = fit_scalings(data, recipe_id)
    parts = list(map(_Scaled, data, scalings))
    basis = _directions(parts[:-1] if by_sources else parts, count, progress)
    return [part.times(basis).astype(float) for part in parts], scalings[-1], Affine(basis)


def _directions(parts: Sequence[_Scaled], count: int, progress: Progress) -> np.ndarray:
    """Subspace iteration (Halko et al. 2011) on the side of the rows, where centring is cheap."""
    sizes = [part.values.shape[0] for part in parts]
    member = np.repeat(np.eye(len(parts), dtype=np.float32), sizes, axis=0)
    values: Any = sparse.vstack([part.values for part in parts], "csr")
    offsets = np.array([part.offset for part in parts])
    rows = np.random.default_rng(0).standard_normal((sum(sizes), count + _SPARE), np.float32)
    done = 0
    while True:
        progress(Update("Finding principal directions", done, _PASSES))
        rows = np.linalg.qr(rows - rows.mean(0))[0]
        columns = values.T @ rows
        columns -= offsets.T @ (member.T @ rows)
        if (done := done + 1) > _PASSES:
            squares, mixes = np.linalg.eigh((columns.T @ columns).astype(float))
            kept = np.flatnonzero(squares >= 1e-5 * squares[-1])[::-1][:count]
            return columns @ (mixes[:, kept] / np.sqrt(squares[kept].clip(1e-30))).astype(np.float32)
        rows = np.concatenate([part.times(columns) for part in parts])


def scaled_and_reduced(domain: Domain, scaling: Scaling, reduction: Affine, progress: Progress) -> np.ndarray:
    if not _is_wide(domain) or reduction.matrix is None:
        return reduction(scaling(floats(domain), progress))
    return _Scaled(_finite(domain, reduction.matrix.dtype), scaling).times(reduction.matrix).astype(float)


def fullest_columns(domains: Sequence[Domain]) -> tuple[list[Domain], str]:
    """For what must name its features, where principal directions will not do; with a note."""
    width, names = domains[0].X.shape[1], domains[-1].feature_names
    filled = np.sum([np.bincount(domain.X.indices, minlength=width) for domain in domains], 0)
    numeric = width - len(domains[0].provenance.indicators)
    kept = np.r_[np.sort(np.argsort(-filled[:numeric], kind="stable")[:_FULLEST]), numeric:width]
    names = [column_name(names, at) for at in kept]
    note = f"Of {width:,} sparse features, the {_FULLEST:,} that are most often filled are compared."
    return [replace(take_columns(domain, kept), feature_names=names) for domain in domains], note
