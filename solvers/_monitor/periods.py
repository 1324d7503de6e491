"""Cutting a table into periods, and choosing those of the reference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .._core import (
    Domain,
    Fixable,
    Remedy,
    ShiftlensError,
    Times,
    counted,
    listed,
    recorded_column,
    row_numbers,
    take_rows,
    words,
)
from .._reading import Moments, read_times
from .settings import EACH_VALUE, UNITS, MonitorSettings

MOST_PERIODS = 2000
FEWEST_ROWS = 5
"""A shorter period is shown, but not judged."""
YEAR = 365.25
_FREQUENCIES: dict[str, str] = dict(zip(UNITS, "DWMQY", strict=True))
_NAMES = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "quarter": "%Y-Q%q", "year": "%Y"}
_MOST_BY_DEFAULT = {"day": 62, "week": 60, "month": 150, "quarter": 150, "year": MOST_PERIODS}
_ENOUGH_ROWS = 20
_COUNTS = {"batch", "period", "day", "week", "month", "quarter", "year", "wave", "round", "session", "step"}
_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class Period:
    name: str
    """As programs want it: 2031-09."""
    title: str
    """As a sentence wants it: September 2031."""
    rows: np.ndarray
    """Indices into the table, in order of time."""
    start: Any


@dataclass(frozen=True, eq=False)
class Calendar:
    """A table's periods, with the empty ones between them."""

    time: Moments
    every: str | int
    periods: Sequence[Period]
    notes: tuple[str, ...]

    @property
    def noun(self) -> str:
        return str(self.every) if self.every in UNITS else "period"

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(period.rows) for period in self.periods])

    def rows_of(self, places: Any) -> np.ndarray:
        return np.concatenate([self.periods[at].rows for at in places] or [np.zeros(0, int)])

    def days(self, rows: np.ndarray) -> np.ndarray:
        """Since 1970, for a time that is a date."""
        return (self.time.values[rows] - np.datetime64(0, "D")) / _DAY

    def span_title(self, first: int, last: int) -> str:
        return " to ".join(dict.fromkeys(self.periods[at].title for at in (first, last)))

    def place(self, name: str) -> int | None:
        def key(text: str) -> str:  # the last period of rows grows with the table
            return (
                text.partition("-")[0] if isinstance(self.every, int) and text.startswith("rows ") else text
            )

        return next((at for at, period in enumerate(self.periods) if key(period.name) == key(name)), None)


def cut(domain: Domain, every: str | int = "auto", row_order: bool = False) -> Calendar:
    time = None if row_order else read_times(domain)
    notes = (
        [] if time or row_order else [f"{domain.name} has no time, so the order of its rows serves as one."]
    )
    is_by_row = time is None
    time = time or Moments("row order", row_numbers(domain).astype(float), ())
    order = np.flatnonzero(time.known)
    order = order[np.argsort(time.values[order], kind="stable")]
    if time.is_calendar and (is_stray := _strays(time.values[order])).any():
        named = listed(
            f"{time.values[row].astype('datetime64[D]')} in row {row_numbers(domain)[row]}"
            for row in order[is_stray][:50]
        )
        notes.append(f"Left out for lying far from all other times: {named}.")
        order = order[~is_stray]
    values = time.values[order]
    if every == "auto":
        every = _round_rows(len(order)) if is_by_row else _suited(values)
    if every in UNITS and not time.is_calendar:
        raise Fixable(
            f"The time ({time.name}) is no date, so it cannot be cut by {every}.",
            Remedy("Let the periods be chosen", "every", "auto"),
        )
    if (count := _count(values, every)) > MOST_PERIODS:
        raise Fixable(
            f"That makes {count:,} periods of {domain.name}, and the limit is {MOST_PERIODS:,}.",
            Remedy("Let the periods be chosen", "every", "auto"),
        )
    firsts, starts, names, titles = _divided(values, every, time.name)
    periods = list(map(Period, names, titles, np.split(order, firsts[1:]), starts))
    return Calendar(time, every, periods, (*time.notes, *notes))


def _strays(values: np.ndarray) -> np.ndarray:
    """Such as 1900-01-01 for "unknown", which would add a century of empty periods."""
    few = max(1, len(values) // 100)
    if len(values) < 20 or (low := values[few]) == (high := values[-1 - few]):
        return np.zeros(len(values), bool)
    reach = max(2 * (high - low), 400 * _DAY)
    return (values < low - reach) | (values > high + reach)


def _range(values: np.ndarray, unit: str) -> Any:
    return pd.period_range(pd.Timestamp(values[0]), pd.Timestamp(values[-1]), freq=_FREQUENCIES[unit])


def _count(values: np.ndarray, every: str | int) -> int:
    if isinstance(every, int):
        return -(-len(values) // every)
    return len(_range(values, every)) if every in UNITS else int(np.sum(values[1:] != values[:-1])) + 1


def _divided(values: np.ndarray, every: str | int, column: str) -> tuple[np.ndarray, Any, Any, Any]:
    """Each period's first place among the sorted ``values``, its start, its name and its title."""
    if isinstance(every, int):
        firsts = np.arange(0, len(values), every)
        names = [f"rows {first + 1}-{min(first + every, len(values))}" for first in firsts.tolist()]
        return firsts, values[firsts], names, [name.replace("-", "–") for name in names]
    if every == EACH_VALUE:
        starts, firsts = np.unique(values, return_index=True)
        if values.dtype.kind == "M":
            names = np.datetime_as_string(starts, "auto").tolist()
            return firsts, starts, names, names
        names = [f"{start:.12g}" for start in starts]
        return firsts, starts, names, [f"{column} {name}" for name in names]
    periods = _range(values, every)
    days = periods.start_time
    starts = days.to_numpy(values.dtype)
    names = list((periods if every == "quarter" else days).strftime(_NAMES[every]))
    dates = [f"{day.day} {day:%B %Y}" for day in days]
    titles = {
        "day": dates,
        "week": [f"the week of {date}" for date in dates],
        "month": [date.partition(" ")[2] for date in dates],
        "quarter": [f"Q{day.quarter} {day.year}" for day in days],
        "year": names,
    }
    return np.searchsorted(values, starts), starts, names, titles[every]


def _suited(values: np.ndarray) -> str | int:
    """The finest cut that gives a readable number of periods, most of them with enough rows."""
    for every in UNITS if values.dtype.kind == "M" else ():
        if 3 <= _count(values, every) <= _MOST_BY_DEFAULT[every]:
            sizes = np.diff(_divided(values, every, "")[0], append=len(values))
            if np.quantile(sizes, 0.35) >= _ENOUGH_ROWS:
                return every
    distinct = _count(values, EACH_VALUE)
    if 2 <= distinct <= min(150, len(values) / _ENOUGH_ROWS):
        return EACH_VALUE
    return _round_rows(len(values))


def _round_rows(rows: int) -> int:
    """For some twenty periods."""
    return int(float(f"{max(rows / 20, min(50, rows / 4), FEWEST_ROWS):.1g}"))


def reference_of(calendar: Calendar, settings: MonitorSettings) -> range:
    """The places of the reference's periods."""
    periods, sizes = calendar.periods, calendar.sizes
    if np.sum(sizes >= FEWEST_ROWS) < 2:
        raise Fixable(
            f"That makes {counted(len(periods), calendar.noun)}, and two of at least {FEWEST_ROWS} rows "
            "are needed.",
            *([] if settings.every == "auto" else [Remedy("Let the periods be chosen", "every", "auto")]),
        )
    first = _boundary(calendar, settings.reference_from) if settings.reference_from else 0
    until = _boundary(calendar, settings.reference_until) if settings.reference_until else None
    reference = range(first, _default_end(calendar, first) if until is None else until)
    runs = f"The table runs from {calendar.span_title(0, len(periods) - 1)}."
    if not (sizes[reference] >= FEWEST_ROWS).any():
        raise ShiftlensError(f"The reference holds no whole {calendar.noun} of {FEWEST_ROWS} rows. {runs}")
    if reference.stop >= len(periods):
        raise ShiftlensError(f"The reference leaves no later {calendar.noun} to compare with it. {runs}")
    return reference


def _boundary(calendar: Calendar, text: str) -> int:
    """The first period that does not lie wholly before the time ``text``."""
    if (place := calendar.place(text)) is not None:
        return place
    try:
        if calendar.time.is_calendar:
            cell = Times({"date": np.array([text], object)})
            typed = Domain("the reference", [[0]])
            moments = read_times(replace(typed, provenance=replace(typed.provenance, times=cell)))
            is_date = moments is not None and moments.is_calendar
            moment = moments.values[0] if moments and is_date else np.datetime64(text, "ms")
        else:
            moment = float(text)
    except ValueError as error:
        kind = (
            "a date such as 2031-03-01" if calendar.time.is_calendar else f"a value of {calendar.time.name}"
        )
        raise ShiftlensError(f"An end of the reference must be {kind}, not {text!r}.") from error
    ends = [calendar.time.values[p.rows[-1]] if len(p.rows) else p.start for p in calendar.periods]
    return int(np.sum(np.array(ends) < moment))


def _default_end(calendar: Calendar, first: int) -> int:
    """Whole years where the table can spare them, so that the seasons are known; or else a third."""
    filled = first + np.flatnonzero(calendar.sizes[first:] >= FEWEST_ROWS)
    if not len(filled):
        return first
    if calendar.time.is_calendar:
        starts = np.array([period.start for period in calendar.periods])
        years = (starts - starts[filled[0]]) / _DAY / YEAR
        for count, needed in ((2, 2.9), (1, 1.4)):
            end = int(np.searchsorted(years, count - 0.005))
            if years[-1] >= needed and 2 <= np.sum(filled < end) <= 0.75 * len(filled):
                return end
    week = 7 if calendar.every == "day" and len(filled) >= 14 else 1
    return int(filled[max(week, round(len(filled) / 3)) - 1]) + 1


def likely_time(domain: Domain) -> str | None:
    """Of a table without a time, a feature that counts batches or the like, in the order of the rows."""
    if domain.provenance.times is not None or domain.provenance.encoding or domain.feature_names is None:
        return None
    for at, name in enumerate(domain.feature_names[:1000]):
        if len(own := set(words(name)) - {"id", "no", "number"}) == 1 and own <= _COUNTS:
            steps = np.diff(recorded_column(domain, at))
            if steps.any() and ((steps >= 0).all() or (own == {"batch"} and not np.isnan(steps).any())):
                return name
    return None


def take_periods(
    domain: Domain,
    first: str,
    last: str | None = None,
    *,
    every: str | int = "auto",
    row_order: bool = False,
    without: str | None = None,
) -> Domain:
    """The rows of some periods of a table, to use as a source or a target.

    Parameters
    ----------
    domain : Domain
    first, last : str
        The names of periods, as `monitor` gives them. Without ``last``, it is the one period.
    every, row_order
        As for `monitor`.
    without : str, optional
        A period between them to leave out.

    Returns
    -------
    Domain

    Examples
    --------
    >>> (table,) = load_example("seasons")
    >>> take_periods(table, "2024-09", every="month").name
    'September 2024'
    """
    calendar = cut(domain, MonitorSettings(every).every, row_order)
    start, end = calendar.place(first), calendar.place(last or first)
    if start is None or end is None:
        runs = f"{calendar.periods[0].name} to {calendar.periods[-1].name}"
        raise ShiftlensError(
            f"{domain.name} has no period {first if start is None else last}. It has {runs}."
        )
    rows = calendar.rows_of(at for at in range(start, end + 1) if calendar.periods[at].name != without)
    if not len(rows):
        raise ShiftlensError(f"{domain.name} has no rows in {calendar.span_title(start, end)}.")
    numbered = replace(domain, provenance=replace(domain.provenance, numbers=row_numbers(domain)))
    return replace(take_rows(numbered, np.sort(rows)), name=calendar.span_title(start, end))
