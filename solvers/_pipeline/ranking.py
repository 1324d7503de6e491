"""Ranking raw domains as each other's sources: by ROD, and by how near their rows lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import (
    UNLABELLED,
    Domain,
    Heatmap,
    Progress,
    Update,
    check_widths,
    floats,
    labelled,
    listed,
    storable,
)
from .._measures import RodMatrix, closeness_sample, nearest_distances, rod_matrix, unusual_scores
from .._methods import Problem
from .._tasks import TASK_KINDS, likely_task
from .alignment import align
from .preparation import preprocessed_together
from .preprocess import fit_pooled_scaling
from .recipe_choice import choose_recipe, shared_recipe
from .wide_sparse import fullest_columns, stays_sparse

_SLIGHT = 0.4
"""A source that is nearest for less than this part of an even share of the target's rows adds little."""
_ROWS_A_CLASS = 10


def _narrowed(domains: Sequence[Domain]) -> Sequence[Domain]:
    return fullest_columns(domains)[0] if stays_sparse(domains) else domains


def rank_domains(
    domains: Sequence[Domain], preprocess: str, dimension: Any, progress: Progress
) -> tuple[RodMatrix, str]:
    """The matrix, and the id of the preprocessing that was used.

    A shared recipe is fitted as in a run of the other domains to the last.
    """
    domains, _ = align(domains, progress)
    check_widths(domains)
    domains = _narrowed(domains)
    recipe = choose_recipe(domains) if preprocess == "auto" else preprocess
    together = preprocessed_together(domains, recipe, progress) if len(domains) > 1 else []
    scaled = [Domain(domain.name, X) for domain, (X, _) in zip(domains, together, strict=False)]
    unlabelled = frozenset(index for index, domain in enumerate(domains) if not labelled(domain).any())
    return replace(rod_matrix(scaled, dimension, progress), unlabelled=unlabelled), recipe


@storable("source-advice")
@dataclass(frozen=True, eq=False)
class SourceAdvice:
    """For one target. Arrays have an entry for each of ``names``, with NaN for the target itself."""

    names: Sequence[str]
    distances: np.ndarray
    """The mean distance from a target row to its nearest row in that source."""
    shares: np.ndarray
    """Of the target's rows, those whose nearest labelled source it is."""
    suggested: int
    pooled: Sequence[int]
    """The sources worth training on together, which may be the suggested one alone."""

    def in_words(self) -> str:
        name, share = self.names[self.suggested], self.shares[self.suggested]
        if np.isfinite(self.distances).sum() == 1:
            return f"{name} is the only source."
        nearest = f"it holds the nearest row for {share:.0%} of the target's rows"
        if len(self.pooled) == 1:
            return f"Train on {name} alone: {nearest}."
        everything = len(self.pooled) == np.isfinite(self.distances).sum()
        which = "all sources" if everything else listed(self.names[index] for index in self.pooled)
        return f"Pooling {which} should be best. Of single sources, take {name}: {nearest}."


def advise_sources(
    domains: Sequence[Domain], targets: Sequence[int], progress: Progress, task: str = "auto"
) -> list[SourceAdvice]:
    """For each of ``targets`` among the aligned ``domains``. A target's own labels play no part."""
    domains, samples = _narrowed(domains), []
    for done, domain in enumerate(domains):
        progress(Update("Comparing sources", done, len(domains)))
        samples.append(closeness_sample(floats(domain)))
    scaling = fit_pooled_scaling(samples, shared_recipe(domains, domains), progress)
    samples = [scaling(X) for X in samples]
    labels = TASK_KINDS[likely_task(task, domains)].labels(domains)
    count = len(labels.classes)
    sizes = np.array([np.bincount(own[own != UNLABELLED], minlength=count) for own in labels.codes])
    advice = []
    for done, target in enumerate(targets):
        progress(Update("Comparing sources", done, len(targets)))
        others = np.delete(np.arange(len(domains)), target)
        gaps = nearest_distances(samples[target], [samples[index] for index in others])
        distances, shares = np.full((2, len(domains)), np.nan)
        distances[others], shares[others] = gaps.mean(1), 0
        # One that can teach two classes comes before one that is merely near.
        teaches = np.minimum(np.count_nonzero(sizes[others], axis=1), 2)
        usable = teaches >= min(teaches.max(), 1)
        nearest = gaps[usable] <= gaps[usable].min(0)
        shares[others[usable]] = (nearest / nearest.sum(0)).mean(1)
        order = [int(others[at]) for at in np.lexsort((gaps.mean(1), -teaches)) if usable[at]]
        names = tuple(domain.name for domain in domains)
        advice.append(SourceAdvice(names, distances, shares, order[0], _worth_pooling(order, shares, sizes)))
    return advice


def _worth_pooling(order: Sequence[int], shares: np.ndarray, sizes: np.ndarray) -> tuple[int, ...]:
    """The sources that are nearest to a fair part of the target, and more until every class has rows."""
    everything = sizes[list(order)].sum(0)
    kept = [order[0], *(index for index in order[1:] if shares[index] >= _SLIGHT / len(order))]
    for index in order:
        have = sizes[kept].sum(0)
        lacking = have < np.minimum(everything, 3)
        few = have.sum() < _ROWS_A_CLASS * np.count_nonzero(everything)
        if index not in kept and (few or sizes[index][lacking].any()):
            kept.append(index)
    return tuple(sorted(kept))


def advice_chart(advice: Sequence[SourceAdvice]) -> Heatmap:
    """Of ``advise_sources`` for every domain."""
    names = tuple(advice[0].names)
    return Heatmap(
        "Distance to the nearest source row (lower is better)",
        "source",
        "target",
        np.array([each.distances for each in advice]),
        "distance",
        row_names=names,
        column_names=names,
        cell_format=".2f",
        marked=tuple((target, each.suggested) for target, each in enumerate(advice)),
        caption="Each row is a target, with its suggested source outlined.",
    )


def unusual_rows(problem: Problem, progress: Progress) -> list[np.ndarray]:
    """For each source and then the target: how unlike anything on the other side each row is."""
    sides = [*((X, [problem.target]) for X in problem.sources), (problem.target, problem.sources)]
    return [unusual_scores(X, others, progress) for X, others in sides]
