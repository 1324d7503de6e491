"""NumPy's .npy. Pickled objects are never loaded."""

import math
from typing import IO, Any

from numpy.lib import format as npy

from ..._core import ShiftlensError
from ..job import Job
from ..limits import check_dense
from ..table import Table, Unreadable, Variables
from .base import Probe
from .records import records_table

_PICKLED = "it holds pickled Python objects, which could run code; save it as an array of numbers or strings"


def load(job: Job, probe: Probe) -> Variables | Table:
    array = read_array(job.name, probe.stream, job.path.stat().st_size)
    if isinstance(array, Unreadable):
        raise ShiftlensError(f"{job.name} is not loaded: {array.reason}.")
    return records_table(job.name, array) if array.dtype.names else {"array": array}


def read_array(what: str, stream: IO[bytes], stored_bytes: int) -> Any:
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        return Unreadable(_PICKLED)
    check_dense(what, shape, dtype.itemsize, stored_bytes)
    stream.seek(0)
    try:
        return npy.read_array(stream, allow_pickle=False)
    except ValueError as error:
        raise ShiftlensError(f"{what} is cut off: it declares {math.prod(shape):,} values.") from error
