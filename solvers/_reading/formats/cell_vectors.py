"""Vectors written into single cells, as JSON or as NumPy and PyTorch print them."""

import re
from dataclasses import replace

import numpy as np

from ..._core import ShiftlensError, folded
from ..job import Job
from ..limits import check_dense
from ..table import Table

_VECTOR = re.compile(
    r"(?:array\(|tensor\()?\[+(\s*(?:np\.\w+\()?(?:[-+.]*\d|nan|NaN|null)[^\[\]]*)\]+(?:[^\[\]]*\))?",
    re.DOTALL,
)
_NUMPY_SCALAR = re.compile(r"np\.\w+\(|\)")


def is_vector(cell: object) -> bool:
    return isinstance(cell, str) and "[" in cell[:12] and bool(_VECTOR.fullmatch(cell.strip()))


def with_vectors_spread(job: Job, table: Table) -> Table:
    """The table with a column for each value of a vector."""
    dropped = {folded(str(column)) for column in job.options.drop}
    vectors = {
        at: values
        for at, cells in table.texts.items()
        if is_vector(next(filter(None, cells), None))
        and dropped.isdisjoint((folded(table.name(at)), str(at + 1)))
        and (values := _values(job, table, at)) is not None
    }
    if not vectors:
        return table
    blocks = [vectors[at] if at in vectors else table.numbers[:, at : at + 1] for at in range(table.width)]
    places = np.cumsum([0, *(block.shape[1] for block in blocks[:-1])]).tolist()
    names = table.names and [
        f"{name} {index}" if at in vectors else name
        for at, name in enumerate(table.names)
        for index in range(blocks[at].shape[1])
    ]
    return replace(
        table,
        numbers=np.hstack(blocks),
        names=names,
        texts={places[at]: cells for at, cells in table.texts.items() if at not in vectors},
        stated={places[at]: role for at, role in table.stated.items()},
        places=places,
    )


def _values(job: Job, table: Table, column: int) -> np.ndarray | None:
    """A row for each cell, of NaN where it is blank. None if the cells are not all vectors of one length."""
    matrix = None
    for row, cell in enumerate(table.texts[column].tolist()):
        if row % 256 == 0:
            job.tick(row, len(table))
        if cell is None:
            continue
        where = f"In {table.owner}, row {row + 1} of {table.describe(column)}"
        if "..." in cell or "…" in cell:
            raise ShiftlensError(
                f"{where} was cut short by '...' when it was written. "
                "Save the vectors whole, as with tolist(), or drop the column."
            )
        values = _parsed(cell)
        if values is not None and matrix is None:
            check_dense(table.owner, (len(table), len(values)), 8)
            matrix = np.full((len(table), len(values)), np.nan)
        if values is None or matrix is None or len(values) != matrix.shape[1]:
            job.note(f"{where} is no vector like those above it, so that column is taken as text.")
            return None
        matrix[row] = values
    return matrix


def _parsed(cell: str) -> np.ndarray | None:
    if not (match := _VECTOR.fullmatch(cell)):
        return None
    values = _NUMPY_SCALAR.sub("", match[1]).replace("null", "nan").replace(",", " ")
    try:
        return np.array(values.split(), float)
    except ValueError:
        return None
