"""Tables as matrices: a domain for each sheet, with any sheet of labels joined to its features."""

import numpy as np
from scipy import sparse

from ..._core import ShiftlensError
from ..formats.axes import is_axis
from ..job import Job
from ..report import Layout
from ..table import Table, cell_text
from ..vocabulary import column_label_rank, label_rank, names_axis, names_batch, tag_key
from . import roles as rules
from .descriptions import table_annotations
from .joining import Rows
from .label_files import labels_the_columns
from .label_shapes import is_whole
from .matrices import variable_named
from .parts import Annotations, Matrix


def table_matrices(job: Job, tables: list[Table]) -> list[Matrix]:
    label_sheets = [table for table in tables if len(tables) > 1 and _holds_labels(table)]
    matrices = []
    for table in [table for table in tables if table not in label_sheets] or tables:
        is_turned = not table.is_pure and (
            job.options.orientation == "columns"
            or _has_spectra_as_columns(job, table)
            or _has_labelled_columns(job, table)
        )
        table = _turned(table) if is_turned else table
        layout = Layout("", table.sheet, "columns" if is_turned else "rows")
        matrix = Matrix(table, table.sheet, layout, Annotations(), table.is_pure)
        if table.about is not None:
            matrix.annotations = _own_annotations(job, table, table.about)
        for labels in label_sheets if job.options.label is None else ():
            if tag_key(labels.sheet) == tag_key(table.sheet) or len(tables) == 2:
                try:
                    matrix.annotations = table_annotations(job, labels, _rows(table))
                except ShiftlensError as error:
                    job.note(f"Sheet {labels.sheet} was not used for labels: {error}")
        matrix.annotations.row_names = table.row_names or matrix.annotations.row_names
        matrices.append(matrix)
    return matrices


def _own_annotations(job: Job, table: Table, about: Table) -> Annotations:
    """The options may name a column of ``about`` as they would a variable."""
    names = job.contents.vectors = about.names or []
    label, domain = (
        wanted and (variable_named(wanted, names) or False)
        for wanted in (job.options.label, job.options.domain_column)
    )
    has_own = label is None and not table.is_pure and rules.named_label(table, range(table.width)) is not None
    rows = Rows(len(table), table.row_names, is_in_order=True)
    found = table_annotations(job, about, rows, False if has_own or job.options.label_file else label, domain)
    batches = [name for name in names if names_batch(name) and name != label]
    if batches and domain is None and found.domains is None:
        job.note(
            f"{job.name} is read as one domain. To split it, choose a domain column, such as {batches[0]}."
        )
    return found


def _holds_labels(table: Table) -> bool:
    return label_rank(table.sheet) is not None and table.sheet.lower() != "target" and table.width <= 3


def _rows(table: Table) -> Rows:
    """With the first column as ids to join labels by, if it could be that."""
    names = table.strings(0)
    is_id = len(set(names)) == len(names) and is_whole(table.column(0))
    return Rows(len(table), names, table.name(0)) if is_id else Rows(len(table))


def _starts_with_axis(table: Table) -> bool:
    """Whether the first column holds wavelengths or the like, and each of the others a spectrum."""
    if sparse.issparse(table.numbers) or table.width < 2:
        return False
    axis = table.column(0)
    steps = np.diff(axis)
    if table.names and names_axis(table.names[0]):
        return len(table) > 2 and bool((steps > 0).all() or (steps < 0).all())
    return is_axis(axis, table.numbers[:, 1:20].T)


def _has_spectra_as_columns(job: Job, table: Table) -> bool:
    """Only a name shows it: a first column that rises steadily is as often a time or an id."""
    options = job.options
    if options.orientation or options.label or not table.names or not names_axis(table.names[0]):
        return False
    has_labels = any(column_label_rank(name) is not None for name in table.names)
    if has_labels or any(rules.is_text(table, at) for at in table.texts) or not _starts_with_axis(table):
        return False
    job.note(
        f"In {table.owner}, {table.describe(0)} is an axis, so each of the other columns is read as "
        "a sample. If the rows are the samples, set the orientation."
    )
    return True


def _has_labelled_columns(job: Job, table: Table) -> bool:
    if is_so := labels_the_columns(job, table):
        job.note(f"The label file names the columns of {table.owner}, so each column is read as a sample.")
    return is_so


def _turned(table: Table) -> Table:
    """From a sample in each column: the header becomes a column, and a first column of names the header."""
    has_axis = _starts_with_axis(table)
    skip = int(has_axis or (table.words(0).all() and table.width > 1))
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
    corner = "sample" if has_axis else table.names[0]
    return Table(table.owner, numbers, names and [corner, *names], texts, sheet=table.sheet)
