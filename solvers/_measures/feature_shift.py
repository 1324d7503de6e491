"""Which features shifted most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Progress, Update, row_blocks, silent
from .shift import sample_rows


@dataclass(frozen=True)
class FeatureShift:
    name: str
    gap: float
    """The Kolmogorov-Smirnov statistic: 0 for equal distributions, 1 for ones that do not overlap."""
    source_mean: float
    target_mean: float


def most_shifted(
    source: np.ndarray,
    target: np.ndarray,
    names: Sequence[str] | None,
    count: int = 10,
    progress: Progress = silent,
) -> tuple[FeatureShift, ...]:
    """By falling gap, which sees a change of spread or shape as well as one of the mean."""
    first, second = sample_rows(source), sample_rows(target)
    steps = np.repeat([1 / len(first), -1 / len(second)], [len(first), len(second)])
    gaps = np.empty(source.shape[1])
    for columns in row_blocks(len(gaps), len(steps), values=1 << 19):
        progress(Update("Comparing features", columns.start, len(gaps)))
        values = np.hstack([first[:, columns].T, second[:, columns].T])
        order = np.argsort(values, axis=1)
        after_ties = np.diff(np.take_along_axis(values, order, 1), axis=1) > 0
        gaps[columns] = np.abs(np.cumsum(steps[order], 1)[:, :-1] * after_ties).max(1)
    return tuple(
        FeatureShift(
            f"column {column + 1}" if names is None else str(names[column]),
            float(gaps[column]),
            float(source[:, column].mean(dtype=np.float64)),
            float(target[:, column].mean(dtype=np.float64)),
        )
        for column in np.argsort(-gaps.round(9), kind="stable")[:count]
    )
