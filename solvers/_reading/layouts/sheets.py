"""Tables as matrices: a domain for each sheet, with any sheet of labels joined to its features."""

import numpy as np

from ..._core import ShiftlensError
from ..job import Job
from ..report import Layout
from ..table import Table, cell_text
from ..vocabulary import label_rank, tag_key
from .label_files import table_annotations
from .parts import Matrix


def table_matrices(job: Job, tables: list[Table]) -> list[Matrix]:
    if job.options.orientation == "columns":
        tables = [table if _holds_labels(table) else _turned(table) for table in tables]
    label_sheets = [table for table in tables if len(tables) > 1 and _holds_labels(table)]
    matrices = []
    for table in [table for table in tables if table not in label_sheets] or tables:
        matrix = Matrix(table, table.sheet, Layout("", table.sheet, job.options.orientation or "rows"))
        for labels in label_sheets if job.options.label is None else ():
            if tag_key(labels.sheet) == tag_key(table.sheet) or len(tables) == 2:
                try:
                    matrix.annotations = table_annotations(
                        labels, len(table), _first_column(table), job.options
                    )
                except ShiftlensError as error:
                    job.note(f"Sheet {labels.sheet} was not used for labels: {error}")
        matrices.append(matrix)
    return matrices


def _holds_labels(table: Table) -> bool:
    return label_rank(table.sheet) is not None and table.sheet.lower() != "target" and table.width <= 3


def _first_column(table: Table) -> list[str] | None:
    """As ids to join labels by, if it could be that."""
    names = table.strings(0)
    return names if len(set(names)) == len(names) else None


def _turned(table: Table) -> Table:
    """From a sample in each column: the header becomes a column, and a first column of text the header."""
    skip = int(table.words(0).all() and table.width > 1)
    names = table.strings(0) if skip else None
    numbers = table.numbers[:, skip:].T
    texts: dict[int, np.ndarray] = {}
    for at, cells in table.texts.items():
        for row in np.flatnonzero(cells.astype(bool)).tolist() if at >= skip else ():
            texts.setdefault(row, np.full(len(numbers), None))[at - skip] = cells[row]
    if table.names is None:
        return Table(table.owner, numbers, names, texts, sheet=table.sheet)
    texts = {0: np.array([cell_text(name) or None for name in table.names[skip:]], object)} | {
        row + 1: cells for row, cells in texts.items()
    }
    numbers = np.hstack([np.full((len(numbers), 1), np.nan), numbers])
    return Table(table.owner, numbers, names and [table.names[0], *names], texts, sheet=table.sheet)
