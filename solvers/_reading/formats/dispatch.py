"""Choosing a file's reader by its first bytes, whatever its name."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..table import Table, Variables
from .streams import head, opened

_HDF5 = b"\x89HDF\r\n\x1a\n"
_MATLAB_4 = re.compile(rb"[\x00-\x34]\0\0\0.{8}[\0\1]\0\0\0[\x02-\x40]\0\0\0[A-Za-z]", re.DOTALL)
_PICKLE = "a Python pickle, which could run code and is never loaded; save the arrays with numpy.savez"
_OTHER_KINDS = {
    rb"\x80[\x02-\x05]|\(dp\d+\n|\(lp\d+\n|cnumpy\.": _PICKLE,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "an image, not the features extracted from one",
    rb"%PDF": "a PDF document, not a feature file",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML, not a feature file; its download may have failed",
    rb"version https://git-lfs": "a Git LFS pointer, not the data; fetch that with git lfs pull",
    rb'\s*(\{\s*"|\[\s*[\[{])': "JSON, which is not read as features; save the table as CSV",
}


class IsArchive(NoFeatures):
    """The file is to be unpacked and read as a folder."""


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
        stored = _read(job, stream)
    return [stored] if isinstance(stored, Table) else stored


def _read(job: Job, stream: IO[bytes]) -> Variables | Table | list[Table]:
    # Each reader is imported when needed: a MATLAB file need not wait for Arrow, nor a CSV for HDF5.
    start = head(stream, 1024)
    if not start:
        raise NoFeatures(f"{job.name} is empty.")
    if start.startswith(_HDF5) or start[512:].startswith(_HDF5):
        from .hdf5 import read_hdf5

        return read_hdf5(job, stream, is_matlab=start.startswith(b"MATLAB"))
    if re.match(rb"MATLAB \d", start) or start[124:128] in (b"\0\1IM", b"\1\0MI") or _MATLAB_4.match(start):
        from .matlab import read_matlab

        return read_matlab(job, stream)
    if start.startswith(b"\x93NUMPY"):
        from .numpy_files import read_npy

        return read_npy(job, stream)
    if start.startswith(b"PAR1\x15"):
        from .parquet import read_parquet

        return read_parquet(job, stream)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        return _read_container(job, stream, is_zip=start.startswith(b"PK"))
    if start[257:262] == b"ustar":
        raise IsArchive(f"{job.name} is an archive.")
    for pattern, kind in _OTHER_KINDS.items():
        if re.match(pattern, start):
            raise NoFeatures(f"{job.name} is {kind}.")
    return _read_text(job, stream)


def _read_container(job: Job, stream: IO[bytes], *, is_zip: bool) -> Variables | list[Table]:
    if is_zip:
        archive = zipfile.ZipFile(stream)
        names = archive.namelist()
        if any(name.endswith("/data.pkl") for name in names):
            raise NoFeatures(f"{job.name} is a PyTorch file, that is, {_PICKLE}.")
        if names and all(name.endswith(".npy") for name in names) and job.path.suffix.lower() != ".zip":
            from .numpy_files import read_npz

            return read_npz(job, archive)
        if not any(name.startswith("xl/workbook.") or name == "content.xml" for name in names):
            raise IsArchive(f"{job.name} is an archive.")
    from .workbook import read_workbook

    return read_workbook(job, stream)


def _read_text(job: Job, stream: IO[bytes]) -> Variables | Table:
    from .svmlight import is_svmlight, read_svmlight
    from .text import decoded, read_text_table

    text = decoded(job, stream)
    start = text.read(1 << 16)
    text.seek(0)
    return read_svmlight(job, text) if is_svmlight(start) else read_text_table(job, text)
