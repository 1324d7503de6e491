"""HDF5 files, MATLAB 7.3 among them."""

import io
from typing import Any

import h5py
import numpy as np

from ..job import Job
from ..limits import check_dense
from ..table import Unreadable, Variables
from .base import Probe
from .compressed_sparse import sparse_from_parts
from .matlab import MATLAB_OBJECT

_SLAB_BYTES = 1 << 23


def load(job: Job, probe: Probe) -> Variables:
    stream = probe.stream
    if probe.start.startswith(b"MATLAB"):
        job.format, job.is_either_way_round = "MATLAB 7.3", True
    is_plain = isinstance(stream, io.BufferedReader)  # by its path, HDF5 reads far faster
    with h5py.File(job.path if is_plain else stream, "r", locking=False) as file:
        return _value(job, file, ())


def _attribute(item: Any, name: str) -> str:
    value = item.attrs.get(name, "")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _value(job: Job, item: Any, parents: tuple[Any, ...]) -> Any:
    if item in parents:
        return Unreadable("it contains itself")
    if isinstance(item, h5py.Group):
        return _group(job, item, (*parents, item))
    if not isinstance(item, h5py.Dataset) or item.shape is None or item.attrs.get("MATLAB_empty"):
        return np.empty(0)
    if "MATLAB_object_decode" in item.attrs:
        return MATLAB_OBJECT
    if item.external or item.is_virtual:
        return Unreadable("its values are kept in another file")
    array = _array(job, item)
    if h5py.check_ref_dtype(item.dtype):
        return [_value(job, item.file[reference], (*parents, item)) for reference in array.ravel()]
    kind = _attribute(item, "MATLAB_class")
    if kind == "char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le", "replace") for row in array.T])
    if array.dtype == object and not h5py.check_string_dtype(item.dtype):
        return Unreadable("its rows differ in length")
    return array.T if kind else array  # MATLAB writes column by column


def _group(job: Job, group: h5py.Group, parents: tuple[Any, ...]) -> Any:
    # Links to other files are not followed, and MATLAB keeps the insides of cells under "#refs#".
    names = [str(name) for name in group if isinstance(group.get(name, getlink=True), h5py.HardLink)]
    parts = {name: _value(job, group[name], parents) for name in names if not name.startswith("#")}
    what = f"{str(group.name).strip('/')} in {job.name}"
    attributes: Any = group.attrs
    if "MATLAB_sparse" in attributes:
        shape = (attributes["MATLAB_sparse"], len(parts["jc"]) - 1)
        indices = parts.get("ir", np.empty(0)).astype(np.int64)
        arrays = {
            "data": parts.get("data", np.empty(0)),
            "indices": indices,
            "indptr": parts["jc"].astype(np.int64),
        }
        return sparse_from_parts(what, "csc", shape, arrays)
    if {"data", "indices", "indptr"} <= parts.keys() and ("shape" in attributes or "shape" in parts):
        shape = attributes.get("shape", parts.get("shape"))
        is_by_row = (
            _attribute(group, "encoding-type") != "csc_matrix" and len(parts["indptr"]) == shape[0] + 1
        )
        return sparse_from_parts(what, "csr" if is_by_row else "csc", shape, parts)
    return parts


def _array(job: Job, dataset: Any) -> np.ndarray:
    what = f"{dataset.name.strip('/')} in {job.name}"
    check_dense(what, dataset.shape, dataset.dtype.itemsize, dataset.id.get_storage_size())
    job.tick()
    if dataset.nbytes <= _SLAB_BYTES:
        return np.asarray(dataset[()])
    array = np.empty(dataset.shape, dataset.dtype)
    chunk = dataset.chunks[0] if dataset.chunks else 1
    step = max(1, _SLAB_BYTES * len(array) // dataset.nbytes // chunk) * chunk
    for start in range(0, len(array), step):
        job.tick(start, len(array))
        array[start : start + step] = dataset[start : start + step]
    return array
