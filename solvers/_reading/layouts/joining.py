"""Which row of a table of labels goes with which sample: by id, by row number, or by order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..._core import (
    FINGERPRINT,
    UNFOUND,
    RowIndex,
    RowKey,
    ShiftlensError,
    cell_hashes,
    counted,
    counts_rows,
    find_rows,
    fingerprints_of,
    folded,
    listed,
    spreadsheet_text,
)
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
    values: Callable[[str], np.ndarray | None] = lambda _: None
    """Their column of a folded name: numbers, or text with None."""
    index: RowIndex | None = None
    """Of a domain that is already read. Each row of the table is then about one of its rows."""
    others: Sequence["Rows"] = ()
    """Other domains that the table is about."""

    @property
    def has_ids(self) -> bool:
        return self.names is not None and len(set(self.names)) == self.count and all(self.names)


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
    if folded(rows.id_column) in _ROW_NUMBERS and rows.has_ids:
        numbered = []
    marked = [at for at in keys if folded(table.name(at)) == FINGERPRINT]
    keys = [at for at in keys if at not in (*numbered, *marked)]
    columns = _Columns(next(iter(numbered), None), None, next(iter(marked), None), keys, label)
    notes = []
    if rows.names is not None and (ids := _id_columns(table, keys, rows)):
        names, cells = list(rows.names), {at: table.strings(at) for at in ids}
        loose = set(map(_loose, names))
        shared = {at: len(loose.intersection(map(_loose, column))) for at, column in cells.items()}
        key = max(
            ids,
            key=lambda at: (folded(table.name(at)) == folded(rows.id_column) and shared[at] > 0, shared[at]),
        )
        is_recount = len(table) == rows.count and counts_rows(names) and counts_rows(cells[key])
        is_about_rows = bool(marked) or (not rows.has_ids and bool(numbered or rows.index))
        if names in cells.values() and not (marked or (is_about_rows and numbered)):
            if rows.has_ids or not rows.index:
                return Join(np.arange(rows.count))
            return _by_identity(table, replace(columns, name=key), rows, is_in_turn=True)
        if shared[key] and is_about_rows:
            return _by_identity(table, replace(columns, name=key), rows)
        if shared[key] and not (is_recount and {names[0], cells[key][0]} == {"0", "1"}):
            found = _by_id(table, cells[key], label, names)
            if len(set(given := found.order[found.order >= 0].tolist())) < len(given):
                found.notes.append(f"Samples that share an id take the same row of {table.owner}.")
            return found
        if not numbered and not marked and len(table) != rows.count:
            raise ShiftlensError(
                f"{table.owner} has {counted(len(table), 'row')} for {rows.count:,} samples, and none of its "
                f"ids, such as {cells[key][0]!r}, is one of theirs, such as {names[0]!r}."
            )
        said = f"The ids of {table.owner} ({cells[key][0]}, …) are not those of the samples ({names[0]}, …)"
        if marked:
            raise ShiftlensError(f"{said}, so it is about other data.")
        notes = [f"{said}, so its rows are taken in order."]
    if numbered or marked:
        return _by_identity(table, columns, rows)
    if rows.index and len(table) == rows.count:
        found = _by_identity(table, columns, rows, is_in_turn=True)
        return Join(found.order, notes + found.notes)
    return Join(_in_turn(table, rows.count), notes)


@dataclass(frozen=True)
class _Columns:
    """Where a table of labels says which row is meant."""

    number: int | None
    name: int | None
    fingerprint: int | None
    shown: Sequence[int]
    """Those that may repeat the row's values."""
    label: int | None


def _by_identity(table: Table, columns: _Columns, rows: Rows, *, is_in_turn: bool = False) -> Join:
    """A row's place counts only if its name and its values bear it out, as far as the table has them."""
    own = np.arange(1, rows.count + 1) if rows.numbers is None else rows.numbers
    numbers, notes = own if is_in_turn else np.zeros(len(table), int), []
    if columns.number is not None:
        numbers = table.column(columns.number).astype(int)
        if numbers.min() == 0:
            numbers, notes = numbers + 1, [f"{table.owner} has a row 0, so its rows are counted from 0."]
    written, given, names = [""] * len(table), [""] * len(table), None
    if columns.name is not None and rows.names is not None:
        written = [
            cell[1:] if cell == spreadsheet_text(cell[1:]) else cell for cell in table.strings(columns.name)
        ]
        same = _comparison(written, list(rows.names))
        given, names = list(map(same, written)), list(map(same, rows.names))
    is_id = rows.has_ids and len(set(given)) >= len(set(numbers.tolist()))

    def found_by(prints: Sequence[str], index: RowIndex) -> np.ndarray:
        parts = zip(numbers.tolist(), given, prints, strict=True)
        keys = [RowKey(number, name, is_id, values) for number, name, values in parts]
        return find_rows(keys, replace(index, names=names))

    found = np.full(len(table), UNFOUND)
    if columns.fingerprint is not None and rows.index is not None:
        found = found_by(table.strings(columns.fingerprint), rows.index)
    if (found == UNFOUND).all():  # other reading options give other fingerprints
        shown, is_contradicted = _shown_values(
            table, [at for at in columns.shown if at != columns.name], rows
        )
        is_unproven = columns.fingerprint is not None and rows.index is not None and not shown
        if (is_contradicted and (rows.index or columns.fingerprint is not None)) or is_unproven:
            raise ShiftlensError(
                f"The rows of {table.owner} have other values than the samples, so it is about other data. "
                "To go by row numbers alone, delete all its columns but row and label."
            )
        theirs = fingerprints_of(((name, cells) for name, _, cells in shown), rows.count)
        index = RowIndex(own.tolist(), names, lambda places: [theirs[at] for at in places], are_whole=False)
        found = found_by(fingerprints_of(((name, cells) for name, cells, _ in shown), len(table)), index)

    by_name = columns.number is None and columns.name is not None and not is_in_turn
    called = written if by_name else list(map(str, numbers.tolist()))
    if by_name and not rows.has_ids and (found == UNFOUND).all():
        raise ShiftlensError(
            f"Several rows have the same {rows.id_column or 'id'}, so {table.owner} does not say which it "
            "labels. Give it a column called row, which counts from 1."
        )
    order, disputed = _one_row_each(table, columns.label, found, rows.count)
    what, lost = "id" if by_name else "row", [called[at] for at in np.flatnonzero(found == UNFOUND)]
    if lost:
        notes.append(
            f"{table.owner} has {counted(len(lost), what)} that no sample can be told to be: {listed(lost)}."
        )
    if disputed:
        notes.append(_dispute(table, what, dict.fromkeys(called[at] for at in disputed)))
    moved = (found != UNFOUND) & (numbers > 0) & (own[found] != numbers)
    if moved.any() and not is_id:
        notes.append(
            f"{counted(int(moved.sum()), 'row')} of {table.owner} had moved, and were found by value."
        )
    return Join(order, notes)


def _shown_values(
    table: Table, columns: Sequence[int], rows: Rows
) -> tuple[list[tuple[str, np.ndarray, np.ndarray]], bool]:
    """The name, the table's cells and the samples' of each column that both have; and if they contradict.

    A column that a spreadsheet has rounded or respelled is no evidence, if others tell the rows apart.
    """
    agreeing, differs = [], False
    for at in columns if table.names else ():
        name = folded(table.name(at)).removesuffix(" (value)")
        if (theirs := rows.values(name)) is not None:
            cells = np.array(table.strings(at), object) if theirs.dtype == object else table.column(at)
            if np.isin(cell_hashes(cells), cell_hashes(theirs)).mean() > 0.4:
                agreeing.append((name, cells, theirs))
            else:
                differs |= theirs.dtype != object
    distinct = set(fingerprints_of(((name, cells) for name, _, cells in agreeing), rows.count))
    return agreeing, differs and len(distinct) < 0.9 * rows.count


def _one_row_each(
    table: Table, label: int | None, found: np.ndarray, count: int
) -> tuple[np.ndarray, list[int]]:
    """For each of ``count`` samples the table's row that labels it; and the rows that contradict another."""
    labels = [""] * len(table) if label is None else table.strings(label)
    order, disputed = [UNFOUND] * count, []
    for row, sample in enumerate(found.tolist()):
        if sample == UNFOUND:
            continue
        first = order[sample]
        if first == UNFOUND or (labels[row] and not labels[first]):
            order[sample] = row
        elif labels[row] and labels[row] != labels[first]:
            disputed.append(row)
    settled = np.array(order, int)
    settled[found[disputed]] = UNFOUND
    return settled, disputed


def _dispute(table: Table, what: str, names: Iterable[str]) -> str:
    return f"{table.owner} gives two labels to {what} {listed(names)}, so neither is used."


def _holds_numbers(table: Table, column: int) -> bool:
    numbers = table.column(column)
    return bool(np.isfinite(numbers).all()) and is_whole(numbers)


def _id_columns(table: Table, columns: Sequence[int], rows: Rows) -> list[int]:
    """Named as ids, or with nearly always a new value: a slip of the hand may repeat one."""
    return [
        at
        for at in columns
        if (table.names and (names_rows(table.name(at)) or table.name(at) == rows.id_column))
        or (
            is_whole(table.column(at))
            and len(set(table.strings(at))) >= 0.8 * len(table)
            and (rows.index is None or rows.values(folded(table.name(at))) is None)
        )
    ]


def _loose(name: str) -> str:
    """Without what a spreadsheet or a typist loses: leading zeros and letter case."""
    return name.lstrip("0") or "0" if name.isdecimal() else folded(name)


def _comparison(keys: list[str], names: list[str]) -> Callable[[str], str]:
    is_exact = any(len(set(map(_loose, side))) < len(set(side)) for side in (keys, names))
    return str if is_exact else _loose


def _by_id(table: Table, keys: list[str], label: int | None, names: list[str]) -> Join:
    """Where samples share an id, the table is about what they share, such as a patient."""
    same = _comparison(keys, names)
    known = {name: at for at, name in enumerate(dict.fromkeys(map(same, names)))}
    found = np.array([known.get(same(key), UNFOUND) if key else UNFOUND for key in keys], int)
    order, disputed = _one_row_each(table, label, found, len(known))
    strangers = [keys[at] or "(blank)" for at in np.flatnonzero(found == UNFOUND)]
    present = set(found.tolist())
    lacking = [name for name in names if known[same(name)] not in present]

    notes = []
    if strangers:
        notes.append(
            f"{table.owner} has {counted(len(strangers), 'id')} that no sample has: {listed(strangers)}."
        )
    if disputed:
        notes.append(_dispute(table, "id", dict.fromkeys(keys[at] for at in disputed)))
    if lacking and (strangers or disputed or len(lacking) * 10 <= len(names)):
        notes.append(f"{table.owner} has nothing for id {listed(lacking)}.")
    return Join(order[[known[same(name)] for name in names]], notes)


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
