"""Columns of the target that were recorded in another unit than the sources'."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from .._core import Domain
from .._measures import ColumnChange, ColumnSummary, column_change, column_name
from .._methods import WIDE
from .._numerics import reused, shuffled_rows
from .preprocess import Scaling

_SAMPLE = 2000
_MOST_SHARE = 0.34
"""Where more of the columns have changed so, it is the instrument and not a unit."""


def unit_changes(domains: Sequence[Domain]) -> dict[int, ColumnChange]:
    """By column. ``domains`` are aligned, and end with the target."""
    target = domains[-1]
    width = target.X.shape[1] - len(target.provenance.indicators)
    if width >= WIDE or target.provenance.encoding or any(sparse.issparse(domain.X) for domain in domains):
        return {}

    def find() -> dict[int, ColumnChange]:
        *sources, own = map(_recorded, domains)
        usual = np.concatenate(sources)
        summaries = (
            ColumnSummary.of(column_name(target.feature_names, at), usual[:, at]) for at in range(width)
        )
        changes = {at: column_change(summary, own[:, at]) for at, summary in enumerate(summaries)}
        found = {at: change for at, change in changes.items() if change and change.kind == "unit"}
        return found if len(found) <= max(1, _MOST_SHARE * width) else {}

    return reused("units", [domain.X for domain in domains], find)


def _recorded(domain: Domain) -> np.ndarray:
    rows, gaps = shuffled_rows(domain.X)[:_SAMPLE], domain.provenance.gaps
    X = domain.X[rows].astype(float)
    return X if gaps is None else np.where(gaps[rows].toarray(), np.nan, X)


def restoring(scaling: Scaling, changes: Mapping[int, ColumnChange]) -> Scaling:
    """``scaling`` of the sources, for a target with those changes."""
    assert scaling.mean is not None and scaling.gain is not None
    mean, gain = scaling.mean.copy(), scaling.gain.copy()
    for at, change in changes.items():
        mean[at], gain[at] = (mean[at] - change.offset) / change.factor, gain[at] * change.factor
    return replace(scaling, mean=mean, gain=gain)
