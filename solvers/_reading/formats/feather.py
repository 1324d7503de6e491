"""Feather and Arrow IPC, as a file or as a stream."""

import pyarrow as pa
import pyarrow.feather

from ..job import Job
from ..table import Table, Written
from .base import Probe
from .parquet import stored_cells, stored_table


def load(job: Job, probe: Probe) -> Table:
    return stored_table(job, _read(probe))


def cells(job: Job, probe: Probe, sheet: str) -> Written:
    return stored_cells(_read(probe))


def _read(probe: Probe) -> pa.Table:
    if probe.start.startswith(b"\xff"):
        stored = pa.ipc.open_stream(probe.stream).read_all()
    else:
        stored = pyarrow.feather.read_table(probe.stream, use_threads=False)
    stored.validate(full=True)  # an offset out of range would crash the process later
    return stored
