"""Getting the data that a document refers to."""

import hashlib
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from .._core import Domain, Progress, ShiftlensError, Update, file_stamp, sha256_of
from .._encoders import remembered_sha256
from .._reading import Reading, ReadOptions
from .document import Document, FileInput, Input, Slot


class MissingFile(ShiftlensError):
    def __init__(self, origin: FileInput) -> None:
        super().__init__(f"The data file {origin.path} is missing.")
        self.origin = origin


def identify(path: Path, options: ReadOptions, reading: Reading, progress: Progress) -> FileInput:
    digests, stamps = [], {file: file_stamp(file) for file in reading.files}
    # Encoding has just hashed every image, which can take minutes.
    is_encoded = any(domain.provenance.encoding for domain in reading.domains)
    with remembered_sha256() if is_encoded else nullcontext(sha256_of) as sha256:
        for done, file in enumerate(reading.files):
            progress(Update(f"Hashing {path.name}", done, len(reading.files)))
            digests.append(sha256(file))
    names = [file.relative_to(path).as_posix() if file.is_relative_to(path) else "" for file in reading.files]
    named = sorted(zip(names, digests, strict=True), key=lambda pair: pair[0])
    joined = "".join(map("".join, named)).encode(errors="replace")
    combined = digests[0] if len(digests) == 1 else hashlib.sha256(joined).hexdigest()
    return FileInput(path.absolute(), options, combined, stamps, reading.paths())


@dataclass(frozen=True, eq=False)
class Resolved:
    document: Document
    """With each file's hash as it is now."""
    data: dict[Input, Sequence[Domain]]
    changes: tuple[str, ...]
    """A sentence for each file that is no longer what the document remembers."""
    notes: tuple[str, ...] = ()
    """Of the files that were read."""
    lost: bool = False
    """A source or the target is no longer in its file, and has been taken out of the document."""


def resolve(document: Document, known: dict[Input, Sequence[Domain]], progress: Progress) -> Resolved:
    """Load each input that is not among ``known``, which is left as it is."""
    from .._reading import read  # slow to import

    data, changes, notes, used = {}, [], [], len(document.used_slots)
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
            if changed := origin.sha256 != now.sha256:
                changes.append(
                    f"{origin.path.name} has changed since it was first read, so results may differ."
                )
            found = (
                _found_again(slot, now, reading.domains, changed) if slot.origin == origin else slot
                for slot in document.slots
            )
            before, document = document, replace(document, slots=tuple(filter(None, found)))
            changes += (
                document.losses_since(before) if changed or len(document.slots) < len(before.slots) else []
            )
    lost = len(document.used_slots) < used
    return Resolved(document, data, tuple(changes), tuple(dict.fromkeys(notes)), lost)


def _found_again(slot: Slot, origin: FileInput, domains: Sequence[Domain], changed: bool) -> Slot | None:
    """By name. Its place serves only where the name came from a file's name, which may have been changed."""
    names = [domain.name for domain in domains]
    if slot.name in names and names[slot.part :][:1] != [slot.name]:
        part = names.index(slot.name)
    elif slot.name in names or (slot.part < len(names) and (not changed or names == [origin.path.stem])):
        part = slot.part
    else:
        return None
    slot = replace(slot, origin=origin, part=part, name=names[part])
    try:
        domain = slot.within(domains[part])
    except ShiftlensError:  # the table no longer has those periods
        return None
    return slot.following(domain) if changed else slot.excluding(slot.excluded, domain)


def relinked(document: Document, old: Path, new: Path) -> Document:
    """Point at ``new`` in place of ``old``, and look beside it for other files that are missing."""
    for origin in document.files:
        beside = new.parent / origin.path.name
        if origin.path == old:
            document = document.with_origin(origin, replace(origin, path=new.absolute()))
        elif not origin.path.exists() and beside.exists():
            document = document.with_origin(origin, replace(origin, path=beside.absolute()))
    return document
