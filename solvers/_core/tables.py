"""Named columns as CSV, .npz or .mat."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from .blocks import row_blocks
from .errors import ShiftlensError
from .files import replacing, spreadsheet_text
from .labels import is_labelled

TABLE_KINDS = {".csv": "CSV table", ".npz": "NumPy arrays", ".mat": "MATLAB file"}


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in TABLE_KINDS:
        raise ShiftlensError(
            f"A table's name must end in {', '.join(TABLE_KINDS)}, and {path.name} does not."
        )


def write_table(columns: Mapping[str, np.ndarray], path: Path, matrix_header: Sequence[str] = ()) -> None:
    """None and NaN are blanks. A column may be a matrix, which CSV spreads out under ``matrix_header``."""
    from scipy import io  # slow to import

    check_table_name(path)
    with replacing(path) as scratch:
        if path.suffix.lower() == ".csv":
            _write_csv(columns, scratch, matrix_header)
            return
        arrays = {name: _without_objects(values) for name, values in columns.items()}
        with scratch.open("wb") as stream:
            if path.suffix.lower() == ".npz":
                np.savez(stream, allow_pickle=False, **arrays)
                return
            if max(values.nbytes for values in arrays.values()) >= 1 << 31:
                raise ShiftlensError("A .mat variable holds under 2 GB. Export to .npz instead.")
            cells = {name: a.astype(object) if a.dtype.kind == "U" else a for name, a in arrays.items()}
            io.savemat(stream, cells, oned_as="column")


def _without_objects(values: np.ndarray) -> np.ndarray:
    """Numbers with NaN for blanks, or else text with "" for them, so that no pickle is needed."""
    if values.dtype != object:
        return values
    known = is_labelled(values)
    present = np.array(values[known].tolist())
    if known.all() and present.dtype != object:
        return present
    if present.dtype.kind in "biuf":
        return np.where(known, values, np.nan).astype(float)
    return np.where(known, values, "").astype(str)


def _write_csv(columns: Mapping[str, np.ndarray], path: Path, matrix_header: Sequence[str]) -> None:
    header = [title for name, a in columns.items() for title in ([name] if a.ndim == 1 else matrix_header)]
    count = len(next(iter(columns.values())))
    # The byte order mark makes spreadsheets read UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(spreadsheet_text, header))
        for rows in row_blocks(count, len(header), 1 << 14):
            blocks = [_cells(values[rows]) for values in columns.values()]
            writer.writerows(np.hstack(blocks).tolist())


def _cells(values: np.ndarray) -> np.ndarray:
    if values.ndim == 2:
        return values.astype(object)
    cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in values.tolist()]
    return np.where(is_labelled(values), np.array(cells, object), "")[:, None]
