"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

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
_VALUE = r"""('(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|[^,'"{}]*+)"""
_CELL = re.compile(rf"\s*+{_VALUE}\s*+,")
_SPARSE_CELL = re.compile(rf"\s*+(\d++)\s++{_VALUE}\s*+,")
_ESCAPE = re.compile(r"\\([0-7]{3}|u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f"}
_MISSING = ("?", "", "<null>")  # the last is KEEL's


def load(job: Job, probe: Probe) -> Table:
    names, kinds, outputs = _declarations(job, probe.text)
    is_number = [bool(_NUMERIC.match(kind)) for kind in kinds]
    unsaid = [_left_out(kind) for kind in kinds]
    rows: list[Any] = []
    is_sparse = False
    for line in _stripped(probe.text):
        if not line or line.startswith("%"):
            continue
        line = _WEIGHT_OR_COMMA.sub("", line)
        if not rows:
            is_sparse = line.startswith("{")
        try:
            rows.append(_sparse_row(line, is_number) if is_sparse else _dense_row(line, is_number, unsaid))
        except (ValueError, IndexError) as error:
            raise ShiftlensError(
                f"Row {len(rows) + 1} of {job.name} does not fit its {len(names)} attributes."
            ) from error
    if not rows:
        raise NoFeatures(f"{job.name} has a header but no rows of data.")
    table = (_sparse_table if is_sparse else _dense_table)(job, names, kinds, rows)
    if len(outputs) == 1 and outputs[0] in names:
        table.stated[names.index(outputs[0])] = Role.LABEL
    table.likely_label = len(names) - 1 if kinds[-1].startswith("{") else None  # Weka's custom
    return table


def _left_out(kind: str) -> float | str | None:
    """A value that a sparse row leaves out is 0, or the first that its attribute lists."""
    if _NUMERIC.match(kind):
        return 0.0
    return kind[1:].split(",")[0].strip("{} \t'\"") if kind.startswith("{") else None


def _dense_row(line: str, is_number: list[bool], unsaid: list[Any]) -> list[Any]:
    if line.startswith("{"):  # Weka lets a sparse row stand among dense ones
        given = _sparse_row(line, is_number)
        return [given.get(at, value) for at, value in enumerate(unsaid)]
    if "'" in line or '"' in line:
        cells = [cell[1] for cell in _cells(_CELL, line)]
    else:
        cells = line.split("," if "," in line else None)
    return [_value(cell, number) for cell, number in zip(cells, is_number, strict=True)]


def _sparse_row(line: str, is_number: list[bool]) -> dict[int, Any]:
    if not (line.startswith("{") and line.endswith("}")):
        raise ValueError(line)
    cells = _cells(_SPARSE_CELL, line[1:-1].strip())
    return {int(cell[1]): _value(cell[2], is_number[int(cell[1])]) for cell in cells}


def _cells(pattern: re.Pattern[str], line: str) -> Iterator[re.Match[str]]:
    end, closed = 0, f"{line},"
    while line and end < len(closed):
        if not (cell := pattern.match(closed, end)):
            raise ValueError(line)
        yield cell
        end = cell.end()


def _value(cell: str, is_number: bool) -> float | str | None:
    cell = cell.strip()
    if cell in _MISSING:
        return None
    if cell[0] in "'\"":
        cell = _ESCAPE.sub(_unescaped, cell[1:-1])
    return float(cell) if is_number else cell


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))


def _declarations(job: Job, text: IO[str]) -> tuple[list[str], list[str], list[str]]:
    """The attributes' names and types, and the names that KEEL calls outputs."""
    names, kinds, outputs = [], [], []
    for declaration in _stripped(text):
        word = declaration.lower().split()[:1]
        if attribute := _ATTRIBUTE.match(declaration):
            names.append(attribute[1].strip("'\"").strip())
            kinds.append(attribute[2])
        elif word in (["@output"], ["@outputs"]):
            outputs = declaration.replace(",", " ").split()[1:]
        elif word == ["@data"] and names:
            return names, kinds, outputs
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
    texts = {}
    for at, kind in enumerate(kinds):
        if _NUMERIC.match(kind):
            continue
        first = _left_out(kind)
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
