"""A file's bytes, unpacked if need be, with progress reported as they are read."""

import bz2
import codecs
import gzip
import io
import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from ..._core import ShiftlensError
from ..job import Job
from ..limits import MOST_BYTES_A_LINE
from ..options import NeedsChoice

_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_MOST_BYTES_A_READ = 1 << 23
# What a file without a byte-order mark may be, in order. Guessing by letter frequencies fails on files
# that are nearly all digits, even for UTF-8, so any other code page needs the option.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
_MARKED_ENCODINGS = ("utf-32le", "utf-32be", "utf-16le", "utf-16be")  # the first mark starts as the third
_OTHER_ENCODINGS = {
    "Chinese": "gb18030",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Cyrillic": "cp1251",
    "Western": "cp1252",
}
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


class _ShortLines(io.RawIOBase):
    """Refuses a line before it is held whole: a few packed bytes can unpack to any length."""

    def __init__(self, stream: Any, job: Job) -> None:
        self._stream, self._job, self._length = stream, job, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        if whence == io.SEEK_SET:
            self._length = 0
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer)[: 1 << 20]
        count = self._stream.readinto(view)
        for start in (max(count - 4096, 0), 0):  # most lines are short
            data = bytes(view[start:count])
            if (end := max(data.rfind(b"\n"), data.rfind(b"\r"))) >= 0:
                self._length = len(data) - end
                break
        else:
            self._length += count
        if self._length > MOST_BYTES_A_LINE:
            raise ShiftlensError(
                f"{self._job.name} has a line that is too long; the limit is {MOST_BYTES_A_LINE // 10**6} MB."
            )
        return count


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


def _own_up(job: Job, start: bytes, encoding: str, *, may_ask: bool) -> None:
    """Western text has an accent here and there, and seldom several in a row."""
    said = f"{job.name} is not UTF-8"
    may_ask = may_ask and not re.search(rb"[\0-\x08]", start)  # else it is no text at all
    foreign = re.findall(rb"[\x80-\xff]+", start)
    if (
        may_ask
        and job.options.rules > 2
        and 2 * sum(len(run) for run in foreign if len(run) > 2) > sum(map(len, foreign)) >= 12
    ):
        raise NeedsChoice(f"{said}, and as {encoding} its text makes no sense.", "encoding", _OTHER_ENCODINGS)
    job.note(f"{said}, so it is read as {encoding}. If its text looks wrong, set the option encoding.")


def _likely_encoding(start: bytes) -> str:
    for encoding in _MARKED_ENCODINGS:
        if start.startswith("\ufeff".encode(encoding)):
            return encoding
    for encoding in _ENCODINGS[:-1]:
        with suppress(UnicodeDecodeError):  # a longer file's start may end in half a character
            codecs.getincrementaldecoder(encoding)().decode(start, final=len(start) < _SNIFFED_BYTES)
            return encoding
    return _ENCODINGS[-1]


def decoded(job: Job, stream: IO[bytes], *, may_ask: bool = False) -> io.TextIOWrapper:
    encoding = job.options.encoding
    if encoding is None:
        start = head(stream, _SNIFFED_BYTES)
        encoding = _likely_encoding(start)
        if encoding in _ENCODINGS[1:]:
            _own_up(job, start, encoding, may_ask=may_ask)
    job.contents.decided["encoding"] = encoding
    try:
        return io.TextIOWrapper(io.BufferedReader(_ShortLines(stream, job), 1 << 18), encoding)
    except LookupError:
        raise ShiftlensError(f"There is no text encoding called {encoding!r}.") from None
