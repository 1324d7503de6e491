"""Writing the user's own table with columns added."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import Domain, ShiftlensError, folded, replacing, row_numbers, spreadsheet_text
from .._reading import ReadOptions

if TYPE_CHECKING:  # it is slow to import, and the window asks this module for the kinds of file
    import pandas as pd

OWN_TABLE_KINDS = {".csv": "CSV table", ".xlsx": "Excel workbook", ".parquet": "Parquet table"}
_SHEET_SIZE = 1_048_575, 16_384


@dataclass(frozen=True, eq=False)
class Additions:
    """``columns`` have a value for each of ``rows``, which index ``domain``."""

    domain: Domain
    rows: np.ndarray
    columns: Mapping[str, np.ndarray]


def check_own_table_name(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in OWN_TABLE_KINDS:
        kinds = ", ".join(OWN_TABLE_KINDS)
        raise ShiftlensError(f"The table's name must end in {kinds}, and {path.name} does not.")


def write_own_table(parts: Sequence[Additions], options: ReadOptions, path: Path) -> None:
    """Every row and column of the file, in its order. Rows that were not predicted get blanks.

    Data that was not read from one table is named by domain and row instead.
    """
    import pandas as pd

    from .._reading import own_table

    check_own_table_name(path)
    is_text = path.suffix.lower() == ".csv"
    places = {
        part.domain.provenance.header
        and (part.domain.provenance.header.file, part.domain.provenance.header.sheet)
        for part in parts
    }
    own = own_table(parts[0].domain, options) if len(places) == 1 else None
    added = pd.concat([pd.DataFrame(part.columns, _lines(part)) for part in parts]).convert_dtypes()
    if own is None:
        table, added = pd.concat(map(_named_rows, parts), ignore_index=True), added.reset_index(drop=True)
    else:
        table = (own.written if is_text else own.typed()).reset_index(drop=True)
    taken = {folded(str(name)) for name in table.columns}
    added = added.rename(columns=lambda name: _unused(name, taken)).reindex(table.index)
    table = pd.concat([table, added], axis=1)
    with replacing(path) as scratch:
        if is_text:
            _write_csv(table, scratch, *((own.delimiter, own.decimal) if own else (",", ".")))
        elif path.suffix.lower() == ".xlsx":
            _write_workbook(table, scratch)
        else:
            _write_parquet(table, scratch)


def _lines(part: Additions) -> np.ndarray:
    return (
        part.rows if part.domain.provenance.file_rows is None else part.domain.provenance.file_rows[part.rows]
    )


def _named_rows(part: Additions) -> "pd.DataFrame":
    import pandas as pd

    domain = part.domain
    columns = {"domain": domain.name, "row": row_numbers(domain)[part.rows]}
    if domain.row_names is not None:
        columns["name"] = np.asarray(domain.row_names)[part.rows]
    if domain.y is not None:
        columns["label"] = domain.y[part.rows]
    return pd.DataFrame(columns)


def _unused(name: str, taken: set[str]) -> str:
    while folded(name) in taken:
        name = f"shiftlens_{name}"
    return name


def _write_csv(table: "pd.DataFrame", path: Path, delimiter: str, decimal: str) -> None:
    import pandas as pd

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            plain = value.replace(decimal, ".")  # -1,5 is a number, and a lone dash no formula
            return value if len(value) == 1 or spreadsheet_text(plain) == plain else spreadsheet_text(value)
        if np.ndim(value) == 0 and pd.isna(value):
            return ""
        return str(value).replace(".", decimal) if isinstance(value, float) else value

    with path.open("w", newline="", encoding="utf-8-sig") as stream:
        writer = csv.writer(stream, delimiter=delimiter if delimiter.strip(" ") else ",")
        writer.writerow(map(cell, table.columns))
        writer.writerows(map(cell, row) for row in table.itertuples(index=False, name=None))


def _write_workbook(table: "pd.DataFrame", path: Path) -> None:
    import pandas as pd

    if len(table) > _SHEET_SIZE[0] or table.shape[1] > _SHEET_SIZE[1]:
        raise ShiftlensError("The table is too large for an Excel sheet. Write .csv or .parquet instead.")
    as_text = {"strings_to_formulas": False, "strings_to_urls": False, "remove_timezone": True}
    with pd.ExcelWriter(path, engine="xlsxwriter", engine_kwargs={"options": as_text}) as workbook:
        table.to_excel(workbook, index=False, freeze_panes=(1, 0))


def _write_parquet(table: "pd.DataFrame", path: Path) -> None:
    """Parquet needs a name of its own and one type for each column."""
    import pandas as pd

    columns: dict[str, Any] = {}
    for name, column in table.items():
        mixed = column.dtype == object and pd.api.types.infer_dtype(column).startswith("mixed")
        name = str(name)
        while name in columns:
            name += "_"
        columns[name] = column.astype("string") if mixed else column
    pd.DataFrame(columns).to_parquet(path, index=False)
