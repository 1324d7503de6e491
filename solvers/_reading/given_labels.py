"""Labels for a domain that is already read, from a file that may name only some of its rows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._core import Domain, Progress, RowIndex, ShiftlensError, folded, recorded_column, row_numbers, silent
from .formats.dispatch import read_stored
from .job import Job
from .layouts.joining import Rows
from .layouts.label_files import file_annotations
from .options import Column, ReadOptions
from .table import cell_text


def labels_from_file(
    path: Path,
    domain: Domain,
    progress: Progress = silent,
    *,
    label: Column | None = None,
    others: Sequence[Domain] = (),
) -> tuple[np.ndarray, list[str]]:
    """A label for each row of ``domain``, None or NaN where the file gives none; and notes for the user.

    Rows are found by id, or by the column "row" together with their values, or else by order. The file may
    be about ``others`` too.
    """
    job = Job(path, ReadOptions(), progress)
    rows = replace(_rows(domain), others=[_rows(other) for other in others if other is not domain])
    labels = file_annotations(job, path.expanduser(), rows, label, False).labels
    if labels is None:
        raise ShiftlensError(f"{path.name} has no column of labels. Call one of its columns label.")
    return labels, job.notes


def _rows(domain: Domain) -> Rows:
    known, index = domain.provenance, RowIndex.of(domain)
    features = {folded(str(name)): at for at, name in enumerate(domain.feature_names or ())}
    texts = {**known.categorical, **(known.times.columns if known.times else {})}
    texts = {folded(name): cells for name, cells in texts.items()}

    def values(name: str) -> np.ndarray | None:
        return recorded_column(domain, features[name]) if name in features else texts.get(name)

    id_column = known.header.id_column if known.header else ""
    numbers = row_numbers(domain)
    return Rows(len(numbers), index.names, id_column, numbers, domain.name, values=values, index=index)


def labels_held(path: Path) -> tuple[list[str], list[str]] | None:
    """A file's folded column names, and the filled cells of the one called label. None if unreadable."""
    try:
        stored = read_stored(Job(path, ReadOptions(), silent))
    except ShiftlensError:
        return None
    if isinstance(stored, dict):
        names, cells = list(stored), np.ravel(np.array(stored.get("label", ()), object)).tolist()
        cells = [cell_text(next(iter(np.ravel(cell)), None)) for cell in cells]
    else:
        names = [folded(stored[0].name(at)) for at in range(stored[0].width)]
        cells = stored[0].strings(names.index("label")) if "label" in names else []
    return names, [cell for cell in cells if cell.strip()]
