"""Which features shifted most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Indicator, Progress, Update, row_blocks, silent
from .shift import column_name, naming_columns, sample_rows


@dataclass(frozen=True)
class FeatureShift:
    name: str
    gap: float
    """0 for equal distributions, 1 for ones that do not overlap: the Kolmogorov-Smirnov statistic of numbers,
    or the total variation distance of categories."""
    source_mean: float
    target_mean: float
    change: str = ""
    """For a text column, such as "from 90% north to 90% south". The means are then shares of one category."""


def most_shifted(
    source: np.ndarray,
    target: np.ndarray,
    names: Sequence[str] | None,
    count: int = 10,
    progress: Progress = silent,
    *,
    indicators: Sequence[Indicator] = (),
    sizes: Sequence[int] = (),
) -> tuple[FeatureShift, ...]:
    """By falling gap, which sees a change of spread or shape as well as one of the mean.

    ``indicators`` say what the last columns are. Those of one text column count as one feature.
    """
    first, second = sample_rows(source), sample_rows(target)
    steps = np.repeat([1 / len(first), -1 / len(second)], [len(first), len(second)])
    gaps = np.empty(source.shape[1] - len(indicators))
    first, second = first[:, : len(gaps)], second[:, : len(gaps)]
    for columns in row_blocks(len(gaps), len(steps), values=1 << 19):
        progress(Update("Comparing features", columns.start, len(gaps)))
        values = np.hstack([first[:, columns].T, second[:, columns].T])
        order = np.argsort(values, axis=1)
        after_ties = np.diff(np.take_along_axis(values, order, 1), axis=1) > 0
        gaps[columns] = np.abs(np.cumsum(steps[order], 1)[:, :-1] * after_ties).max(1)
    order = np.argsort(-gaps.round(9), kind="stable")
    found = [
        FeatureShift(
            column_name(names, column),
            float(gaps[column]),
            float(source[:, column].mean(dtype=np.float64)),
            float(target[:, column].mean(dtype=np.float64)),
        )
        for column in order[~np.isin(order, naming_columns(source, target, sizes))][:count]
    ]
    for name in dict.fromkeys(indicator.column for indicator in indicators):
        own = {len(gaps) + at: one.value for at, one in enumerate(indicators) if one.column == name}
        shares = (X[:, list(own)].mean(0, dtype=np.float64) for X in (source, target))
        found.append(_category_shift(name, list(own.values()), *shares))
    return tuple(sorted(found, key=lambda feature: -round(feature.gap, 9))[:count])


def _category_shift(name: str, values: list[str], source: np.ndarray, target: np.ndarray) -> FeatureShift:
    values = [*values, "blank or rare"]
    source, target = (np.append(shares, max(1 - shares.sum(), 0)) for shares in (source, target))
    fell, rose = np.argmin(target - source), np.argmax(target - source)
    if source[fell] < 0.5 or target[rose] < 0.5:  # no one category gave way to another, so follow one
        fell = rose = np.argmax(np.abs(target - source))
    change = f"from {source[fell]:.0%} {values[fell]} to {target[rose]:.0%} {values[rose]}"
    gap = float(np.abs(target - source).sum() / 2)
    return FeatureShift(name, gap, float(source[rose]), float(target[rose]), change)
