"""The quickest way through a large tidy text file: pandas, which reads a path on several cores."""

import codecs
import csv
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa

from ..job import Job
from .arrow import BLANK_SPELLINGS, has_row_without_numbers, keeps_quotes, split_strings
from .grid import Block, Grid


def parse_whole(job: Job, grid: Grid, delimiter: str, encoding: str) -> Block | None:
    """Every row below the heading; None if any needs a closer look."""
    width, text_columns = grid.heading.width, grid.heading.text_columns
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            frame = pd.read_csv(
                job.path,
                sep=r"\s+" if delimiter == " " else delimiter,
                header=None,
                skiprows=grid.first_line - 1,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=BLANK_SPELLINGS,
                decimal=grid.notation.decimal,
                encoding=codecs.lookup(encoding).name,
                compression=None,
            )
    except (ValueError, csv.Error):
        return None
    job.tick()
    if blank := _blank_lines_at_end(job):
        frame = frame.iloc[:-blank].copy(deep=False)
    kinds = [dtype.kind for dtype in frame.dtypes]
    if len(kinds) != width or any(kinds[at] not in "iuf" for at in range(width) if at not in text_columns):
        return None
    # pandas fills a short or blank row with NaN, so that it looks like one whose last cell is blank.
    if frame[width - 1].hasnans and not _has_all_cells(job, grid, delimiter, len(frame)):
        return None
    texts = {}
    for at in text_columns:
        if not isinstance(frame[at].dtype, pd.StringDtype):
            if (
                frame[at].notna().to_numpy().any()
            ):  # pandas has made numbers of cells that were to be kept as written
                return None
            continue
        column = pa.table({"cells": frame[at]}).column(0)
        if keeps_quotes(column):
            return None
        frame[at], texts[at] = split_strings(column, grid.notation)
    numbers = frame.to_numpy(float)
    if has_row_without_numbers(numbers):
        return None
    return Block(
        np.require(numbers, requirements="W"), texts, np.arange(grid.first_line, grid.first_line + len(frame))
    )


def _blank_lines_at_end(job: Job) -> int:
    with job.path.open("rb") as file:
        file.seek(max(job.path.stat().st_size - 100, 0))
        tail = file.read()
    return max(tail[len(tail.rstrip(b"\r\n")) :].count(b"\n") - 1, 0)


def _has_all_cells(job: Job, grid: Grid, delimiter: str, rows: int) -> bool:
    count = 0
    with job.path.open("rb") as file:
        for _ in range(grid.first_line - 1):
            file.readline()
        while block := file.read(1 << 20):
            if b'"' in block:
                return False
            count += np.count_nonzero(np.frombuffer(block, np.uint8) == ord(delimiter))
    return delimiter != " " and count == rows * (grid.heading.width - 1)
