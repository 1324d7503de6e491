"""A file's bytes, unpacked if need be, with progress reported as they are read."""

import bz2
import gzip
import io
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from ..._core import ShiftlensError
from ..job import Job

_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_MOST_BYTES_A_READ = 1 << 23
# What a file without a byte-order mark may be, in order. Guessing by letter frequencies fails on files
# that are nearly all digits, even for UTF-8, so any other code page needs the option.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
_SNIFFED_BYTES = 1 << 21


class _ReportingFile(io.RawIOBase):
    """Makes any library that reads from it report progress, and so be open to cancelling."""

    def __init__(self, file: io.FileIO, job: Job) -> None:
        self._file = file
        self._job = job
        self._size = job.path.stat().st_size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int | None:
        self._job.tick(min(self._file.tell(), self._size), self._size)
        return self._file.readinto(memoryview(buffer)[:_MOST_BYTES_A_READ])


@contextmanager
def opened(job: Job) -> Iterator[IO[bytes]]:
    with job.path.open("rb", buffering=0) as file:
        stream = io.BufferedReader(_ReportingFile(file, job), 1 << 16)
        unpackers = [unpack for magic, unpack in _UNPACKERS.items() if stream.peek().startswith(magic)]
        yield unpackers[0](stream) if unpackers else stream


def head(stream: IO[bytes], size: int) -> bytes:
    """The first bytes, with the stream left at its start."""
    start = stream.read(size)
    stream.seek(0)
    return start


def decoded(job: Job, stream: IO[bytes]) -> io.TextIOWrapper:
    encoding = job.options.encoding
    if encoding is None:
        from bs4 import UnicodeDammit  # slow to import, and the first result does not need it

        start = head(stream, _SNIFFED_BYTES)
        if len(start) == _SNIFFED_BYTES:  # do not end in half a character
            start = start.rstrip(bytes(range(0x80, 0x100)))
        encoding = UnicodeDammit(start, user_encodings=_ENCODINGS).original_encoding
    job.contents.decided["encoding"] = encoding
    try:
        return io.TextIOWrapper(stream, encoding)
    except LookupError:
        raise ShiftlensError(f"There is no text encoding called {encoding!r}.") from None
