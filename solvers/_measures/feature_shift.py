"""Which features shifted most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import MOST_CATEGORIES, Progress, Update, row_blocks, silent
from .shift import column_name, naming_columns, sample_rows

GAPS_SUFFIX = " (missing)"


@dataclass(frozen=True)
class FeatureShift:
    name: str
    gap: float
    """0 for equal distributions, 1 for ones that do not overlap: the Kolmogorov-Smirnov statistic of numbers,
    or the total variation distance of categories."""
    source_mean: float
    target_mean: float
    change: str = ""
    """For a text column or for gaps, such as "from 90% north to 90% south". The means are then shares."""
    words: str = ""
    """A change that has a name, such as "is a tenth of its usual value", "is empty" or "is stuck at 0"."""
    is_fault: bool = False
    """Whether that points to the recording."""
    effect: float | None = None
    """On the predictions of a model of the sources. See ``Effects.of``."""


def most_shifted(
    source: np.ndarray,
    target: np.ndarray,
    names: Sequence[str] | None,
    count: int = 10,
    progress: Progress = silent,
    *,
    sizes: Sequence[int] = (),
) -> tuple[FeatureShift, ...]:
    """By falling gap, which sees a change of spread or shape as well as of the mean. NaN is passed over."""
    first, second = sample_rows(source), sample_rows(target)
    in_first = np.repeat([True, False], [len(first), len(second)])
    gaps = np.empty(source.shape[1])
    for columns in row_blocks(len(gaps), len(in_first), values=1 << 19):
        progress(Update("Comparing features", columns.start, len(gaps)))
        values = np.hstack([first[:, columns].T, second[:, columns].T])
        order = np.argsort(values, axis=1)
        values = np.take_along_axis(values, order, 1)
        known = ~np.isnan(values)
        below = [np.cumsum(known & (in_first[order] == side), 1) for side in (True, False)]
        with np.errstate(invalid="ignore"):
            apart = np.abs(below[0] / below[0][:, -1:] - below[1] / below[1][:, -1:])
            gaps[columns] = (apart[:, :-1] * (np.diff(values, axis=1) > 0)).max(1)
    order = np.argsort(-gaps.round(9), kind="stable")
    is_shown = ~np.isin(order, naming_columns(source, target, sizes)) & ~np.isnan(gaps[order])
    return tuple(
        FeatureShift(
            column_name(names, column),
            float(gaps[column]),
            float(np.nanmean(source[:, column], dtype=np.float64)),
            float(np.nanmean(target[:, column], dtype=np.float64)),
        )
        for column in order[is_shown][:count]
    )


def gap_shift(name: str, source: np.ndarray, target: np.ndarray) -> FeatureShift:
    """From True in each blank row."""
    before, after = float(source.mean()), float(target.mean())
    change = f"missing in {before:.0%} of the source's rows and {after:.0%} of the target's"
    if max(before, after) > 0.5 >= min(before, after):
        change = (
            f"mostly missing in the {'target' if after > before else 'source'}: {before:.0%} → {after:.0%}"
        )
    return FeatureShift(f"{name}{GAPS_SUFFIX}", abs(after - before), before, after, change)


def category_shift(name: str, source: np.ndarray, target: np.ndarray) -> FeatureShift:
    """From the cells that are not blank."""
    values, codes = np.unique(np.concatenate([source, target]).astype(str), return_inverse=True)

    def shares(codes: np.ndarray) -> list[np.ndarray]:
        return [np.bincount(own, minlength=len(values)) / len(own) for own in np.split(codes, [len(source)])]

    def distance(codes: np.ndarray) -> float:
        return float(np.abs(np.subtract(*shares(codes))).sum() / 2)

    (before, after), gap = shares(codes), distance(codes)
    fell, rose = np.argmin(after - before), np.argmax(after - before)
    if before[fell] < 0.5 or after[rose] < 0.5:  # no one category gave way to another, so follow one
        fell = rose = np.argmax(np.abs(after - before))
    change = f"from {before[fell]:.0%} {values[fell]} to {after[rose]:.0%} {values[rose]}"
    if len(values) > MOST_CATEGORIES:  # two samples of so many differ by chance alone
        rng = np.random.default_rng(0)
        by_chance = np.mean([distance(rng.permutation(codes)) for _ in range(10)])
        gap = float(max(gap - by_chance, 0) / max(1 - by_chance, 1e-9))
    if (unseen := after[before == 0].sum()) > 0.5 > after[rose] and gap > 0.5:
        change = f"{unseen:.0%} of the target's rows have a value that no source has"
    return FeatureShift(name, gap, float(before[rose]), float(after[rose]), change)
