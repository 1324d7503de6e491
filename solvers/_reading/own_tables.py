"""The user's own table, as it is written now, and where a domain's rows stand in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .._core import (
    UNFOUND,
    Domain,
    Header,
    Progress,
    RowIndex,
    ShiftlensError,
    file_stamp,
    find_rows,
    folded,
    row_keys,
    silent,
)
from .formats.numbers import Notation, tidy
from .job import Job
from .options import ReadOptions
from .table import Written


@dataclass(frozen=True, eq=False)
class OwnTable:
    """Every column and every row of data, in the file's order."""

    written: Written
    header: Header
    delimiter: str = ","
    decimal: str = "."
    is_unmarked_utf8: bool = False

    def __len__(self) -> int:
        return len(self.written.columns[0])

    @cached_property
    def names(self) -> list[str]:
        return self.written.names or [f"column {at + 1}" for at in range(len(self.written.columns))]

    def place(self, name: str) -> int | None:
        """Of the one column of that name."""
        places = self._places.get(name) or self._places.get(folded(name), ())
        return places[0] if len(places) == 1 else None

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, name in enumerate(own or f"column {at + 1}" for at, own in enumerate(self.names)):
            for spelling in {name, folded(name)}:
                places.setdefault(spelling, []).append(at)
        return places

    def feature_places(self, domain: Domain) -> list[int | None]:
        """Of the numeric features of a domain that was read from it."""
        width = domain.X.shape[1] - len(domain.provenance.indicators)
        if self.written.names is not None and domain.feature_names is not None:
            return [self.place(str(name)) for name in domain.feature_names[:width]]
        aside = {*self.header.others, self.header.label, *domain.provenance.categorical}
        places = [at for at, name in enumerate(self.names) if name not in aside]
        return [*places] if len(places) == width else [None] * width

    def number(self, cell: Any) -> float | None:
        """None for a blank, and NaN for a word."""
        return Notation(self.decimal).number(cell) if tidy(cell) else None


def own_table(domain: Domain, progress: Progress = silent) -> OwnTable | None:
    """The text file, sheet or Arrow table that ``domain`` was read from; None for data of any other kind."""
    from .formats.dispatch import read_cells  # slow to import

    header = domain.provenance.header
    if header is None or header.file is None or not header.file.is_file():
        return None
    job = Job(header.file, ReadOptions.from_json(header.options), progress)
    if (found := read_cells(job, header.sheet)) is None:
        return None
    decided, written = job.contents.decided, found if isinstance(found, Written) else Written(*found)
    with header.file.open("rb") as stream:
        is_unmarked = decided.get("encoding") in ("utf-8", "ascii") and stream.read(3) != b"\xef\xbb\xbf"
    return OwnTable(written, header, decided.get("delimiter", ","), decided.get("decimal", "."), is_unmarked)


def places_in_file(domains: Sequence[Domain], progress: Progress = silent) -> list[np.ndarray]:
    """For each row of each domain, its index among its table's rows as they are now, or UNFOUND."""
    from .loading import read  # slow to import

    readings: dict[Path, list[Domain]] = {}
    places = []
    for domain in domains:
        header, rows = domain.provenance.header, np.arange(domain.X.shape[0])
        if header is None or header.file is None or file_stamp(header.file) in (header.stamp, None):
            places.append(rows if domain.provenance.file_rows is None else domain.provenance.file_rows)
            continue
        if header.file not in readings:
            try:
                readings[header.file] = read(
                    header.file, ReadOptions.from_json(header.options), progress
                ).domains
            except ShiftlensError as error:
                raise ShiftlensError(f"{header.file.name} has changed since it was read. {error}") from error
        places.append(_found_again(domain, header, readings[header.file]))
    return places


def _found_again(domain: Domain, header: Header, now: Sequence[Domain]) -> np.ndarray:
    """A domain that the user has renamed is known by its rows."""
    keys, now = (
        row_keys(domain, range(domain.X.shape[0])),
        [own for own in now if own.provenance.header and own.provenance.header.sheet == header.sheet],
    )
    prints = {key.fingerprint for key in keys}

    def shared(other: Domain) -> int:
        return len(prints.intersection(RowIndex.of(other).fingerprints(np.arange(other.X.shape[0]))))

    same = max(now, key=lambda own: (own.name == domain.name, shared(own)), default=None)
    if (
        same is not None
        and (same.name == domain.name or shared(same))
        and same.provenance.file_rows is not None
    ):
        found = find_rows(keys, RowIndex.of(same))
        if (found != UNFOUND).any():
            return np.where(found == UNFOUND, UNFOUND, same.provenance.file_rows[found])
    raise ShiftlensError(
        f"The file of {domain.name} has changed since it was read, and no longer has its rows. Open it again."
    )
