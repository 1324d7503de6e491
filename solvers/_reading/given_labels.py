"""Labels for a domain that is already read, from a file that may name only some of its rows."""

from pathlib import Path

import numpy as np

from .._core import Domain, Progress, ShiftlensError, row_numbers, silent
from .job import Job
from .layouts.joining import Rows
from .layouts.label_files import file_annotations
from .options import Column, ReadOptions


def labels_from_file(
    path: Path, domain: Domain, progress: Progress = silent, *, label: Column | None = None
) -> tuple[np.ndarray, list[str]]:
    """A label for each row of ``domain``, None or NaN where the file gives none; and notes for the user.

    Rows are found by id, or by a column "row" with the numbers that exports give them, or else by order.
    """
    job = Job(path, ReadOptions(), progress)
    id_column = domain.provenance.header.id_column if domain.provenance.header else ""
    rows = Rows(domain.X.shape[0], domain.row_names, id_column, row_numbers(domain), domain=domain.name)
    labels = file_annotations(job, path.expanduser(), rows, label, False).labels
    if labels is None:
        raise ShiftlensError(f"{path.name} has no column of labels. Call one of its columns label.")
    return labels, job.notes
