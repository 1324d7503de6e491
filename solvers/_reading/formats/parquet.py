"""Parquet files, with a column for each feature or a column of vectors."""

# pyright: reportAttributeAccessIssue=false
# (pyarrow.compute makes its functions at import time.)

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..limits import check_dense
from ..role import Role
from ..table import Cells, Table
from .arrow import split_strings
from .base import Probe
from .numbers import Notation
from .records import long_digits


def load(job: Job, probe: Probe) -> Table:
    file = pyarrow.parquet.ParquetFile(probe.stream)
    metadata = file.metadata
    if not metadata.num_rows:
        raise NoFeatures(f"{job.name} has no rows of data.")
    # A column of vectors declares its length only as a count of values.
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    check_dense(job.name, (metadata.num_rows, max(metadata.num_columns, values // metadata.num_rows)), 8)
    stored = file.read(use_threads=False)
    indexes = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    names, blocks, texts, stated = [], [], {}, {}
    for done, (name, column) in enumerate(zip(stored.column_names, stored.columns, strict=True)):
        job.tick(done, stored.num_columns)
        column = _plain(column)
        if name in indexes:
            stated[len(names)] = Role.INDEX
        if _holds_vectors(column.type):
            blocks.append(_vectors(job, name, column))
            names += [f"{name} {at}" for at in range(blocks[-1].shape[1])]
            continue
        if _is_numeric(column.type):
            numbers = _numbers(column)
            if (
                pa.types.is_integer(column.type)
                and long_digits(pc.fill_null(column, 0).to_numpy()) is not None
            ):
                texts[len(names)] = _strings(column).to_numpy()
        else:
            numbers, texts[len(names)] = split_strings(_strings(column), Notation())
        blocks.append(numbers[:, None])
        names.append(name.strip())
    table = Table(job.name, _side_by_side(blocks), names, texts, stated=stated)
    for index in indexes:  # pandas stores an index that counts in steps as no more than its bounds
        if isinstance(index, dict) and (index["name"] or (index["start"], index["step"]) != (0, 1)):
            counts = range(index["start"], index["stop"], index["step"])
            table.row_names = list(map(str, counts)) if len(counts) == len(table) else None
    return table


def cells(job: Job, probe: Probe, sheet: str) -> Cells:
    stored = pyarrow.parquet.ParquetFile(probe.stream).read(use_threads=False)
    return stored.column_names, [column.to_pandas(types_mapper=_arrow_type) for column in stored.columns]


def _arrow_type(kind: pa.DataType) -> Any:
    from pandas import ArrowDtype  # reading features need not wait for pandas

    return ArrowDtype(kind)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The values behind an extension type, such as a tensor, or behind a category's codes."""
    if isinstance(column.type, pa.BaseExtensionType):
        return pa.chunked_array([chunk.storage for chunk in column.chunks], column.type.storage_type)
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def _is_numeric(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_decimal)
    return any(test(kind) for test in tests)


def _holds_vectors(kind: Any) -> bool:
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    return is_list and _is_numeric(kind.value_type)


def _numbers(column: pa.ChunkedArray) -> np.ndarray:
    return (column if column.type == pa.float32() else column.cast(pa.float64(), safe=False)).to_numpy()


def _strings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        return column.cast(pa.large_string())
    except pa.ArrowException:  # images, records and the like
        return pa.chunked_array([pa.nulls(len(column), pa.large_string())])


def _vectors(job: Job, name: str, column: pa.ChunkedArray) -> np.ndarray:
    lengths = pc.fill_null(pc.list_value_length(column), 0).to_numpy()
    width = int(lengths.max())
    for row in np.flatnonzero((lengths != width) & (lengths > 0))[:1]:
        raise ShiftlensError(
            f"In {job.name}, row {row + 1} of {name} has {lengths[row]} values, not {width}."
        )
    values = _numbers(pc.list_flatten(column))
    vectors = np.full((len(column), width), np.nan, values.dtype)
    vectors[lengths > 0] = values.reshape(np.count_nonzero(lengths), width)
    return vectors


def _side_by_side(blocks: list[np.ndarray]) -> np.ndarray:
    """One matrix, in single precision if that spoils none of the few columns that are not."""
    doubles = [block for block in blocks if block.dtype != np.float32]
    with np.errstate(over="ignore"):
        is_single = len(doubles) < len(blocks) and all(
            np.array_equal(block, block.astype(np.float32), equal_nan=True) for block in doubles
        )
    shape = (len(blocks[0]), sum(block.shape[1] for block in blocks))
    numbers = np.empty(shape, np.float32 if is_single else np.float64, order="F")
    return np.concatenate(blocks, axis=1, out=numbers)
