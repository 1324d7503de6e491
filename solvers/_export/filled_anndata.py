"""A copy of an AnnData file with columns added to obs, in the on-disk format of anndata 0.8 and later."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from .._core import ShiftlensError, is_labelled

EMBEDDING = "X_shiftlens"


def is_anndata(path: Path) -> bool:
    if not h5py.is_hdf5(path):
        return False
    with h5py.File(path) as file:
        return "obs" in file and "var" in file


def _index_of(obs: Any) -> str:
    return obs.attrs.get("_index", "_index" if "_index" in obs else "index")


def cell_count(path: Path) -> int:
    with h5py.File(path) as file:
        obs: Any = file["obs"]
        if not isinstance(obs, h5py.Group):
            raise ShiftlensError(
                f"{path.name} was written by anndata before 0.7. Save it again with today's anndata, "
                "or write the table as .csv."
            )
        index: Any = obs[_index_of(obs)]
        names: Any = index["values"] if isinstance(index, h5py.Group) else index
        return len(names)


def write_anndata(
    source: Path,
    columns: Mapping[str, np.ndarray],
    embedding: np.ndarray | None,
    unused: Callable[[str, list[str]], str],
    path: Path,
) -> None:
    """``columns`` hold objects, with None for a blank. ``unused`` gives a name that is not among some."""
    shutil.copyfile(source, path)
    # Through a Python file, a full disk is an OSError, and never a failure inside HDF5.
    with path.open("r+b") as stream, h5py.File(stream, "r+") as file:
        obs: Any = file["obs"]
        order = list(obs.attrs.get("column-order", [name for name in obs if name != _index_of(obs)]))
        for name, cells in columns.items():
            order.append(unused(name.replace("/", "_"), list(obs)))
            _write_column(obs, order[-1], cells, is_class=name == "prediction")
        obs.attrs.create("column-order", order, dtype=h5py.string_dtype())
        if embedding is not None:
            obsm = file["obsm"] if "obsm" in file else _marked(file.create_group("obsm"), "dict", "0.1.0")
            assert isinstance(obsm, h5py.Group)
            name = EMBEDDING
            while name in obsm:
                name += "_"
            _marked(obsm.create_dataset(name, data=embedding.astype(np.float32)), "array")


def _write_column(obs: h5py.Group, name: str, cells: np.ndarray, *, is_class: bool) -> None:
    known = is_labelled(cells)
    values = np.array(cells[known].tolist())
    if values.dtype.kind == "f" or (values.dtype.kind in "biu" and not is_class):
        _marked(obs.create_dataset(name, data=np.where(known, cells, np.nan).astype(float)), "array")
        return
    categories, codes = np.unique(values, return_inverse=True)
    every = np.full(len(cells), -1, np.int32)
    every[known] = codes
    group = _marked(obs.create_group(name), "categorical")
    group.attrs["ordered"] = False
    _marked(group.create_dataset("codes", data=every), "array")
    if categories.dtype.kind in "biu":
        _marked(group.create_dataset("categories", data=categories), "array")
    else:
        texts = categories.astype(str).astype(object)
        _marked(group.create_dataset("categories", data=texts, dtype=h5py.string_dtype()), "string-array")


def _marked(item: Any, kind: str, version: str = "0.2.0") -> Any:
    item.attrs.update({"encoding-type": kind, "encoding-version": version})
    return item
