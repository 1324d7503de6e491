"""Typed columns as a table: those of Parquet, Feather, JSON records and data frames."""

# pyright: reportAttributeAccessIssue=false
# (pyarrow.compute makes its functions at import time.)

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._core import ShiftlensError
from ..job import Job
from ..media.unpacked import keep_pictures, picture_suffix
from ..role import Role
from ..table import Table
from .arrow import split_strings
from .numbers import Notation
from .records import long_digits

Columns = Iterable[tuple[str, pa.ChunkedArray]]


def arrow_table(
    job: Job, columns: Columns, indexes: Collection[Any] = (), notation: Notation | None = None
) -> Table:
    """``indexes`` are the names of the columns that name the rows."""
    names, blocks, texts, stated, row_names = [], [], {}, {}, None
    flat = list(_flattened(columns))
    for done, (name, column) in enumerate(flat):
        job.tick(done, len(flat))
        if name in indexes and not pa.types.is_temporal(column.type):
            stated[len(names)] = Role.INDEX
        if (pictures := _pictures(column)) is not None:
            paths = keep_pictures(job, pictures)
            given = (
                column.flatten()[column.type.get_field_index("path")].to_pylist()
                if _has_field(column, "path")
                else []
            )
            row_names = row_names or (given if given and all(given) else [Path(path).name for path in paths])
            column = as_arrow(paths)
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
                texts[len(names)] = column.cast(pa.large_string()).to_numpy()
        elif pa.types.is_timestamp(column.type) and (cells := _strings(column)) is not None:
            numbers, texts[len(names)] = np.full(len(column), np.nan), cells.to_numpy()  # none is a number
        elif (cells := _strings(column)) is not None:
            numbers, texts[len(names)] = split_strings(cells, notation or Notation())
        else:
            numbers, stated[len(names)] = np.full(len(column), np.nan), Role.IGNORED
            job.note(f"Left out of {job.name}, being neither numbers nor text: {name}.")
        blocks.append(numbers[:, None])
        names.append(name.strip())
    numbers = _side_by_side(blocks)
    return Table(
        job.name, numbers, names, texts, np.arange(1, len(numbers) + 1), stated=stated, row_names=row_names
    )


def as_arrow(values: Any) -> pa.ChunkedArray:
    """A list or a series. Values of several types become text, as they would in a CSV."""
    if getattr(values, "dtype", None) == np.float64:  # NaN serves as well as null, and takes no search
        return pa.chunked_array([np.asarray(values)])
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        column = None
    if column is None or getattr(column.type, "extension_name", "").startswith("pandas."):
        column = pa.array([None if value is None else str(value) for value in values], pa.large_string())
    return column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])


def _flattened(columns: Columns) -> Iterator[tuple[str, pa.ChunkedArray]]:
    """A record gives a column for each of its fields."""
    for name, stored in columns:
        column = _plain(stored)
        if pa.types.is_struct(column.type) and _pictures(column) is None:
            yield from _flattened(
                zip((f"{name}.{own.name}" for own in column.type), column.flatten(), strict=True)
            )
        else:
            yield name, column


def _has_field(column: pa.ChunkedArray, name: str) -> bool:
    return pa.types.is_struct(column.type) and column.type.get_field_index(name) >= 0


def _pictures(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The bytes of image files, bare or as Hugging Face keeps them beside their path."""
    column = pc.struct_field(column, "bytes") if _has_field(column, "bytes") else column
    if not (pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type)):
        return None
    first = column[:50].drop_null()
    return column if any(picture_suffix(cell.as_py()) for cell in first) else None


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


def _strings(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """A list of words is those words. None for bytes that are no text, maps and the like."""
    kind = column.type
    try:
        if pa.types.is_timestamp(kind) and kind.tz:  # in UTC, which needs no table of zones
            return pc.binary_join_element_wise(
                column.cast(pa.timestamp(kind.unit)).cast(pa.string()), "Z", ""
            )
        if pa.types.is_list(kind) or pa.types.is_large_list(kind):
            return pc.binary_join(column.cast(pa.list_(pa.string())), " ")
        return column.cast(pa.large_string())
    except pa.ArrowException:
        return None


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
