"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import arff
import numpy as np
from scipy import sparse

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..limits import check_dense
from ..role import Role
from ..table import Table
from .base import Probe
from .records import columns_table

_ATTRIBUTE = re.compile(r"""@attribute\s+('(?:\\.|[^'])*'|"(?:\\.|[^"])*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_NUMERIC = re.compile(r"numeric|real|integer", re.IGNORECASE)
_WEIGHT_OR_COMMA = re.compile(r",\s*(\{[\d.]+\})?$")


def load(job: Job, probe: Probe) -> Table:
    names, kinds, outputs, line = _declarations(job, probe.text)
    lines = map(_regular, probe.text)
    above = []
    for text in lines:
        above.append(text)
        if text and not text.startswith("%"):
            break
    else:
        raise NoFeatures(f"{job.name} has a header but no rows of data.")
    is_sparse = above[-1].startswith("{")
    # The library knows no dates and stops at an undeclared value, so all but numbers are read as text.
    header = [
        f"@attribute a{at} {'REAL' if _NUMERIC.match(kind) else 'STRING'}" for at, kind in enumerate(kinds)
    ]
    header = [*[""] * (line - len(header) - 2), "@relation r", *header, "@data"]
    try:
        decoded: Any = arff.load(
            chain(header, above, lines), return_type=arff.LOD_GEN if is_sparse else arff.DENSE_GEN
        )
        rows = []
        try:
            rows.extend(decoded["data"])
        except arff.ArffException as error:
            raise ShiftlensError(
                f"Row {len(rows) + 1} of {job.name} does not fit its {len(names)} attributes."
            ) from error
    except arff.ArffException as error:
        raise ShiftlensError(f"{job.name} is not valid ARFF: {error}") from error
    table = (_sparse_table if is_sparse else _dense_table)(job, names, kinds, rows)
    if len(outputs) == 1 and outputs[0] in names:
        table.stated[names.index(outputs[0])] = Role.LABEL
    table.likely_label = len(names) - 1 if kinds[-1].startswith("{") else None  # Weka's custom
    return table


def _regular(line: str) -> str:
    """A row as the library wants it: commas, quotes around spaces, no weight, ? for KEEL's <null>."""
    line = _WEIGHT_OR_COMMA.sub("", line.strip()).replace("<null>", "?")
    if line.startswith(("{", "%")) or "'" in line or '"' in line or not (" " in line or "\t" in line):
        return line
    cells = (cell.strip() for cell in line.split("," if "," in line else None))
    return ",".join(f"'{cell}'" if " " in cell else cell for cell in cells)


def _declarations(job: Job, text: IO[str]) -> tuple[list[str], list[str], list[str], int]:
    """The attributes' names and types, the names that KEEL calls outputs, and the line of @data."""
    names, kinds, outputs = [], [], []
    for line, declaration in enumerate(_stripped(text), 1):
        word = declaration.lower().split()[:1]
        if attribute := _ATTRIBUTE.match(declaration):
            names.append(attribute[1].strip("'\"").strip())
            kinds.append(attribute[2])
        elif word in (["@output"], ["@outputs"]):
            outputs = declaration.replace(",", " ").split()[1:]
        elif word == ["@data"] and names:
            return names, kinds, outputs, line
    raise ShiftlensError(f"{job.name} is not valid ARFF: it needs @attribute lines, and then @data.")


def _stripped(text: IO[str]) -> Iterator[str]:
    return (line.removeprefix("\ufeff").strip() for line in text)


def _dense_table(job: Job, names: list[str], kinds: list[str], rows: list[list[Any]]) -> Table:
    check_dense(job.name, (len(rows), len(names)), 8)
    columns = zip(names, kinds, zip(*rows, strict=True), strict=True)
    return columns_table(
        job.name,
        ((name, np.array(cells, float if _NUMERIC.match(kind) else object)) for name, kind, cells in columns),
    )


def _sparse_table(job: Job, names: list[str], kinds: list[str], rows: list[dict[int, Any]]) -> Table:
    """A value that is left out is 0, or the first that its attribute lists."""
    texts = {}
    for at, kind in enumerate(kinds):
        if _NUMERIC.match(kind):
            continue
        first = kind[1:].split(",")[0].strip("{} \t'\"") if kind.startswith("{") else None
        if first == "0" and not re.search(r"[^\d,{}\s]", kind):  # as a word's presence is declared
            continue
        column = columns_table(job.name, [("", np.array([row.get(at, first) for row in rows], object))])
        texts[at] = column.texts[0]
        for row, number in zip(rows, column.numbers[:, 0].tolist(), strict=True):
            row[at] = number
    values = np.array([value for row in rows for value in row.values()], float)
    indices = np.fromiter(chain.from_iterable(rows), np.int64, len(values))
    matrix = sparse.csr_array((values, indices, np.cumsum([0, *map(len, rows)])), (len(rows), len(names)))
    matrix.sort_indices()
    return Table(job.name, matrix, names, texts)
