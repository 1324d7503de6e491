"""From the cells of a time column to moments that can be put in order."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .._core import Domain, Fixable, Remedy, ShiftlensError, counted, listed, row_numbers
from .table import cell_text
from .time_spellings import (
    PARTS,
    are_years,
    holds_times,
    in_english,
    is_clock,
    is_time,
    number_spelling,
    time_part,
)

_EITHER_ORDER = r"^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d),?(.*)$"
_RESPELLINGS = {
    r"^(\d{4})(?:[/.]|年|년) ?(\d\d?)(?:[/.]|月|월) ?(\d\d?)[日일.]?": r"\1-\2-\3",
    r"^(\d{4})[年mM/](\d\d?)月?$": r"\1-\2",
    r"^[qQ]([1-4])[- ](\d{4})$": r"\2Q\1",
    r"^(\d{4}) [qQ]": r"\1Q",
    r"^([A-Za-z]{3})-(\d\d)$": r"01-\1-\2",
    r"(?<=\d)_(?=\d)": " ",
    r"^(\d\d?[-/]?[A-Za-z]{3}[-/]?\d{4}):": r"\1 ",
}
_UNIT = "datetime64[ms]"


@dataclass(frozen=True, eq=False)
class Moments:
    name: str
    """Of the column, or of several."""
    values: np.ndarray
    """For each row a datetime64, in UTC if it has a zone; or a float, for a count such as a batch number.

    NaT or NaN where the time is blank or unreadable.
    """
    notes: tuple[str, ...]
    """They name the rows that have no time."""

    @property
    def is_calendar(self) -> bool:
        return self.values.dtype.kind == "M"

    @property
    def known(self) -> np.ndarray:
        return self.values == self.values


def read_times(domain: Domain) -> Moments | None:
    """None if the domain has no time. Raises a Fixable if its dates could have the day or the month first."""
    times = domain.provenance.times
    if times is None:
        return None
    name = ", ".join(times.columns)
    owner = f"{name} of {domain.name}"
    parts = {time_part(column): cells for column, cells in times.columns.items()}
    if "year" in parts and None not in parts and (len(parts) > 1 or are_years(_numbers(parts["year"]))):
        values = _from_parts(parts)
    else:
        (first, cells), *clocks = times.columns.items()
        values = _from_column(first, cells, times.day_first, owner)
        for column, cells in clocks:
            if values.dtype.kind != "M" or (cells.dtype != object and time_part(column) != "hour"):
                raise ShiftlensError(
                    f"The columns {owner} do not make one time. Give one column, a date and a time of day, "
                    "or columns called year, month, day and hour."
                )
            seconds = _seconds(cells) if cells.dtype == object else 3600.0 * cells
            values = values + pd.to_timedelta(seconds, "s").to_numpy("timedelta64[ms]")
    if not (known := values == values).any():
        raise ShiftlensError(
            f"No time can be read in {owner}, which starts with {_written(times.columns, 0)!r}."
        )
    return Moments(name, values, _notes(domain, times.columns, np.flatnonzero(~known), owner))


def _written(columns: Mapping[str, np.ndarray], row: int) -> str:
    return " ".join(cell_text(cells[row]) for cells in columns.values()).strip()


def _notes(
    domain: Domain, columns: Mapping[str, np.ndarray], rows: np.ndarray, owner: str
) -> tuple[str, ...]:
    numbers = row_numbers(domain)
    written = {int(numbers[row]): _written(columns, row) for row in rows}
    notes = []
    if unread := [f"{text[:40]!r} in row {number}" for number, text in written.items() if text]:
        notes.append(f"In {owner}, {counted(len(unread), 'time')} cannot be read: {listed(unread)}.")
    if blank := [number for number, text in written.items() if not text]:
        notes.append(f"In {owner}, the time is blank in {counted(len(blank), 'row')}: {listed(blank)}.")
    return tuple(notes)


def _numbers(cells: np.ndarray) -> np.ndarray:
    return np.asarray(pd.to_numeric(cells, errors="coerce"), float)


def _moments(parsed: Any) -> np.ndarray:
    return pd.DatetimeIndex(parsed).tz_localize(None).to_numpy(_UNIT, copy=True)


def _from_parts(parts: Mapping[Any, np.ndarray]) -> np.ndarray:
    columns = {part: _numbers(cells) for part, cells in parts.items()}
    if "month" in parts and parts["month"].dtype == object:
        named = pd.to_datetime(
            pd.Series([in_english(name or "")[:3] for name in parts["month"]]), format="%b", errors="coerce"
        )
        columns["month"] = np.fmax(columns["month"], named.dt.month.to_numpy(float))
    frame = pd.DataFrame({part: columns.get(part, int(part in ("month", "day"))) for part in PARTS})
    whole = frame.notna().all(axis=1).to_numpy()
    values = np.full(len(frame), "NaT", _UNIT)
    values[whole] = _moments(pd.to_datetime(frame[whole], errors="coerce"))
    return values


def _from_column(name: str, cells: np.ndarray, day_first: bool | None, owner: str) -> np.ndarray:
    if cells.dtype != object:
        return _from_numbers(name, cells.astype(float))
    for zone in (None, "UTC"):  # where all are in plain ISO 8601, Arrow is several times as quick
        with suppress(pa.ArrowException):
            pa.array(cells[:100], pa.string()).cast(pa.timestamp("ns", zone))  # a failure is slow to word
            moments = pa.array(cells, pa.string()).cast(pa.timestamp("ns", zone))
            return moments.to_numpy(zero_copy_only=False).astype(_UNIT)
    codes, distinct = pd.factorize(cells)
    texts: Any = pd.Series(distinct, dtype=object)
    if not holds_times(cells) and np.isfinite(_numbers(cells)).mean() > 0.5:
        return _from_numbers(name, _numbers(cells))
    if len(texts) and is_clock(texts[0]):
        return _seconds(cells)
    values = np.full(len(texts) + 1, "NaT", _UNIT)  # the last is for the code -1 of a blank
    for parse in (_iso, lambda rest: _any_spelling(rest, day_first, owner)):
        if len(rest := texts[np.isnat(values[:-1])]):
            values[rest.index] = _moments(parse(rest))
    if np.isnat(values).all():  # a count may have a word before it, as in batch_07
        found = texts.astype(str).str.extract(r"^(\D+)(\d+)$")
        if found[0].nunique() == 1:
            return np.append(_numbers(found[1].to_numpy()), np.nan)[codes]
    return values[codes]


def _from_numbers(name: str, numbers: np.ndarray) -> np.ndarray:
    spelling = number_spelling(numbers, name)
    if spelling is None:
        return np.where(np.isfinite(numbers), numbers, np.nan)
    if spelling.startswith("%"):
        codes, distinct = pd.factorize(numbers, use_na_sentinel=False)
        return _moments(
            pd.to_datetime(list(map(cell_text, distinct.tolist())), format=spelling, errors="coerce")
        )[codes]
    origin, unit = ("1899-12-30", "D") if spelling == "days" else ("1970-01-01", spelling)
    milliseconds = numbers * (np.timedelta64(1, unit) / np.timedelta64(1, "ms"))  # pyright: ignore
    is_time = (milliseconds > 0) & (milliseconds < 1e13)
    return np.datetime64(origin, "ms") + np.where(is_time, np.rint(milliseconds), np.nan).astype(
        "timedelta64[ms]"
    )


def _seconds(cells: np.ndarray) -> np.ndarray:
    """Since midnight."""
    codes, distinct = pd.factorize(cells)
    clocks = [f"1970-01-01 {text}" if is_clock(text) else "" for text in distinct]
    moments = _moments(pd.to_datetime([*clocks, ""], format="mixed", errors="coerce"))
    return ((moments - np.datetime64(0, "s")) / np.timedelta64(1, "s"))[codes]


def _iso(texts: Any) -> Any:
    return pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)


def _any_spelling(texts: Any, day_first: bool | None, owner: str) -> Any:
    """Only what is spelled as a time is parsed: pandas would make a date of nearly anything."""
    texts = _year_first(texts.where(texts.map(is_time), "").map(in_english), day_first, owner)
    for pattern, replacement in _RESPELLINGS.items():
        texts = texts.str.replace(pattern, replacement, regex=True)
    values = _moments(_iso(texts))
    weeks = texts.str.replace(r"(?i)^(\d{4})-?w(\d\d)$", r"\1 \2 1", regex=True)
    for spelled, style in ((weeks, "%G %V %u"), (texts, "mixed")):
        rest = np.isnat(values)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of zones that are known only by their letters
            values[rest] = _moments(pd.to_datetime(spelled[rest], format=style, errors="coerce", utc=True))
    return values


def _year_first(texts: Any, day_first: bool | None, owner: str) -> Any:
    """01/02/2031 as 2031-02-01, in one order for the whole column."""
    found = texts.str.extract(_EITHER_ORDER).dropna()
    if found.empty:
        return texts
    first, mark, second, year, rest = (found[at] for at in range(5))
    if day_first is None:
        days_first, days_second = (first.astype(int) > 12).sum(), (second.astype(int) > 12).sum()
        day_first = bool(days_first >= days_second)
        if days_first == days_second and (mark != ".").any() and (first != second).any():
            example = texts[found.index[first != second][0]]
            raise Fixable(
                f"In {owner}, {example} could have the day or the month first.",
                Remedy("Read the day first", "day_first", True),
                Remedy("Read the month first", "day_first", False),
            )
    century = year.map(lambda digits: "" if len(digits) == 4 else "19" if digits >= "69" else "20")
    day, month = (first, second) if day_first else (second, first)
    spelled = century + year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + rest
    return spelled.reindex(texts.index).fillna(texts)
