"""Lines of an image's path and, after a space, its label. Paths may hold spaces, and labels be absent."""

import re
from dataclasses import replace

import numpy as np

from ..._core import PICTURE_SUFFIXES, ShiftlensError
from ..job import Job
from ..role import Role
from ..table import Cells, Table
from .base import Probe
from .records import columns_table

_SUFFIX = "|".join(map(re.escape, PICTURE_SUFFIXES))
# More numbers than one after the path are features, and make an ordinary table.
_LINE = re.compile(rf'"?([^\t"]+?(?:{_SUFFIX}))"?(?: +([^\s,;|]+|[^\W\d][^\d\t,;|]*))?', re.IGNORECASE)


def lists_images(probe: Probe) -> bool:
    lines = [line.strip() for line in probe.opening.splitlines()[:200] if line.strip()]
    if probe.job.options.header or probe.job.options.skip_rows or not lines or len(lines[0]) > 2000:
        return False
    found = [match for line in lines[:-1] or lines if (match := _LINE.fullmatch(line))]
    if len(found) < max(len(lines) - 1, 1):
        return False
    if any(match[2] for match in found):
        return not all(re.search("[,;|]", match[1]) for match in found)
    return " " in found[0][1] and (probe.job.path.parent / found[0][1]).is_file()  # else the label is first


def load(job: Job, probe: Probe) -> Table:
    (_, columns), lines = _read(job, probe)
    table = columns_table(job.name, (("", column) for column in columns))
    return replace(table, names=None, lines=np.array(lines), stated={1: Role.LABEL} if columns[1:] else {})


def cells(job: Job, probe: Probe, sheet: str) -> Cells:
    return _read(job, probe)[0]


def _read(job: Job, probe: Probe) -> tuple[Cells, list[int]]:
    """And the line of each row."""
    job.contents.is_text, rows = True, {}
    for number, line in enumerate(probe.text, 1):
        if text := line.removeprefix("\ufeff").strip():
            if not (match := _LINE.fullmatch(text)):
                raise ShiftlensError(f"Line {number} of {job.name} is not an image's path and its label.")
            rows[number] = match.groups("")
    columns = [np.array(column, object) for column in zip(*rows.values(), strict=True) if any(column)]
    return (None, columns), list(rows)
