"""Excel and OpenDocument workbooks."""

from dataclasses import replace
from itertools import chain, islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..._core import folded, listed
from ..job import Job, NoFeatures
from ..options import NotInFile
from ..table import Table, Written
from .base import Probe
from .far_cells import without_far_cells
from .grid import Grid, cells_of, is_blank, sample_size


def load(job: Job, probe: Probe) -> list[Table]:
    """A table for each visible sheet that has cells, or for the one that the options name."""
    stream = without_far_cells(job, probe.stream)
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


def cells(job: Job, probe: Probe, sheet: str) -> Written:
    stream = without_far_cells(job, probe.stream)
    stream.seek(0)
    with CalamineWorkbook.from_filelike(stream) as book:
        found = book.get_sheet_by_name(sheet)
        rows = (
            [
                int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell
                for cell in row
            ]
            for row in found.iter_rows()
        )
        written = cells_of(_read_sheet(job, job.name, found), enumerate(rows, 1))
        return replace(written, first_column=(found.start or (0, 0))[1])


def _read_sheet(job: Job, owner: str, sheet: CalamineSheet) -> Table:
    job.tick(0, sheet.height)
    numbered = enumerate(sheet.iter_rows() if sheet.height else (), 1)
    rows = ((line, row) for line, row in islice(numbered, job.options.skip_rows, None) if not is_blank(row))
    sample = list(islice(rows, sample_size(sheet.width)))
    grid = Grid(job, owner, sample)
    grid.expected_rows = sheet.height
    rows = chain(sample, rows)
    while batch := list(islice(rows, 50_000 // sheet.width + 1)):
        job.tick(min(batch[-1][0], sheet.height), sheet.height)
        grid.add_rows(batch)
    table = grid.table()
    table.sheet = sheet.name
    return table
