"""Parquet files, with a column for each feature or a column of vectors."""

import json
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet

from ..job import Job, NoFeatures
from ..limits import check_dense
from ..table import Table, Written
from .arrow_columns import arrow_table, as_arrow
from .base import Probe


def load(job: Job, probe: Probe) -> Table:
    file = pyarrow.parquet.ParquetFile(probe.stream)
    metadata = file.metadata
    if not metadata.num_rows:
        raise NoFeatures(f"{job.name} has no rows of data.")
    # A column of vectors declares its length only as a count of values.
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    check_dense(job.name, (metadata.num_rows, max(metadata.num_columns, values // metadata.num_rows)), 8)
    return stored_table(job, file.read(use_threads=False))


def stored_table(job: Job, stored: pa.Table) -> Table:
    if not stored.num_rows:
        raise NoFeatures(f"{job.name} has no rows of data.")
    check_dense(job.name, stored.shape, 8)
    indexes = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    columns = zip(
        stored.column_names,
        _with_class_names(stored) if job.options.rules > 2 else stored.columns,
        strict=True,
    )
    table = arrow_table(job, columns, indexes)
    for index in indexes:  # pandas stores an index that counts in steps as no more than its bounds
        if isinstance(index, dict) and (index["name"] or (index["start"], index["step"]) != (0, 1)):
            counts = range(index["start"], index["stop"], index["step"])
            table.row_names = list(map(str, counts)) if len(counts) == len(table) else None
    return table


def _with_class_names(stored: pa.Table) -> Iterator[pa.ChunkedArray]:
    """Hugging Face's data sets store a class by its number, and no label as -1."""
    about = json.loads((stored.schema.metadata or {}).get(b"huggingface", "{}"))
    features = about.get("info", {}).get("features", {})
    for name, column in zip(stored.column_names, stored.columns, strict=True):
        own = features.get(name)
        if isinstance(own, dict) and own.get("_type") == "ClassLabel" and pa.types.is_integer(column.type):
            names = dict(enumerate(own.get("names", ())))
            column = as_arrow([names.get(code) for code in column.to_pylist()]) if names else column
        yield column


def cells(job: Job, probe: Probe, sheet: str) -> Written:
    return stored_cells(pyarrow.parquet.ParquetFile(probe.stream).read(use_threads=False))


def stored_cells(stored: pa.Table) -> Written:
    return Written(stored.column_names, stored.columns, stored=stored)
