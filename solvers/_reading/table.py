"""What format readers return: tables of columns, or named variables."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from .._core import folded, listed
from .options import Column, NotInFile

Variables = dict[str, Any]
"""Arrays, sparse matrices, lists (cells), dicts (structs and groups) and Unreadables, by name."""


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
    """For each column that has text, its cells as written; None where blank or plainly a number."""
    lines: np.ndarray | None = None
    """Where each row stands in the file, from 1."""
    sheet: str = ""
    line_count: int = 0
    """Of a text file, with its blank lines."""

    _words: dict[int, np.ndarray] = field(default_factory=dict, init=False)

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

    def words(self, column: int) -> np.ndarray:
        """True for each cell that is neither a number nor blank."""
        if column not in self.texts:
            return np.zeros(len(self), bool)
        if column not in self._words:
            self._words[column] = self.texts[column].astype(bool) & np.isnan(self.numbers[:, column])
        return self._words[column]

    def values(self, column: int) -> np.ndarray:
        """A column as labels or names: integers if it can be, else floats, else text with None for blank."""
        numbers = self.column(column)
        if not self.words(column).any():
            return as_whole(numbers)
        values = self.texts[column].copy()
        for row in np.flatnonzero(~np.isnan(numbers)):
            values[row] = values[row] or f"{numbers[row]:.15g}"
        return values

    def strings(self, column: int) -> list[str]:
        """A column as written, so that the id 007 keeps its zeros."""
        texts = self.texts.get(column)
        values = texts if texts is not None and texts.astype(bool).all() else self.values(column)
        return [value if type(value) is str else cell_text(value) for value in values.tolist()]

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
        if text.removeprefix("-").isdecimal() and 0 < abs(number := int(text)) <= self.width:
            return number - 1 if number > 0 else self.width + number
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
