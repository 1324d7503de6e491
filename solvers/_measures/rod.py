"""Rank of domain (Gong et al. 2012, section 3.5): the lower, the better a source suits a target."""

import itertools
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from .._core import (
    Curves,
    Domain,
    Guide,
    Heatmap,
    Progress,
    Series,
    ShiftlensError,
    Update,
    as_domain,
    check_widths,
    floats,
    in_order_of,
    listed,
    quietly,
    silent,
)
from .._numerics import Geodesic, principal, reusing
from .sdm import FIRST_SEARCH, automatic_dimension, subspace

_CLOSE_RATIO = 1.15


def rank_of_domain(a: Any, b: Any, n_components: int | Literal["auto"] = "auto") -> float:
    """The rank of domain (ROD) of two domains: the lower, the better one suits the other as a source.

    Parameters
    ----------
    a, b : Domain or matrix
        In either order. They are taken as given, with no preprocessing.
    n_components : int or "auto"
        The subspaces' dimension d. ROD grows with it, so compare values at one d only.

    Returns
    -------
    float

    Examples
    --------
    >>> first, near, *_, far = load_example("graded-domains")
    >>> rank_of_domain(first, near, 5) < rank_of_domain(first, far, 5)
    True
    """
    a = as_domain(a, "a")
    return float(rod_matrix([a, in_order_of(a.feature_names, as_domain(b, "b"))], n_components).values[0, 1])


@dataclass(frozen=True, eq=False)
class RodMatrix:
    names: tuple[str, ...]
    d: int
    values: np.ndarray
    rivals: tuple[tuple[int, ...], ...]
    """For each target its best source, then any that is too close to call."""
    terms: Mapping[tuple[int, int], np.ndarray]
    """For each pair of domains: the principal angles, over the divergence along each pair of directions."""
    unlabelled: frozenset[int] = frozenset()
    """Domains that would need labels to be trained on."""

    def verdict(self, target: int) -> str:
        best, *others = (
            self.names[source] + (" [no labels]" if source in self.unlabelled else "")
            for source in self.rivals[target]
        )
        return f"{best} (too close to call against {listed(others, 3)})" if others else best

    def terms_charts(self, target: int, source: int) -> tuple[Curves, Curves, Curves]:
        """One cell, opened: the angles, the divergences, and their products."""
        angles, divergences = self.terms[target, source]
        pairs, rod = np.arange(1, len(angles) + 1), float(self.values[target, source])

        def bars(title: str, unit: str, values: np.ndarray, caption: str) -> Curves:
            series = (Series(unit, pairs, values, "bars"),)
            return Curves(title, "pair of directions", unit, series, caption=caption)

        products = bars(
            f"= Terms of ROD {rod:.3g}",
            "angle × divergence",
            angles * divergences,
            f"For {self.names[source]} → {self.names[target]}.",
        )
        return (
            bars("Angle", "radians", angles, "How far the two domains' directions lie apart."),
            bars("× Divergence", "symmetric KL", divergences, "How much their spreads along them differ."),
            replace(products, level=Guide("ROD, their mean", rod)),
        )

    def chart(self) -> Heatmap:
        return Heatmap(
            f"Rank of domain at d = {self.d} (lower is better)",
            "source",
            "target",
            np.where(np.eye(len(self.names), dtype=bool), np.nan, self.values),
            "ROD",
            row_names=self.names,
            column_names=self.names,
            cell_format=".3g",
            marked=tuple((target, rivals[0]) for target, rivals in enumerate(self.rivals)),
            caption="Each row is a target, with its closest source by ROD outlined.",
        )


def rod_matrix(
    domains: Sequence[Domain], n_components: int | Literal["auto"] = "auto", progress: Progress = silent
) -> RodMatrix:
    """All pairs at one d. The automatic d is the median of the pairs' own."""
    if len(domains) < 2:
        raise ShiftlensError("Ranking sources needs at least two domains.")
    check_widths(domains)
    data = [floats(domain) for domain in domains]
    pairs = list(itertools.combinations(range(len(data)), 2))
    with reusing():
        d = _common_dimension(data, pairs, n_components, progress)
        for X, domain in zip(data, domains, strict=True):
            subspace([X], d, domain.name, progress)
        # The order of near ties changes with d, so look a little to either side.
        rank = min(principal([X], FIRST_SEARCH).basis.shape[1] for X in data)
        highest = max(d, min(rank, data[0].shape[1] - 1))
        nearby = list(dict.fromkeys([d, max(1, d - 2), min(highest, d + 2)]))
        spreads = [_Spread(X, max(nearby), domain.name) for X, domain in zip(data, domains, strict=True)]
    values, terms = np.zeros((len(nearby), len(data), len(data))), {}
    for done, (i, j) in enumerate(pairs):
        progress(Update("Ranking domains", done, len(pairs)))
        found = [_terms(spreads[i], spreads[j], size) for size in nearby]
        values[:, i, j] = values[:, j, i] = [np.mean(angles * divergences) for angles, divergences in found]
        terms[i, j] = terms[j, i] = found[0]
    rivals = tuple(_rivals(values[:, target], target) for target in range(len(data)))
    return RodMatrix(tuple(domain.name for domain in domains), d, values[0], rivals, terms)


def _common_dimension(
    data: Sequence[np.ndarray], pairs: Sequence[tuple[int, int]], asked: object, progress: Progress
) -> int:
    if asked == "auto":
        chosen = [
            automatic_dimension([data[i]], data[j], quietly(progress, Update("Choosing d", done, len(pairs))))
            for done, (i, j) in enumerate(pairs)
        ]
        asked = int(np.median([dimension.d for dimension in chosen]))
        asked = min(asked, *(principal([X], max(asked, FIRST_SEARCH)).basis.shape[1] for X in data))
    if not isinstance(asked, numbers.Integral) or int(asked) < 1:
        raise ShiftlensError(f'd must be "auto" or a whole number of at least 1, not {asked!r}.')
    if int(asked) >= data[0].shape[1]:
        raise ShiftlensError(
            f"ROD needs d below the number of features, {data[0].shape[1]}: there every angle is zero."
        )
    return int(asked)


class _Spread:
    """A domain's principal directions and its variance along each."""

    def __init__(self, X: np.ndarray, d: int, name: str) -> None:
        self.basis = subspace([X], d, name)
        self.variances = (X @ self.basis.astype(X.dtype)).var(0, dtype=np.float64)


def _terms(a: _Spread, b: _Spread, d: int) -> np.ndarray:
    path = Geodesic.between(a.basis[:, :d], b.basis[:, :d])
    # Each domain's variance along its own principal vectors, which lie in its subspace.
    first = a.variances[:d] @ (a.basis[:, :d].T @ path.at(0)) ** 2
    second = b.variances[:d] @ (b.basis[:, :d].T @ path.at(1)) ** 2
    symmetric_kl = (first - second) ** 2 / (2 * first * second)
    return np.array([path.angles, symmetric_kl])


def _rivals(values: np.ndarray, target: int) -> tuple[int, ...]:
    """``values[k, source]`` at the chosen d (k = 0) and beside it."""
    order = [int(source) for source in np.argsort(values[0], kind="stable") if source != target]
    best = values[:, order[0]]
    return tuple(
        source
        for source in order
        if values[0, source] <= _CLOSE_RATIO * best[0] or (values[:, source] < best).any()
    )
