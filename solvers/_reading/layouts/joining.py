"""Which row of a table of labels goes with which sample: by id, by row number, or by order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..._core import ShiftlensError, counted, folded, listed
from ..table import Table
from ..vocabulary import names_rows
from .label_shapes import is_whole

_ROW_NUMBERS = ("row", "row number", "row no", "row nr")


@dataclass(frozen=True, eq=False)
class Rows:
    """The samples that are to be labelled."""

    count: int
    names: Sequence[str] | None = None
    id_column: str = ""
    """Where the names came from."""
    numbers: np.ndarray | None = None
    """What users call each, if not its place from 1."""
    domain: str = ""
    """The name of their domain, if the table may be about others too."""
    is_in_order: bool = False
    """Whether the format keeps the rows of the two tables in step."""


@dataclass(eq=False)
class Join:
    order: np.ndarray
    """For each sample, its row of the table; -1 if it has none."""
    notes: list[str] = field(default_factory=list)


def join(table: Table, keys: Sequence[int], label: int | None, rows: Rows) -> Join:
    """``keys`` are the columns that could say which sample a row is about."""
    if rows.is_in_order:
        return Join(_in_turn(table, rows.count))
    numbered = [at for at in keys if folded(table.name(at)) in _ROW_NUMBERS and _holds_numbers(table, at)]
    if folded(rows.id_column) in _ROW_NUMBERS:
        numbered = []
    notes = []
    if rows.names is not None and (ids := _id_columns(table, [at for at in keys if at not in numbered])):
        names, cells = list(rows.names), {at: table.strings(at) for at in ids}
        if any(names == column for column in cells.values()):
            return Join(np.arange(rows.count))
        loose = set(map(_loose, names))
        shared = {at: len(loose.intersection(map(_loose, column))) for at, column in cells.items()}
        key = max(
            ids,
            key=lambda at: (folded(table.name(at)) == folded(rows.id_column) and shared[at] > 0, shared[at]),
        )
        is_recount = len(table) == rows.count and _counts_up(names) and _counts_up(cells[key])
        if shared[key] and not (is_recount and {names[0], cells[key][0]} == {"0", "1"}):
            return _by_key(table, cells[key], label, names, "id")
        if not numbered and len(table) != rows.count:
            raise ShiftlensError(
                f"{table.owner} has {counted(len(table), 'row')} for {rows.count:,} samples, and none of its "
                f"ids, such as {cells[key][0]!r}, is one of theirs, such as {names[0]!r}."
            )
        notes = [
            f"The ids of {table.owner} ({cells[key][0]}, …) are not those of the samples ({names[0]}, …), "
            "so its rows are taken in order."
        ]
    for at in numbered[:1]:
        given = table.column(at).astype(int)
        start = int(given.min() == 0)
        numbers = np.arange(1, rows.count + 1) if rows.numbers is None else rows.numbers
        found = _by_key(table, list(map(str, given)), label, list(map(str, numbers - start)), "row")
        found.notes += [f"{table.owner} has a row 0, so its rows are counted from 0."] * start
        return found
    return Join(_in_turn(table, rows.count), notes)


def _holds_numbers(table: Table, column: int) -> bool:
    numbers = table.column(column)
    return bool(np.isfinite(numbers).all()) and is_whole(numbers)


def _id_columns(table: Table, columns: Sequence[int]) -> list[int]:
    """Named as ids, or with nearly always a new value: a slip of the hand may repeat one."""
    return [
        at
        for at in columns
        if (table.names and names_rows(table.name(at)))
        or (is_whole(table.column(at)) and len(set(table.strings(at))) >= 0.8 * len(table))
    ]


def _counts_up(names: list[str]) -> bool:
    start = int(names[0]) if names[0].isdecimal() else None
    return start is not None and names == [str(number) for number in range(start, start + len(names))]


def _loose(name: str) -> str:
    """Without what a spreadsheet or a typist loses: leading zeros and letter case."""
    return name.lstrip("0") or "0" if name.isdecimal() else folded(name)


def _by_key(table: Table, keys: list[str], label: int | None, names: list[str], what: str) -> Join:
    is_exact = any(len(set(map(_loose, side))) < len(set(side)) for side in (keys, names))
    same = str if is_exact else _loose
    labels = [""] * len(keys) if label is None else table.strings(label)
    position: dict[str, int] = {}
    disputed = {}
    for row, key in enumerate(keys):
        first = position.setdefault(same(key), row) if key else row
        if not labels[first] and labels[row]:
            position[same(key)] = row
        elif labels[row] and labels[row] != labels[first]:
            disputed[same(key)] = key
    order = np.array([-1 if same(name) in disputed else position.get(same(name), -1) for name in names])
    known = set(map(same, names))
    strangers = [key or "(blank)" for key in keys if same(key) not in known]
    lacking = [name for name in names if same(name) not in position]
    notes = []
    if strangers:
        notes.append(
            f"{table.owner} has {counted(len(strangers), what)} that no sample has: {listed(strangers)}."
        )
    if disputed:
        notes.append(
            f"{table.owner} gives two labels to {what} {listed(disputed.values())}, so neither is used."
        )
    if lacking and (strangers or disputed or len(lacking) * 10 <= len(names)):
        notes.append(f"{table.owner} has nothing for {what} {listed(lacking)}.")
    return Join(order, notes)


def _in_turn(table: Table, count: int) -> np.ndarray:
    if len(table) == count:
        return np.arange(count)
    if table.width == 1 and table.lines is not None and table.line_count == count + (table.names is not None):
        order = np.full(count, -1)  # in a single column, a blank line is a blank label
        order[table.lines - 1 - (table.names is not None)] = np.arange(len(table))
        return order
    raise ShiftlensError(
        f"{table.owner} has {counted(len(table), 'row')}, but there are {count:,} samples. "
        "To label only some, give it a column of ids, or a column called row."
    )


def in_order(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    if (order >= 0).all():
        return values[order]
    ordered = values[order].astype(object if values.dtype == object else float)
    ordered[order < 0] = None
    return ordered
