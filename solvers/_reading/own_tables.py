"""The user's own table, as it was written, so that predictions can be added to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._core import Domain, Progress, ShiftlensError, class_key, is_spelled, silent
from .formats.dispatch import read_cells
from .formats.numbers import Notation, tidy
from .job import Job
from .options import ReadOptions
from .table import as_whole


@dataclass(frozen=True, eq=False)
class OwnTable:
    """Every column and every row of data, in the file's order. A domain's ``_file_rows`` index its rows."""

    written: pd.DataFrame
    """Each cell as the file has it, which for a text file is as text."""
    has_header: bool
    delimiter: str = ","
    decimal: str = "."

    def typed(self) -> pd.DataFrame:
        """For formats with types: columns of plain numbers as numbers. Ids such as 007 stay text."""
        notation = Notation(self.decimal)
        columns = [_typed(self.written.iloc[:, at], notation) for at in range(self.written.shape[1])]
        return pd.concat(columns, axis=1)


def own_table(domain: Domain, options: ReadOptions, progress: Progress = silent) -> OwnTable | None:
    """The text file, sheet or Parquet file that ``options`` made ``domain`` of; None for any other."""
    header = domain.provenance.header
    if header is None or header.file is None or not header.file.is_file():
        return None
    job = Job(header.file, options, progress)
    if (found := read_cells(job, header.sheet)) is None:
        return None
    names, columns = found
    if len(columns[0]) != header.rows:
        raise ShiftlensError(f"{job.name} has changed since it was read. Open it again.")
    frame = pd.concat([pd.Series(column) for column in columns], axis=1)
    frame.columns = names or [f"column {at + 1}" for at in range(len(columns))]
    decided = job.contents.decided
    return OwnTable(frame, names is not None, decided.get("delimiter", ","), decided.get("decimal", "."))


def _typed(column: Any, notation: Notation) -> Any:
    if isinstance(column.dtype, pd.ArrowDtype):
        return column
    cells: Sequence[Any] = column.tolist()
    filled = {cell for cell in cells if tidy(cell)}
    texts = [cell.strip() for cell in filled if isinstance(cell, str)]
    if any(text.isalpha() or (text.isdecimal() and is_spelled(text)) for text in texts):
        return column.astype(str)
    values = {cell: notation.number(cell) for cell in filled}
    if np.isnan(list(values.values())).any():
        return column.astype(str) if texts else column.replace("", None).infer_objects()
    if not _are_apart(texts, values):
        return column.astype(str)
    return pd.Series(as_whole(np.array([values.get(cell, np.nan) for cell in cells])), name=column.name)


def _are_apart(texts: list[str], values: dict[Any, float]) -> bool:
    """False for classes such as 1.1 and 1.10, which as numbers would be one."""
    return len(texts) > 100 or len(set(map(class_key, texts))) <= len(set(values.values()))
