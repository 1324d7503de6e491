"""A few numbers for each column in each stretch of rows: its level, spread, gaps and so on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from .._core import Classes, Domain, Progress, Update, labelled, silent
from .._measures import column_name
from .periods import FEWEST_ROWS

Aspect = Literal["level", "spread", "shape", "repeats", "gaps", "share", "distance"]

_MOST_COLUMNS = 500
_QUANTILES = 100
_MOST_CATEGORIES = 20
_FARTHEST = 12.0
"""In deviations. A few wild values must not outweigh the rest."""
_SAMPLE = 4000
_MOST_SORTED = 8000
"""Rows of a stretch. Their noise is a third of a level's floor, so more would hardly move a limit."""


@dataclass(frozen=True, eq=False)
class Signal:
    column: int
    aspect: Aspect
    values: np.ndarray
    """For each stretch; NaN where it has too few rows."""
    noise: np.ndarray
    """The variance that drawing so many independent rows would give each value."""
    floor: float
    """A deviation that is allowed however steady the reference is, so that no trifle raises an alarm."""

    @property
    def only_rises(self) -> bool:
        return self.aspect in ("shape", "repeats", "distance")


def is_one_signal(domain: Domain) -> bool:
    """Whether its features mean nothing one by one."""
    return bool(domain.provenance.encoding) or domain.X.shape[1] > _MOST_COLUMNS


def watched_columns(domain: Domain) -> list[str]:
    """The columns of numbers, and then those of categories."""
    known = domain.provenance
    if is_one_signal(domain):
        kind = known.media.kind if known.media and known.encoding else ""
        return [{"image": "images", "text": "text"}.get(kind, "features"), *known.categorical]
    return [*(column_name(domain.feature_names, at) for at in range(domain.X.shape[1])), *known.categorical]


def watched_labels(
    domain: Domain, periods: Sequence[np.ndarray], reference: range, *, has_classes: bool
) -> np.ndarray | None:
    """The labels as one more column, blank in a period while many of them are still to come.

    Those that come first are no fair sample. None if the reference has no labels.
    """
    known = labelled(domain)
    usual = known[np.concatenate([periods[at] for at in reference])].mean()
    if domain.y is None or not usual:
        return None
    shown = known.copy()
    for rows in periods:
        shown[rows] &= known[rows].sum() >= 0.9 * usual * len(rows)
    cells = np.full(len(known), None) if has_classes else np.full(len(known), np.nan)
    if has_classes:
        classes = Classes.of([domain.y], [domain.class_names])
        cells[shown] = np.array(classes.names, object)[classes.encode(domain.y, len(known))[shown]]
    else:
        cells[shown] = pd.to_numeric(domain.y[shown], errors="coerce")
    return cells


def recorded_rows(domain: Domain, rows: np.ndarray) -> np.ndarray:
    """A dense copy, with NaN in each gap."""
    X = domain.X[rows]
    X = (X.toarray() if sparse.issparse(X) else X).astype(float, copy=False)
    if domain.provenance.gaps is not None:
        X[domain.provenance.gaps[rows].nonzero()] = np.nan
    X[np.isinf(X)] = np.nan
    return X


def some_of(rows: np.ndarray, most: int = _SAMPLE) -> np.ndarray:
    """At random, as a stride could fall in step with the hour of the day."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def measure(
    domain: Domain, stretches: Sequence[np.ndarray], usual: np.ndarray, progress: Progress
) -> tuple[list[Signal], np.ndarray | None]:
    """``usual`` has the places of the stretches that make up the reference.

    The second result is the covariance of the columns' levels from row to row, within a stretch.
    """
    sizes = np.array([len(rows) for rows in stretches])
    if is_one_signal(domain):
        signals, covariance, width = [_distance(domain, stretches, usual, progress)], None, 1
    else:
        width = domain.X.shape[1]
        signals, covariance = _of_numbers(partial(recorded_rows, domain), width, stretches, usual, progress)
    for column, cells in enumerate(domain.provenance.categorical.values(), width):
        progress(Update("Comparing categories"))
        signals += _of_categories(column, cells, stretches, sizes, usual)
    return signals, covariance


def measure_labels(
    column: int, cells: np.ndarray, stretches: Sequence[np.ndarray], usual: np.ndarray
) -> list[Signal]:
    """Their gaps are no signal, as labels come late."""
    if cells.dtype == object:
        found = _of_categories(column, cells, stretches, np.array([len(rows) for rows in stretches]), usual)
    else:
        found, _ = _of_numbers(lambda rows: cells[rows, None], 1, stretches, usual, silent)
    return [replace(signal, column=column) for signal in found if signal.aspect != "gaps"]


def _per_row(counts: np.ndarray) -> np.ndarray:
    return 1 / np.where(counts >= FEWEST_ROWS, counts, np.nan)


def _gaps(column: int, filled: np.ndarray, sizes: np.ndarray, usual: np.ndarray) -> Signal:
    shares = 1 - filled * _per_row(sizes)
    share = float(np.nanmean(shares[usual]))
    # Where there are gaps at all, they come in bursts.
    floor = 0.06 if 1e-9 < share < 1 - 1e-9 else 0.015
    return Signal(
        column, "gaps", shares, (share * (1 - share) + _per_row(sizes) / 4) * _per_row(sizes), floor
    )


def _of_numbers(
    copy_of: Callable[[np.ndarray], np.ndarray],
    width: int,
    stretches: Sequence[np.ndarray],
    usual: np.ndarray,
    progress: Progress,
) -> tuple[list[Signal], np.ndarray | None]:
    stretches = [some_of(rows, _MOST_SORTED) for rows in stretches]
    sizes = np.array([len(rows) for rows in stretches])
    quantiles = np.full((width, len(stretches), _QUANTILES), np.nan)
    filled, levels = np.zeros(quantiles.shape[:2]), (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    for at in np.flatnonzero(sizes >= FEWEST_ROWS).tolist():
        progress(Update("Comparing periods", at, len(stretches), is_steady=True))
        ordered = np.ascontiguousarray(copy_of(stretches[at]).T)
        ordered.sort(axis=1)  # gaps go last
        filled[:, at] = sizes[at] - np.isnan(ordered).sum(1)
        quantiles[:, at] = np.take_along_axis(ordered, (filled[:, at, None] * levels).astype(int), 1)
    quantiles[filled < FEWEST_ROWS] = np.nan
    parts = [some_of(stretches[at], max(_SAMPLE // len(usual), 20)) for at in usual]
    sample, signals = copy_of(np.concatenate(parts)), []
    for column in range(width):
        signals.append(_gaps(column, filled[column], sizes, usual))
        known = quantiles[column, usual]
        if len(known := np.sort(known[np.isfinite(known)])):
            sample[:, column] = _scores(sample[:, column], known)
            scores = _scores(quantiles[column], known)
            signals += _of_quantiles(column, quantiles[column], scores, _per_row(filled[column]), usual)
    frame = pd.DataFrame(sample)
    within = frame - frame.groupby(np.repeat(np.arange(len(parts)), list(map(len, parts)))).transform("mean")
    centred = np.nan_to_num(within.to_numpy())
    return signals, centred.T @ centred / len(centred) if 1 < width < len(centred) / 10 else None


def _scores(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """In deviations of the sorted ``known``. A skewed column gets normal scores, much like a log."""
    from scipy.special import ndtri  # slow to import

    low, middle, high = np.quantile(known, [0.05, 0.5, 0.95])
    if known[0] == known[-1]:
        return 3 * np.sign(np.abs(values - middle))  # values on both sides must not cancel
    if high > middle > low and 0.5 < (high - middle) / (middle - low) < 2:
        return ((values - middle) * 3.29 / (high - low)).clip(-_FARTHEST, _FARTHEST)
    knots = np.unique(np.quantile(known, [0, 0.02, *np.linspace(0.1, 0.9, 9), 0.98, 1], method="nearest"))
    ranks = (np.searchsorted(known, knots) + np.searchsorted(known, knots, "right")) / 2
    heights = ndtri((ranks / len(known)).clip(0.003, 0.997))
    inner = min(2, len(knots) - 1)
    below, above = (
        (heights[end] - heights[other]) / (knots[end] - knots[other])
        for end, other in ((0, inner), (-1, -1 - inner))
    )
    beyond = below * np.minimum(values - knots[0], 0) + above * np.maximum(values - knots[-1], 0)
    return (np.interp(values, knots, heights) + beyond).clip(-_FARTHEST, _FARTHEST)


def _of_quantiles(
    column: int, quantiles: np.ndarray, scores: np.ndarray, per_row: np.ndarray, usual: np.ndarray
) -> Iterator[Signal]:
    level = scores.mean(1)
    centred = scores - level[:, None]
    variances = (centred**2).mean(1) / (1 - per_row)
    variance = float(np.nanmean(variances[usual]))
    yield Signal(column, "level", level, variance * per_row, 0.035)

    places = np.arange(_QUANTILES)
    run_starts = np.maximum.accumulate(places * (np.diff(quantiles, prepend=np.nan) != 0), axis=1)
    repeats = ((places - run_starts).max(1) + 1) / _QUANTILES - per_row
    share = float(np.nanmean(repeats[usual]).clip(0, 1))
    yield Signal(column, "repeats", repeats, (share * (1 - share) + per_row) * per_row, 0.05)
    if share > 0.5 or not variance:  # the rest would only say again how rare the other values are
        return

    kurtosis = max(float(np.nanmean(centred[usual] ** 4)) / variance**2, 3)
    spread = np.log(variances + 0.05 * variance) / 2
    yield Signal(column, "spread", spread, (kurtosis - 1) / 4 * per_row / (1 - 2 * per_row), 0.05)

    standard = centred / np.sqrt(variances + 0.05 * variance)[:, None]
    shape = np.abs(standard - np.nanmean(standard[usual], axis=0)).mean(1) - 0.8 * np.sqrt(per_row)
    yield Signal(column, "shape", shape, 0.2 * per_row, 0.05)


def _of_categories(
    column: int, cells: np.ndarray, stretches: Sequence[np.ndarray], sizes: np.ndarray, usual: np.ndarray
) -> Iterator[Signal]:
    codes, values = pd.factorize(cells)
    known = np.bincount(codes[np.concatenate([stretches[at] for at in usual])] + 1, minlength=len(values) + 1)
    commonest = 1 + np.argsort(-known[1:], kind="stable")[:_MOST_CATEGORIES]
    commonest = commonest[known[commonest] >= FEWEST_ROWS]
    groups = np.ones(len(known), int)  # 0 is for gaps, and 1 for the rare and the new
    groups[0], groups[commonest] = 0, 2 + np.arange(len(commonest))
    counts = np.array(
        [np.bincount(groups[codes[rows] + 1], minlength=len(commonest) + 2) for rows in stretches]
    )
    filled = sizes - counts[:, 0]
    yield _gaps(column, filled, sizes, usual)
    per_row = _per_row(filled)
    if np.isfinite(per_row[usual]).any():
        for own in counts.T[1:]:  # the arcsine gives every share the same variance
            yield Signal(
                column, "share", np.arcsin(np.sqrt((own * per_row + 0.01) / 1.02)), per_row / 4, 0.03
            )


def _distance(
    domain: Domain, stretches: Sequence[np.ndarray], usual: np.ndarray, progress: Progress
) -> Signal:
    """Between each stretch's mean and the reference's: the unbiased squared MMD with a linear kernel."""
    sizes = np.array([len(rows) for rows in stretches])
    sample = recorded_rows(domain, some_of(np.concatenate([stretches[at] for at in usual]), 500))
    sample = np.nan_to_num(sample - np.nanmean(sample, axis=0))
    # Columns of a table have units of their own, where an encoder's features share one.
    variances = (sample**2).mean(0)
    is_alike = domain.provenance.encoding or sparse.issparse(domain.X)
    gain = 1.0 if is_alike else 1 / np.sqrt(np.where(variances > 0, variances, 1))
    gram = (sample * gain) @ (sample * gain).T
    total = float(np.trace(gram)) / max(len(gram) - 1, 1) or 1.0
    np.fill_diagonal(gram, 0)
    evenness = float((gram**2).mean()) / total**2

    def sum_of(rows: np.ndarray) -> np.ndarray:
        return np.asarray(domain.X[rows].sum(0, dtype=np.float64)) * gain

    whole, count = sum(sum_of(stretches[at]) for at in usual), sizes[usual].sum()
    values, chance = np.full((2, len(stretches)), np.nan)
    for at in np.flatnonzero(sizes >= FEWEST_ROWS).tolist():
        progress(Update("Comparing periods", at, len(stretches), is_steady=True))
        own = sum_of(stretches[at])
        is_left_out = at in usual and len(usual) > 1
        rest, others = (whole - own, count - sizes[at]) if is_left_out else (whole, count)
        chance[at] = 1 / sizes[at] + 1 / others
        values[at] = np.sum((own / sizes[at] - rest / others) ** 2) / total - chance[at]
    # Twice the variance of a chi-square, for its long tail.
    return Signal(0, "distance", values, 4 * evenness * chance**2, 0.002)
