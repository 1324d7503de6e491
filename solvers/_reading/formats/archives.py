"""Unpacking tar and zip archives, which are then read as folders."""

import os
import re
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from ..._core import ShiftlensError
from ..job import Job
from .streams import head, opened

_MOST_UNPACKED_BYTES = 32_000_000_000
_UTF8_FLAG = 0x800
_NOT_ON_WINDOWS = re.compile(
    r'[<>"|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).', re.IGNORECASE
)


def unpack(job: Job, folder: Path) -> None:
    """Write the archive's plain files under ``folder``; never a link, and never outside it."""
    room = min(_MOST_UNPACKED_BYTES, shutil.disk_usage(folder).free)
    left = room
    with opened(job) as stream:
        for name, size, member in _members(job, stream):
            parts = [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/.")]
            job.tick()
            left -= size
            if left < 0:
                raise ShiftlensError(f"{job.name} is too large: unpacked, it is over {room / 1e9:.0f} GB.")
            target = folder.joinpath(*map(_file_name, parts))
            target.parent.mkdir(parents=True, exist_ok=True)
            with member, target.open("wb") as file:
                shutil.copyfileobj(member, file)


def _file_name(part: str) -> str:
    """What Windows forbids in a name is written as in a URL, so that two names stay two."""
    part = part.replace(":", "_")
    if sys.platform != "win32":
        return part
    return _NOT_ON_WINDOWS.sub(lambda sign: f"%{ord(sign[0]):02X}", part)


def _name(job: Job, stored: bytes, assumed: str) -> str:
    """Many programs write UTF-8 without saying so. Any other encoding is not stated at all."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        if job.options.encoding is None:
            job.note(
                f"The names in {job.name} are read as {assumed}. If they look wrong, set the option encoding."
            )
        return stored.decode(job.options.encoding or assumed, "backslashreplace").replace("\\x", "%")


def _members(job: Job, stream: IO[bytes]) -> Iterator[tuple[str, int, IO[bytes]]]:
    if head(stream, 4) == b"PK\x03\x04":
        with zipfile.ZipFile(stream) as archive:
            for entry in archive.infolist():
                if not entry.is_dir():
                    is_stated = entry.flag_bits & _UTF8_FLAG or job.options.rules == 2
                    name = (
                        entry.filename
                        if is_stated
                        else _name(job, entry.orig_filename.encode("cp437"), "cp437")
                    )
                    yield name, entry.file_size, archive.open(entry)
        return
    with tarfile.open(fileobj=stream, mode="r|") as tar:
        for info in tar:
            if info.isfile() and (member := tar.extractfile(info)) is not None:
                yield _name(job, os.fsencode(info.name), "latin-1"), info.size, member
