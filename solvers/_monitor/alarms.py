"""Which columns left their usual range in which periods.

Each signal is held against a prediction interval: what the reference leads one to expect in that season, give
or take its own errors, with Student's t and Bonferroni's correction for all the signals of the table.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from .._core import Domain, Progress, Update
from .._measures import ColumnChange, ColumnSummary, column_change
from .periods import FEWEST_ROWS, Calendar
from .seasons import Seasons
from .signals import Signal, is_one_signal, measure, measure_labels, recorded_rows, some_of, watched_columns

_FALSE_ALARMS = 0.01
"""The share of quiet periods with any alarm, if all signals were normal. Real ones have longer tails."""
_FEWEST_STRETCHES = 8
_WIDEST, _WIDEST_POOLED = 7.0, 4.5
"""In deviations. Student's t for a reference of two or three periods would never raise an alarm."""
_LONG_TAILS = {"share": 2.3, "repeats": 2.3, "spread": 1.3}
"""Where these vary at all, as wind directions do, they now and then stray this much further than normal."""
_GOES_ON = 0.5
"""An alarm lasts while its signal stays beyond this share of its limit, on the same side."""
_WORTH_A_LOOK = 0.25
_WORDED_ROWS = 2000
_SEARCHED_ROWS = 30_000


@dataclass(frozen=True, eq=False)
class Alarms:
    """Arrays are columns by periods."""

    domain: Domain
    calendar: Calendar
    reference: range
    seasons: Seasons
    columns: Sequence[str]
    excess: np.ndarray
    """How far from the expected, where 1 is the limit. NaN in a period that is too short to judge."""
    raised: np.ndarray
    by_gaps: np.ndarray
    """True where the share of gaps stands out most."""
    is_seasonal: np.ndarray
    """For each column, whether the seasons explain a part of it."""
    labels: np.ndarray | None
    """The cells of the last column, if that is the labels."""

    def is_label(self, column: int) -> bool:
        return self.labels is not None and column == len(self.columns) - 1

    @cached_property
    def judged(self) -> np.ndarray:
        """The places of the periods that have enough rows."""
        return np.flatnonzero(self.calendar.sizes >= FEWEST_ROWS)

    def names(self, period: int) -> list[str]:
        """Of the columns that have an alarm, the furthest out first."""
        found = np.flatnonzero(self.raised[:, period])
        order: list[int] = found[np.argsort(-self.excess[found, period], kind="stable")].tolist()
        return [self.columns[at] for at in order]

    def usual_rows(self, periods: Sequence[int], *, by_season: bool = True) -> np.ndarray:
        """The reference's, in the season of those periods."""
        known = np.intersect1d(self.judged, self.reference)
        if by_season:
            known = np.unique(np.concatenate([self.seasons.alike(period, known) for period in periods]))
        return self.calendar.rows_of(known)

    def change(self, column: int, periods: Sequence[int]) -> ColumnChange | None:
        """In words. None for features that are one signal."""
        if column == 0 and is_one_signal(self.domain):
            return None
        rows = self.usual_rows(periods, by_season=self.is_seasonal[column]), self.calendar.rows_of(periods)
        before, after = (self._cells(column, some_of(own, _WORDED_ROWS)) for own in rows)
        usual = ColumnSummary.of(self.columns[column], before)
        if self.by_gaps[column, periods].mean() > 0.5:
            usual = ColumnSummary(usual.name, usual.rows, usual.gaps)
        else:
            usual = replace(usual, gaps=ColumnSummary.of("", after).gaps)
        return column_change(usual, after, is_known=True)

    def is_plain_fault(self, column: int, period: int) -> bool:
        """Whether it is a change that no season could make, which is evidence enough short of the limit."""
        rows = self.calendar.periods[period].rows
        change = self.change(column, [period]) if len(rows) >= 20 else None
        if change is None or change.kind != "stuck":
            return change is not None and change.is_fault
        # A sound sensor may rest for a day, as at its limit of detection.
        size, usual = min(len(rows), _WORDED_ROWS), self.calendar.rows_of(self.reference)[-_SEARCHED_ROWS:]
        now, before = (self._cells(column, own) for own in (some_of(rows, size), usual))
        return _most_alike(now, size) > _most_alike(before, size) + 0.1

    def _cells(self, column: int, rows: np.ndarray) -> np.ndarray:
        others = list(self.domain.provenance.categorical.values())
        if self.labels is not None and self.is_label(column):
            return self.labels[rows]
        if (place := column - len(self.columns) + (self.labels is not None) + len(others)) >= 0:
            return others[place][rows].astype(object)
        return recorded_rows(self.domain, rows)[:, column]


def _most_alike(cells: np.ndarray, size: int) -> float:
    """The greatest share that one value has of a run of about ``size`` filled cells."""
    codes = pd.factorize(cells)[0]
    codes = codes[codes >= 0]
    runs = np.array_split(codes, max(len(codes) // size, 1))
    return max(np.bincount(run, minlength=1).max() / max(len(run), 1) for run in runs)


def find_alarms(
    domain: Domain, calendar: Calendar, reference: range, labels: np.ndarray | None, progress: Progress
) -> Alarms:
    """Outside the reference, an alarm depends on no later period, and a feature's alarm on no label."""
    stretches, seasons = _stretches(calendar, reference)
    columns, count = watched_columns(domain), len(calendar.periods)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # of empty periods and columns, which stay NaN
        signals, covariance = measure(domain, stretches, seasons.usual, progress)
        features, header = len(columns), domain.provenance.header
        if labels is not None:
            signals += measure_labels(features, labels, stretches, seasons.usual)
            columns.append(header.label if header and header.label else "label")
        judge = _Judge(signals, np.array([len(rows) for rows in stretches]), seasons)
    owners = np.array([signal.column for signal in signals])
    excess = np.full((len(columns), count), np.nan)
    np.fmax.at(excess, owners, np.abs(judge.excess[:, :count]))
    by_gaps, is_seasonal = np.zeros(excess.shape, bool), np.zeros(len(columns), bool)
    for at, signal in enumerate(signals):
        is_seasonal[signal.column] |= signal.aspect in ("level", "share") and judge.is_seasonal[at]
        if signal.aspect == "gaps":
            by_gaps[signal.column] = np.abs(judge.excess[at, :count]) >= excess[signal.column]
    raised = np.zeros(excess.shape, bool)
    alarms = Alarms(
        domain, calendar, reference, seasons, columns, excess, raised, by_gaps, is_seasonal, labels
    )
    sides = np.zeros(len(signals))
    for period in np.setdiff1d(alarms.judged, reference).tolist():
        progress(Update("Judging periods", period, count))
        now = np.nan_to_num(judge.excess[:, period])
        is_out = (np.abs(now) > 1) | (now * sides > _GOES_ON)
        raised[owners[is_out], period] = True
        doubtful = np.flatnonzero(~raised[:, period] & (excess[:, period] > _WORTH_A_LOOK))
        furthest = sorted(doubtful[doubtful < features].tolist(), key=lambda at: -excess[at, period])[:5]
        for column in (*furthest, *doubtful[doubtful == features].tolist()):
            raised[column, period] = alarms.is_plain_fault(column, period)
        if covariance is not None:
            for at, beyond in judge.out_of_step(period, covariance, raised[:, period], sides):
                is_out[at] = raised[owners[at], period] = True
                excess[owners[at], period] = max(excess[owners[at], period], beyond)
        sides = np.sign(now) * is_out
    return alarms


def _stretches(calendar: Calendar, reference: range) -> tuple[list[np.ndarray], Seasons]:
    """The periods; and if the reference has too few to show its variation, shorter parts of those."""
    stretches = [period.rows for period in calendar.periods]
    usual = [at for at in reference if len(stretches[at]) >= FEWEST_ROWS]
    if len(usual) < _FEWEST_STRETCHES:
        parts = []
        for rows in (stretches[at] for at in usual):
            times, count = calendar.time.values[rows], -(-_FEWEST_STRETCHES // len(usual))
            count = max(1, min(count, len(rows) // (2 * FEWEST_ROWS)))
            # Rows of one time stay together, as their order may be that of their classes.
            cuts = np.searchsorted(times, times[np.arange(1, count) * len(rows) // count])
            parts += [part for part in np.split(rows, cuts) if len(part) >= FEWEST_ROWS]
        if len(parts) > len(usual):
            usual, stretches = range(len(stretches), len(stretches) + len(parts)), stretches + parts
    if not calendar.time.is_calendar:
        return stretches, Seasons(None, np.array(usual))
    days = np.array([calendar.days(rows).mean() if len(rows) else np.nan for rows in stretches])
    starts = np.array([period.start for period in calendar.periods])
    starts = (starts - starts[0]) / np.timedelta64(1, "D")
    length = float(np.median(np.diff(starts)))
    filled = [at for at in reference if len(stretches[at]) >= FEWEST_ROWS]
    covered = min(starts[filled[-1]] - starts[filled[0]] + length, 2 * len(filled) * length)
    return stretches, Seasons(days, np.array(usual), length, covered if length else 0.0)


class _Judge:
    """Arrays are signals by stretches."""

    def __init__(self, signals: Sequence[Signal], sizes: np.ndarray, seasons: Seasons) -> None:
        from scipy.special import stdtrit  # slow to import

        self._usual = usual = seasons.usual
        values, self._noise = np.array([s.values for s in signals]), np.array([s.noise for s in signals])
        self._floors = np.array([signal.floor for signal in signals])
        # Neighbouring rows are alike, so a short stretch strays further than its noise alone would have it.
        self._weights = (sizes / np.median(sizes[usual])).clip(1e-9, 1)
        self.errors, parameters = self._unexpected(values, seasons)
        self.is_seasonal = parameters > 1
        freedom = (np.isfinite(values[:, usual]).sum(1) - parameters).clip(1)
        tail = _FALSE_ALARMS / 2 / len(signals)
        self._widths = np.minimum(-stdtrit(freedom, tail), _WIDEST)
        # The noise is known only as well as the reference's rows tell it, and few of them tell its tails.
        self._width_of_noise = min(-stdtrit(sizes[usual].sum() / 4, tail), _WIDEST)
        self._doubt = seasons.doubt(len(sizes))
        aspects = np.array([signal.aspect for signal in signals])
        self._between = self._variance_between(self.errors, self._noise)
        if len(usual) < 5:  # so few may agree by luck, so the other columns are heard too
            for aspect in set(aspects.tolist()):
                own = aspects == aspect
                self._between[own] = np.maximum(self._between[own], np.median(self._between[own]))
                if own.sum() >= _FEWEST_STRETCHES:
                    self._widths[own] = self._widths[own].clip(max=_WIDEST_POOLED)
        self._between *= np.array([_LONG_TAILS.get(signal.aspect, 1) for signal in signals]) ** 2
        self.excess = self.errors / self._limits(self.errors, self._noise, self._between, slice(None))
        rises = np.array([signal.only_rises for signal in signals])
        self.excess[rises] = self.excess[rises].clip(0)
        self._levels = np.flatnonzero(aspects == "level")
        self._level_columns = np.array([signals[at].column for at in self._levels.tolist()], int)

    def _unexpected(self, values: np.ndarray, seasons: Seasons) -> tuple[np.ndarray, np.ndarray]:
        """Each signal less what the smoother that suits it expects, and that smoother's parameters."""
        usual = self._usual
        known = values[:, usual]
        known = np.where(np.isnan(known), np.nanmean(known, axis=1, keepdims=True), known)
        errors, least, parameters = values * np.nan, np.full(len(values), np.inf), np.ones(len(values))
        for matrix, count in seasons.smoothers(self._weights):
            own = values - known @ matrix.T
            loss = np.nanmean(own[:, usual] ** 2 * self._weights[usual], axis=1)
            is_better = loss < 0.85 * least  # a season must earn its parameters
            errors[is_better], least[is_better], parameters[is_better] = (
                own[is_better],
                loss[is_better],
                count,
            )
        return errors, parameters

    def _variance_between(self, errors: np.ndarray, noise: np.ndarray) -> np.ndarray:
        """That part of the reference's errors which more rows would not lessen."""
        usual = self._usual
        beyond = (errors[:, usual] ** 2 - noise[:, usual]) * self._weights[usual]
        return (np.nansum(beyond, axis=1) / np.isfinite(beyond).sum(1).clip(1)).clip(0)

    def _limits(
        self, errors: np.ndarray, noise: np.ndarray, between: np.ndarray, signals: slice | np.ndarray
    ) -> np.ndarray:
        usual = self._usual
        of_expected = np.nan_to_num(noise[:, usual]).mean(1, keepdims=True) / len(usual)
        estimated = between[:, None] * self._doubt**2 / self._weights
        known = noise + of_expected + self._floors[signals, None] ** 2
        # Student's t is for the part that a few periods had to estimate.
        limits = np.sqrt(self._widths[signals, None] ** 2 * estimated + self._width_of_noise**2 * known)
        furthest = np.quantile(np.nan_to_num(np.abs(errors[:, usual]) / limits[:, usual]), 0.99, axis=1)
        return limits * np.maximum(1.1 * furthest, 1)[:, None]

    def out_of_step(
        self, period: int, covariance: np.ndarray, raised: np.ndarray, sides: np.ndarray
    ) -> list[tuple[int, float]]:
        """Levels that the other columns do not bear out, and how far. Weather moves many; a fault, one."""
        errors, found = self.errors[self._levels], []
        is_feature = self._level_columns < len(covariance)
        sound = np.flatnonzero(is_feature & ~raised[self._level_columns] & np.isfinite(errors[:, period]))
        while len(sound) > 1 and len(self._usual) >= _FEWEST_STRETCHES and len(found) < 5:
            signals, columns = self._levels[sound], self._level_columns[sound]
            own = self.excess[signals, period]
            if np.abs(own).max() < _GOES_ON / 2:
                break
            shared = covariance[np.ix_(columns, columns)]
            precision = np.linalg.inv(shared + np.diag(0.05 * np.diag(shared) + 1e-9))
            unexplained = precision / np.diag(precision)[:, None]
            residuals = unexplained @ np.nan_to_num(errors[sound])
            kept = np.einsum("ij,ij->i", unexplained @ shared, unexplained) / np.diag(shared).clip(1e-9)
            noise = self._noise[signals] * kept[:, None]
            limits = self._limits(residuals, noise, self._variance_between(residuals, noise), signals)
            beyond = residuals[:, period] / limits[:, period] * np.sign(own)
            goes_on = own * sides[signals] > 0
            is_out = np.where(goes_on, beyond > _GOES_ON, beyond > 1) & (
                np.abs(own) > _GOES_ON / (1 + goes_on)
            )
            if not is_out.any():
                break
            worst = int(np.argmax(np.where(is_out, beyond + np.abs(own), 0)))
            found.append((int(signals[worst]), float(beyond[worst])))
            sound = np.delete(sound, worst)
        return found
