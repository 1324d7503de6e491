"""AnnData and 10x Genomics files: HDF5 that says which axis holds the cells, and what they are called."""

from typing import Any

import h5py
import numpy as np
from scipy import sparse

from ..._core import folded, listed
from ..job import Job, NoFeatures
from ..options import NeedsChoice, NotInFile
from ..table import Table, Unreadable
from .compressed_sparse import sparse_from_parts
from .hdf5_values import attribute, members, value_of
from .records import columns_table, from_codes, strings, unique_genes

_INDEXES = ("_index", "index")


def is_anndata(file: h5py.File) -> bool:
    if attribute(file, "encoding-type") == "anndata":
        return True
    obs = members(file).get("obs")
    is_frame = isinstance(obs, h5py.Group) or (isinstance(obs, h5py.Dataset) and bool(obs.dtype.names))
    return is_frame and "X" in file


def anndata_table(job: Job, file: h5py.File) -> Table:
    """X, or the layer or embedding that the options name. Nothing else is read."""
    job.format = "AnnData"
    top = members(file)
    raw = members(top.get("raw"))
    matrices = {"X": top.get("X"), "raw.X": raw.get("X", top.get("raw.X"))}
    for group in ("layers", "obsm"):
        matrices |= {f"{group}.{name}": item for name, item in members(top.get(group)).items()}
    if isinstance(embeddings := top.get("obsm"), h5py.Dataset):  # before version 0.7
        matrices |= {f"obsm.{name}": embeddings.fields(name) for name in embeddings.dtype.names or ()}
    matrices = {name: item for name, item in matrices.items() if item is not None}
    name = _chosen(job, list(matrices))
    item = matrices[name]
    columns = None
    if isinstance(item, h5py.Group) and attribute(item, "encoding-type") == "dataframe":
        numeric = {key: own for key, own in _frame(job, item, None)[1].items() if own.dtype.kind in "biuf"}
        X, columns = np.array(list(numeric.values())).T, list(numeric)
    else:
        X = value_of(job, item) if isinstance(item, h5py.HLObject) else item[:]
    if isinstance(X, Unreadable | dict) or X.ndim != 2:
        raise NoFeatures(f"{name} in {job.name} is no matrix of numbers.")
    genes = raw.get("var", top.get("raw.var")) if name == "raw.X" else top.get("var")
    names = columns if name.startswith("obsm.") else _frame(job, genes, top.get("uns"))[0]
    cells, facts = _frame(job, top.get("obs"), top.get("uns"))
    return Table(
        job.name,
        sparse.csr_array(X) if sparse.issparse(X) else X,
        names,
        sheet=name,
        row_names=cells,
        about=columns_table(f"obs in {job.name}", facts.items()) if facts else None,
        is_pure=True,
    )


def _chosen(job: Job, names: list[str]) -> str:
    job.contents.matrices = names
    if (wanted := job.options.variable) is not None:
        key = folded(wanted.strip("/").replace("/", "."))
        for name in names:
            if key in (folded(name), folded(name.partition(".")[2])):
                return name
        raise NotInFile(f"{job.name} has no matrix {wanted!r}. It holds {listed(names)}.", "variable", wanted)
    if not names:
        raise NoFeatures(f"{job.name} holds no matrix of features.")
    if names[0] != "X" and len(names) > 1:
        answers = {name: name for name in names}
        raise NeedsChoice(f"{job.name} has no X, but {listed(names)}.", "variable", answers)
    if names[1:]:
        job.note(f"Not read from {job.name}: {listed(names[1:])}.")
    return names[0]


def _frame(job: Job, item: Any, uns: Any) -> tuple[list[str] | None, dict[str, np.ndarray]]:
    """The index and the columns of obs or var, in any of the three ways that AnnData has stored them."""
    if item is None:
        return None, {}
    if isinstance(item, h5py.Dataset):
        records = np.asarray(item[()])
        stored: dict[str, Any] = {name: records[name] for name in records.dtype.names or ()}
        categories = {name: members(uns).get(f"{name}_categories") for name in stored}
    else:
        items = members(item)
        categories = members(items.pop("__categories", None))
        order = [name for name in strings(np.asarray(item.attrs.get("column-order", []))) if name in items]
        stored = {name: value_of(job, items[name]) for name in dict.fromkeys([*order, *items])}
    columns = {}
    for name, values in stored.items():
        if categories.get(name) is not None:
            values = from_codes(values, value_of(job, categories[name]))
        if isinstance(values, np.ndarray) and values.ndim == 1:
            columns[name] = values
    index = next((name for name in (attribute(item, "_index"), *_INDEXES) if name in columns), None)
    return None if index is None else strings(columns.pop(index)), columns


def tenx_group(file: h5py.File) -> Any:
    """The group with the counts, if any: "matrix", or the genome's name before Cell Ranger 3."""
    groups = [
        item for item in members(file).values() if {"barcodes", "indptr", "shape"} <= members(item).keys()
    ]
    return groups[0] if len(groups) == 1 else None


def tenx_table(job: Job, group: h5py.Group) -> Table:
    job.format = "10x Genomics"
    items = members(group)
    features = members(items.get("features"))
    names, ids = features.get("name", items.get("gene_names")), features.get("id", items.get("genes"))
    genes = None if names is None and ids is None else strings(value_of(job, ids if names is None else names))
    if genes is not None and ids is not None:
        genes = unique_genes(genes, strings(value_of(job, ids)))
    parts = {name: value_of(job, items[name]) for name in ("data", "indices", "indptr")}
    counts = sparse_from_parts(job.name, "csr", value_of(job, items["shape"])[::-1], parts)
    return Table(job.name, counts, genes, row_names=strings(value_of(job, items["barcodes"])), is_pure=True)
