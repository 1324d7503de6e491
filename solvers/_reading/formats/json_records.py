"""JSON Lines, and a JSON document that holds one table: records, rows, or columns."""

import json
from typing import Any

import numpy as np

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..limits import check_dense
from ..table import Cells, Table
from .arrow_columns import arrow_table, as_arrow
from .base import Probe

_BYTES_IN_MEMORY_A_BYTE = 8


def load(job: Job, probe: Probe) -> Table:
    names, columns = _columns(job, probe)
    table = arrow_table(job, zip(names or [""] * len(columns), map(as_arrow, columns), strict=True))
    table.names = names and table.names
    return table


def cells(job: Job, probe: Probe, sheet: str) -> Cells:
    def written(value: Any) -> str:
        return (
            value
            if isinstance(value, str)
            else ""
            if value is None
            else json.dumps(value, ensure_ascii=False)
        )

    names, columns = _columns(job, probe)
    return names, [np.array(list(map(written, column)), object) for column in columns]


def _columns(job: Job, probe: Probe) -> tuple[list[str] | None, list[list[Any]]]:
    rows: Any = _values(job, probe)
    names = None
    if isinstance(rows, dict):
        lists = [value for value in rows.values() if isinstance(value, list)]
        if "data" in rows and isinstance(rows["data"], list):  # pandas' "split" and "table"
            rows, names = rows["data"], rows.get("columns")
        elif len(lists) == len(rows) > 1 and len(set(map(len, lists))) == 1:
            return list(rows), lists
        elif len(lists) == 1:
            rows = lists[0]
        elif _are_all(dict, list(rows.values())) and len({tuple(own) for own in rows.values()}) == 1:
            rows = _keyed_rows(rows)
    if _are_all(dict, rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        check_dense(job.name, (len(rows), len(names)), 16, job.path.stat().st_size)
        return names, [[row.get(name) for row in rows] for name in names]
    if _are_all(list, rows) and len(set(map(len, rows))) == 1 and rows[0]:
        return names and list(map(str, names)), [list(column) for column in zip(*rows, strict=True)]
    raise NoFeatures(
        f"{job.name} is JSON that holds no table. Save it as a list of records, or a record a line."
    )


def _are_all(kind: type, values: Any) -> bool:
    return (
        isinstance(values, list)
        and bool(values)
        and all(isinstance(value, kind) and value for value in values)
    )


def _keyed_rows(nested: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Columns of rows, as pandas writes by default, or rows of columns. A table is longer than it is wide."""
    inner = list(next(iter(nested.values())))
    if all(map(str.isdecimal, inner)) or len(inner) > len(nested):
        return [{"": key} | {name: own[key] for name, own in nested.items()} for key in inner]
    return [{"": key} | own for key, own in nested.items()]


def _values(job: Job, probe: Probe) -> Any:
    """The document, or a list of those on its lines."""
    stored = bytearray()
    while block := probe.stream.read(1 << 26):
        stored += block
        check_dense(job.name, (len(stored),), _BYTES_IN_MEMORY_A_BYTE)
    text, decoder = stored.decode(job.options.encoding or "utf-8-sig").strip(), json.JSONDecoder()
    del stored
    number = 0
    try:
        first, end = decoder.raw_decode(text)
        if end == len(text):
            return [first] if job.path.suffix.lower() in (".jsonl", ".ndjson") else first
        values = []
        for number, line in enumerate(text.split("\n")):
            if number % 1000 == 0:
                job.tick()
            values += [json.loads(line)] if line.strip() else []
    except json.JSONDecodeError as error:
        raise ShiftlensError(
            f"Line {number + error.lineno} of {job.name} is not valid JSON: {error.msg}."
        ) from None
    return values
