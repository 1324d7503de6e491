"""Data frames as pandas writes them to HDF5. What it pickled there is never unpickled."""

import pickletools
from typing import Any

import h5py
import numpy as np

from ..._core import listed
from ..job import Job, NoFeatures
from ..options import NeedsChoice
from ..table import Table
from ..vocabulary import column_label_rank
from .hdf5_values import attribute, members, value_of
from .records import columns_table, from_codes, strings


def frames_in(group: Any) -> list[h5py.Group]:
    if attribute(group, "pandas_type") in ("frame", "frame_table"):
        return [group]
    # Only keys such as "df" and "runs/first": a group may contain itself.
    inner = [item for item in members(group).values() if isinstance(item, h5py.Group)]
    return [frame for item in inner if str(item.name).count("/") < 4 for frame in frames_in(item)]


def frame_table(job: Job, group: h5py.Group, *, is_alone: bool) -> Table:
    key = str(group.name).strip("/")
    owner = job.name if is_alone else f"{key} in {job.name}"
    read = _appendable if "table" in group else _fixed
    index, columns, pickled = read(job, group)
    if pickled:
        sentence = (
            f"pandas pickled the text of {owner} ({listed(pickled)}), which could run code "
            "and is never loaded. Save it with format='table', or as Parquet."
        )
        if not columns:
            raise NoFeatures(sentence)
        unread = [name for name in pickled if column_label_rank(name) is not None]
        if unread and job.options.label is None and job.options.label_file is None:
            raise NeedsChoice(
                f"{sentence} The features can be read without it.", "label", {"No labels": False}
            )
        job.note(sentence)
    table = columns_table(owner, columns.items())
    table.sheet = key
    if index is not None and not np.array_equal(index, np.arange(len(index))):
        table.row_names = strings(index)
    return table


def _fixed(job: Job, group: Any) -> tuple[np.ndarray | None, dict[str, np.ndarray], list[str]]:
    """Blocks of columns of one type each. This is what to_hdf writes unless told otherwise."""
    items = members(group)
    columns, pickled = {}, []
    for block in range(int(group.attrs["nblocks"])):
        names = strings(value_of(job, items[f"block{block}_items"]))
        stored = items[f"block{block}_values"]
        values = value_of(job, stored)
        if not isinstance(values, np.ndarray):
            pickled += names
            continue
        kind = attribute(stored, "value_type")
        values = (
            values.view(kind.partition(",")[0].rstrip("]") + "]")
            if kind.startswith("datetime64[")
            else values
        )
        columns |= dict(zip(names, values.reshape(len(values), -1).T, strict=True))
    order = [name for name in strings(value_of(job, items["axis0"])) if name in columns]
    index = value_of(job, items["axis1"]) if "axis1" in items else None
    return index if isinstance(index, np.ndarray) else None, {name: columns[name] for name in order}, pickled


def _appendable(job: Job, group: Any) -> tuple[np.ndarray | None, dict[str, np.ndarray], list[str]]:
    """One record a row. The names of its columns are in pickles, of which only the literals are read."""
    stored = members(group)["table"]
    records = np.asarray(stored[()])
    indexes = (
        _literals(group.attrs.get("levels")) if b"l" in bytes(group.attrs.get("levels", b""))[:3] else []
    )
    columns = {}
    for field in (records.dtype.names or ())[1:]:
        values = records[field].reshape(len(records), -1)
        if (categories := group.get(f"meta/{field}/meta/table")) is not None:
            values = from_codes(values, categories["values"])
        elif (kind := attribute(stored, f"{field}_dtype")).startswith("datetime64["):
            values = values.view(kind.partition(",")[0].rstrip("]") + "]")
        columns |= dict(zip(_literals(stored.attrs[f"{field}_kind"]), values.T, strict=True))
    order = [name for name in _literals(group.attrs["non_index_axes"])[1:] if name not in indexes]
    return records["index"], {name: columns[name] for name in order if name in columns}, []


def _literals(pickled: Any) -> list[str]:
    """The strings and whole numbers written in a pickle, found by listing its opcodes without running any."""
    opcodes = pickletools.genops(bytes(pickled))
    return [str(value) for opcode, value, _ in opcodes if opcode.name in ("UNICODE", "STRING", "INT", "LONG")]
