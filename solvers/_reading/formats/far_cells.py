"""Cells far from a sheet's table. Calamine allocates a sheet's whole rectangle, and aborts if it cannot."""

import io
import re
import zipfile
from typing import IO

import numpy as np

from ..._core import listed
from ..job import Job
from ..limits import check_dense

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*?(?:/>|>(.*?)</(?:\w+:)?c>)', re.DOTALL)
_BYTES_A_CELL = 32
_FEWEST_STORED_BYTES_A_CELL = 15
_FAR_ROWS, _FAR_COLUMNS = 100, 20
_MOST_STRAYS = 5


def without_far_cells(job: Job, stream: IO[bytes]) -> IO[bytes]:
    """The workbook, or a copy in memory without the few cells that lie far from all the others."""
    if not zipfile.is_zipfile(stream):
        return stream
    archive = zipfile.ZipFile(stream)
    trimmed = {
        member.filename: sheet
        for member in archive.infolist()
        if re.fullmatch(r"xl/worksheets/.*\.xml", member.filename)
        and _is_mostly_empty(archive, member)
        and (sheet := _trimmed(job, archive.read(member))) is not None
    }
    if not trimmed:
        return stream
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name in archive.namelist():
            written.writestr(name, trimmed.get(name) or archive.read(name))
    return copy


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _is_mostly_empty(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    with archive.open(member) as sheet:
        declared = _DIMENSION.search(sheet.read(4096))
    area = int(declared[2]) * _column(declared[1]) if declared else 0
    return area * _FEWEST_STORED_BYTES_A_CELL > member.file_size


def _trimmed(job: Job, sheet: bytes) -> bytes | None:
    job.tick()
    cells = list(_CELL.finditer(sheet))
    filled = np.array([bool(cell[3]) for cell in cells], bool)
    if not filled.any():
        return None
    rows, columns = np.array([(int(cell[2]), _column(cell[1])) for cell in cells]).T
    is_far = (rows > _last_near(rows[filled], _FAR_ROWS)) | (
        columns > _last_near(columns[filled], _FAR_COLUMNS)
    )
    kept = filled & ~is_far
    check_dense(job.name, (rows[kept].max(initial=0), columns[kept].max(initial=0)), _BYTES_A_CELL)
    far = [cells[at] for at in np.flatnonzero(is_far)]
    named = [cell for cell in far if cell[3]] or (far if len(far) <= _MOST_STRAYS else [])
    if not named:  # rows or columns that were merely formatted, which calamine passes over
        return None
    places = listed((cell[1] + cell[2]).decode() for cell in named)
    job.note(f"Left out of {job.name}, lying far from the table: cell {places}.")
    starts, ends = [0, *(cell.end() for cell in far)], [*(cell.start() for cell in far), len(sheet)]
    return b"".join(sheet[start:end] for start, end in zip(starts, ends, strict=True))


def _last_near(places: np.ndarray, gap: int) -> int:
    """The last row or column that is not far: at most a few strays lie beyond ``gap`` empty ones."""
    ordered = np.sort(places)
    few = min(_MOST_STRAYS, len(ordered) // 4)
    tail = ordered[len(ordered) - few - 1 :]
    jumps = np.flatnonzero(np.diff(tail) > gap)
    return int(tail[jumps[0] if len(jumps) else -1]) + gap
