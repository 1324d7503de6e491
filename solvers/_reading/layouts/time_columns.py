"""Which columns say when a row was measured. A later time is no shift, so they are no features."""

import re
from collections.abc import Sequence

import numpy as np

from ..._core import Times, folded
from ..table import Table
from ..time_spellings import (
    PARTS,
    are_years,
    hints_at_time,
    holds_times,
    is_clock,
    names_date,
    number_spelling,
    time_part,
)
from .roles import is_in_order, is_text

_LOWEST_DATE_IN_DIGITS = 19_000_101
_MAY_NAME_TIME = re.compile(r"\D+").fullmatch  # a quick way past thousands of columns such as f0
_FIRST_DIGITS_OF_RECENT_EPOCHS = ("13", "14", "15", "16", "17", "18", "19")  # 2011 to 2033
_RUNNING_TIMES = ("time", "epoch", "time (s)", "time s", "elapsed time")


def time_columns(table: Table, free: Sequence[int]) -> list[int]:
    """Those of ``free`` that hold times."""
    found = [at for at in free if at in table.texts and is_text(table, at) and holds_times(table.texts[at])]
    if table.names is None:
        return found
    is_large = (table.numbers[:3] >= _LOWEST_DATE_IN_DIGITS).any(axis=0).tolist()
    named = [at for at in free if is_large[at] or _MAY_NAME_TIME(table.names[at])]
    found += [
        at for at in named if (_is_named_date if is_text(table, at) else _holds_numbered_times)(table, at)
    ]
    return sorted({*found, *_parts(table, named)})


def _is_named_date(table: Table, column: int) -> bool:
    """In a spelling that is not known. ``read_times`` names what it cannot read."""
    return names_date(table.name(column)) and len(re.findall(r"\d", _first_text(table, column))) >= 4


def _holds_numbered_times(table: Table, column: int) -> bool:
    name, numbers = table.name(column), table.column(column)
    is_hinted = hints_at_time(name)
    if not is_hinted and not (numbers[:3] >= _LOWEST_DATE_IN_DIGITS).any():
        return False
    spelling = number_spelling(numbers, name)
    if spelling is not None and is_hinted:
        return True
    if spelling is not None and spelling.startswith("%Y%m%d"):
        return len(table) >= 5
    if spelling is not None:  # a large number that varies by far less than its size, in order or recent
        is_recent = len(table) >= 10 and f"{numbers[0]:.0f}"[:2] in _FIRST_DIGITS_OF_RECENT_EPOCHS
        return (is_in_order(numbers) or is_recent) and 0 < np.nanmax(numbers) - np.nanmin(
            numbers
        ) < 0.2 * numbers[0]
    if names_date(name):
        return len(np.unique(numbers[:1000])) > 2 or folded(name) in ("date", "timestamp")
    return folded(name) in _RUNNING_TIMES and is_in_order(numbers) and np.ptp(numbers) > 0


def _parts(table: Table, columns: Sequence[int]) -> list[int]:
    """A year, a month and so on. A year alone may be a car's, unless the rows are in its order."""
    places = {time_part(table.name(at)): at for at in reversed(columns)}
    if "year" not in places or not are_years(table.column(places["year"])):
        return []
    parts = []
    for part in PARTS:
        if part not in places:
            break
        parts.append(places[part])
    return parts if len(parts) > 1 or is_in_order(table.column(parts[0])) else []


def times_of(
    table: Table, columns: Sequence[int], chosen: Sequence[int], day_first: bool | None
) -> Times | None:
    """Of the ``chosen`` columns; or else the first date with any time of day, or the parts of one."""
    clocks = [at for at in columns if _is_time_of_day(table, at)]
    parts = [at for at in columns if time_part(table.name(at)) and at not in clocks]
    dates = [at for at in columns if at not in clocks and at not in parts]
    if not chosen and dates:
        has_clock = ":" in _first_text(table, dates[0]) or dates[0] not in table.texts
        chosen = dates[:1] if has_clock else dates[:1] + clocks[:1]
    chosen = chosen or parts or clocks[:1]
    return Times({table.name(at): table.values(at) for at in chosen}, day_first) if chosen else None


def _first_text(table: Table, column: int) -> str:
    return next(filter(None, table.texts.get(column, ())), "")


def _is_time_of_day(table: Table, column: int) -> bool:
    return bool(is_clock(_first_text(table, column)))
