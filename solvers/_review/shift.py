"""How far apart the domains are, before and after adapting, and which rows stand out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Progress
from .._measures import FeatureShift, Shift, measure_shift
from .._methods import MEMBERS, RECENTRING
from .._numerics import spread_rows
from .._pipeline import Result, as_loaded, as_recorded, unadapted, unusual_rows
from .finding import Finding

_TELLING_WEIGHT = 0.1
_SAMPLE, _TIED = 200, 0.8


@dataclass(frozen=True, eq=False)
class ShiftReport:
    before: Shift | None
    after: Shift | None
    features: Sequence[FeatureShift]


@Finding
def unusual(result: Result, progress: Progress) -> list[np.ndarray]:
    """For each source that was used and then the target: how unlike the other side each row is."""
    return unusual_rows(result.prepared.problem, progress)


@Finding
def shift_report(result: Result, progress: Progress) -> ShiftReport:
    recorded = as_recorded(as_loaded(result.experiment, progress))
    moved = with_ties_unmoved(result, moved_rows(result, progress), progress)
    return ShiftReport(
        recorded.shift(progress),
        measure_shift(np.concatenate(moved[:-1]), moved[-1], progress, raw=False),
        recorded.most_shifted(10, progress),
    )


def moved_rows(result: Result, progress: Progress) -> list[np.ndarray]:
    """The adapted domains. Of an average, those of the heaviest member that recentres them."""
    problem, adapted = result.prepared.problem, result.adapted
    if adapted.target is not problem.target or adapted.sources[0] is not problem.sources[0]:
        return [*adapted.sources, adapted.target]
    weights = result.leaderboard.decision.weights if result.leaderboard else {}
    name = max(RECENTRING if problem._wide else RECENTRING[:2], key=lambda name: weights.get(name, 0))
    if weights.get(name, 0) < _TELLING_WEIGHT:
        return [*adapted.sources, adapted.target]
    maps, model = MEMBERS[name].fit(problem, progress)
    return [
        mapping(X)
        for mapping, X in zip([*maps, model.mapping], [*problem.sources, problem.target], strict=True)
    ]


def with_ties_unmoved(result: Result, parts: list[np.ndarray], progress: Progress) -> list[np.ndarray]:
    """Adapted ``parts``, with each column of a few repeated values as it was before.

    Scaled by itself, each domain spells a category with numbers of its own, which gives its rows away.
    """
    if parts[-1].shape[1] != result.prepared.aligned[-1].X.shape[1]:
        return parts
    sample = np.sort(parts[-1][spread_rows(parts[-1], _SAMPLE)], axis=0)
    tied = (
        np.mean(sample[1:] == sample[:-1], axis=0) > _TIED
        if len(sample) > 1
        else np.zeros(sample.shape[1], bool)
    )
    if not tied.any() or result.prepared.problem._wide:
        return parts
    before = unadapted(result.prepared, progress)
    old = [X[:, tied] for X in (*before.sources, before.target)]
    spread, parts = np.concatenate(old).std(0), [X.copy() for X in parts]
    gain = np.concatenate([X[:, tied] for X in parts]).std(0) / np.where(spread > 0, spread, 1)
    for X, own in zip(parts, old, strict=True):
        X[:, tied] = own * gain
    return parts
