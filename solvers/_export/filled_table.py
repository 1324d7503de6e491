"""One table of the user's with columns added, and its cells for a format other than its own."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import count
from typing import Any

import numpy as np

from .._reading import OwnTable

Columns = list[tuple[str, Sequence[Any]]]
"""Plain values, with None for a blank. Names may repeat."""
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]\d+)?")
_PADDED = re.compile(r"\.\d+0([eE]|$)")
_FEW_VALUES = 20


@dataclass(frozen=True, eq=False)
class Filled:
    """Each array has an object for every row of ``own``: None where nothing is added, or the cell stays."""

    own: OwnTable
    added: Mapping[str, np.ndarray]
    replaced: Mapping[int, np.ndarray] = field(default_factory=dict)

    def columns(self, *, typed: bool, decimal: str = ".") -> Columns:
        """With ``typed``, text that is plainly a number becomes one."""
        own, columns = self.own, index_columns(self.own)
        for at, name in enumerate(own.names):
            cells = plain_cells(own.written.columns[at])
            if own.written.stored is None and not own.header.sheet:  # its format has no types
                cells = _typed(cells, own, name, own.decimal if typed else decimal, as_text=not typed)
            if at in self.replaced:
                cells = [
                    old if new is None else new for old, new in zip(cells, self.replaced[at], strict=True)
                ]
            columns.append((name, cells))
        return columns + [(name, cells.tolist()) for name, cells in self.added.items()]


def index_columns(own: OwnTable) -> Columns:
    """pandas stores an index that counts in steps as no more than its bounds."""
    about = {} if own.written.stored is None else own.written.stored.schema.pandas_metadata or {}
    return [
        (index["name"] or "index", counts)
        for index in about.get("index_columns", ())
        if isinstance(index, dict)
        and len(counts := range(index["start"], index["stop"], index["step"])) == len(own)
        and (index["name"] or counts != range(len(own)))
    ]


def plain_cells(column: Any) -> list[Any]:
    if isinstance(column, np.ndarray):
        return [None if isinstance(cell, str) and not cell else cell for cell in column.tolist()]
    if str(column.type) in ("float", "halffloat"):  # by their digits, so that 0.1 stays 0.1
        return [None if cell != cell else float(str(cell)) for cell in column.to_numpy()]
    return column.to_pylist()


def _typed(cells: list[Any], own: OwnTable, name: str, decimal: str, *, as_text: bool) -> list[Any]:
    """A column is of numbers only if no cell's spelling could matter, as that of 007, 12E4 or 1.10 does."""
    if as_text and decimal == own.decimal:
        return cells
    values = {cell: own.number(cell) for cell in set(cells) if isinstance(cell, str)}
    texts = [cell.strip().replace(own.decimal, ".") for cell, value in values.items() if value is not None]
    if not all(map(_PLAIN_NUMBER.fullmatch, texts)) or any(value != value for value in values.values()):
        return cells
    if as_text:
        return [cell.replace(own.decimal, decimal) if isinstance(cell, str) else cell for cell in cells]
    is_measured = name not in own.header.others and len(texts) > min(_FEW_VALUES, len(cells) / 2)
    if not texts or (not is_measured and any(map(_PADDED.search, texts))):
        return cells
    kind = int if all(text.lstrip("-").isdecimal() for text in texts) else float
    numbers = {cell: None if value is None else kind(value) for cell, value in values.items()}
    return [numbers.get(cell, cell) for cell in cells]


def stacked(tables: Sequence[Columns]) -> Columns:
    """One under the other, by the names of their columns."""
    if len(tables) == 1:
        return tables[0]
    keyed = []
    for table in tables:
        seen = defaultdict(count)
        keyed.append({(name, next(seen[name])): cells for name, cells in table})
    keys = dict.fromkeys(key for table in keyed for key in table)
    sizes = [len(table[0][1]) for table in tables]
    return [
        (
            key[0],
            [cell for own, size in zip(keyed, sizes, strict=True) for cell in own.get(key, [None] * size)],
        )
        for key in keys
    ]


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float | datetime) and cell != cell)


def cell_as_text(cell: Any) -> str:
    """Lossless, for a format that has no type for it."""
    if is_blank(cell):
        return ""
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=cell_as_text)
    return cell.hex() if isinstance(cell, bytes) else str(cell)


def fits_a_sheet(cell: Any) -> bool:
    """Whether a spreadsheet has a type for it. Its numbers have 15 digits, and its times no zone."""
    if isinstance(cell, int):
        return abs(cell) < 10**15
    if isinstance(cell, Decimal):
        return len(cell.as_tuple().digits) <= 15
    if isinstance(cell, float):
        return math.isfinite(cell)
    if isinstance(cell, datetime | time) and (cell.tzinfo is not None or cell.microsecond % 1000):
        return False
    return cell.year > 1900 if isinstance(cell, date) else isinstance(cell, time | timedelta)
