"""NumPy's .npy and .npz. Pickled objects are never loaded."""

import math
import zipfile
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from ..._core import ShiftlensError
from ..job import Job
from ..limits import check_dense
from ..table import Table, Unreadable, Variables
from .compressed_sparse import sparse_from_parts

_PICKLED = "it holds pickled Python objects, which could run code; save it as an array of numbers or strings"


def read_npy(job: Job, stream: IO[bytes]) -> Variables | Table:
    job.format = "NumPy"
    array = _read_array(job.name, stream, job.path.stat().st_size)
    if isinstance(array, Unreadable):
        raise ShiftlensError(f"{job.name} is not loaded: {array.reason}.")
    return records_table(job, array) if array.dtype.names else {"array": array}


def read_npz(job: Job, archive: zipfile.ZipFile) -> Variables:
    job.format = "NumPy archive"
    variables = {}
    for member in archive.infolist():
        if member.filename.endswith(".npy"):
            name = member.filename.removesuffix(".npy")
            with archive.open(member) as stream:
                variables[name] = _read_array(f"{name} in {job.name}", stream, member.compress_size)
    if {"data", "shape"} <= variables.keys() and ("indptr" in variables or "row" in variables):
        layout = variables.pop("format", np.array("csr")).astype(str).item()
        variables["data"] = sparse_from_parts(job.name, layout, variables.pop("shape"), variables)
    return variables


def _read_array(what: str, stream: IO[bytes], stored_bytes: int) -> Any:
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        return Unreadable(_PICKLED)
    check_dense(what, shape, dtype.itemsize, stored_bytes)
    stream.seek(0)
    try:
        return npy.read_array(stream, allow_pickle=False)
    except ValueError as error:
        raise ShiftlensError(f"{what} is cut off: it declares {math.prod(shape):,} values.") from error


def records_table(job: Job, records: np.ndarray) -> Table:
    """An array with named fields, as a table."""
    records = records.reshape(-1)
    names, blocks, texts = [], [], {}
    for name in records.dtype.names or ():
        field = records[name].reshape(len(records), -1)
        if field.dtype.kind not in "biuf":
            texts[len(names)] = np.array([text or None for text in strings(field[:, 0])], object)
            field = np.full((len(records), 1), np.nan)
        blocks.append(field)
        names += [name] if field.shape[1] == 1 else [f"{name} {at}" for at in range(field.shape[1])]
    return Table(job.name, np.hstack(blocks, dtype=float), names, texts)


def strings(values: np.ndarray) -> list[str]:
    """Text of any of NumPy's kinds, without its padding."""
    items = values.tolist()
    return [
        (item.decode(errors="replace") if isinstance(item, bytes) else str(item)).strip() for item in items
    ]
