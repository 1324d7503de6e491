"""Whether a matrix has its samples as rows or as columns."""

from typing import Any

import numpy as np
from scipy import sparse

from ..job import Job
from ..options import NeedsChoice
from ..table import Table
from .arrays import Array
from .roles import guessed_label


def sample_counts(job: Job, array: Array) -> tuple[int, ...]:
    shape = array.values.shape
    orientation = job.options.orientation or ("rows" if array.stacked else None)
    return {"rows": shape[:1], "columns": shape[-1:], None: (shape[0], shape[-1])}[orientation]


def orientations(job: Job, chosen: dict[str, Array], label_counts: dict[str, int]) -> dict[str, bool]:
    """For each matrix, whether its samples are columns."""
    if job.options.orientation is not None:
        return dict.fromkeys(chosen, job.options.orientation == "columns")
    ends = {name: (array.values.shape[0], array.values.shape[-1]) for name, array in chosen.items()}
    turned = {name: False for name, array in chosen.items() if len(sample_counts(job, array)) == 1}
    for name, count in label_counts.items():
        if name not in turned and ends[name][0] != ends[name][1]:
            turned[name] = count != ends[name][0]
    widths = {ends[name][not is_turned] for name, is_turned in turned.items()}
    widths = widths or set.intersection(*map(set, ends.values()))
    for name, (first, last) in ends.items():
        if name not in turned and (first in widths) != (last in widths):
            turned[name] = first in widths
    usual = next(iter(turned.values()), None)
    return {
        name: turned.get(name, _lone_orientation(job, name, chosen[name].values) if usual is None else usual)
        for name in chosen
    }


def _lone_orientation(job: Job, name: str, values: Any) -> bool:
    """Rows are the rule everywhere but in MATLAB, where either way is common."""
    if not job.is_either_way_round or values.ndim != 2:
        return False
    rows, width = values.shape
    if rows == width:
        answers = {"Samples are rows": "rows", "Samples are columns": "columns"}
        raise NeedsChoice(
            f"{name} in {job.name} is square, so its samples could be rows or columns.",
            "orientation",
            answers,
        )
    if not sparse.issparse(values) and job.options.label is None:
        for is_turned, X in ((False, values), (True, values.T)):
            if guessed_label(Table(job.name, X), [], range(X.shape[1])) is not None:
                return is_turned
    job.note(f"Nothing in {job.name} shows which way round {name} is; its {rows:,} rows are read as samples.")
    return False


def as_rows(job: Job, name: str, values: Any, *, turned: bool) -> Any:
    if sparse.issparse(values):
        return sparse.csr_array(values.T if turned else values)
    values = np.moveaxis(values, -1, 0) if turned else values
    if values.ndim > 2:
        job.note(
            f"Each sample of {name}, {' x '.join(map(str, values.shape[1:]))}, was flattened into a row."
        )
    return values.reshape(len(values), -1)
