"""MATLAB files up to version 7. Version 7.3 is HDF5."""

import warnings
from typing import IO, Any

import numpy as np
from scipy import sparse
from scipy.io import matlab

from ..job import Job
from ..limits import check_dense, check_sparse
from ..table import Unreadable, Variables
from .base import Probe

MATLAB_OBJECT = Unreadable(
    "it is a MATLAB object, such as a table, string or categorical; save it as a matrix or cellstr"
)


def load(job: Job, probe: Probe) -> Variables:
    stream, job.is_either_way_round = probe.stream, True
    size = job.path.stat().st_size
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", matlab.MatReadWarning)
        for name, shape, kind in _declared(stream):
            if kind == "sparse":
                check_sparse(f"{name} in {job.name}", shape)
            else:  # MATLAB may store doubles as bytes
                check_dense(f"{name} in {job.name}", shape, 8 if kind in ("cell", "struct") else 1, size)
        stream.seek(0)
        stored = matlab.loadmat(stream, spmatrix=False)
        objects = [name for name, value in stored.items() if isinstance(value, matlab.MatlabOpaque)]
        for name in _names_of_objects(stream) if objects == ["None"] else objects:
            job.note(f"{name} in {job.name} is not loaded: {MATLAB_OBJECT.reason}.")
    return {
        name: _plain(value)
        for name, value in stored.items()
        if not name.startswith("__") and name not in objects
    }


def _names_of_objects(stream: IO[bytes]) -> list[str]:
    """SciPy before 1.18 loads every object under the name "None"."""
    stream.seek(0)
    items = (matlab.loadmat(file, spmatrix=False).get("None") for _, file in matlab.varmats_from_mat(stream))
    return [item[0][0].decode() for item in items if item is not None]


def _declared(stream: IO[bytes]) -> list[tuple[str, tuple[int, ...], str]]:
    try:
        return matlab.whosmat(stream)
    except TypeError:  # SciPy cannot list a file that holds a MATLAB object, though it loads the rest
        return []


def _plain(value: Any) -> Any:
    if sparse.issparse(value):
        if value.format == "csc":
            value.check_format(full_check=True)  # an index out of range would crash the process later
        return value
    if type(value) is not np.ndarray:
        return MATLAB_OBJECT
    if value.dtype.names:
        fields = {name: [_plain(item) for item in value[name].ravel("F")] for name in value.dtype.names}
        return {name: items[0] for name, items in fields.items()} if value.size == 1 else fields
    return [_plain(item) for item in value.ravel("F")] if value.dtype == object else value
