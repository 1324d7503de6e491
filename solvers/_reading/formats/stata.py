"""Stata's .dta, with each value under its label."""

import pandas as pd

from ..job import Job
from ..table import Cells, Table
from .base import Probe
from .data_frame import frame_table


def load(job: Job, probe: Probe) -> Table:
    return frame_table(job, _read(probe))


def cells(job: Job, probe: Probe, sheet: str) -> Cells:
    frame = _read(probe)
    return list(frame.columns), [column.astype(object).fillna("").to_numpy() for _, column in frame.items()]


def _read(probe: Probe) -> pd.DataFrame:
    return pd.DataFrame(pd.read_stata(probe.stream))
