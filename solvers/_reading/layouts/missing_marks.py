"""Values that the user has said stand for a gap."""

import math
from typing import Any

import numpy as np
from scipy import sparse

from ..._core import folded
from ..formats.numbers import any_number
from ..table import Table
from .parts import Part


def marks_of(column: str, marks: tuple[str, ...]) -> tuple[str, ...]:
    """Those for any column, and those such as depth=0 for this one."""
    pairs = (mark.rpartition("=") for mark in marks)
    return tuple(value.strip() for name, _, value in pairs if not name or folded(name) == folded(column))


def blank_marked_words(table: Table, marks: tuple[str, ...]) -> None:
    """Before the columns are sorted, as such a word must not make text of a column of numbers."""
    for at, cells in table.texts.items() if marks else ():
        words = {folded(mark) for mark in marks_of(table.name(at), marks) if math.isnan(any_number(mark))}
        if marked := {cell for cell in set(cells.tolist()) if cell and folded(cell) in words}:
            table.texts[at] = np.array([None if cell in marked else cell for cell in cells.tolist()], object)
            table.forget(at)


def without_marked_numbers(part: Part, X: Any, marks: tuple[str, ...]) -> Any:
    """The features ``X``, with NaN for each mark. Labels keep theirs, as -1 may be a class."""
    if not marks or not part.columns:
        return X
    X = X.astype(np.result_type(X.dtype, np.float32))
    names = [part.matrix.table.name(at) for at in part.columns]
    for mark in marks:
        value = X.dtype.type(any_number(mark.rpartition("=")[2]))
        applies = np.array([bool(marks_of(name, (mark,))) for name in names])
        if sparse.issparse(X):
            X.data[(X.data == value) & applies[X.indices]] = np.nan
        else:
            X[(value == X) & applies] = np.nan
    return X
