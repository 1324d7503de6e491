"""Getting the data that a document refers to."""

import hashlib
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from .._core import Domain, Progress, ShiftlensError, Update, sha256_of
from .._encoders import remembered_sha256
from .._reading import Reading, ReadOptions, read
from .document import Document, FileInput, Input


class MissingFile(ShiftlensError):
    def __init__(self, origin: FileInput) -> None:
        super().__init__(f"The data file {origin.path} is missing.")
        self.origin = origin


def identify(path: Path, options: ReadOptions, reading: Reading, progress: Progress) -> FileInput:
    """One file's hash is its SHA-256; that of several is the SHA-256 of their sorted hashes."""
    digests = []
    # Encoding has just hashed every image, which can take minutes.
    is_encoded = any(domain._encoding for domain in reading.domains)
    with remembered_sha256() if is_encoded else nullcontext(sha256_of) as sha256:
        for done, file in enumerate(reading.files):
            progress(Update(f"Hashing {path.name}", done, len(reading.files)))
            digests.append(sha256(file))
    combined = (
        digests[0] if len(digests) == 1 else hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()
    )
    return FileInput(path.absolute(), options, combined)


@dataclass(frozen=True, eq=False)
class Resolved:
    document: Document
    """With each file's hash as it is now."""
    data: dict[Input, Sequence[Domain]]
    changes: tuple[str, ...]
    """A sentence for each file that is no longer what the document remembers."""
    notes: tuple[str, ...] = ()
    """Of the files that were read."""


def resolve(document: Document, known: dict[Input, Sequence[Domain]], progress: Progress) -> Resolved:
    """Load each input that is not among ``known``, which is left as it is."""
    data, changes, notes = {}, [], []
    for origin in document.files:
        if origin not in known and not origin.path.exists():
            raise MissingFile(origin)
    for origin in document.inputs:
        if origin in known:
            data[origin] = known[origin]
        elif not isinstance(origin, FileInput):
            data[origin] = origin.make()
        else:
            reading = read(origin.path, origin.options, progress)
            now = identify(origin.path, origin.options, reading, progress)
            data[now] = reading.domains
            notes += reading.all_notes
            if now != origin:
                changes.append(
                    f"{origin.path.name} has changed since it was first read, so results may differ."
                )
                document = document.with_origin(origin, now)
    for index, slot in enumerate(document.slots):
        names = [domain.name for domain in data[slot.origin]]
        part = (
            slot.part
            if names[slot.part :][:1] == [slot.name] or slot.name not in names
            else names.index(slot.name)
        )
        if part >= len(names):
            raise ShiftlensError(f"The data no longer holds the domain {slot.name}, only {', '.join(names)}.")
        document = document.with_slot(index, part=part, name=names[part])
    return Resolved(document, data, tuple(changes), tuple(dict.fromkeys(notes)))


def relinked(document: Document, old: Path, new: Path) -> Document:
    """Point at ``new`` in place of ``old``, and look beside it for other files that are missing."""
    for origin in document.files:
        beside = new.parent / origin.path.name
        if origin.path == old:
            document = document.with_origin(origin, replace(origin, path=new.absolute()))
        elif not origin.path.exists() and beside.exists():
            document = document.with_origin(origin, replace(origin, path=beside.absolute()))
    return document
