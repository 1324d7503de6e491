"""What a file format declares, and what it may look at to know its files."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import IO

from ..job import Job, NoFeatures
from ..table import Cells, Table, Variables, Written
from .streams import decoded, head


class Probe:
    """An open file. Each view of it is worked out once, and leaves the stream at its start."""

    def __init__(self, job: Job, stream: IO[bytes]) -> None:
        self.job = job
        self.stream = stream
        self.start = head(stream, 1024)

    @cached_property
    def members(self) -> list[str]:
        """The names in a zip file; none for any other."""
        if not self.start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return []
        names = zipfile.ZipFile(self.stream).namelist()
        self.stream.seek(0)
        return names

    @cached_property
    def text(self) -> io.TextIOWrapper:
        return decoded(self.job, self.stream, may_ask=True)

    @cached_property
    def opening(self) -> str:
        """The start of ``text``, which may end in the middle of a line."""
        opening = self.text.read(1 << 16)
        self.text.seek(0)
        return opening.removeprefix("\ufeff")


Test = Callable[[Probe], object]


def starts(pattern: bytes) -> Test:
    return lambda probe: re.match(pattern, probe.start, re.DOTALL)


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Test
    module: str
    """Of this package, and imported when needed: a CSV need not wait for HDF5.

    It has ``load(job, probe)``. A format of tables may add ``cells(job, probe, sheet)``.
    """

    since: int = 2
    """The first rules that know it. An earlier project must not find more files in its folder."""

    def read(self, job: Job, probe: Probe) -> Variables | Table | list[Table]:
        job.format = self.name
        return import_module(f".{self.module}", __package__).load(job, probe)

    def cells(self, job: Job, probe: Probe, sheet: str) -> Cells | Written | None:
        cells = getattr(import_module(f".{self.module}", __package__), "cells", None)
        return cells and cells(job, probe, sheet)


@dataclass(frozen=True)
class Refused:
    """A kind of file that is known, but gives no features."""

    kind: str
    recognises: Test
    error: type[NoFeatures] = NoFeatures

    def read(self, job: Job, probe: Probe) -> Table:
        raise self.error(f"{job.name} is {self.kind}.")
