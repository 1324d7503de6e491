"""The user's table as Parquet. An Arrow table keeps its own columns and metadata, and so its index."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from .filled_table import Columns, Filled, cell_as_text, is_blank, plain_cells


def write_parquet(columns: Columns, path: Path) -> None:
    """Parquet needs a name of its own and one type for each column."""
    named: dict[str, Any] = {}
    for name, cells in columns:
        while name in named:
            name += "_"
        named[name] = _array(cells)
    pyarrow.parquet.write_table(pa.table(named), path)


def have_one_schema(tables: Sequence[Filled]) -> bool:
    stored = [filled.own.written.stored for filled in tables]
    return all(own is not None and own.schema.equals(stored[0].schema) for own in stored)


def write_parquet_in_place(tables: Sequence[Filled], path: Path) -> None:
    stored = pa.concat_tables([filled.own.written.stored for filled in tables])
    about = stored.schema.pandas_metadata
    for at in {at for filled in tables for at in filled.replaced}:
        new = [cell for filled in tables for cell in filled.replaced.get(at, [None] * len(filled.own))]
        pairs = zip(plain_cells(stored.column(at)), new, strict=True)
        cells, kind = _array([old if own is None else own for old, own in pairs]), stored.field(at).type
        name = stored.field(at).name
        stored = stored.set_column(at, name, cells.cast(kind) if pa.types.is_floating(kind) else cells)
        if about and not pa.types.is_floating(kind):
            about["columns"] = [own for own in about["columns"] if own.get("field_name") != name]
    for name in dict.fromkeys(name for filled in tables for name in filled.added):
        cells = [cell for filled in tables for cell in filled.added.get(name, [None] * len(filled.own))]
        stored = stored.append_column(name, _array(cells))
    if about:
        for levels in about.get("column_indexes", ()):  # names that were numbers no longer all are
            if levels.get("pandas_type") not in ("unicode", "string"):
                levels.update(pandas_type="unicode", numpy_type="object", metadata=None)
        stored = stored.replace_schema_metadata({**stored.schema.metadata, b"pandas": json.dumps(about)})
    pyarrow.parquet.write_table(stored, path)


def _array(cells: Sequence[Any]) -> Any:
    """Cells of several types become text."""
    cells = [None if is_blank(cell) else cell for cell in cells]
    kinds = set(map(type, cells)) - {type(None)}
    if len(kinds) < 2 or kinds == {int, float}:
        try:
            return pa.array(cells)
        except (pa.ArrowException, OverflowError):
            pass
    return pa.array([None if cell is None else cell_as_text(cell) for cell in cells], pa.string())
