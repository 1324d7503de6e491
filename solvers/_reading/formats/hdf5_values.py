"""The datasets and groups of an HDF5 file as arrays, sparse matrices, lists and dicts."""

from importlib import import_module
from typing import Any

import h5py
import numpy as np

from ..._core import ShiftlensError, install_command, text_of
from ..job import Job
from ..limits import check_dense
from ..table import Unreadable
from .compressed_sparse import sparse_from_parts
from .matlab import MATLAB_OBJECT
from .records import from_codes

_SLAB_BYTES = 1 << 23
_FILTERS = {307: "bzip2", 32001: "Blosc", 32004: "LZ4", 32008: "bitshuffle", 32015: "zstd", 32026: "Blosc2"}


def members(group: Any) -> dict[str, Any]:
    """What a group holds, without its links to other files; nothing if it is no group."""
    names = group if isinstance(group, h5py.Group) else ()
    return {
        str(name): group[name] for name in names if isinstance(group.get(name, getlink=True), h5py.HardLink)
    }


def attribute(item: Any, name: str) -> str:
    value = item.attrs.get(name, "")
    return text_of(value) if isinstance(value, bytes) else str(value)


def value_of(job: Job, item: Any, parents: tuple[Any, ...] = ()) -> Any:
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
    if array.dtype.names == ("real", "imag"):
        return Unreadable("its values are complex")
    if h5py.check_ref_dtype(item.dtype):
        return [value_of(job, item.file[reference], (*parents, item)) for reference in array.ravel()]
    kind = attribute(item, "MATLAB_class")
    if kind == "char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le", "replace") for row in array.T])
    if array.dtype == object and not h5py.check_string_dtype(item.dtype):
        return Unreadable("its rows differ in length")
    return array.T if kind else array  # MATLAB writes column by column


def _group(job: Job, group: h5py.Group, parents: tuple[Any, ...]) -> Any:
    # MATLAB keeps the insides of cells under "#refs#".
    parts = {name: value_of(job, item, parents) for name, item in members(group).items() if name[0] != "#"}
    if parts.keys() == {"codes", "categories"}:
        return from_codes(parts["codes"], parts["categories"])
    if attribute(group, "encoding-type").startswith("nullable-"):
        values = parts["values"]
        return np.where(parts["mask"], np.nan if values.dtype.kind in "biuf" else None, values)  # pyright: ignore[reportArgumentType, reportCallIssue]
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
    shape = attributes.get("shape", attributes.get("h5sparse_shape", parts.get("shape")))
    if {"data", "indices", "indptr"} <= parts.keys() and shape is not None:
        layout = attribute(group, "encoding-type") or attribute(group, "h5sparse_format")
        is_by_row = not layout.startswith("csc") and len(parts["indptr"]) == shape[0] + 1
        return sparse_from_parts(what, "csr" if is_by_row else "csc", shape, parts)
    return parts


def _load_filters(job: Job, dataset: Any) -> None:
    """h5py unpacks gzip and LZF by itself."""
    settings = dataset.id.get_create_plist()
    for code, *_ in map(settings.get_filter, range(settings.get_nfilters())):
        if not h5py.h5z.filter_avail(code):
            try:
                import_module("hdf5plugin")
            except ImportError:
                raise ShiftlensError(
                    f"{job.name} is packed with {_FILTERS.get(code, f'the HDF5 filter {code}')}. "
                    f"Save it with gzip, or run: {install_command('hdf5plugin')}"
                ) from None


def _array(job: Job, dataset: Any) -> np.ndarray:
    what = f"{dataset.name.strip('/')} in {job.name}"
    check_dense(what, dataset.shape, dataset.dtype.itemsize, dataset.id.get_storage_size())
    job.tick()
    _load_filters(job, dataset)
    if dataset.nbytes <= _SLAB_BYTES:
        return np.asarray(dataset[()])
    array = np.empty(dataset.shape, dataset.dtype)
    chunk = dataset.chunks[0] if dataset.chunks else 1
    step = max(1, _SLAB_BYTES * len(array) // dataset.nbytes // chunk) * chunk
    for start in range(0, len(array), step):
        job.tick(start, len(array))
        array[start : start + step] = dataset[start : start + step]
    return array
