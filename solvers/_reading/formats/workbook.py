"""Excel and OpenDocument workbooks."""

import re
import zipfile
from itertools import chain, islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..._core import folded, listed
from ..job import Job, NoFeatures
from ..limits import check_dense
from ..options import NotInFile
from ..table import Table
from .base import Probe
from .grid import Grid, is_blank, sample_size

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_BYTES_A_CELL = 32


def load(job: Job, probe: Probe) -> list[Table]:
    """A table for each visible sheet that has cells, or for the one that the options name."""
    stream = probe.stream
    if zipfile.is_zipfile(stream):
        _check_dimensions(job, zipfile.ZipFile(stream))
    stream.seek(0)
    with CalamineWorkbook.from_filelike(stream) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        job.contents.sheets = [sheet.name for sheet in sheets]
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if (wanted := job.options.sheet) is not None:
            names = [name for name in job.contents.sheets if folded(name) == folded(wanted)]
            if not names:
                has = listed(job.contents.sheets, 12)
                raise NotInFile(f"{job.name} has no sheet {wanted!r}. Its sheets are {has}.", "sheet", wanted)
        tables, refusals = [], []
        for name in names:
            owner = f"sheet {name} of {job.name}" if len(sheets) > 1 else job.name
            try:
                tables.append(_read_sheet(job, owner, book.get_sheet_by_name(name)))
            except NoFeatures as refusal:
                refusals.append(refusal)
    if not tables:
        raise refusals[0] if len(refusals) == 1 else NoFeatures(f"{job.name} has no sheet with rows of data.")
    return tables


def _check_dimensions(job: Job, archive: zipfile.ZipFile) -> None:
    """Calamine allocates a sheet's whole rectangle, and ends the process if it cannot."""
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/") and member.filename.endswith(".xml"):
            with archive.open(member) as sheet:
                declared = _DIMENSION.search(sheet.read(4096))
            if declared:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(declared[1][::-1]))
                check_dense(job.name, (int(declared[2]), width), _BYTES_A_CELL)


def _read_sheet(job: Job, owner: str, sheet: CalamineSheet) -> Table:
    job.tick(0, sheet.height)
    numbered = enumerate(sheet.iter_rows() if sheet.height else (), 1)
    rows = ((line, row) for line, row in islice(numbered, job.options.skip_rows, None) if not is_blank(row))
    sample = list(islice(rows, sample_size(sheet.width)))
    grid = Grid(job, owner, sample)
    rows = chain(sample, rows)
    while batch := list(islice(rows, 50_000 // sheet.width + 1)):
        job.tick(min(batch[-1][0], sheet.height), sheet.height)
        grid.add_rows(batch)
    table = grid.table()
    table.sheet = sheet.name
    return table
