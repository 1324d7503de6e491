"""A pandas data frame, read as its CSV would be."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..limits import check_dense
from ..table import Table
from .arrow_columns import arrow_table, as_arrow
from .cell_vectors import with_vectors_spread
from .numbers import choose_notation
from .units import strip_units


def frame_name(frame: Any) -> str:
    if not isinstance(frame, pd.DataFrame):
        raise ShiftlensError(f"A path or a pandas DataFrame is needed, not {type(frame).__name__}.")
    return str(frame.attrs.get("name") or "table")


def frame_table(job: Job, frame: pd.DataFrame) -> Table:
    """An index gives the rows' names or times, unless it has no name and only counts them."""
    if frame.empty:
        raise NoFeatures(f"{job.name} has no rows of data.")
    check_dense(job.name, frame.shape, 8)
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    index = frame.index
    is_counter = index.names == [None] and index.equals(pd.RangeIndex(len(frame)))
    levels = {
        "" if name is None else str(name): index.get_level_values(at).to_series()
        for at, name in enumerate(index.names)
        if not is_counter and name not in names
    }
    columns = [*levels.items(), *zip(names, (column for _, column in frame.items()), strict=True)]
    notation = choose_notation(frame.head(200).to_numpy(object), ";", job.options.decimal, job.name)
    table = arrow_table(job, [(name, as_arrow(column)) for name, column in columns], levels, notation)
    table.numbers = table.numbers.astype(np.float64, copy=False)
    strip_units(job, table, notation)
    return with_vectors_spread(job, table)
