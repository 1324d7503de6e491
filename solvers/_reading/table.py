"""What format readers return: tables of columns, or named variables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from .._core import folded, is_spelled, listed
from .options import Column, NotInFile
from .role import Role

Variables = dict[str, Any]
"""Arrays, sparse matrices, lists (cells), dicts (structs and groups) and Unreadables, by name."""
Cells = tuple[list[str] | None, list[Any]]
"""A table as it was written: the header, if it has one, and the cells of each column."""


@dataclass(frozen=True, eq=False)
class Written:
    """``Cells``, with what it takes to give their file back as it was."""

    names: list[str] | None
    columns: list[Any]
    """Arrays of objects, or Arrow's. In a text file every cell is text."""
    lines: np.ndarray | None = None
    """Of each row in a text file or a sheet, from 1."""
    header_line: int = 0
    first_column: int = 0
    """Of a sheet, from 0."""
    records: Sequence[tuple[int, str, int]] = ()
    """The whole of a text file: the first line of each record, its text, and its number of cells."""
    stored: Any = None
    """The whole of an Arrow table."""


@dataclass(frozen=True)
class Unreadable:
    """Stands for a variable that cannot be loaded, or not safely."""

    reason: str


@dataclass(eq=False)
class Table:
    owner: str
    """How messages call it."""
    numbers: Any
    """Every cell, dense or sparse, with NaN where it is no number."""
    names: list[str] | None = None
    texts: dict[int, np.ndarray] = field(default_factory=dict)
    """For columns whose spelling may matter, the cells as written; None where blank or plainly a number."""
    lines: np.ndarray | None = None
    """Where each row stands in the file, from 1."""
    sheet: str = ""
    """Its name within the file."""
    line_count: int = 0
    """Of a text file, with its blank lines."""
    # What the format states, which no rule may overturn.
    stated: dict[int, Role] = field(default_factory=dict)
    likely_label: int | None = None
    """Where the format's users put the labels, unless a name says otherwise."""
    is_pure: bool = False
    """Every column is a feature, and every row a sample."""
    row_names: list[str] | None = None
    about: "Table | None" = None
    """Columns that describe the same rows, and are no features."""
    places: list[int] | None = None
    """Where each of the file's columns starts, if some were spread over several."""

    _words: dict[int, np.ndarray] = field(default_factory=dict, init=False)
    _spelled: dict[int, dict[str, float]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return self.numbers.shape[0]

    @property
    def width(self) -> int:
        return self.numbers.shape[1]

    def name(self, column: int) -> str:
        return (self.names[column] if self.names else "") or f"column {column + 1}"

    def describe(self, column: int) -> str:
        named = self.names and self.names[column]
        return f"column {column + 1}" + (f" ({named})" if named else "")

    def column(self, column: int) -> np.ndarray:
        is_sparse = sparse.issparse(self.numbers)
        return self.numbers[:, [column]].toarray()[:, 0] if is_sparse else self.numbers[:, column]

    def rows(self, rows: slice | np.ndarray) -> "Table":
        texts = {at: cells[rows] for at, cells in self.texts.items()}
        lines = None if self.lines is None else self.lines[rows]
        return replace(self, numbers=self.numbers[rows], texts=texts, lines=lines)

    def words(self, column: int) -> np.ndarray:
        """True for each cell that is neither a number nor blank."""
        if column not in self.texts:
            return np.zeros(len(self), bool)
        if column not in self._words:
            self._words[column] = self.texts[column].astype(bool) & np.isnan(self.column(column))
        return self._words[column]

    def forget(self, column: int) -> None:
        """After its ``texts`` were changed."""
        self._words.pop(column, None)
        self._spelled.pop(column, None)

    def spelled(self, column: int) -> dict[str, float]:
        """The numbers of a column that are written in a way that their value loses, such as 007 and 1.10."""
        if column not in self.texts:
            return {}
        if column not in self._spelled:
            numbers = self.column(column)
            rows = ~np.isnan(numbers)
            pairs = dict(zip(self.texts[column][rows].tolist(), numbers[rows].tolist(), strict=True))
            self._spelled[column] = {
                text: value for text, value in pairs.items() if text and is_spelled(text)
            }
        return self._spelled[column]

    def values(self, column: int) -> np.ndarray:
        """A column as labels: integers if it can be, else floats, else text with None for blank."""
        if not self.words(column).any() and not self._needs_spelling(column):
            return as_whole(self.column(column))
        if not self.words(column).any():
            return np.array([text or None for text in self.strings(column)], object)
        values, numbers = self.texts[column].copy(), self.column(column)
        for row in np.flatnonzero(~np.isnan(numbers)):
            values[row] = values[row] or cell_text(float(numbers[row]))
        return values

    def _needs_spelling(self, column: int) -> bool:
        """Whether two classes, such as 1.1 and 1.10, have one value. Measurements may be written anyhow."""
        if not (spelled := self.spelled(column)):
            return False
        numbers = self.column(column)
        distinct = len(np.unique(numbers))
        is_long = max(map(abs, spelled.values())) >= 2**53
        return is_long or (distinct <= max(20, len(self) // 4) and len(set(self.strings(column))) > distinct)

    def strings(self, column: int) -> list[str]:
        """A column as written, so that the id 007 keeps its zeros. Among numbers, 7.0 is 7."""
        texts, has_words = self.texts.get(column), self.words(column).any()
        if texts is not None and has_words and texts.astype(bool).all():
            return texts.tolist()
        numbers = as_whole(self.column(column)).tolist()
        if texts is None:
            return list(map(cell_text, numbers))
        spelled = self.spelled(column)
        return [
            text if text and (has_words or text in spelled or text.isalpha()) else cell_text(number)
            for text, number in zip(texts.tolist(), numbers, strict=True)
        ]

    def find(self, column: Column, option: str) -> int:
        """The position of the column that the user means."""
        text = str(column)
        names = [self.name(index) for index in range(self.width)]
        if isinstance(column, str):
            for key in (str, folded):
                matches = [index for index, name in enumerate(names) if key(name) == key(text)]
                if matches:
                    return matches[0]
        text = {"first": "1", "last": "-1"}.get(folded(text), folded(text).removeprefix("column "))
        places = self.places or range(self.width)
        if text.removeprefix("-").isdecimal() and 0 < abs(number := int(text)) <= len(places):
            return places[number - 1 if number > 0 else number]
        has = f"Its columns are {listed(names, 12)}" if self.names else f"It has {self.width} unnamed columns"
        raise NotInFile(f"{self.owner} has no column {column!r}. {has}.", option, column)


def as_whole(numbers: np.ndarray) -> np.ndarray:
    """A copy, as integers where nothing is lost by that."""
    exact = numbers.dtype.kind == "f" and np.all((numbers == np.rint(numbers)) & (np.abs(numbers) < 2**53))
    return numbers.astype(np.int64 if exact else numbers.dtype)


def cell_text(value: Any, digits: int = 15) -> str:
    if value is None or value != value:
        return ""
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)
