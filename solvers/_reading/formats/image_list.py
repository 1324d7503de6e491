"""Lines of an image's path and its label. Paths may hold spaces, and labels be absent."""

import os
import re
from collections.abc import Iterable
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
_PATH = rf'"?(?P<path>[^\t"]+?(?:{_SUFFIX}))"?'
_PATH_FIRST = re.compile(rf"(?i){_PATH}(?:(?: +|[\t,;] *)(?P<label>[^\s,;|]+|[^\W\d][^\d\t,;|]*)|[,;])?")
_LABEL_FIRST = re.compile(rf"(?i)(?P<label>[^\s,;|]+) +{_PATH}")
_HEADER = re.compile(r"(\w+)[ \t,;]+(\w+)")


def _lines(text: Iterable[str]) -> tuple[list[str] | None, dict[int, str]]:
    """The header if there is one, and by number the lines that are neither blank nor comments."""
    stripped = enumerate((line.removeprefix("\ufeff").strip() for line in text), 1)
    lines = {number: line for number, line in stripped if line and not line.startswith("# ")}
    if lines and (header := _HEADER.fullmatch(lines[first := min(lines)])):
        del lines[first]
        return list(header.groups()), lines
    return None, lines


def _pattern(probe: Probe) -> re.Pattern[str] | None:
    """None for any other file, and for a list that is a regular table."""
    options = probe.job.options
    lines = list(_lines(probe.opening.splitlines()[:200])[1].values())
    if options.header is not None or options.skip_rows or not lines or max(map(len, lines)) > 2000:
        return None
    lines = lines[:-1] if len(probe.opening) > 60_000 else lines  # the last may be cut
    found = [match for line in lines if (match := _PATH_FIRST.fullmatch(line))]
    if not found or len(found) < len(lines) or all(re.search("[\t,;|]", line) for line in lines):
        return None
    if any(match["label"] for match in found):
        return _PATH_FIRST
    for pattern in (_PATH_FIRST, _LABEL_FIRST) if " " in lines[0] else ():
        if (match := pattern.fullmatch(lines[0])) and os.path.isfile(probe.job.path.parent / match["path"]):  # noqa: PTH113 (a name may be too long)
            return pattern
    return None


def lists_images(probe: Probe) -> bool:
    return _pattern(probe) is not None


def load(job: Job, probe: Probe) -> Table:
    (names, columns), lines = _read(job, probe)
    table = columns_table(job.name, (("", column) for column in columns))
    return replace(table, names=names, lines=np.array(lines), stated={1: Role.LABEL} if columns[1:] else {})


def cells(job: Job, probe: Probe, sheet: str) -> Cells:
    return _read(job, probe)[0]


def _read(job: Job, probe: Probe) -> tuple[Cells, list[int]]:
    """And the line of each row."""
    job.contents.is_text, pattern = True, _pattern(probe) or _PATH_FIRST
    (names, lines), rows = _lines(probe.text), []
    for number, line in lines.items():
        if not (match := pattern.fullmatch(line)):
            raise ShiftlensError(f"Line {number} of {job.name} is not an image's path and its label.")
        rows.append((match["path"], match["label"] or ""))
    columns = [np.array(column, object) for column in zip(*rows, strict=True) if any(column)]
    names = names and (names[::-1] if pattern is _LABEL_FIRST else names)[: len(columns)]
    return (names, columns), list(lines)
