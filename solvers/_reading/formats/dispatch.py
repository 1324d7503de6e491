"""Handing a file to its format, and naming the file in whatever goes wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..._core import ShiftlensError
from ..job import Job
from ..table import Cells, Table, Variables, Written
from .base import Format, Probe, Refused
from .cell_vectors import with_vectors_spread
from .records import tables_among
from .registry import FORMATS
from .streams import opened


@contextmanager
def blaming(job: Job) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one line that names the file."""
    try:
        yield
    except (ShiftlensError, MemoryError):
        raise
    except UnicodeError as error:
        encoding = job.contents.decided.get("encoding", "UTF-8")
        raise ShiftlensError(f"{job.name} is not {encoding} text throughout. Set its encoding.") from error
    except Exception as error:
        if job.interruption is not None:  # some libraries wrap what the progress callable raised
            raise job.interruption from None
        if isinstance(error, OSError) and error.filename and error.strerror:
            raise ShiftlensError(f"Cannot read {job.path}: {error.strerror}.") from error
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        kind = f" as {job.format}" if job.format else ""
        raise ShiftlensError(
            f"{job.name} cannot be read{kind}; it is cut off or damaged ({cause})."
        ) from error


def read_stored(job: Job) -> Variables | list[Table]:
    """What the file holds, before any rule says which part is what."""
    with blaming(job), opened(job) as stream:
        probe = Probe(job, stream)
        stored = _format(probe).read(job, probe)
        if isinstance(stored, dict):
            return tables_among(job, stored) or stored
        return [
            with_vectors_spread(job, table) for table in (stored if isinstance(stored, list) else [stored])
        ]


def read_cells(job: Job, sheet: str) -> Cells | Written | None:
    """The rows of data of a table as they were written; None for a file of another kind."""
    with blaming(job), opened(job) as stream:
        probe = Probe(job, stream)
        kind = _format(probe)
        return kind.cells(job, probe, sheet) if isinstance(kind, Format) else None


def _format(probe: Probe) -> Format | Refused:
    known = (kind for kind in FORMATS if isinstance(kind, Refused) or kind.since <= probe.job.options.rules)
    return next(kind for kind in known if kind.recognises(probe))
